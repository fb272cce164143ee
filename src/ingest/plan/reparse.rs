//! Parses the bytes that the store keeps of a source again.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::ProjectUpdate;
use super::reading::{Past, State};
use crate::error::Result;
use crate::ingest::load::Kept;
use crate::model::Origin;
use crate::model::snapshot::Snapshot;
use crate::reconcile::releases::{Reading, Source, Update};
use crate::store::{StoredSource, Writer};

impl ProjectUpdate {
    /// Parses each snapshot that a member's claims come from, in the order in which they were stored.
    pub fn replay(&mut self, store: &Writer, kept: &mut Kept, index: usize, row: &StoredSource) -> Result<()> {
        keep_deleted_tags(store, &mut self.sources[index], row)?;
        let Source { claims: stored, snapshot_id: current, .. } = &self.sources[index];
        let seen = stored.iter().filter_map(|claim| Some((claim.snapshot_id?, claim.seen_run_id)));
        let last_seen = seen.chain(current.map(|id| (id, i64::MAX))).into_grouping_map().max();
        let ids = Vec::from_iter(last_seen.keys().copied().sorted_by_key(|id| (last_seen[id], *id)));

        let mut past = Past::new(store, row.locator.is_git(), stored);
        let (mut readings, mut parsed, mut previous_id) = (Vec::new(), Vec::new(), None);
        for &id in &ids {
            let (package, read) = kept.take(store, id, &row.locator, row.package.as_deref())?;
            let now =
                if ids.len() > 1 { State::of(&store.snapshot(id)?, row.locator.is_git()) } else { State::default() };
            let texts = past.texts(now, &package.claims, read.last_line, previous_id.replace(id));
            readings.push(Reading {
                snapshot_id: Some(id),
                claims: package.claims.clone(),
                texts,
                ..Reading::default()
            });
            parsed.push((id, package, read));
        }
        parsed.into_iter().for_each(|(id, package, read)| self.note_parsed(index, Some(id), package, read));
        self.sources[index].update = Update::Reparsed(readings);
        Ok(())
    }
}

/// Format 2 kept a release whose tag was deleted as a claim on an older snapshot. Its tag now joins the current one.
fn keep_deleted_tags(store: &Writer, source: &mut Source, row: &StoredSource) -> Result<()> {
    let of_tags =
        source.claims.iter().filter(|claim| claim.origin == Origin::Commits && claim.snapshot_id != row.snapshot_id);
    let older: BTreeSet<i64> = of_tags.filter_map(|claim| claim.snapshot_id).collect();
    let Some(current_id) = row.snapshot_id.filter(|_| !older.is_empty()) else { return Ok(()) };
    let current = store.snapshot(current_id)?;
    let (mut snapshot, mut past) = (Snapshot::from_bytes(&current.bytes()?)?, Past::new(store, true, &[]));
    for &id in older.iter().rev() {
        past.state(id).snapshot.iter().for_each(|before| snapshot.keep_deleted_tags_of(before));
    }
    let new_id = store.keep_snapshot(&current.with_bytes(&snapshot.to_bytes()?))?;
    store.replace_snapshot(row.id, current_id, new_id)?;
    source.snapshot_id = Some(new_id);
    source.claims = store.claims_of(row.id)?;
    Ok(())
}
