//! Makes one author of the several names of a person, as git, the notes and the user give them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::members_of;
use super::{credits, reason};
use crate::model::{AuthorSource, Entry, Reason};
use crate::names::is_no_name;
use crate::reconcile::Person;
use crate::reconcile::entries::Content;
use crate::reconcile::history::History;

/// The other names of a project's people.
#[derive(Default)]
pub struct Aliases {
    /// By their spelling in lower case.
    all: FxHashMap<String, Alias>,
    /// Each name that the notes have for somebody in git, and why it is theirs.
    by_credits: Vec<(String, Reason)>,
    /// The names that show for those whom git knows to be robots.
    pub robots: FxHashSet<String>,
}

struct Alias {
    written: String,
    /// The name that shows in its place.
    shown: String,
    is_from_user: bool,
}

impl Aliases {
    pub fn new(people: &[Person], history: Option<&History>, contents: &[Content]) -> Self {
        let mut aliases = Self::default();
        for person in people {
            person.names().for_each(|name| aliases.add(name, person.name(), true));
        }
        let Some(history) = history else { return aliases };
        let credits = credits::of_notes(history, contents);
        let handles = credits.iter().rev().filter(|it| it.is_shown).map(|it| (it.person, it.written));
        let handles: FxHashMap<&str, &str> = handles.collect();
        let shown_for = |person| *handles.get(person).unwrap_or(&person);
        let credited = credits.iter().flat_map(|it| [it.written, it.person].map(|name| (name, shown_for(it.person))));
        let credited = credited.filter(|(name, shown)| name != shown);
        let renamed: FxHashMap<&str, &str> = credited.clone().collect();
        let in_git = history.people.aliases().map(|(name, shown)| (name, *renamed.get(shown).unwrap_or(&shown)));
        let pairs = Vec::from_iter(credited.chain(in_git));
        // A person that the user knows by any one of these names gets them all.
        for &(name, shown) in &pairs {
            if let Some(person) = aliases.find(name).map(|alias| alias.shown.clone()) {
                aliases.add(shown, &person, true);
            }
        }
        for (name, shown) in pairs {
            let of_user = aliases.find(shown).filter(|alias| alias.is_from_user).map(|alias| alias.shown.clone());
            aliases.add(name, of_user.as_deref().unwrap_or(shown), of_user.is_some());
        }
        let robots = history.people.all.iter().filter(|person| person.is_robot);
        let robots = robots.map(|robot| aliases.shown(&robot.name).to_owned()).collect();
        let by_credits = credits.into_iter().map(|it| (it.written.to_owned(), it.reason)).collect();
        Self { by_credits, robots, ..aliases }
    }

    /// A name that is known already keeps its meaning.
    fn add(&mut self, written: &str, shown: &str, is_from_user: bool) {
        let alias = || Alias { written: written.to_owned(), shown: shown.to_owned(), is_from_user };
        self.all.entry(written.to_lowercase()).or_insert_with(alias);
    }

    fn find(&self, name: &str) -> Option<&Alias> {
        if self.all.is_empty() { None } else { self.all.get(&name.to_lowercase()) }
    }

    pub fn shown<'a>(&'a self, name: &'a str) -> &'a str {
        self.find(name).map_or(name, |alias| &alias.shown)
    }

    /// Each other name, with the one that shows.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.all.values().map(|alias| (alias.written.as_str(), alias.shown.as_str()));
        pairs.filter(|(written, shown)| !written.eq_ignore_ascii_case(shown))
    }

    /// Which names were joined for whoever has this one, and why they show as they do.
    pub fn reasons_for(&self, name: &str, history: Option<&History>) -> Vec<Reason> {
        let is_theirs = |other: &str| self.shown(other).eq_ignore_ascii_case(self.shown(name));
        let in_git = history.into_iter().flat_map(|history| history.people.reasons_for(name, is_theirs));
        let by_credits = self.by_credits.iter().filter(|(written, _)| is_theirs(written)).map(|(_, why)| why.clone());
        let of_user = self.all.values().filter(|it| it.is_from_user && it.written != it.shown && is_theirs(&it.shown));
        let of_user = of_user.map(|alias| format!("{} is {}", alias.written, alias.shown)).sorted();
        let of_user = of_user.map(|evidence| reason("a [[person]] in relhist.toml", evidence));
        in_git.chain(by_credits).chain(of_user).collect()
    }

    /// Also splits pairs, and drops repeats and what is no name. Says whether the user's settings replaced any.
    pub fn rename(&self, names: &mut Vec<String>) -> bool {
        for at in (0..names.len()).rev() {
            let Some(members) = members_of(&names[at]).filter(|_| self.find(&names[at]).is_none()) else { continue };
            let members = Vec::from_iter(members.into_iter().map(str::to_owned));
            names.splice(at..=at, members);
        }
        let mut is_corrected = false;
        names.retain_mut(|name| {
            let Some(alias) = self.find(name) else { return !is_no_name(name) };
            is_corrected |= alias.is_from_user && !alias.shown.eq_ignore_ascii_case(name);
            name.clone_from(&alias.shown);
            true
        });
        if names.len() > 1 {
            *names = names.drain(..).unique_by(|name| name.to_lowercase()).collect();
        }
        is_corrected
    }

    pub fn apply(&self, entry: &mut Entry) {
        self.rename(&mut entry.reporters);
        self.rename(&mut entry.co_authors);
        if self.rename(&mut entry.authors) {
            entry.author_source = AuthorSource::Correction;
        }
    }
}
