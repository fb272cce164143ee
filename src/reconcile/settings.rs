//! What the user says in `relhist.toml` about people and entries. It comes last, and wins.

use serde::{Deserialize, Serialize};

use super::UserTopic;
use crate::model::{AuthorSource, Entry, Fact, Kind, KindSource, Ref};
use crate::names::{is_bot, sig_name};
use crate::project_name;
use crate::suggest::advice;
use crate::version::{Scheme, Version};

/// Kept in the store as JSON, so a field may be added but never renamed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub people: Vec<Person>,
    pub corrections: Vec<Correction>,
    #[serde(default)]
    pub organisations: Vec<Organisation>,
    #[serde(default)]
    pub topics: Vec<UserTopic>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Organisation {
    pub name: String,
    #[serde(default)]
    members: Vec<String>,
    /// Of mail addresses. Each takes in those below it.
    #[serde(default)]
    domains: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Person {
    pub name: String,
    /// The person's other names.
    #[serde(default)]
    pub also: Vec<String>,
    pub bot: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Correction {
    pub project: String,
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    pub version: Option<String>,
    pub contains: Option<String>,
    kind: Option<String>,
    #[serde(alias = "is_breaking")]
    is_breaking: Option<bool>,
    #[serde(alias = "is_security")]
    is_security: Option<bool>,
    #[serde(alias = "is_removal")]
    is_removal: Option<bool>,
    #[serde(alias = "is_deprecation")]
    is_deprecation: Option<bool>,
    authors: Option<Vec<String>>,
    sigs: Option<Vec<String>>,
    component: Option<String>,
}

impl Settings {
    pub fn corrections_of(&self, project: &str) -> Vec<&Correction> {
        self.corrections.iter().filter(|correction| correction.is_for(project)).collect()
    }

    pub fn names_person(&self, name: &str) -> bool {
        self.people.iter().flat_map(Person::names).any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn is_bot(&self, name: &str, works_like_one: bool) -> bool {
        let person =
            self.people.iter().rfind(|person| person.bot.is_some() && person.name().eq_ignore_ascii_case(name));
        person.and_then(|person| person.bot).unwrap_or_else(|| works_like_one || is_bot(name))
    }
}

fn refuse(is_wrong: bool, message: &str) -> Result<(), String> {
    if is_wrong { Err(message.to_owned()) } else { Ok(()) }
}

/// A name as the store has it.
fn bare(name: &str) -> &str {
    name.trim().trim_start_matches('@')
}

impl Person {
    pub fn name(&self) -> &str {
        bare(&self.name)
    }

    /// The person's own name comes first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.also).map(|name| bare(name))
    }

    /// `earlier` are the people above it in the file.
    pub fn validate(&self, earlier: &[Self]) -> Result<(), String> {
        refuse(self.names().any(str::is_empty), "a person's name is empty")?;
        refuse(self.also.is_empty() && self.bot.is_none(), "this person changes nothing; give `also` or `bot`")?;
        for other in earlier.iter().filter(|other| !other.name().eq_ignore_ascii_case(self.name())) {
            if let Some(name) = self.names().find(|name| other.names().any(|own| own.eq_ignore_ascii_case(name))) {
                return Err(format!("`{name}` is also a name of `{}`; one name can be only one person", other.name()));
            }
        }
        Ok(())
    }
}

impl Organisation {
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|name| bare(name))
    }

    pub fn domains(&self) -> impl Iterator<Item = &str> {
        self.domains.iter().map(|domain| bare(domain))
    }

    /// `earlier` are the organisations above it in the file.
    pub fn validate(&self, earlier: &[Self]) -> Result<(), String> {
        let keys = |own: &Self| Vec::from_iter(own.members().chain(own.domains()).map(str::to_lowercase));
        let own = keys(self);
        let is_blank = self.name.trim().is_empty() || own.iter().any(String::is_empty);
        refuse(is_blank, "a name in this organisation is empty")?;
        refuse(own.is_empty(), "this organisation has nobody; give `members` or `domains`")?;
        let has_an_address = self.domains().any(|domain| domain.contains(['@', '/', ' ']));
        refuse(has_an_address, "`domains` takes what follows the @ of an address, such as example.org")?;
        for other @ Self { name, .. } in earlier.iter().filter(|other| other.name != self.name) {
            if let Some(key) = keys(other).iter().find(|key| own.contains(key)) {
                return Err(format!("`{key}` also belongs to `{name}`; it can belong to only one organisation"));
            }
        }
        Ok(())
    }
}

