//! Finds the entry that tells of each piece of merged work.

use rustc_hash::FxHashMap;

use super::{Bounds, Link, Linker};
use crate::model::Origin;
use crate::reconcile::changes::Listing;
use crate::reconcile::history::History;
use crate::reconcile::history::message::{closed_numbers, title_key};

/// For each original among the merged, an index into `listings`. `links` has those of each listing.
///
/// An entry tells of work that it cites, whose issue it cites, or whose title it repeats. A note comes before an entry
/// made of commits, and one about this work alone before one that sums up several.
pub fn notes_of_merged(
    history: &History,
    listings: &[Listing],
    links: &[&[Link]],
    bounds: &[Bounds],
) -> Vec<Option<usize>> {
    let (History { log, copies, .. }, linker) = (history, Linker::new(history));
    let mut told: Vec<Option<usize>> = vec![None; log.merged.len()];
    let mut offer = |merged: usize, listing: usize| {
        let rank =
            |own: usize| (listings[own].entry.origin == Origin::Commits, links[own].is_empty(), links[own].len(), own);
        let best = &mut told[copies.originals[merged]];
        *best = best.iter().copied().chain([listing]).min_by_key(|&own| rank(own));
    };

    let mut by_number: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    let mut by_title: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    let mut carried: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    copies.carried.iter().for_each(|&(backport, original)| carried.entry(backport).or_default().push(original));
    for (index, Listing { entry, .. }) in listings.iter().enumerate() {
        for link in links[index] {
            offer(link.merged, index);
            let is_note = entry.origin != Origin::Commits;
            carried
                .get(&link.merged)
                .into_iter()
                .flatten()
                .filter(|_| is_note)
                .for_each(|&original| offer(original, index));
        }
        if matches!(entry.origin, Origin::Changelog | Origin::ReleasePage) && !entry.is_warning {
            let numbers = entry.refs.iter().filter_map(|reference| linker.own_number(reference));
            numbers.for_each(|number| by_number.entry(number).or_default().push(index));
            let title = Some(&entry.text).filter(|_| links[index].is_empty()).and_then(|text| title_key(text));
            title.into_iter().for_each(|key| by_title.entry(key).or_default().push(index));
        }
    }
    if by_number.is_empty() && by_title.is_empty() {
        return told;
    }
    for (index, merged) in log.merged.iter().enumerate() {
        let numbers = log.commits_of(merged).flat_map(|commit| {
            let message = &log.messages[commit];
            message.earlier_numbers.iter().copied().chain(message.number).chain(closed_numbers(&log.commits[commit]))
        });
        let of_title = title_key(history.title_of(index)).and_then(|key| by_title.get(&key));
        let candidates = numbers.filter_map(|number| by_number.get(&number)).chain(of_title).flatten();
        let is_of_its_release = |&&listing: &&usize| bounds[listings[listing].release].brought(&copies.spans[index]);
        candidates.filter(is_of_its_release).for_each(|&listing| offer(index, listing));
    }
    told
}
