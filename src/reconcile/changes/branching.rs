//! Whether a project maintains old series beside new ones.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::Listings;
use crate::model::Keys;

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
