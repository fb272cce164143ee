//! Finds the backports that have a pull request and a wording of their own.
//!
//! Like words are enough to count the work once. They are not enough to hide a note from an upgrade, so the two stay
//! separate changes.

use std::cmp::Reverse;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Change, Dated, Join, Listing, Listings, MAX_DAYS_TO_A_BACKPORT};
use crate::model::{Entry, Kind};
use crate::parallel;
use crate::reconcile::words::{Words, opening_of};
use crate::reconcile::{first_rule, grouped};

/// A change is compared with no more than this many backports for each clue.
const MAX_COMPARED: usize = 32;
/// No rule holds below this likeness.
const LEAST_LIKENESS: usize = 55;
const NOTES_OF_A_JOB: usize = 512;

/// What a backport and its original must share to be compared at all.
#[derive(PartialEq, Eq, Hash)]
enum Clue {
    Authors(u32),
    Opening(u64),
}

struct Note<'a> {
    change: &'a Change,
    entry: &'a Entry,
    authors: Option<u32>,
    latest_series: usize,
    words: OnceLock<Words>,
}

/// The backports among `changes` that are no work of their own. Each join has an entry of one, then its original's.
pub fn reworded_backports<'a>(
    releases: &'a [Dated],
    listings: &'a [Listing<'a>],
    changes: impl Iterator<Item = &'a Change>,
) -> Vec<Join> {
    let all = &Listings::new(releases, listings);
    let notes = Vec::from_iter(changes.map(|change| Note::of(change, all)));
    let is_patch = |&entry: &usize| all.release_of(entry).version.is_patch;
    // For each series, the latest one that its patches are seen to share a change with.
    let mut reach = vec![0; all.releases.len()];
    for note in &notes {
        for series in note.change.entries.iter().copied().filter(is_patch).map(|entry| all.series_of(entry)) {
            reach[series] = note.latest_series.max(reach[series]);
        }
    }
    let in_patches = notes.iter().filter(|note| note.change.entries.iter().all(is_patch));
    let in_patches = in_patches.sorted_by_key(|note| (note.latest_series, all.place_of(note.change.wording)));
    let by_clue = grouped(in_patches.flat_map(|note| note.clues().map(move |clue| (clue, note))));

    let may_be_its_backport = |original: &Note, backport: &Note| {
        let dates = original.change.first_released_on.zip(backport.change.first_released_on);
        let days_later = dates.map(|(original, backport)| (backport - original).num_days());
        // Where patches are not backported to, like words in a later series are further work.
        (original.latest_series <= reach[backport.latest_series] || days_later >= Some(0))
            && days_later.is_none_or(|days| days.abs() <= MAX_DAYS_TO_A_BACKPORT)
            && original.change.entries.iter().all(|&entry| all.series_of(entry) != backport.latest_series)
    };
    let backports_of = |original: &Note<'a>| {
        let mut found = Vec::new();
        for alike in original.clues().filter_map(|clue| by_clue.get(&clue)) {
            let older = &alike[..alike.partition_point(|note| note.latest_series < original.latest_series)];
            for backport in older.iter().rev().take(MAX_COMPARED).filter(|it| may_be_its_backport(original, it)) {
                let Some((likeness, rule)) = backport.compare(original) else { continue };
                found.push((backport.change, likeness, original.change.wording, rule));
            }
        }
        found
    };
    let jobs = notes.chunks(NOTES_OF_A_JOB).collect();
    let mut found = parallel::map(jobs, |notes| Vec::from_iter(notes.iter().flat_map(&backports_of))).concat();
    found.sort_by_key(|&(backport, likeness, original, _)| {
        (backport.wording, Reverse(likeness), all.place_of(original))
    });
    found.dedup_by_key(|(backport, ..)| backport.wording);
    let joins = found.into_iter().flat_map(|(backport, _, original, rule)| {
        backport.entries.iter().map(move |&entry| Join { rule, entries: [entry, original] })
    });
    joins.collect()
}

impl<'a> Note<'a> {
    fn of(change: &'a Change, all: &Listings<'a>) -> Self {
        Self {
            change,
            entry: all.listings[change.wording].entry,
            authors: all.listings[change.credit].entry.keys.authors,
            latest_series: change.entries.iter().map(|&entry| all.series_of(entry)).max().unwrap_or_default(),
            words: OnceLock::new(),
        }
    }

    fn clues(&self) -> impl Iterator<Item = Clue> {
        self.authors.map(Clue::Authors).into_iter().chain(opening_of(&self.entry.text).map(Clue::Opening))
    }

    /// Their likeness, and the rule by which this is a backport of `other`. None also if one takes the other back.
    fn compare(&self, other: &Self) -> Option<(usize, &'static str)> {
        let [own, others] = [self, other].map(|note| note.words.get_or_init(|| Words::of_subject(&note.entry.text)));
        let (shared, entries) = (own.shared_with(others), [self.entry, other.entry]);
        let reverts = entries.map(|entry| entry.text.starts_with("Revert"));
        if shared < 3 || own.likeness(others) < LEAST_LIKENESS || reverts[0] != reverts[1] {
            return None;
        }
        let likeness = own.likeness(others);
        let has_one_author = self.authors.is_some() && self.authors == other.authors;
        let is_contained = shared >= 5 && shared == own.hashes().len().min(others.hashes().len());
        // Two updates of one dependency each have a number that the other lacks.
        let [a, b] = entries.map(|entry| numbers_in(&entry.text));
        let numbers_agree = a.is_subset(&b) || b.is_subset(&a);
        let is_reworded = has_one_author && likeness >= 75 && numbers_agree;
        let is_renumbered = has_one_author && likeness >= 90 && entries.iter().all(|entry| entry.kind == Kind::Fix);
        Some(likeness).zip(first_rule([
            ("counted once: its author's backport, in nearly the same words", is_reworded),
            ("counted once: its author's backport of a fix, with the numbers of its branch", is_renumbered),
            ("counted once: a backport in all but the same words", likeness >= 90 && numbers_agree),
            ("counted once: one note has all the words of the other", is_contained && numbers_agree),
        ]))
    }
}

/// A version is one number.
fn numbers_in(text: &str) -> FxHashSet<&str> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
    runs.filter(|run| !run.is_empty()).collect()
}
