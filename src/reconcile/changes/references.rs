//! Joins the entries that cite the same work, and those that a release repeats from one that it replaces.

use itertools::Itertools;

use super::{Joins, Listings};
use crate::model::{Entry, Keys};
use crate::reconcile::grouped;
use crate::reconcile::words::{CLOSELY_REWORDED, REWORDED, Words, follows_up};

/// An entry is compared with no more than this many earlier ones that have its number.
const MAX_COMPARED: usize = 8;

/// `by_text` are the groups of entries that have one text.
pub fn join(all: &Listings, by_text: &[Vec<usize>], joins: &mut Joins) {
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
