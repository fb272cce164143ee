//! Finds the people in git whom the notes mean by another name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::reason;
use super::spelling::{is_first_name, is_made_of, is_made_of_family_name};
use crate::model::{Origin, Reason};
use crate::names::is_bot;
use crate::reconcile::entries::Content;
use crate::reconcile::grouped;
use crate::reconcile::history::History;
use crate::reconcile::links::Link;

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

/// The most credited first.
pub fn of_notes<'a>(history: &'a History, contents: &'a [Content]) -> Vec<Credit<'a>> {
    let people = &history.people;
    // The first release that cites each piece of a person's work.
    let mut cited: BTreeMap<usize, BTreeMap<usize, usize>> = BTreeMap::new();
    // Each name as it is written, with the people and their work that it alone is credited with.
    let mut names: BTreeMap<String, (&str, BTreeSet<(usize, usize)>)> = BTreeMap::new();
    for (release, content) in contents.iter().enumerate() {
        let mut add = |name: &'a String, work: Option<(usize, usize)>| {
            names.entry(name.to_lowercase()).or_insert((name, BTreeSet::new())).1.extend(work);
        };
        for (entry, details) in content.entries().filter(|(it, _)| it.origin != Origin::Commits) {
            let work = match details.links[..] {
                // A backport is credited to whoever made it, though its commits are the original's.
                [Link { merged, .. }] if history.copies.originals[merged] == merged => {
                    history.signature_of(merged).map(|signature| (people.index_of(signature), merged))
                }
                _ => None,
            };
            if let Some((person, merged)) = work {
                cited.entry(person).or_default().entry(merged).or_insert(release);
            }
            entry.authors.iter().for_each(|name| add(name, work.filter(|_| entry.authors.len() == 1)));
            entry.co_authors.iter().chain(&entry.reporters).for_each(|name| add(name, None));
        }
        content.release.contributors.iter().for_each(|name| add(name, None));
    }

    let in_git = grouped(people.all.iter().map(|person| (person.name.to_lowercase(), person)));
    let credit = |(key, (written, work)): (String, (&'a str, BTreeSet<(usize, usize)>))| {
        let (bearers, called) = (in_git.get(&key).map_or(&[][..], Vec::as_slice), people.called(written));
        let by_work = || {
            let by_person = grouped(work.iter().copied());
            let (index, theirs) = by_person.into_iter().find(|(_, theirs)| theirs.len() * 3 >= work.len() * 2)?;
            let (person, cited, count) = (&people.all[index], &cited[&index], theirs.len());
            let is_called = called.map(|(other, _)| other == index);
            let is_like = |test: fn(&str, &str) -> bool| {
                is_called == Some(true) || people.names_of(person).any(|name| test(written, name))
            };
            let needs_only_one = bearers.is_empty() && is_called != Some(false) && is_like(is_made_of_family_name);
            let releases = BTreeSet::from_iter(theirs.iter().map(|merged| cited[merged]));
            let in_those_releases = || cited.values().filter(|release| releases.contains(release)).count();
            let pull_requests = theirs.iter().filter(|&&merged| history.log.message_of(merged).is_pull_request).count();
            let are_many = pull_requests >= MANY_PULL_REQUESTS || count >= MANY_COMMITS;
            // One credit may be for the report or the idea. A maintainer who commits what others sent has much other
            // work that the notes cite. But notes begin to give credit at some time, and accounts are renamed.
            let rule = match count {
                _ if person.has_handle() && bearers.iter().any(|other| other.has_handle()) => return None,
                _ if person.has_account(written) => "the notes credit the owner of their fork with their work",
                _ if needs_only_one || (count > 1 && is_like(is_made_of)) => "the notes credit a like name",
                2.. if count * 2 > cited.len() => "the notes credit this name with most of their work",
                _ if are_many && count * 2 > in_those_releases() => "some releases credit it with most of their work",
                _ => return None,
            };
            Some((index, rule, count))
        };
        let by_spelling = || called.filter(|_| bearers.is_empty()).map(|(index, rule)| (index, rule, 0));
        let (index, rule, count) = by_work().or_else(by_spelling)?;
        let (person, name) = (&people.all[index], people.all[index].name.as_str());
        if person.is_robot || is_bot(written) || name.is_empty() || name.eq_ignore_ascii_case(written) {
            return None;
        }
        let is_part = is_first_name(written) && name.contains(written);
        let is_better = if written.contains(' ') { is_first_name(name) } else { !is_part };
        let evidence = match count {
            0 => format!("{written} in the notes is {name}"),
            _ => format!("the notes credit {written} with {count} of {name}'s pull requests"),
        };
        let reason = reason(rule, evidence);
        Some((
            count,
            Credit { written, person: name, is_shown: count > 0 && is_better && !person.has_handle(), reason },
        ))
    };
    names.into_iter().filter_map(credit).sorted_by_key(|&(count, _)| Reverse(count)).map(|(_, it)| it).collect()
}
