//! Writes a project's versions.

use super::Work;
use crate::error::Result;
use crate::ingest::run::Planned;
use crate::model::VersionRow;
use crate::store::Writer;

/// Gives the id of each planned version.
pub fn write(store: &mut Writer, work: &Work, project_id: i64, source_ids: &[i64]) -> Result<Vec<i64>> {
    let Planned { plan, stored_versions: stored, .. } = work.planned;
    plan.removed.iter().try_for_each(|&index| store.drop_version(stored[index].id))?;
    for (version, old) in plan.versions.iter().filter_map(|version| Some((version, &stored[version.stored?]))) {
        if version.row.version.sort_key != old.row.version.sort_key {
            store.clear_sort_key(old.id)?;
        }
    }
    let mut ids = Vec::new();
    for (version, content) in plan.versions.iter().zip(&work.rows.contents) {
        let (old, source_id) = (version.stored.map(|index| &stored[index]), source_ids[version.source]);
        // Entries that could not be read again are still to be.
        let digest = if content.details.is_some() { version.row.digest } else { old.map_or(0, |old| old.row.digest) };
        let row = VersionRow { digest, ..version.row.clone() };
        let id = match old.filter(|old| (&old.row, old.source_id) == (&row, source_id) && !work.mode.distrusts_rows) {
            Some(old) => old.id,
            None => store.put_version(old.map(|old| old.id), project_id, source_id, &row)?,
        };
        if content.details.is_some() {
            store.describe_version(id, &content.release)?;
        }
        ids.push(id);
    }
    Ok(ids)
}
