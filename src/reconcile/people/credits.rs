//! Joins a name that notes credit with the author of the same pull requests in git.

use std::collections::{BTreeMap, BTreeSet};

use super::reason;
use super::spelling::{is_first_name, is_made_of};
use crate::model::{Origin, Reason};
use crate::names::is_bot;
use crate::reconcile::entries::Content;
use crate::reconcile::history::History;
use crate::reconcile::links::Link;

/// One credit may be for the report, or for the idea.
const MIN_AGREEING: usize = 2;

/// Two names of one person.
pub struct SamePerson {
    pub other: String,
    pub shown: String,
    pub reason: Reason,
}

pub fn same_people(history: &History, contents: &[Content]) -> Vec<SamePerson> {
    // The pull requests of each person in git, of each written name, and of both together.
    let mut of_person: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    let mut of_name: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    let mut agreeing: BTreeMap<(usize, String), (&str, BTreeSet<usize>)> = BTreeMap::new();
    for (entry, details) in contents.iter().flat_map(Content::entries).filter(|(it, _)| it.origin != Origin::Commits) {
        let [Link { merged, .. }] = details.links[..] else { continue };
        // A backport is credited to whoever made it, though its commits are the original's.
        let Some(person) = history.person_of(merged).filter(|_| history.copies.originals[merged] == merged) else {
            continue;
        };
        of_person.entry(person).or_default().insert(merged);
        if let [name] = &entry.authors[..] {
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
        let are_people = !person.is_robot && !is_bot(written) && !person.name.is_empty();
        if !agrees || is_taken || !are_people || person.name.eq_ignore_ascii_case(written) {
            return None;
        }
        let evidence = format!("the notes credit {written} with {count} of {}'s pull requests", person.name);
        let is_a_handle = !(written.contains(' ') || (is_first_name(written) && person.name.starts_with(written)));
        let (other, shown) = (written.to_owned(), person.name.clone());
        let (other, shown) = if is_a_handle && !person.has_handle() { (shown, other) } else { (other, shown) };
        let reason = reason("the notes and git agree on who wrote the same work", evidence);
        Some(SamePerson { other, shown, reason })
    };
    agreeing.into_iter().filter_map(joined).collect()
}
