//! Recognizes a version's stored entries among those of its changed source.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Entry;
use crate::store::StoredEntry;

/// How many unmatched stored entries each unmatched new one is compared with, which keeps this linear.
const LOOKAHEAD: usize = 20;
/// Only this many words of each are compared.
const MAX_WORDS: usize = 200;

struct Matching<'a> {
    old: &'a [StoredEntry],
    new: &'a [Entry],
    is_taken: Vec<bool>,
    found: Vec<Option<usize>>,
}

/// For each new entry, the index of the stored one that it continues.
pub fn match_entries(old: &[StoredEntry], new: &[Entry], new_digests: &[i64]) -> Vec<Option<usize>> {
    let mut matching = Matching { old, new, is_taken: vec![false; old.len()], found: vec![None; new.len()] };
    matching.by_key(|old| Some(old.digest), |index, _| Some(new_digests[index]));
    matching.by_key(|old| Some(&old.raw), |_, new| Some(&new.raw));
    matching.by_key(|old| Some(&old.text), |_, new| Some(&new.text));
    matching.by_key(|old| old.reference, |_, new| new.keys.pr.or(new.keys.ticket));
    matching.by_likeness();
    matching.found
}

impl<'a> Matching<'a> {
    fn by_key<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(&'a StoredEntry) -> Option<K>,
        new_key: impl Fn(usize, &'a Entry) -> Option<K>,
    ) {
        let mut free: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, key) in self.free().filter_map(|index| Some((index, old_key(&self.old[index])?))) {
            free.entry(key).or_default().push_back(index);
        }
        for (index, new) in self.new.iter().enumerate() {
            if self.found[index].is_none() {
                self.pair(index, new_key(index, new).and_then(|key| free.get_mut(&key)?.pop_front()));
            }
        }
    }

    /// A reworded entry keeps at least half its words, and does not name another pull request.
    fn by_likeness(&mut self) {
        let mut free: VecDeque<(usize, FxHashSet<String>)> =
            self.free().map(|index| (index, words(&self.old[index].text))).collect();
        for (index, new) in self.new.iter().enumerate() {
            if self.found[index].is_some() || free.is_empty() {
                continue;
            }
            let own = words(&new.text);
            let likeness = |(old, words): &(usize, FxHashSet<String>)| {
                let is_another =
                    self.old[*old].reference.zip(new.keys.pr.or(new.keys.ticket)).is_some_and(|(a, b)| a != b);
                if is_another { 0 } else { 200 * words.intersection(&own).count() / (words.len() + own.len()).max(1) }
            };
            let best = free.iter().take(LOOKAHEAD).map(likeness).enumerate().rev().max_by_key(|&(_, percent)| percent);
            let old = best.filter(|&(_, percent)| percent >= 50).and_then(|(place, _)| free.remove(place));
            self.pair(index, old.map(|(old, _)| old));
        }
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.old.len()).filter(|&index| !self.is_taken[index])
    }

    fn pair(&mut self, new: usize, old: Option<usize>) {
        self.found[new] = old;
        if let Some(old) = old {
            self.is_taken[old] = true;
        }
    }
}

fn words(text: &str) -> FxHashSet<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS)
        .map(str::to_lowercase)
        .collect()
}
