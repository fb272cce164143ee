//! Makes one author of the several names of a person. Only git or the user joins names, and never their likeness.

use rustc_hash::FxHashMap;

use crate::model::{AuthorSource, Entry, Fact, Reason};
use crate::reconcile::Person;

/// The other names of a project's people, by their spelling in lower case.
#[derive(Default)]
pub struct Aliases(FxHashMap<String, Alias>);

struct Alias {
    written: String,
    /// The name that shows in its place.
    shown: String,
    is_from_user: bool,
}

impl Aliases {
    /// `from_git` has pairs of a name and the one that git shows for it.
    pub fn new<'a>(people: &[Person], from_git: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut aliases = Self::default();
        for person in people {
            person.names().for_each(|name| aliases.add(name, person.name(), true));
        }
        let from_git: Vec<(&str, &str)> = from_git.collect();
        // A person that the user knows by any one of git's names gets them all.
        for &(name, shown) in &from_git {
            if let Some(person) = aliases.find(name).map(|alias| alias.shown.clone()) {
                aliases.add(shown, &person, true);
            }
        }
        for (name, shown) in from_git {
            let (shown, is_from_user) =
                aliases.find(shown).map_or((shown, false), |alias| (&alias.shown, alias.is_from_user));
            aliases.add(name, &String::from(shown), is_from_user);
        }
        aliases
    }

    /// The first word on a name holds.
    fn add(&mut self, written: &str, shown: &str, is_from_user: bool) {
        let alias = || Alias { written: written.to_owned(), shown: shown.to_owned(), is_from_user };
        self.0.entry(written.to_lowercase()).or_insert_with(alias);
    }

    fn find(&self, name: &str) -> Option<&Alias> {
        if self.0.is_empty() { None } else { self.0.get(&name.to_lowercase()) }
    }

    /// Why this name shows as another, if the user says so.
    pub fn reason_for(&self, name: &str) -> Option<Reason> {
        let alias = self.find(name).filter(|alias| alias.is_from_user && alias.written != alias.shown)?;
        Some(Reason {
            fact: Fact::Person,
            rule: "a [[person]] in relhist.toml",
            evidence: format!("{} is {}", alias.written, alias.shown),
        })
    }

    /// Each other name, with the one that shows.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.0.values().map(|alias| (alias.written.as_str(), alias.shown.as_str()));
        pairs.filter(|(written, shown)| !written.eq_ignore_ascii_case(shown))
    }

    /// Says whether the user's settings replaced any.
    pub fn rename(&self, names: &mut [String]) -> bool {
        let mut is_corrected = false;
        for name in names {
            if let Some(alias) = self.find(name) {
                is_corrected |= alias.is_from_user && !alias.shown.eq_ignore_ascii_case(name);
                name.clone_from(&alias.shown);
            }
        }
        is_corrected
    }

    pub fn apply(&self, entry: &mut Entry) {
        self.rename(&mut entry.reporters);
        if self.rename(&mut entry.authors) {
            entry.author_source = AuthorSource::Correction;
        }
    }
}
