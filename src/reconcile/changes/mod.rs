//! Groups a project's entries into changes. Pure, and independent of the order and the ids of its input.
//!
//! A false merge hides a change from an upgrade, so in doubt entries stay apart.

mod branching;
mod cherry_picks;
mod keys;

use std::cmp::Reverse;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use self::keys::BOTS_ONLY;
pub use self::keys::assign_keys;
use crate::model::{Keys, Kind, KindSource};
use crate::sets::Sets;
use crate::version::{Scheme, Version};

/// A release, with its date if it has one.
pub struct Dated {
    pub version: Version,
    pub released_on: Option<NaiveDate>,
}

/// What grouping needs to know of one entry.
#[derive(Debug, Clone, Copy)]
pub struct Listing {
    /// An index into the releases, which are in version order.
    pub release: usize,
    pub line: u32,
    pub kind: Kind,
    pub kind_source: KindSource,
    pub is_breaking: bool,
    pub keys: Keys,
}

/// The entries that are one change. Its fields are indexes into the listings or the releases that `group` was given.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub entries: Vec<usize>,
    /// The entry that gives the text and the kind.
    pub wording: usize,
    /// The entry that gives the authors.
    pub credit: usize,
    pub is_breaking: bool,
    pub first_release: usize,
    pub first_stable: Option<usize>,
    /// Where the change was made, as opposed to where it was backported.
    pub home_release: usize,
    pub first_released_on: Option<NaiveDate>,
}

pub struct Grouping {
    pub is_branching: bool,
    pub changes: Vec<Change>,
}

pub fn group(releases: &[Dated], listings: &[Listing], scheme: Scheme) -> Grouping {
    let mut sets = Sets::new(listings.len());
    for key_of in [|keys: &Keys| keys.pr, |keys: &Keys| keys.ticket, |keys: &Keys| keys.git] {
        let mut firsts: FxHashMap<i64, usize> = FxHashMap::default();
        for (index, listing) in listings.iter().enumerate() {
            if let Some(key) = key_of(&listing.keys) {
                sets.join(*firsts.entry(key).or_insert(index), index);
            }
        }
    }
    let history = History::new(releases, listings);
    let is_branching = !matches!(scheme, Scheme::Calendar | Scheme::Debian) && branching::is_branching(&history);
    if is_branching {
        cherry_picks::join(&history, &mut sets);
    }
    Grouping {
        is_branching,
        changes: sets.into_groups().into_iter().map(|entries| history.describe(entries)).collect(),
    }
}

struct History<'a> {
    releases: &'a [Dated],
    listings: &'a [Listing],
    /// For each release, the place of its series in version order.
    series: Vec<usize>,
}

impl<'a> History<'a> {
    fn new(releases: &'a [Dated], listings: &'a [Listing]) -> Self {
        let runs = releases.chunk_by(|a, b| a.version.series == b.version.series).enumerate();
        Self { releases, listings, series: runs.flat_map(|(place, run)| vec![place; run.len()]).collect() }
    }

    fn release_of(&self, entry: usize) -> &Dated {
        &self.releases[self.listings[entry].release]
    }

    fn series_of(&self, entry: usize) -> usize {
        self.series[self.listings[entry].release]
    }

    /// Orders entries by release and line. Entries from JSON may share a line, and then their content decides.
    fn place_of(&self, entry: usize) -> impl Ord + use<> {
        let Listing { release, line, kind, kind_source, is_breaking, keys } = self.listings[entry];
        (
            release, line, keys.is_repeat, keys.text, keys.pr, keys.ticket, keys.credit_rank, kind_source, kind,
            is_breaking,
        )
    }

    fn describe(&self, entries: Vec<usize>) -> Change {
        let place = |entry: usize| self.place_of(entry);
        let version = |entry: usize| &self.release_of(entry).version;
        let all = || entries.iter().copied();
        let wording = all().min_by_key(|&entry| {
            (version(entry).is_prerelease(), self.listings[entry].kind_source, version(entry).is_patch, place(entry))
        });
        let credit = all().min_by_key(|&entry| {
            let keys = self.listings[entry].keys;
            (
                keys.credit_rank / BOTS_ONLY,
                keys.pr.unwrap_or(i64::MAX),
                keys.credit_rank,
                version(entry).is_prerelease(),
                place(entry),
            )
        });
        let release = |entry: usize| self.listings[entry].release;
        let on_the_main_line = all().filter(|&entry| !version(entry).is_patch).map(release).min();
        let in_the_latest_series = all().map(release).min_by_key(|&release| (Reverse(self.series[release]), release));
        Change {
            wording: wording.unwrap_or_default(),
            credit: credit.unwrap_or_default(),
            is_breaking: all().any(|entry| self.listings[entry].is_breaking),
            first_release: all().map(release).min().unwrap_or_default(),
            first_stable: all().filter(|&entry| !version(entry).is_prerelease()).map(release).min(),
            home_release: on_the_main_line.or(in_the_latest_series).unwrap_or_default(),
            first_released_on: all().filter_map(|entry| self.release_of(entry).released_on).min(),
            entries,
        }
    }
}

#[cfg(test)]
mod tests;