impl Correction {
    pub fn validate(&self) -> Result<(), String> {
        let is_blank = |text: &str| text.trim().is_empty();
        match (&self.reference, &self.version, &self.contains) {
            (Some(words), None, None) | (None, Some(_), Some(words)) if !is_blank(words) => {}
            _ => return Err("say which entries it corrects: with `ref`, or with `version` and `contains`".to_owned()),
        }
        if let Some(kind) = self.kind.as_deref().filter(|kind| Kind::from_name(kind).is_none()) {
            return Err(format!("no kind `{kind}`{}", advice(kind, Kind::NAMES)));
        }
        let mut names = self.authors.iter().chain(&self.sigs).flatten();
        refuse(names.any(|name| is_blank(bare(name))), "a name in this correction is empty")?;
        let is_empty = self.facts().next().is_none() && self.component.is_none();
        refuse(is_empty, "this correction changes nothing; give `kind`, `is-breaking`, `authors` or the like")
    }

    /// Those that it corrects.
    fn facts(&self) -> impl Iterator<Item = Fact> {
        let is_given = [
            (Fact::Kind, self.kind.is_some()),
            (Fact::Breaking, self.is_breaking.is_some()),
            (Fact::Security, self.is_security.is_some()),
            (Fact::Removal, self.is_removal.is_some()),
            (Fact::Deprecation, self.is_deprecation.is_some()),
            (Fact::Authors, self.authors.is_some()),
            (Fact::Sigs, self.sigs.is_some()),
        ];
        is_given.into_iter().filter_map(|(fact, is_given)| is_given.then_some(fact))
    }

    /// As in a report, the project's scope may be left out.
    pub fn is_for(&self, project: &str) -> bool {
        project_name::is_meant_by(project, &self.project)
    }

    pub fn matches_ref(&self, found: &Ref) -> bool {
        found.is_own && self.reference.as_deref().is_some_and(|written| found.is_named_by(written))
    }

    pub fn matches_version(&self, version: &Version, scheme: Scheme) -> bool {
        let own = self.version.as_deref().and_then(|written| Version::parse(written, scheme));
        own.is_some_and(|own| own.sort_key == version.in_scheme(scheme).sort_key)
    }

    pub fn matches_text(&self, text: &str) -> bool {
        self.contains.as_ref().is_some_and(|words| text.to_lowercase().contains(&words.to_lowercase()))
    }

    pub fn apply(&self, entry: &mut Entry) {
        for fact in self.facts() {
            let matched = self.reference.as_ref().or(self.contains.as_ref());
            entry.reasons.add(fact, "a correction in relhist.toml", matched.cloned().unwrap_or_default());
        }
        if let Some(kind) = self.kind.as_deref().and_then(Kind::from_name) {
            // What followed from the old kind goes with it.
            let follow = |flag: bool, own: Kind| kind == own || (flag && entry.kind != own);
            entry.is_security = follow(entry.is_security, Kind::Security);
            entry.is_removal = follow(entry.is_removal, Kind::Removal);
            entry.is_deprecation = follow(entry.is_deprecation, Kind::Deprecation);
            entry.is_warning = kind != Kind::Fix && follow(entry.is_warning, Kind::KnownIssue);
            (entry.kind, entry.kind_source) = (kind, KindSource::Correction);
        }
        entry.is_breaking = self.is_breaking.unwrap_or(entry.is_breaking);
        entry.is_security = self.is_security.unwrap_or(entry.is_security);
        entry.is_removal = self.is_removal.unwrap_or(entry.is_removal);
        entry.is_deprecation = self.is_deprecation.unwrap_or(entry.is_deprecation);
        if let Some(authors) = &self.authors {
            entry.authors = authors.iter().map(|name| bare(name).to_owned()).collect();
            entry.author_source = AuthorSource::Correction;
        }
        if let Some(sigs) = &self.sigs {
            entry.sigs = sigs.iter().map(|sig| sig_name(sig)).collect();
        }
        if let Some(component) = &self.component {
            entry.component = Some(component.clone()).filter(|name| !name.is_empty());
        }
    }
}
