//! Gets releases ready for the writer, on other threads and a group at a time.

use super::Part;
use crate::ingest::load::digest_of;
use crate::ingest::plan::{VersionPlan, Witness};
use crate::model::{Entry, Release};
use crate::parallel::{Pace, map_in_order};
use crate::reconcile::Enricher;

/// Small releases are written together until they have so many entries, since each statement has a cost of its own.
const GROUP_ENTRIES: usize = 500;
/// The releases are in memory already, so enriching may run far ahead and then leave its core to other work.
const PACE: Pace = Pace { workers: 1, ahead: 64 };

/// A version with the parts that give it its entries.
pub type Told<'a> = (&'a VersionPlan, Vec<Part>);

/// A version's content, ready to be stored.
pub struct Enriched<'a> {
    pub version: &'a VersionPlan,
    pub release: Release,
    /// For each entry, who gave it and its digest.
    pub entries: Vec<(Witness, i64)>,
}

/// Gives `write` the groups in the order of `versions`.
pub fn in_groups<'a, Outcome>(
    versions: Vec<Told<'a>>,
    enricher: &Enricher,
    write: impl FnOnce(&mut dyn Iterator<Item = Vec<Enriched<'a>>>) -> Outcome,
) -> Outcome {
    let (mut groups, mut entries) = (Vec::<Vec<Told>>::new(), 0);
    for (version, parts) in versions {
        let own_entries: usize = parts.iter().map(|part| part.release.entries.len()).sum();
        match groups.last_mut().filter(|_| entries < GROUP_ENTRIES) {
            Some(group) => group.push((version, parts)),
            None => {
                groups.push(vec![(version, parts)]);
                entries = 0;
            }
        }
        entries += own_entries;
    }
    let enrich = |group: Vec<Told<'a>>| group.into_iter().filter_map(|told| enriched(told, enricher)).collect();
    map_in_order(groups, PACE, enrich, write)
}

/// Joins the parts of a release, and works out all that its sources do not spell out.
fn enriched<'a>((version, parts): Told<'a>, enricher: &Enricher) -> Option<Enriched<'a>> {
    let witnesses: Vec<Witness> =
        parts.iter().flat_map(|part| std::iter::repeat_n(part.witness, part.release.entries.len())).collect();
    let mut release = parts.into_iter().map(|part| part.release).reduce(|mut whole, part| {
        whole.add_to_summary(&part.summary);
        whole.entries.extend(part.entries);
        whole.contributors.extend(part.contributors);
        whole.dependency_changes.extend(part.dependency_changes);
        whole
    })?;
    enricher.enrich(&mut release);
    // An entry that has only moved keeps its digest.
    let digest = |entry: &mut Entry| {
        let line = std::mem::take(&mut entry.line);
        let digest = digest_of((&*entry, release.origin));
        entry.line = line;
        digest
    };
    let entries = witnesses.into_iter().zip(release.entries.iter_mut().map(digest)).collect();
    Some(Enriched { version, release, entries })
}
