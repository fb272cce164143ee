//! Writes the entries that differ, in two steps, since their own rows must wait for the ids of their changes.

use super::Work;
use crate::error::Result;
use crate::ingest::run::Planned;
use crate::model::StoredEntry;
use crate::reconcile::{Rows, changes_of_listings, identity};
use crate::store::{NewEntry, Writer};

/// What becomes of one listing.
pub struct Slot<'a> {
    id: i64,
    line: u32,
    /// The entry that it continues.
    old: Option<&'a StoredEntry>,
    /// None if that stays as it is, but for its line and its change.
    new: Option<NewEntry<'a>>,
}

/// Takes out what goes or differs, and writes the people and references of what comes. `versions` are the ids of the
/// planned ones.
pub fn begin<'a>(store: &mut Writer, work: &'a Work, source_ids: &[i64], versions: &[i64]) -> Result<Vec<Slot<'a>>> {
    let Work { planned: Planned { plan, stored_versions, .. }, listed, stored_entries, .. } = work;
    let (continued, mut slots) = (identity::entries(listed, stored_entries), Vec::new());
    for (index, (version, content)) in plan.versions.iter().zip(&listed.contents).enumerate() {
        let stored = &stored_entries[index];
        let mut is_continued = vec![false; stored.len()];
        continued[index].iter().flatten().for_each(|&old| is_continued[old] = true);
        let mut has_changed = is_continued.contains(&false);
        for (old, _) in stored.iter().zip(is_continued).filter(|(_, is_continued)| !is_continued) {
            store.drop_entry(old)?;
        }
        // The entries of a release that was not read again move with its heading.
        let old_line = version.stored.filter(|_| content.details.is_none()).map(|old| stored_versions[old].row.line);
        let shift = version.row.line.wrapping_sub(old_line.unwrap_or(version.row.line));

        for (place, entry) in content.release.entries.iter().enumerate() {
            let old = continued[index][place].map(|old| &stored[old]);
            let id = store.entry_ids.id_for(old.map(|old| old.id));
            let new = content.details.as_ref().map(|details| {
                let (witness, digest) = (details[place].witness, details[place].digest);
                let file = witness.and_then(|witness| Some(plan.claim(witness).file.as_ref()?.path.as_str()));
                NewEntry {
                    id,
                    entry,
                    version_id: versions[index],
                    digest,
                    source_id: witness.filter(|own| own.source != version.source).map(|own| source_ids[own.source]),
                    file: file.filter(|&file| Some(file) != version.row.file.as_deref()),
                    first_run_id: old.map_or(store.run_id(), |old| old.first_run_id),
                    is_backfill: old
                        .map_or_else(|| !identity::is_news(version, witness, stored), |old| old.is_backfill),
                }
            });
            has_changed |= new.is_some_and(|new| old.is_none_or(|old| old.digest != new.digest));
            let new = new.filter(|new| work.mode.distrusts_rows || !old.is_some_and(|old| new.is_stored_as(old)));
            new.iter().try_for_each(|new| store.make_way_for(new, old))?;
            slots.push(Slot { id, line: entry.line.wrapping_add(shift), old, new });
        }
        if has_changed && version.stored.is_some() {
            store.mark_version_written(versions[index])?;
        }
    }
    store.add_details(&Vec::from_iter(slots.iter().filter_map(|slot| slot.new)))?;
    Ok(slots)
}

/// Gives the ids of the entries and of the changes.
pub fn finish(store: &mut Writer, slots: &[Slot], rows: &Rows) -> Result<(Vec<i64>, Vec<i64>)> {
    let kept_ids = identity::changes(rows, &Vec::from_iter(slots.iter().map(|slot| Some(slot.old?.change_id))));
    let changes: Vec<i64> = kept_ids.into_iter().map(|id| store.change_ids.id_for(id)).collect();
    let mut added = Vec::new();
    for (slot, change) in slots.iter().zip(changes_of_listings(&rows.changes)) {
        if let Some(new) = &slot.new {
            added.push((new, changes[change]));
        } else if slot.old.is_some_and(|old| (old.entry.line, old.change_id) != (slot.line, changes[change])) {
            store.move_entry(slot.id, slot.line, changes[change])?;
        }
    }
    store.add_entries(&added)?;
    Ok((slots.iter().map(|slot| slot.id).collect(), changes))
}
