//! Orders a run's inputs so that those of one project come together.
//!
//! A project is planned with all its sources at once, and only one batch of them is in memory at a time.

use rustc_hash::FxHashMap;

use super::Input;
use crate::ingest::load::Known;
use crate::sets::Sets;

/// Indexes into `inputs`. Two inputs share a batch if they are stored in one project, or are about to be.
pub fn batches(inputs: &[Input], known: &Known) -> Vec<Vec<usize>> {
    let (mut sets, mut first_inputs) = (Sets::new(inputs.len()), FxHashMap::default());
    for (index, input) in inputs.iter().enumerate() {
        let stored = known.at(&input.locator).iter().filter_map(|row| Some(&row.project.as_ref()?.1));
        let expected = input.options.project.as_ref().or(input.home.as_ref().map(|home| &home.name));
        for name in stored.chain(expected) {
            sets.join(index, *first_inputs.entry(name.trim().to_ascii_lowercase()).or_insert(index));
        }
    }
    let mut batches = sets.into_groups();
    // A new source may turn out to name another batch's project. It can only add, so it goes first, and a release
    // that has moved to it is never pruned in between.
    batches.sort_by_key(|batch| batch.iter().any(|&index| !known.at(&inputs[index].locator).is_empty()));
    batches
}
