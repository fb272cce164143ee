//! Says which stored entries and changes the new ones continue, so that those keep their ids and are no news.

mod wording;

use rustc_hash::FxHashSet;

use self::wording::{Wording, match_entries};
use super::releases::{Plan, VersionPlan, Witness};
use super::rows::Rows;
use crate::model::{Origin, StoredEntry};

/// For each entry of each version, the index of the one in `stored` that it continues.
pub fn entries(plan: &Plan, rows: &Rows, stored: &[Vec<StoredEntry>]) -> Vec<Vec<Option<usize>>> {
    let is_out = |version: usize| plan.versions[version].row.is_released();
    let mut found = vec![Vec::new(); stored.len()];
    // What a release gains has often left the notes of what is still to come, so those are matched last.
    let mut released: Vec<Wording> = Vec::new();
    let (out, to_come): (Vec<usize>, Vec<usize>) = (0..stored.len()).partition(|&version| is_out(version));
    for version in out.into_iter().chain(to_come) {
        let (content, old) = (&rows.contents[version], &stored[version]);
        if content.details.is_none() {
            found[version] = (0..old.len()).map(Some).collect();
            continue;
        }
        let new = Vec::from_iter(content.entries().map(|(new, details)| Wording::of(new, details.digest)));
        let old = Vec::from_iter(old.iter().map(|old| Wording::of(&old.entry, old.digest)));
        found[version] = match_entries(&old, &new, if is_out(version) { &[] } else { &released });
        let gained = new.iter().zip(&found[version]).filter(|(_, old)| old.is_none() && is_out(version));
        released.extend(gained.map(|(new, _)| new));
    }
    found
}

/// For each change, the stored id that it keeps. `stored` has the change id of each listing that continues an entry.
///
/// When two changes become one the older id stays, and when one is split, its first part keeps it.
pub fn changes(rows: &Rows, stored: &[Option<i64>]) -> Vec<Option<i64>> {
    let mut taken = FxHashSet::default();
    let inherit = |entries: &[usize]| {
        let id = entries.iter().filter_map(|&entry| stored[entry]).filter(|id| !taken.contains(id)).min();
        taken.extend(id);
        id
    };
    rows.changes.iter().map(|row| &row.change.entries[..]).map(inherit).collect()
}

/// Whether an entry that continues none is announced. `witness` is None if it is made of commits, and `stored` are its
/// version's entries so far. A release whose commits were announced is not announced again when it gets notes.
pub fn is_news(version: &VersionPlan, witness: Option<Witness>, stored: &[StoredEntry]) -> bool {
    let had_commits = !stored.is_empty() && stored.iter().all(|old| old.entry.origin == Origin::Commits);
    match witness {
        Some(witness) => witness.brings_news && !(had_commits && version.row.is_released()),
        None if let Some(commits) = &version.commits => commits.are_news,
        // What git adds to written notes is news with them.
        None => version.witnesses.iter().any(|witness| witness.brings_news),
    }
}
