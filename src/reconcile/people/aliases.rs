//! Makes one author of the several names of a person, as git, the notes and the user give them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::{is_first_name, is_made_of, is_made_of_family_name, members_of};
use super::{Contributor, reason};
use crate::model::{AuthorSource, Entry, Origin, Reason};
use crate::names::{is_bot, is_no_name};
use crate::reconcile::entries::Content;
use crate::reconcile::history::History;
use crate::reconcile::{Person, grouped};

/// A maintainer may commit a few patches of one sender in a row, but a pull request keeps its author.
const MANY_COMMITS: usize = 12;
const MANY_PULL_REQUESTS: usize = 4;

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
        let credits = credits_of_notes(history, contents);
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

/// A written name of somebody in git.
struct Credit<'a> {
    written: &'a str,
    /// The name that git gives them.
    person: &'a str,
    /// It is their handle or their full name, which git lacks.
    is_shown: bool,
    reason: Reason,
}

/// A name in the notes.
#[derive(Default)]
struct Name<'a> {
    written: &'a str,
    /// Each thing merged that it alone is credited with, after its author in git.
    work: BTreeSet<(usize, usize)>,
}

/// For each person, the first release that cites each thing merged of theirs.
type Cited = BTreeMap<usize, BTreeMap<usize, usize>>;

/// A person, the rule that gives them a name, and how much of their work it is credited with.
type Match = (usize, &'static str, usize);

/// Finds the people in git whom the notes mean by another name, the most credited first.
fn credits_of_notes<'a>(history: &'a History, contents: &'a [Content]) -> Vec<Credit<'a>> {
    let (people, (names, cited)) = (&history.people, names_in_notes(history, contents));
    let in_git = grouped(people.all.iter().map(|person| (person.name.to_lowercase(), person)));
    let credit = |(key, name): (String, Name<'a>)| {
        let (written, bearers) = (name.written, in_git.get(&key).map_or(&[][..], Vec::as_slice));
        let by_spelling = || people.called(written).filter(|_| bearers.is_empty()).map(|(it, rule)| (it, rule, 0));
        let (index, rule, count) = by_work(history, &name, bearers, &cited).or_else(by_spelling)?;
        let (person, own) = (&people.all[index], people.all[index].name.as_str());
        if person.is_robot || is_bot(written) || own.is_empty() || own.eq_ignore_ascii_case(written) {
            return None;
        }
        let is_part = is_first_name(written) && own.contains(written);
        let is_better = if written.contains(' ') { is_first_name(own) } else { !is_part };
        let evidence = match count {
            0 => format!("{written} in the notes is {own}"),
            _ => format!("the notes credit {written} with {count} of {own}'s pull requests"),
        };
        let is_shown = count > 0 && is_better && !person.has_handle();
        Some((count, Credit { written, person: own, is_shown, reason: reason(rule, evidence) }))
    };
    names.into_iter().filter_map(credit).sorted_by_key(|&(count, _)| Reverse(count)).map(|(_, it)| it).collect()
}

/// The names are by their spelling in lower case.
fn names_in_notes<'a>(history: &History, contents: &'a [Content]) -> (BTreeMap<String, Name<'a>>, Cited) {
    let (mut names, mut cited) = (BTreeMap::new(), Cited::new());
    let mut add = |written: &'a String, work: Option<(usize, usize)>| {
        names.entry(written.to_lowercase()).or_insert(Name { written, ..Name::default() }).work.extend(work);
    };
    for (release, content) in contents.iter().enumerate() {
        for (entry, details) in content.entries().filter(|(it, _)| it.origin != Origin::Commits) {
            let only = details.links.iter().map(|link| link.merged).exactly_one().ok();
            // A backport is credited to whoever made it, though its commits are the original's.
            let original = only.filter(|&merged| history.copies.originals[merged] == merged);
            let work = original.and_then(|it| Some((history.people.index_of(history.signature_of(it)?), it)));
            if let Some((person, merged)) = work {
                cited.entry(person).or_default().entry(merged).or_insert(release);
            }
            entry.authors.iter().for_each(|name| add(name, work.filter(|_| entry.authors.len() == 1)));
            entry.co_authors.iter().chain(&entry.reporters).for_each(|name| add(name, None));
        }
        content.release.contributors.iter().for_each(|name| add(name, None));
    }
    (names, cited)
}

/// Goes by the work that the name is credited with. `bearers` show under this name in git.
fn by_work(history: &History, name: &Name, bearers: &[&Contributor], cited: &Cited) -> Option<Match> {
    let (people, Name { written, work }) = (&history.people, name);
    let (index, theirs) = grouped(work.iter().copied()).into_iter().find(|(_, it)| it.len() * 3 >= work.len() * 2)?;
    let (person, cited, count) = (&people.all[index], &cited[&index], theirs.len());
    let is_called = people.called(written).map(|(other, _)| other == index);
    let is_like =
        |test: fn(&str, &str) -> bool| is_called == Some(true) || people.names_of(person).any(|own| test(written, own));
    let needs_only_one = bearers.is_empty() && is_called != Some(false) && is_like(is_made_of_family_name);
    let releases = BTreeSet::from_iter(theirs.iter().map(|merged| cited[merged]));
    let in_those_releases = || cited.values().filter(|release| releases.contains(release)).count();
    let pull_requests = theirs.iter().filter(|&&merged| history.log.message_of(merged).is_pull_request).count();
    let are_many = pull_requests >= MANY_PULL_REQUESTS || count >= MANY_COMMITS;
    // One credit may be for the report or the idea. A maintainer who commits what others sent has much other work that
    // the notes cite. But notes begin to give credit at some time, and accounts are renamed.
    let rule = match count {
        _ if person.has_handle() && bearers.iter().any(|other| other.has_handle()) => return None,
        _ if person.has_account(written) => "the notes credit the owner of their fork with their work",
        _ if needs_only_one || (count > 1 && is_like(is_made_of)) => {
            "the notes credit a name like theirs with their work"
        }
        2.. if count * 2 > cited.len() => "the notes credit this name with most of their work",
        _ if are_many && count * 2 > in_those_releases() => "some releases credit this name with most of their work",
        _ => return None,
    };
    Some((index, rule, count))
}
