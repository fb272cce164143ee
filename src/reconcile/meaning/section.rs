//! What the headings and labels above an entry say about it.

use crate::model::{Kind, SECTION_SEPARATOR};
use crate::parse::section_name::{Meaning, is_breaking, listed_parts, meaning};
use crate::parse::text::words;
use crate::parse::vocabulary::kind_of_word;

const INTERNAL_WORDS: &[&str] =
    &["contributor", "contributors", "internal", "internals", "maintenance", "ci", "chores"];

/// Each fact is the name of the section that gives it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Section<'a> {
    pub kind: Option<(Kind, &'a str)>,
    pub breaking: Option<&'a str>,
    pub security: Option<&'a str>,
    pub removals: Option<&'a str>,
    pub deprecations: Option<&'a str>,
    /// As "Deprecations and removals" does, so that each entry is the one or the other.
    pub lists_both: Option<&'a str>,
    /// It is for the project's own contributors.
    pub is_internal: bool,
}

impl<'a> Section<'a> {
    /// `path` holds the names from the outermost section inwards, as in `Changes by Kind > Feature`.
    pub fn of(path: &'a str) -> Self {
        path.split(SECTION_SEPARATOR).filter(|name| !name.is_empty()).fold(Self::default(), Self::enter)
    }

    /// The section called `name` inside this one.
    fn enter(mut self, name: &'a str) -> Self {
        let lower = &name.to_lowercase();
        let (meaning, outer_kind) = (meaning(lower), self.kind.map(|(kind, _)| kind));
        self.kind = match (meaning, outer_kind) {
            // "Added" under "Dependencies" lists dependencies, and "Security" under "Known issues" fixes nothing.
            (_, Some(Kind::KnownIssue)) | (Meaning::Kind(_), Some(Kind::Dependency)) => self.kind,
            (Meaning::Kind(kind), _) => Some((kind, name)),
            (Meaning::Mixed, _) => None,
            _ => self.kind,
        };
        self.breaking = self.breaking.or(is_breaking(lower).then_some(name));
        self.security = self.security.or((meaning == Meaning::Kind(Kind::Security)).then_some(name));
        self.is_internal |= words(lower).any(|word| INTERNAL_WORDS.contains(&word));
        if outer_kind != Some(Kind::Dependency) {
            self.note_what_goes(name, lower);
        }
        self
    }

    fn note_what_goes(&mut self, name: &'a str, lower: &str) {
        // "Deprecations (removal in 3.0)" lists no removals.
        let lower = lower.split(" (").next().unwrap_or(lower);
        let names = |kind: Kind, text: &str| words(text).any(|word| kind_of_word(word) == Some(kind));
        let (removal, deprecation) = (names(Kind::Removal, lower), names(Kind::Deprecation, lower));
        let parts = if removal || deprecation { listed_parts(lower) } else { return };
        if !parts.iter().all(|part| names(Kind::Removal, part) || names(Kind::Deprecation, part)) {
            return;
        }
        if removal && deprecation && parts.len() > 1 {
            self.lists_both = Some(name);
        } else if removal || words(lower).any(|word| word.starts_with("expir")) {
            // "Expired deprecations" and "Deprecation removals" are removals.
            (self.removals, self.deprecations) = (Some(name), None);
        } else {
            (self.removals, self.deprecations) = (None, Some(name));
        }
    }
}
