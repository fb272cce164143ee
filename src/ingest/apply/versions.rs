//! Writes a project's versions and their entries, while other threads enrich those that come next.

use super::changes::NewListings;
use super::{Part, Work};
use crate::enrich::Enricher;
use crate::error::Result;
use crate::ingest::load::digest_of;
use crate::ingest::pipeline::map_in_order;
use crate::ingest::plan::{VersionPlan, Witness, Wording, match_entries};
use crate::model::{Entry, Release, VersionRow};
use crate::store::{NewEntry, StoredEntry, Writer};

/// How many enriched releases may wait for the writer.
const AHEAD: usize = 64;

/// A version's content, ready to be stored.
struct Enriched {
    release: Release,
    /// For each entry, who gave it and its digest.
    entries: Vec<(Witness, i64)>,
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

/// Gives None if nothing changed that the project's changes depend on.
pub fn write(
    store: &mut Writer,
    work: &Work,
    project_id: i64,
    source_ids: &[i64],
    parts: Vec<Option<Vec<Part>>>,
) -> Result<Option<NewListings>> {
    let (plan, stored) = (work.plan, &work.stored_versions);
    plan.removed.iter().try_for_each(|&index| store.drop_version(stored[index].id))?;
    for (version, old) in plan.versions.iter().filter_map(|version| Some((version, &stored[version.stored?]))) {
        if version.row.version.sort_key != old.row.version.sort_key {
            store.clear_sort_key(old.id)?;
        }
    }
    let mut versions: Vec<_> = plan.versions.iter().zip(parts).collect();
    versions.sort_by_key(|(version, _)| !is_released(&version.row));
    let rewrites_unreleased = versions
        .iter()
        .any(|(version, _)| version.needs_entries && version.stored.is_some() && !is_released(&version.row));
    let (released, new_listings) = (rewrites_unreleased.then(Vec::new), NewListings::default());
    let mut writer = VersionWriter { store, work, project_id, source_ids, released, new_listings };
    let (with_entries, without): (Vec<_>, Vec<_>) = versions.into_iter().partition(|(_, parts)| parts.is_some());
    let mut has_changed = !plan.removed.is_empty() || !with_entries.is_empty();
    for (version, _) in without {
        has_changed |= writer.restate(version)?;
    }
    let enricher = &work.enricher;
    let enrich = |(version, parts): (_, Option<Vec<Part>>)| Some((version, enriched(parts?, enricher)?));
    map_in_order(with_entries, AHEAD, enrich, |all| {
        all.flatten().try_for_each(|(version, new)| writer.rewrite(version, new))
    })?;
    Ok(has_changed.then_some(writer.new_listings))
}

fn is_released(row: &VersionRow) -> bool {
    !row.is_pending && !row.version.is_unreleased()
}

/// Joins the parts of a release, and works out all that its sources do not spell out.
fn enriched(parts: Vec<Part>, enricher: &Enricher) -> Option<Enriched> {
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
    Some(Enriched { release, entries })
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

    fn rewrite(&mut self, version: &VersionPlan, Enriched { release, entries }: Enriched) -> Result<()> {
        let (stored_id, source_id) =
            (version.stored.map(|index| self.work.stored_versions[index].id), self.source_of(version));
        let old = stored_id.map_or(Ok(Vec::new()), |id| self.store.entries_of(id))?;
        let id = self.store.put_version(stored_id, self.project_id, source_id, &version.row)?;
        self.store.describe_version(id, &release)?;
        let source_ids = self.source_ids;
        let new_entry = |index: usize| {
            let (witness, digest) = entries[index];
            let own_source = Some(source_ids[witness.source]).filter(|&own| own != source_id);
            let (entry, origin) = (&release.entries[index], release.origin);
            NewEntry { entry, digest, origin, source_id: own_source, is_backfill: !witness.brings_news }
        };
        let found = self.continued(&old, (0..entries.len()).map(new_entry), &version.row);
        let (mut is_kept, mut has_written) = (vec![false; old.len()], false);
        for (new, index) in found.iter().enumerate().filter_map(|(new, index)| Some((new_entry(new), (*index)?))) {
            is_kept[index] = true;
            if (old[index].digest, old[index].source_id) != (new.digest, new.source_id) || self.work.distrusts_rows {
                has_written |= old[index].digest != new.digest;
                self.store.rewrite_entry(id, &old[index], new)?;
            } else if old[index].line != new.entry.line {
                self.store.move_entry(old[index].id, new.entry.line)?;
            }
        }
        old.iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| !is_kept)
            .try_for_each(|(entry, _)| self.store.drop_entry(entry))?;
        let added = || (0..found.len()).filter(|&index| found[index].is_none()).map(new_entry);
        let listings = self.store.add_entries(self.project_id, id, added())?;
        self.new_listings.extend(old.is_empty().then_some((id, listings)));
        if let Some(released) = self.released.as_mut().filter(|_| is_released(&version.row)) {
            released.extend(added().map(|new| (new.entry.clone(), new.digest)));
        }
        match version.is_just_released {
            true => self.store.announce_entries(id),
            false if has_written || old.len() != found.len() || found.contains(&None) => {
                self.store.mark_version_written(id)
            }
            false => Ok(()),
        }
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
