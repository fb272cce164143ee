//! Writes what became of each source: its row, its bytes, its claims and its warnings.

use super::Work;
use crate::error::Result;
use crate::ingest::load::Read;
use crate::ingest::plan::Member;
use crate::ingest::run::{Event, Outline, Reporter};
use crate::model::{Claim, Warning};
use crate::reconcile::releases::{CUT_OFF_ADVICE, Fate, SourcePlan};
use crate::store::Writer;

/// Gives the id of each. Those that are dropped stay for now, since versions still refer to them.
pub fn write(store: &Writer, work: &Work, project_id: i64, reporter: &mut Reporter) -> Result<Vec<i64>> {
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
