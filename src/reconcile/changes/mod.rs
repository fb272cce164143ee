//! Groups a project's entries into changes. Pure, and independent of the order and the ids of its input.
//!
//! A false merge hides a change from an upgrade, so in doubt entries stay apart.

mod backports;
mod keys;

use std::cmp::Reverse;

use chrono::NaiveDate;
use itertools::Itertools;

pub use self::backports::reworded_backports;
use self::keys::BOTS_ONLY;
pub use self::keys::assign_keys;
use super::entries::Details;
use super::grouped;
use super::words::{CLOSELY_REWORDED, REWORDED, Words, follows_up};
use crate::model::{Entry, Keys, Origin};
use crate::sets::Sets;
use crate::version::{Scheme, Version};

/// A backport comes out no further than this from its original.
pub const MAX_DAYS_TO_A_BACKPORT: i64 = 180;
/// An entry is compared with no more than this many earlier ones that have its number.
const MAX_COMPARED: usize = 8;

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
    join_by_references(&project, &by_text, &mut joins);
    let is_branching = !matches!(scheme, Scheme::Calendar | Scheme::Debian) && backports::is_branching(&project);
    if is_branching {
        backports::join_cherry_picks(&project, &by_text, &mut joins);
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

/// Joins the entries that cite the same work, and those that a release repeats from one that it replaces.
/// `by_text` are the groups of entries that have one text.
fn join_by_references(all: &Listings, by_text: &[Vec<usize>], joins: &mut Joins) {
    for pair in all.groups(|keys| keys.git).iter().flat_map(|same| same.windows(2)) {
        joins.join("git shows the same work, or a copy of it", pair[0], pair[1]);
    }
    join_by_number(all, "the same pull request", |keys| keys.pr, joins);
    join_by_number(all, "the same ticket", |keys| keys.ticket, joins);
    let base_of = |entry: usize| all.release_of(entry).version.base_key();
    for alike in by_text.iter().flat_map(|same| same.chunk_by(|&a, &b| base_of(a) == base_of(b))) {
        join_to_final(all, alike, joins);
    }
    join_renamed_sections(all, by_text, joins);
}

/// When a release is made again under a new number, its heading is often just edited. The old tag still has the same
/// notes under the old one.
fn join_renamed_sections(all: &Listings, by_text: &[Vec<usize>], joins: &mut Joins) {
    let release = |entry: usize| all.listings[entry].release;
    let pairs = by_text.iter().flat_map(|same| same.array_windows()).filter(|&&[a, b]| {
        all.release_of(a).is_from_a_tag && release(a) != release(b) && all.keys_of(a).pr == all.keys_of(b).pr
    });
    for ((earlier, _), pairs) in grouped(pairs.map(|&[a, b]| ((release(a), release(b)), [a, b]))).into_iter().sorted() {
        let [start, end] = [earlier, earlier + 1].map(|edge| all.listings.partition_point(|it| it.release < edge));
        if pairs.len() > 1 && pairs.len() * 4 >= (end - start) * 3 {
            for [a, b] in pairs {
                joins.join("a later release took over the notes that an old tag has", a, b);
            }
        }
    }
}

fn join_by_number(all: &Listings, rule: &'static str, key_of: fn(Keys) -> Option<i64>, joins: &mut Joins) {
    for same in all.groups(key_of) {
        for (at, &entry) in same.iter().enumerate() {
            for &other in same[..at].iter().rev().take(MAX_COMPARED) {
                if joins.sets.root(other) != joins.sets.root(entry) && mean_one_thing(all, other, entry) {
                    joins.join(rule, other, entry);
                }
            }
        }
    }
}

/// A number is no identity: issues and former trackers use the same ones, and notes refer back to old work.
/// `a` is in the lower release.
fn mean_one_thing(all: &Listings, a: usize, b: usize) -> bool {
    let is_one_release = all.release_of(a).version.base_key() == all.release_of(b).version.base_key();
    let is_backported = all.release_of(a).version.is_patch && all.series_of(a) < all.series_of(b);
    let [a, b] = [a, b].map(|entry| all.listings[entry].entry);
    if is_one_release || a.is_warning != b.is_warning {
        return is_one_release;
    }
    let words = || [a, b].map(|entry| Words::of_subject(&entry.text));
    match (a.keys.git, b.keys.git) {
        (Some(a), Some(b)) => a == b,
        _ if a.text == b.text => true,
        // The later release builds on the earlier one, so what it words anew is a fix, a revert or a removal of that.
        _ if !is_backported => {
            let warnings = |it: &Entry| [it.is_breaking, it.is_removal, it.is_deprecation];
            let warns_anew = warnings(a).into_iter().zip(warnings(b)).any(|(earlier, later)| later && !earlier);
            !warns_anew
                && !follows_up(&b.text, &a.text)
                && matches!(words(), [a, b] if a.likeness(&b) >= CLOSELY_REWORDED)
        }
        (None, None) if a.keys.authors.is_some() && a.keys.authors == b.keys.authors => true,
        (None, None) => matches!(words(), [a, b] if a.fit(&b)),
        // Git agrees with only one of them, so the other must say nearly the same.
        _ => matches!(words(), [a, b] if a.likeness(&b) >= REWORDED),
    }
}

/// `alike` have one text, and stand in one release and its pre-releases.
fn join_to_final(all: &Listings, alike: &[usize], joins: &mut Joins) {
    let keys = |entry: usize| all.keys_of(entry);
    let in_final = alike.iter().filter(|&&own| !all.release_of(own).version.is_prerelease() && !keys(own).is_repeat);
    let Ok(&last) = in_final.exactly_one() else { return };
    let differ = |a: Option<i64>, b: Option<i64>| a.zip(b).is_some_and(|(a, b)| a != b);
    for &entry in alike.iter().filter(|&&entry| all.release_of(entry).version.is_prerelease()) {
        if !differ(keys(entry).pr, keys(last).pr) && !differ(keys(entry).git, keys(last).git) {
            joins.join("a final release repeats its pre-release", entry, last);
        }
    }
}

#[cfg(test)]
mod tests;
