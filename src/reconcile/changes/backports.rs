//! Recognizes backports in the notes: whether a project makes any, and which entries repeat or reword a later series'.

use std::cmp::Reverse;
use std::sync::OnceLock;

use chrono::NaiveDate;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Dated, Join, Joins, Listing, Listings, MAX_DAYS_TO_A_BACKPORT};
use crate::model::{Entry, Keys, Kind};
use crate::parallel;
use crate::reconcile::words::{Words, opening_of};
use crate::reconcile::{first_rule, grouped};
use crate::version::Stage;

/// A change is compared with no more than this many backports for each clue.
const MAX_COMPARED: usize = 32;
/// No rule for a reworded backport holds below this likeness.
const LEAST_LIKENESS: usize = 55;
const NOTES_OF_A_JOB: usize = 512;

/// Whether a project maintains old series beside new ones.
pub fn is_branching(all: &Listings) -> bool {
    has_a_late_patch(all) || has_a_backport(all) || has_recurring_patch_entries(all)
}

/// A patch is dated after a later series began.
fn has_a_late_patch(all: &Listings) -> bool {
    let mut later_series_began: Option<NaiveDate> = None;
    for series in all.releases.chunk_by(|a, b| a.version.series == b.version.series).rev() {
        let mut patch_dates =
            series.iter().filter(|release| release.version.is_patch).filter_map(|release| release.released_on);
        if later_series_began.is_some_and(|began| patch_dates.any(|date| date > began)) {
            return true;
        }
        later_series_began = series.iter().filter_map(|release| release.released_on).chain(later_series_began).min();
    }
    false
}

/// Git shows that a patch has a copy of what a later series has under another number.
fn has_a_backport(all: &Listings) -> bool {
    all.groups(|keys| keys.git).iter().any(|same| {
        let (series, pr) = same.iter().map(|&it| (all.series_of(it), all.keys_of(it).pr)).max().unwrap_or_default();
        let mut in_patches = same.iter().filter(|&&entry| all.release_of(entry).version.is_patch);
        in_patches.any(|&entry| all.series_of(entry) < series && all.keys_of(entry).pr != pr)
    })
}

/// Where dates cannot tell: a tenth of the entries of undated patches recur in a later series.
fn has_recurring_patch_entries(all: &Listings) -> bool {
    let keys_of = |entry: usize| {
        let Keys { pr, ticket, text, .. } = all.keys_of(entry);
        [pr, ticket, text].into_iter().flatten()
    };
    let is_undated_patch =
        |&entry: &usize| all.release_of(entry).version.is_patch && all.release_of(entry).released_on.is_none();
    let patch_entries: Vec<usize> = (0..all.listings.len()).filter(is_undated_patch).collect();
    let mut last_series: FxHashMap<i64, usize> =
        patch_entries.iter().flat_map(|&entry| keys_of(entry)).map(|key| (key, 0)).collect();
    for (entry, key) in (0..all.listings.len()).flat_map(|entry| keys_of(entry).map(move |key| (entry, key))) {
        last_series.entry(key).and_modify(|last| *last = all.series_of(entry).max(*last));
    }
    let recurs = |&&entry: &&usize| keys_of(entry).any(|key| last_series[&key] > all.series_of(entry));
    let recurring = patch_entries.iter().filter(recurs).count();
    recurring > 0 && recurring * 10 >= patch_entries.len()
}

/// Joins the entries of patches and release candidates to the changes that they repeat word for word.
/// `by_text` are the groups of entries that have one text.
pub fn join_cherry_picks(all: &Listings, by_text: &[Vec<usize>], joins: &mut Joins) {
    let count = all.listings.len();
    let by_reference: Vec<usize> = (0..count).map(|entry| joins.sets.root(entry)).collect();
    // For each set of entries, the series whose x.y.0, alpha or beta lists it. A change lands on the main line only
    // once, so two sets with different series here are different changes.
    let mut main_line: Vec<Option<usize>> = vec![None; count];
    for entry in (0..count).filter(|&entry| !may_be_a_cherry_pick(all, entry)) {
        let series = &mut main_line[by_reference[entry]];
        *series = Some(all.series_of(entry)).max(*series);
    }

    for alike in by_text.iter().filter(|alike| !is_boilerplate(all, alike, &by_reference)) {
        join_alike(all, alike, joins, &mut main_line);
    }
}

fn may_be_a_cherry_pick(all: &Listings, entry: usize) -> bool {
    let version = &all.release_of(entry).version;
    version.is_patch || version.stage == Stage::Candidate
}

/// Whether a text such as "Update the base image" recurs within one series, and so tells no change from another.
/// A release that repeats its own pre-releases does not count.
fn is_boilerplate(all: &Listings, alike: &[usize], by_reference: &[usize]) -> bool {
    alike.windows(2).any(|pair| {
        let [a, b] = [0, 1].map(|side| &all.release_of(pair[side]).version);
        let is_same_release = a.sort_key == b.sort_key;
        let is_one_note = is_same_release && pair.iter().any(|&entry| all.keys_of(entry).is_repeat);
        by_reference[pair[0]] != by_reference[pair[1]]
            && a.series == b.series
            && !is_one_note
            && (is_same_release || a.base_key() != b.base_key())
    })
}

/// `alike` is in version order. Each cherry-pick joins the next entry, which is its copy in the nearest later release.
fn join_alike(all: &Listings, alike: &[usize], joins: &mut Joins, main_line: &mut [Option<usize>]) {
    // The first and last date among the entries that are joined so far.
    let mut span: Option<(NaiveDate, NaiveDate)> = None;
    for pair in alike.windows(2).rev() {
        let (earlier, later) = (all.release_of(pair[0]), all.release_of(pair[1]));
        let dates =
            span.iter().flat_map(|&(first, last)| [first, last]).chain(later.released_on).chain(earlier.released_on);
        let widened = dates.clone().min().zip(dates.max());
        let is_close = widened.is_none_or(|(first, last)| (last - first).num_days() <= MAX_DAYS_TO_A_BACKPORT);

        let (a, b) = (joins.sets.root(pair[0]), joins.sets.root(pair[1]));
        let is_repeated_in_its_candidate =
            later.version.stage == Stage::Candidate && later.version.base_key() == earlier.version.base_key();
        let landed_twice = main_line[a].zip(main_line[b]).is_some_and(|(a, b)| a != b);
        let is_copy = (may_be_a_cherry_pick(all, pair[0]) || is_repeated_in_its_candidate) && is_close && !landed_twice;
        if is_copy {
            main_line[joins.join("a cherry-pick with the same text", pair[0], pair[1])] =
                main_line[a].max(main_line[b]);
        }
        span = widened.filter(|_| is_copy);
    }
}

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
///
/// Like words are enough to count the work once. They are not enough to hide a note from an upgrade, so the two stay
/// separate changes.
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
