//! The last stage of a run: writes what differs of a project's sources, versions and entries. It decides nothing.

pub mod failures;
pub mod packages;
pub mod settings;

use super::load::Read;
use super::plan::{Member, ProjectUpdate};
use super::run::{Event, Mode, Outline, Planned, Reporter};
use crate::error::Result;
use crate::model::{Claim, StoredEntry, VersionRow, Warning};
use crate::reconcile::releases::{CUT_OFF_ADVICE, Fate, SourcePlan};
use crate::reconcile::{Rows, changes_of_listings, identity};
use crate::store::{Ids, NewEntry, Project, StoredDerived, Writer};

pub struct Work<'a> {
    pub update: &'a ProjectUpdate,
    pub planned: &'a Planned,
    pub rows: &'a Rows<'a>,
    /// Those of each planned version.
    pub stored_entries: Vec<Vec<StoredEntry>>,
    pub rules_digest: i64,
    pub mode: Mode,
}

pub fn project(store: &mut Writer, work: &Work, derived: StoredDerived, reporter: &mut Reporter) -> Result<()> {
    let Work { update, planned: Planned { plan, repository, .. }, rows, .. } = work;
    let id =
        update.stored.as_ref().map_or_else(|| store.add_project(&update.name, plan.scheme), |stored| Ok(stored.id))?;
    store.update_project(&Project {
        id,
        name: update.name.clone(),
        scheme: plan.scheme,
        repository: repository.clone(),
        doubt: plan.doubt.clone(),
        is_branching: rows.is_branching,
        rules_digest: Some(work.rules_digest),
    })?;
    store.start_project(id, rows.first_names.clone());

    let source_ids = write_sources(store, work, id, reporter)?;
    let version_ids = write_versions(store, work, id, &source_ids)?;
    let ids = write_entries(store, work, id, &source_ids, version_ids)?;
    store.put_derived(rows, ids, derived)?;
    store.replace_aliases(id, rows.aliases.pairs())?;
    store.replace_robots(id, &rows.aliases.robots)?;

    let dropped = source_ids.iter().zip(&plan.sources).filter(|(_, source)| source.fate == Fate::Dropped);
    dropped.clone().try_for_each(|(&id, _)| store.drop_source(id))?;
    if dropped.count() == source_ids.len() { store.drop_project(id) } else { Ok(()) }
}

/// Writes each source's row, bytes, claims and warnings, and gives its id. Those that are dropped stay for now, since
/// versions still refer to them.
fn write_sources(store: &Writer, work: &Work, project_id: i64, reporter: &mut Reporter) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for (member, plan) in work.update.members.iter().zip(&work.planned.plan.sources) {
        let id = match &member.row {
            Some(row) => row.id,
            None => store.find_or_add_source(&member.locator, Some(project_id), member.key.as_deref())?,
        };
        match (plan.fate, &member.read) {
            (Fate::Taken, Some(read)) => {
                write_taken(store, id, member, read, plan)?;
                report(store, id, work, (member, read, plan), reporter)?;
            }
            (Fate::CutOff, Some(read)) => {
                let is_new = member.row.as_ref().is_none_or(|row| row.last_error.as_deref() != Some(CUT_OFF_ADVICE));
                reporter.warn(&read.shown, &Warning::whole_file(CUT_OFF_ADVICE), is_new);
                store.mark_checked(id, Some(CUT_OFF_ADVICE))?;
            }
            (Fate::Gone, _) => {
                store.replace_claims(id, &plan.claims, None)?;
                store.mark_gone(id)?;
                if member.locator.file().is_some() && member.key.is_none() {
                    let message = format!("this file is gone; its history stays in project `{}`", work.update.name);
                    reporter.mention(&member.locator.to_string(), message);
                }
            }
            _ => {}
        }
        ids.push(id);
    }
    Ok(ids)
}

fn write_taken(store: &Writer, id: i64, member: &Member, read: &Read, plan: &SourcePlan) -> Result<()> {
    let mut new_snapshot_id = None;
    if let Some(bytes) = &read.bytes {
        let snapshot_id = *new_snapshot_id.insert(store.keep_snapshot(&bytes.snapshot)?);
        store.mark_read(id, read.role, snapshot_id, &bytes.digest)?;
        store.describe_source(id, member.options.priority.unwrap_or(0), member.home.as_deref())?;
        store.mark_succeeded(id, bytes.answer.etag.as_deref(), bytes.answer.fetched_at)?;
    }
    store.mark_parsed(id, Some(read.format), read.root_commit.as_deref())?;
    store.replace_claims(id, &plan.claims, new_snapshot_id)
}

fn report(
    store: &Writer,
    id: i64,
    work: &Work,
    (member, read, plan): (&Member, &Read, &SourcePlan),
    reporter: &mut Reporter,
) -> Result<()> {
    reporter.counts.sources_read += i64::from(!read.is_counted_already);
    let cut_off = |claim: &Claim| {
        let file = claim.file.as_ref().map(|file| format!("{}: ", file.path)).unwrap_or_default();
        Warning::at(claim.line, format!("{file}version {} {CUT_OFF_ADVICE}", claim.version.text))
    };
    let mut warnings: Vec<Warning> = read.warnings.iter().cloned().chain(plan.withheld.iter().map(cut_off)).collect();
    if member.locator.is_git() {
        warnings.extend(work.planned.plan.warning.iter().map(Warning::whole_file));
    }
    if member.locator.is_git() && read.bytes.is_some() {
        let versions = work.planned.plan.versions.iter().zip(&work.rows.contents).rev();
        let outlines = versions
            .map(|(version, content)| Outline::of_version(&version.row, content.release.entries.len()))
            .collect();
        (reporter.observe)(Event::Understood {
            source: &read.shown,
            project: &work.update.name,
            format: read.format,
            outlines,
        });
    }
    reporter.record_warnings(store, id, &read.shown, &warnings)
}

/// Gives the id of each planned version.
fn write_versions(store: &mut Writer, work: &Work, project_id: i64, source_ids: &[i64]) -> Result<Vec<i64>> {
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

fn write_entries(
    store: &mut Writer,
    work: &Work,
    project_id: i64,
    source_ids: &[i64],
    versions: Vec<i64>,
) -> Result<Ids> {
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
