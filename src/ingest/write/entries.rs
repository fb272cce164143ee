//! Writes the entries that differ from the stored ones.

use super::Work;
use crate::error::Result;
use crate::ingest::run::Planned;
use crate::model::StoredEntry;
use crate::reconcile::{changes_of_listings, identity};
use crate::store::{Ids, NewEntry, Writer};

pub fn write(store: &mut Writer, work: &Work, project_id: i64, source_ids: &[i64], versions: Vec<i64>) -> Result<Ids> {
    let Work { planned: Planned { plan, stored_versions, .. }, rows, stored_entries, .. } = work;
    let continued = identity::entries(plan, rows, stored_entries);
    let olds =
        continued.iter().zip(stored_entries).flat_map(|(own, stored)| own.iter().map(|&old| Some(&stored[old?])));
    let olds: Vec<Option<&StoredEntry>> = olds.collect();
    let entries: Vec<i64> = olds.iter().map(|old| store.entry_ids.id_for(old.map(|old| old.id))).collect();
    let kept_ids = identity::changes(rows, &Vec::from_iter(olds.iter().map(|old| old.map(|old| old.change_id))));
    let changes: Vec<i64> = kept_ids.into_iter().map(|id| store.change_ids.id_for(id)).collect();
    let change_ids = Vec::from_iter(changes_of_listings(&rows.changes).into_iter().map(|change| changes[change]));

    let (mut added, mut rewritten, mut listings) = (Vec::new(), Vec::new(), 0..);
    for (index, (version, content)) in plan.versions.iter().zip(&rows.contents).enumerate() {
        let mut is_continued = vec![false; stored_entries[index].len()];
        continued[index].iter().flatten().for_each(|&old| is_continued[old] = true);
        let mut has_changed = is_continued.contains(&false);
        for (old, _) in stored_entries[index].iter().zip(is_continued).filter(|(_, is_continued)| !is_continued) {
            store.drop_entry(old)?;
        }
        // The entries of a release that was not read again move with its heading.
        let old_line = version.stored.filter(|_| content.details.is_none()).map(|old| stored_versions[old].row.line);
        let shift = version.row.line.wrapping_sub(old_line.unwrap_or(version.row.line));

        for ((place, entry), listing) in content.release.entries.iter().enumerate().zip(&mut listings) {
            let (old, change_id, line) = (olds[listing], change_ids[listing], entry.line.wrapping_add(shift));
            let new = content.details.as_ref().map(|details| {
                let (witness, digest) = (details[place].witness, details[place].digest);
                let is_news = || identity::is_news(version, witness, &stored_entries[index]);
                let file = witness.and_then(|witness| Some(plan.claim(witness).file.as_ref()?.path.as_str()));
                NewEntry {
                    id: entries[listing],
                    entry,
                    version_id: versions[index],
                    change_id,
                    digest,
                    source_id: witness.filter(|own| own.source != version.source).map(|own| source_ids[own.source]),
                    file: file.filter(|&file| Some(file) != version.row.file.as_deref()),
                    first_run_id: old.map_or(store.run_id(), |old| old.first_run_id),
                    is_backfill: old.map_or_else(|| !is_news(), |old| old.is_backfill),
                }
            });
            has_changed |= new.is_some_and(|new| old.is_none_or(|old| old.digest != new.digest));
            match (old, new) {
                (None, new) => added.extend(new),
                (Some(old), Some(new)) if work.mode.distrusts_rows || !new.is_stored_as(old) => {
                    rewritten.push((old, new))
                }
                (Some(old), _) if (old.entry.line, old.change_id) != (line, change_id) => {
                    store.move_entry(old.id, line, change_id)?
                }
                _ => {}
            }
        }
        if has_changed && version.stored.is_some() {
            store.mark_version_written(versions[index])?;
        }
    }
    store.rewrite_entries(&rewritten)?;
    store.add_entries(&added)?;
    let just_released = plan.versions.iter().zip(&versions).filter(|(version, _)| version.is_just_released);
    just_released.into_iter().try_for_each(|(_, &id)| store.announce_entries(id))?;
    Ok(Ids { project: project_id, versions, entries, changes, ..Ids::default() })
}
