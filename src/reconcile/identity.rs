//! Says which stored entries and changes the new ones continue, so that those keep their ids and are no news.

use std::cmp::Reverse;
use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::releases::{VersionPlan, Witness};
use super::words::{REWORDED, Words};
use super::{Listed, Rows, grouped};
use crate::model::{Entry, Origin, StoredEntry};
use crate::parse::advisories_in;

/// How many stored entries each new one is compared with, which keeps this linear.
const MAX_CANDIDATES: usize = 32;

/// For each entry of each version, the index of the one in `stored` that it continues.
pub fn entries(Listed { plan, contents, .. }: &Listed, stored: &[Vec<StoredEntry>]) -> Vec<Vec<Option<usize>>> {
    let is_out = |version: usize| plan.versions[version].row.is_released();
    let mut found = vec![Vec::new(); stored.len()];
    // What a release gains has often left the notes of what is still to come, so those are matched last.
    let mut released: Vec<Wording> = Vec::new();
    let (out, to_come): (Vec<usize>, Vec<usize>) = (0..stored.len()).partition(|&version| is_out(version));
    for version in out.into_iter().chain(to_come) {
        let (content, old) = (&contents[version], &stored[version]);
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

/// What an entry is recognized by.
#[derive(Debug, Clone, Copy)]
struct Wording<'a> {
    digest: i64,
    raw: &'a str,
    text: &'a str,
    /// The key of its pull request or ticket.
    reference: Option<i64>,
}

impl<'a> Wording<'a> {
    fn of(entry: &'a Entry, digest: i64) -> Self {
        Self { digest, raw: &entry.raw, text: &entry.text, reference: entry.keys.pr.or(entry.keys.ticket) }
    }
}

struct Matching<'a> {
    old: &'a [Wording<'a>],
    new: &'a [Wording<'a>],
    is_taken: Vec<bool>,
    found: Vec<Option<usize>>,
}

/// For each `new` entry, the index of the `old` one that it continues.
///
/// `released` are the entries that other versions gain in the same run. An old entry that has become one of those is
/// not continued by a new one that merely looks like it.
fn match_entries(old: &[Wording], new: &[Wording], released: &[Wording]) -> Vec<Option<usize>> {
    if old.is_empty() {
        return vec![None; new.len()];
    }
    let all = [released, new].concat();
    let mut matching = Matching { old, new: &all, is_taken: vec![false; old.len()], found: vec![None; all.len()] };
    // With the same pull request it is the same entry, even if a patch release has a copy.
    matching.by_key(released.len(), |entry| entry.reference.map(|_| entry.digest));
    matching.by_key(0, |entry| Some(entry.digest));
    matching.by_key(0, |entry| Some(entry.raw));
    matching.by_key(0, |entry| Some((entry.text, entry.reference)));
    matching.by_key(0, |entry| entry.reference);
    matching.by_likeness();
    matching.found.split_off(released.len())
}

impl<'a> Matching<'a> {
    /// Pairs entries with equal keys in their order, from the new entry `first` on.
    fn by_key<Key: Hash + Eq>(&mut self, first: usize, key_of: impl Fn(&Wording<'a>) -> Option<Key>) {
        // The last is first, so that `pop` gives them in their order.
        let mut free = grouped(self.free().rev().filter_map(|index| Some((key_of(&self.old[index])?, index))));
        for index in first..self.new.len() {
            if self.found[index].is_none()
                && let Some(old) = key_of(&self.new[index]).and_then(|key| free.get_mut(&key)?.pop())
            {
                self.pair(index, old);
            }
        }
    }

    /// A reworded entry keeps at least half its words. The most alike pairs are made first.
    fn by_likeness(&mut self) {
        let words: FxHashMap<usize, Words> = self.free().map(|old| (old, Words::of(self.old[old].text))).collect();
        let holders = grouped(self.free().flat_map(|old| words[&old].hashes().iter().map(move |&word| (word, old))));
        let mut pairs = Vec::new();
        for new in (0..self.new.len()).filter(|&new| self.found[new].is_none() && !words.is_empty()) {
            let own = Words::of(self.new[new].text);
            for old in candidates(own.hashes(), &holders, new * self.old.len() / self.new.len()) {
                let percent = own.likeness(&words[&old]);
                if percent >= REWORDED && !name_different_things(&self.old[old], &self.new[new]) {
                    pairs.push((Reverse(percent), new, old));
                }
            }
        }
        pairs.sort_unstable();
        for (_, new, old) in pairs {
            if self.found[new].is_none() && !self.is_taken[old] {
                self.pair(new, old);
            }
        }
    }

    fn free(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.old.len()).filter(|&index| !self.is_taken[index])
    }

    fn pair(&mut self, new: usize, old: usize) {
        (self.found[new], self.is_taken[old]) = (Some(old), true);
    }
}

/// The old entries that share the rarest of these words. Of a word that many have, those `near` this place are taken.
fn candidates(words: &[u64], holders: &FxHashMap<u64, Vec<usize>>, near: usize) -> Vec<usize> {
    let lists = words.iter().filter_map(|word| holders.get(word)).sorted_by_key(|list| list.len());
    let nearest = lists.flat_map(|list| {
        let start = list.partition_point(|&old| old < near).saturating_sub(MAX_CANDIDATES / 2);
        &list[start.min(list.len().saturating_sub(MAX_CANDIDATES))..]
    });
    nearest.copied().take(MAX_CANDIDATES).sorted_unstable().dedup().collect()
}

/// Each names a pull request, or each an advisory, and not the same one.
fn name_different_things(old: &Wording, new: &Wording) -> bool {
    let [before, now] = [old, new].map(|entry| advisories_in(entry.text));
    old.reference.zip(new.reference).is_some_and(|(old, new)| old != new)
        || (!before.is_empty() && !now.is_empty() && before.iter().cartesian_product(&now).all(|(a, b)| a.key != b.key))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wordings<'a>(texts: &'a [String]) -> Vec<Wording<'a>> {
        let digest = |text: &str| xxhash_rust::xxh3::xxh3_64(text.as_bytes()).cast_signed();
        texts.iter().map(|text| Wording { digest: digest(text), raw: text, text, reference: None }).collect()
    }

    #[test]
    fn a_rewording_is_recognized_after_any_number_of_deletions() {
        let old: Vec<String> = (0..500).map(|number| format!("Polish the lens{number} of tower{number}")).collect();
        let new = ["Polish lens450 of tower450 again".to_owned()];
        assert_eq!(match_entries(&wordings(&old), &wordings(&new), &[]), [Some(450)]);
    }

    #[test]
    fn what_was_released_is_not_continued_by_its_lookalike() {
        let [old, new] = ["Update the wick to 2.1", "Update the wick to 2.2"].map(|text| [text.to_owned()]);
        assert_eq!(match_entries(&wordings(&old), &wordings(&new), &[]), [Some(0)]);
        assert_eq!(match_entries(&wordings(&old), &wordings(&new), &wordings(&old)), [None]);
    }
}
