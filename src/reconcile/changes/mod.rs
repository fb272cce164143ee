//! Groups a project's entries into changes. Pure, and independent of the order and the ids of its input.
//!
//! A false merge hides a change from an upgrade, so in doubt entries stay apart.

mod branching;
mod cherry_picks;
mod keys;
mod references;
mod reworded;

use std::cmp::Reverse;

use chrono::NaiveDate;
use itertools::Itertools;

use self::keys::BOTS_ONLY;
pub use self::keys::assign_keys;
pub use self::reworded::reworded_backports;
use super::entries::Details;
use crate::model::{Entry, Keys, Origin};
use crate::sets::Sets;
use crate::version::{Scheme, Version};

/// A backport comes out no further than this from its original.
pub const MAX_DAYS_TO_A_BACKPORT: i64 = 180;

/// A release, with its date if it has one.
pub struct Dated {
    pub version: Version,
    pub released_on: Option<NaiveDate>,
    /// Its notes are known only from the tree of an old tag.
    pub is_from_a_tag: bool,
}

/// An entry in its release.
#[derive(Debug, Clone, Copy)]
pub struct Listing<'a> {
    /// An index into the releases, which are in version order.
    pub release: usize,
    pub entry: &'a Entry,
    pub details: &'a Details,
}

/// The entries that are one change. Its fields are indexes into the listings or the releases that `group` was given.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub entries: Vec<usize>,
    /// The entry that gives the text and the kind.
    pub wording: usize,
    /// The entry that gives the authors.
    pub credit: usize,
    pub first_release: usize,
    pub first_stable: Option<usize>,
    /// Where the change was made, as opposed to where it was backported.
    pub home_release: usize,
    pub first_released_on: Option<NaiveDate>,
}

pub struct Grouping {
    pub is_branching: bool,
    pub changes: Vec<Change>,
    pub joins: Vec<Join>,
}

/// Why two listings are one change, or count as one.
pub struct Join {
    pub rule: &'static str,
    pub entries: [usize; 2],
}

pub fn group(releases: &[Dated], listings: &[Listing], scheme: Scheme) -> Grouping {
    let project = Listings::new(releases, listings);
    let mut joins = Joins { sets: Sets::new(listings.len()), made: Vec::new() };
    let by_text = project.groups(|keys| keys.text);
    references::join(&project, &by_text, &mut joins);
    let is_branching = !matches!(scheme, Scheme::Calendar | Scheme::Debian) && branching::is_branching(&project);
    if is_branching {
        cherry_picks::join(&project, &by_text, &mut joins);
    }
    let changes = joins.sets.into_groups().into_iter().map(|entries| project.describe(entries)).collect();
    Grouping { is_branching, changes, joins: joins.made }
}

struct Joins {
    sets: Sets,
    made: Vec<Join>,
}

impl Joins {
    /// Gives the root of the joined set.
    fn join(&mut self, rule: &'static str, a: usize, b: usize) -> usize {
        if self.sets.root(a) != self.sets.root(b) {
            self.made.push(Join { rule, entries: [a, b] });
        }
        self.sets.join(a, b)
    }
}

/// All of a project's entries, with their releases.
struct Listings<'a> {
    releases: &'a [Dated],
    listings: &'a [Listing<'a>],
    /// For each release, the place of its series in version order.
    series: Vec<usize>,
}

impl<'a> Listings<'a> {
    fn new(releases: &'a [Dated], listings: &'a [Listing<'a>]) -> Self {
        let runs = releases.chunk_by(|a, b| a.version.series == b.version.series).enumerate();
        Self { releases, listings, series: runs.flat_map(|(place, run)| vec![place; run.len()]).collect() }
    }

    fn release_of(&self, entry: usize) -> &Dated {
        &self.releases[self.listings[entry].release]
    }

    fn series_of(&self, entry: usize) -> usize {
        self.series[self.listings[entry].release]
    }

    fn keys_of(&self, entry: usize) -> Keys {
        self.listings[entry].entry.keys
    }

    /// Orders entries by release and line. Entries from JSON may share a line, and then their content decides.
    fn place_of(&self, entry: usize) -> impl Ord + use<> {
        let Listing { release, entry, .. } = self.listings[entry];
        (release, entry.line, entry.keys, entry.kind_source, entry.kind, entry.is_breaking)
    }

    /// The entries that share a key, each group in the order of its releases. A guide's are part of no other change.
    fn groups(&self, key_of: fn(Keys) -> Option<i64>) -> Vec<Vec<usize>> {
        let notes = (0..self.listings.len()).filter(|&entry| self.listings[entry].entry.origin != Origin::Guide);
        let keyed = notes.filter_map(|entry| Some((key_of(self.keys_of(entry))?, entry))).sorted_unstable();
        let in_order =
            |same: &[(i64, usize)]| same.iter().map(|it| it.1).sorted_by_key(|&it| self.place_of(it)).collect();
        keyed.as_slice().chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1).map(in_order).collect()
    }

    fn describe(&self, entries: Vec<usize>) -> Change {
        let version = |entry: usize| &self.release_of(entry).version;
        let all = || entries.iter().copied();
        let wording = all().min_by_key(|&it| {
            (version(it).is_prerelease(), self.listings[it].entry.kind_source, version(it).is_patch, self.place_of(it))
        });
        let credit = all().min_by_key(|&it| {
            let Keys { pr, credit_rank: rank, .. } = self.keys_of(it);
            (rank / BOTS_ONLY, pr.unwrap_or(i64::MAX), rank, version(it).is_prerelease(), self.place_of(it))
        });
        let release = |entry: usize| self.listings[entry].release;
        let on_the_main_line = all().filter(|&entry| !version(entry).is_patch).map(release).min();
        let in_the_latest_series = all().map(release).min_by_key(|&release| (Reverse(self.series[release]), release));
        Change {
            wording: wording.unwrap_or_default(),
            credit: credit.unwrap_or_default(),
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
