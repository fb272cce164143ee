//! Writes a project's versions and their entries.

use super::Work;
use super::changes::NewListings;
use super::enriched::Enriched;
use crate::error::Result;
use crate::ingest::plan::{VersionPlan, Wording, match_entries};
use crate::model::{Entry, VersionRow};
use crate::store::{NewEntry, StoredEntry, Writer};

/// A version that is stored, but for the entries that it gains.
struct Updated<'a> {
    id: i64,
    added: Vec<NewEntry<'a>>,
    had_entries: bool,
    has_changed: bool,
}

struct VersionWriter<'a> {
    store: &'a mut Writer,
    work: &'a Work<'a>,
    project_id: i64,
    source_ids: &'a [i64],
    /// The entries that released versions have gained, if unreleased notes are still to be compared with them.
    released: Option<Vec<(Entry, i64)>>,
    new_listings: NewListings,
}

/// `kept` are the versions whose entries stay, and `groups` all others, the released ones first.
///
/// Gives None if nothing changed that the project's changes depend on.
pub fn write<'a>(
    store: &mut Writer,
    work: &Work,
    project_id: i64,
    source_ids: &[i64],
    kept: &[&VersionPlan],
    groups: impl Iterator<Item = Vec<Enriched<'a>>>,
) -> Result<Option<NewListings>> {
    let (plan, stored) = (work.plan, &work.stored_versions);
    plan.removed.iter().try_for_each(|&index| store.drop_version(stored[index].id))?;
    for (version, old) in plan.versions.iter().filter_map(|version| Some((version, &stored[version.stored?]))) {
        if version.row.version.sort_key != old.row.version.sort_key {
            store.clear_sort_key(old.id)?;
        }
    }
    let rewrites_unreleased = plan
        .versions
        .iter()
        .any(|version| version.needs_entries && version.stored.is_some() && !is_released(&version.row));
    let (released, new_listings) = (rewrites_unreleased.then(Vec::new), NewListings::default());
    let mut writer = VersionWriter { store, work, project_id, source_ids, released, new_listings };
    let mut has_changed = !plan.removed.is_empty() || kept.len() < plan.versions.len();
    for version in kept {
        has_changed |= writer.restate(version)?;
    }
    for group in groups {
        writer.rewrite(&group)?;
    }
    writer.store.pause_adding_entries();
    Ok(has_changed.then_some(writer.new_listings))
}

pub fn is_released(row: &VersionRow) -> bool {
    !row.is_pending && !row.version.is_unreleased()
}

impl VersionWriter<'_> {
    /// For a version whose entries stay, though it may have moved or got a date. Says whether more than its place changed.
    fn restate(&mut self, version: &VersionPlan) -> Result<bool> {
        let Some(old) = version.stored.map(|index| &self.work.stored_versions[index]) else { return Ok(false) };
        let (row, source_id) = (VersionRow { digest: old.row.digest, ..version.row.clone() }, self.source_of(version));
        if (&row, source_id) != (&old.row, old.source_id) {
            self.store.put_version(Some(old.id), self.project_id, source_id, &row)?;
        }
        if row.line != old.row.line {
            self.store.shift_entries(old.id, i64::from(row.line) - i64::from(old.row.line))?;
        }
        if version.is_just_released {
            self.store.announce_entries(old.id)?;
        }
        Ok(VersionRow { line: old.row.line, ..row } != old.row)
    }

    fn rewrite(&mut self, group: &[Enriched]) -> Result<()> {
        let updated: Vec<Updated> = group.iter().map(|new| self.update(new)).collect::<Result<_>>()?;
        let added = updated.iter().flat_map(|version| version.added.iter().copied());
        let mut listings = self.store.add_entries(self.project_id, added)?.into_iter();
        for (Enriched { version, .. }, Updated { id, added, had_entries, has_changed }) in group.iter().zip(updated) {
            let own = listings.by_ref().take(added.len()).collect();
            self.new_listings.extend((!had_entries).then_some((id, own)));
            if version.is_just_released {
                self.store.announce_entries(id)?;
            } else if has_changed && version.stored.is_some() {
                self.store.mark_version_written(id)?;
            }
        }
        Ok(())
    }

    fn update<'a>(&mut self, Enriched { version, release, entries }: &'a Enriched) -> Result<Updated<'a>> {
        let (stored_id, source_id) =
            (version.stored.map(|index| self.work.stored_versions[index].id), self.source_of(version));
        let old = stored_id.map_or(Ok(Vec::new()), |id| self.store.entries_of(id))?;
        let id = self.store.put_version(stored_id, self.project_id, source_id, &version.row)?;
        self.store.describe_version(id, release)?;
        let source_ids = self.source_ids;
        let new_entry = |index: usize| {
            let (witness, digest) = entries[index];
            let own_source = Some(source_ids[witness.source]).filter(|&own| own != source_id);
            let (entry, origin) = (&release.entries[index], release.origin);
            NewEntry { entry, version_id: id, digest, origin, source_id: own_source, is_backfill: !witness.brings_news }
        };
        let found = self.continued(&old, (0..entries.len()).map(new_entry), &version.row);
        let (mut is_kept, mut has_written) = (vec![false; old.len()], false);
        for (new, index) in found.iter().enumerate().filter_map(|(new, index)| Some((new_entry(new), (*index)?))) {
            is_kept[index] = true;
            if (old[index].digest, old[index].source_id) != (new.digest, new.source_id) || self.work.distrusts_rows {
                has_written |= old[index].digest != new.digest;
                self.store.rewrite_entry(&old[index], new)?;
            } else if old[index].line != new.entry.line {
                self.store.move_entry(old[index].id, new.entry.line)?;
            }
        }
        old.iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| !is_kept)
            .try_for_each(|(entry, _)| self.store.drop_entry(entry))?;
        let added: Vec<NewEntry> = (0..found.len()).filter(|&index| found[index].is_none()).map(new_entry).collect();
        if let Some(released) = self.released.as_mut().filter(|_| is_released(&version.row)) {
            released.extend(added.iter().map(|new| (new.entry.clone(), new.digest)));
        }
        let has_changed = has_written || old.len() != found.len() || !added.is_empty();
        Ok(Updated { id, added, had_entries: !old.is_empty(), has_changed })
    }

    /// For each new entry, the index of the stored one that it continues.
    fn continued<'a>(
        &self,
        old: &[StoredEntry],
        new: impl ExactSizeIterator<Item = NewEntry<'a>>,
        row: &VersionRow,
    ) -> Vec<Option<usize>> {
        if old.is_empty() {
            return vec![None; new.len()];
        }
        let released = self.released.iter().flatten().filter(|_| !is_released(row));
        let stored = old.iter().map(|old| Wording {
            digest: old.digest,
            raw: &old.raw,
            text: &old.text,
            reference: old.reference,
        });
        match_entries(
            &Vec::from_iter(stored),
            &Vec::from_iter(new.map(|new| Wording::of(new.entry, new.digest))),
            &Vec::from_iter(released.map(|(entry, digest)| Wording::of(entry, *digest))),
        )
    }

    fn source_of(&self, version: &VersionPlan) -> i64 {
        self.source_ids[version.witnesses[0].source]
    }
}
