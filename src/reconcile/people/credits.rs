//! Finds the people in git whom the notes mean by another name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::spelling::{is_first_name, is_made_of, is_made_of_family_name};
use super::{Contributor, reason};
use crate::model::{Origin, Reason};
use crate::names::is_bot;
use crate::reconcile::entries::Content;
use crate::reconcile::grouped;
use crate::reconcile::history::History;

/// A maintainer may commit a few patches of one sender in a row, but a pull request keeps its author.
const MANY_COMMITS: usize = 12;
const MANY_PULL_REQUESTS: usize = 4;

/// A written name of somebody in git.
pub struct Credit<'a> {
    pub written: &'a str,
    /// The name that git gives them.
    pub person: &'a str,
    /// It is their handle or their full name, which git lacks.
    pub is_shown: bool,
    pub reason: Reason,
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

/// The most credited first.
pub fn of_notes<'a>(history: &'a History, contents: &'a [Content]) -> Vec<Credit<'a>> {
    let (people, (names, cited)) = (&history.people, read(history, contents));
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
fn read<'a>(history: &History, contents: &'a [Content]) -> (BTreeMap<String, Name<'a>>, Cited) {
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
