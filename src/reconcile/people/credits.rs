//! Joins a name that notes credit with the author of the same pull requests in git.

use std::collections::{BTreeMap, BTreeSet};

use super::reason;
use super::spelling::{is_first_name, is_made_of};
use crate::model::Reason;
use crate::names::is_bot;
use crate::reconcile::history::History;

/// One credit may be for the report, or for the idea.
const MIN_AGREEING: usize = 2;

/// A note that cites one pull request.
pub struct Citation<'a> {
    /// Whom it credits, if that is one person.
    pub credited: Option<&'a str>,
    pub merged: usize,
}

/// Two names of one person.
pub struct SamePerson {
    pub other: String,
    pub shown: String,
    pub reason: Reason,
}

pub fn same_people<'a>(history: &History, citations: impl Iterator<Item = Citation<'a>>) -> Vec<SamePerson> {
    // The pull requests of each person in git, of each written name, and of both together.
    let mut of_person: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    let mut of_name: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    let mut agreeing: BTreeMap<(usize, String), (&str, BTreeSet<usize>)> = BTreeMap::new();
    // A backport is credited to whoever made it, though its commits are the original's.
    for Citation { credited, merged } in citations.filter(|it| history.copies.originals[it.merged] == it.merged) {
        let Some(person) = history.person_of(merged) else { continue };
        of_person.entry(person).or_default().insert(merged);
        if let Some(name) = credited {
            of_name.entry(name.to_lowercase()).or_default().insert(merged);
            agreeing.entry((person, name.to_lowercase())).or_insert((name, BTreeSet::new())).1.insert(merged);
        }
    }

    let people = &history.people;
    let handles: BTreeSet<String> =
        people.all.iter().filter(|it| it.has_handle()).map(|it| it.name.to_lowercase()).collect();
    let joined = |((index, key), (written, merged)): ((usize, String), (&str, BTreeSet<usize>))| {
        let (person, count) = (&people.all[index], merged.len());
        // A maintainer who commits what others sent has much other work that the notes cite.
        let is_most_of_their_work = count * 2 > of_person[&index].len();
        let is_like_them = person.has_account(written) || people.names_of(person).any(|name| is_made_of(written, name));
        let agrees = count + usize::from(person.has_account(written)) >= MIN_AGREEING
            && count * 3 >= of_name[&key].len() * 2
            && (is_most_of_their_work || is_like_them);
        let is_taken = person.has_handle() && handles.contains(&key);
        if !agrees
            || is_taken
            || person.is_robot
            || is_bot(written)
            || person.name.is_empty()
            || person.name.eq_ignore_ascii_case(written)
        {
            return None;
        }
        let evidence = format!("the notes credit {written} with {count} of {}'s pull requests", person.name);
        let is_a_handle = !(written.contains(' ') || (is_first_name(written) && person.name.starts_with(written)));
        let (other, shown) = (written.to_owned(), person.name.clone());
        let (other, shown) = if is_a_handle && !person.has_handle() { (shown, other) } else { (other, shown) };
        Some(SamePerson {
            other,
            shown,
            reason: reason("the notes and git agree on who wrote the same work", evidence),
        })
    };
    agreeing.into_iter().filter_map(joined).collect()
}
