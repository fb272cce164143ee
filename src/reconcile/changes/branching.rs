//! Whether a project maintains old series beside new ones.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::Listings;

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
    let in_git = || (0..all.listings.len()).filter_map(|entry| Some((all.listings[entry].entry.keys.git?, entry)));
    let mut last: FxHashMap<i64, (usize, Option<i64>)> = FxHashMap::default();
    for (key, entry) in in_git() {
        let found = (all.series_of(entry), all.listings[entry].entry.keys.pr);
        last.entry(key).and_modify(|last| *last = found.max(*last)).or_insert(found);
    }
    in_git().any(|(key, entry)| {
        let (series, pr) = last[&key];
        all.release_of(entry).version.is_patch
            && series > all.series_of(entry)
            && pr != all.listings[entry].entry.keys.pr
    })
}

/// Where dates cannot tell: a tenth of the entries of undated patches recur in a later series.
fn has_recurring_patch_entries(all: &Listings) -> bool {
    let keys_of = |entry: usize| {
        let keys = all.listings[entry].entry.keys;
        [keys.pr, keys.ticket, keys.text].into_iter().flatten()
    };
    let is_undated_patch =
        |&entry: &usize| all.release_of(entry).version.is_patch && all.release_of(entry).released_on.is_none();
    let patch_entries: Vec<usize> = (0..all.listings.len()).filter(is_undated_patch).collect();
    let mut last_series: FxHashMap<i64, usize> =
        patch_entries.iter().flat_map(|&entry| keys_of(entry)).map(|key| (key, 0)).collect();
    for entry in 0..all.listings.len() {
        for key in keys_of(entry) {
            if let Some(last) = last_series.get_mut(&key) {
                *last = all.series_of(entry).max(*last);
            }
        }
    }
    let recurs = |&&entry: &&usize| keys_of(entry).any(|key| last_series[&key] > all.series_of(entry));
    let recurring = patch_entries.iter().filter(recurs).count();
    recurring > 0 && recurring * 10 >= patch_entries.len()
}
