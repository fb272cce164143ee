//! Parses the bytes that the store keeps of a source again.

use std::collections::{BTreeMap, BTreeSet};

use super::reading::{Past, State};
use super::{ProjectUpdate, Read};
use crate::error::Result;
use crate::ingest::load::Kept;
use crate::model::Origin;
use crate::model::snapshot::Snapshot;
use crate::reconcile::releases::{Reading, Source, Update};
use crate::store::{StoredSource, Writer};

/// Parses each snapshot that the source's claims come from, in the order in which they were stored.
pub fn replay(
    store: &Writer,
    kept: &mut Kept,
    update: &mut ProjectUpdate,
    index: usize,
    row: &StoredSource,
) -> Result<()> {
    keep_deleted_tags(store, &mut update.sources[index], row)?;
    let (stored, current) = (&update.sources[index].claims, update.sources[index].snapshot_id);
    let mut last_seen: BTreeMap<i64, i64> = BTreeMap::new();
    for (id, run) in stored.iter().filter_map(|claim| Some((claim.snapshot_id?, claim.seen_run_id))) {
        last_seen.entry(id).and_modify(|last| *last = run.max(*last)).or_insert(run);
    }
    last_seen.extend(current.map(|current| (current, i64::MAX)));
    let mut ids: Vec<i64> = last_seen.keys().copied().collect();
    ids.sort_by_key(|id| last_seen[id]);

    let mut past = Past::new(store, row.locator.is_git(), stored);
    let (mut readings, mut read, mut previous_id) = (Vec::new(), None, None);
    for &id in &ids {
        let kept = kept.take(store, id, &row.locator, row.package.as_deref())?;
        let claims = kept.package.as_ref().map(|package| package.claims.clone()).unwrap_or_default();
        let now = if ids.len() > 1 { State::of(&store.snapshot(id)?, row.locator.is_git()) } else { State::default() };
        let texts = past.texts(now, &claims, kept.last_line, previous_id);
        readings.push(Reading { snapshot_id: Some(id), claims, texts, ..Reading::default() });
        let root_commit =
            kept.package.as_ref().and_then(|package| Some(package.snapshot.as_ref()?.root_commit()?.to_owned()));
        update.parsed.insert((index, Some(id)), kept.package.map(Into::into).unwrap_or_default());
        let (shown, role, warnings) = (row.locator.to_string(), row.role.unwrap_or_default(), kept.warnings);
        read =
            Some(Read { shown, format: kept.format, role, bytes: None, warnings, root_commit, counts_as_read: true });
        previous_id = Some(id);
    }
    (update.sources[index].update, update.members[index].read) = (Update::Reparsed(readings), read);
    Ok(())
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
