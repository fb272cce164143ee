//! Why a fact was decided as it was, for `relhist explain`.

use std::hash::{Hash, Hasher};

use crate::named_enum::named_enum;

named_enum!(
    /// What a reason is about.
    Fact {
        Kind = "kind",
        Breaking = "is_breaking",
        Security = "is_security",
        Removal = "is_removal",
        Deprecation = "is_deprecation",
        Warning = "is_warning",
        Topic = "topic",
        Event = "event",
        Authors = "authors",
        Sigs = "sigs",
        Link = "link",
        Change = "change",
        Person = "person",
        Tag = "tag",
        File = "file",
        Release = "release",
        Date = "date",
    }
);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reason {
    pub fact: Fact,
    /// The rule's name, in words that a user can follow.
    pub rule: &'static str,
    /// The words, or the evidence, that the rule went by.
    pub evidence: String,
}

/// They are never stored, and take no part in a digest: renaming a rule changes no row.
#[derive(Debug, Clone, Default)]
pub struct Reasons(pub Vec<Reason>);

impl Reasons {
    pub fn add(&mut self, fact: Fact, rule: &'static str, evidence: impl Into<String>) {
        self.0.push(Reason { fact, rule, evidence: evidence.into() });
    }
}

impl Hash for Reasons {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
