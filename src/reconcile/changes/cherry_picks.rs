//! Joins the entries of patches and release candidates to the changes that they repeat word for word.

use chrono::NaiveDate;

use super::{Joins, Listings, MAX_DAYS_TO_A_BACKPORT};
use crate::version::Stage;

/// `by_text` are the groups of entries that have one text.
pub fn join(all: &Listings, by_text: &[Vec<usize>], joins: &mut Joins) {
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
