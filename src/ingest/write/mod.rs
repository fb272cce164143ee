//! The last stage of a run: writes what differs of a project's sources, versions and entries. It decides nothing.

mod entries;
pub mod failures;
pub mod packages;
pub mod settings;

use super::load::Read;
use super::plan::{Member, ProjectUpdate};
use super::run::{Event, Mode, Outline, Planned, Reporter};
use crate::error::Result;
use crate::model::{Claim, StoredEntry, VersionRow, Warning};
use crate::parallel;
use crate::reconcile::releases::{CUT_OFF_ADVICE, Fate, SourcePlan};
use crate::reconcile::{self, Listed};
use crate::store::{Ids, Project, StoredDerived, Writer};

pub struct Work<'a> {
    pub update: &'a ProjectUpdate,
    pub planned: &'a Planned,
    pub listed: &'a Listed<'a>,
    /// Those of each planned version.
    pub stored_entries: Vec<Vec<StoredEntry>>,
    pub rules_digest: i64,
    pub mode: Mode,
}

/// `derived` is what the store has derived so far, if that was read already.
pub fn project(store: &mut Writer, work: &Work, derived: Option<StoredDerived>, reporter: &mut Reporter) -> Result<()> {
    let Work { update, planned: Planned { plan, repository, .. }, listed, .. } = work;
    let id =
        update.stored.as_ref().map_or_else(|| store.add_project(&update.name, plan.scheme), |stored| Ok(stored.id))?;
    store.start_project(id, listed.finisher.first_names());

    // What does not depend on the grouping of entries into changes is written meanwhile.
    let (rows, written) = parallel::join(
        || reconcile::rows(listed),
        || -> Result<_> {
            let derived = derived.map_or_else(|| store.derived_of(id), Ok)?;
            let source_ids = write_sources(store, work, id, reporter)?;
            let versions = write_versions(store, work, id, &source_ids)?;
            Ok((derived, entries::begin(store, work, &source_ids, &versions)?, source_ids, versions))
        },
    );
    let (derived, slots, source_ids, versions) = written?;
    let (entries, changes) = entries::finish(store, &slots, &rows)?;
    let just_released = plan.versions.iter().zip(&versions).filter(|(version, _)| version.is_just_released);
    just_released.into_iter().try_for_each(|(_, &id)| store.announce_entries(id))?;
    store.put_derived(&rows, Ids { project: id, versions, entries, changes, ..Ids::default() }, derived)?;
    store.replace_aliases(id, listed.finisher.aliases.pairs())?;
    store.replace_robots(id, &listed.finisher.aliases.robots)?;
    store.update_project(&Project {
        id,
        name: update.name.clone(),
        scheme: plan.scheme,
        repository: repository.clone(),
        doubt: plan.doubt.clone(),
        is_branching: rows.is_branching,
        rules_digest: Some(work.rules_digest),
    })?;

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
        let versions = work.planned.plan.versions.iter().zip(&work.listed.contents).rev();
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
    for (version, content) in plan.versions.iter().zip(&work.listed.contents) {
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
