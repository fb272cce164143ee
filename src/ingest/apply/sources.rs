//! Writes what became of each source: its row, its bytes, its claims and its warnings.

use super::Work;
use crate::error::Result;
use crate::ingest::plan::{CUT_OFF_ADVICE, Fate, SourcePlan};
use crate::ingest::reporter::Reporter;
use crate::ingest::update::{Member, Read};
use crate::model::{Claim, Warning};
use crate::parse::REVISION;
use crate::store::{ReadSource, Writer};

/// Gives the id of each. Those that are dropped stay for now, since versions still refer to them.
pub fn write(store: &Writer, work: &Work, project_id: i64, reporter: &mut Reporter) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for (member, plan) in work.update.members.iter().zip(&work.plan.sources) {
        let id = match &member.row {
            Some(row) => row.id,
            None => store.find_or_add_source(&member.locator, Some(project_id), member.key.as_deref())?,
        };
        match (plan.fate, &member.read) {
            (Fate::Taken, Some(read)) => write_taken(store, id, member, read, plan, reporter)?,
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

fn write_taken(
    store: &Writer,
    id: i64,
    member: &Member,
    read: &Read,
    plan: &SourcePlan,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut new_snapshot_id = None;
    if let Some(bytes) = &read.bytes {
        let source = ReadSource {
            format: read.format,
            role: read.role,
            digest: &bytes.digest,
            priority: member.options.priority.unwrap_or(0),
            snapshot_id: *new_snapshot_id.insert(store.keep_snapshot(&bytes.snapshot)?),
            parser_revision: REVISION,
            home: member.home.as_deref(),
        };
        store.mark_read(id, &source)?;
        store.mark_succeeded(id, bytes.answer.etag.as_deref(), bytes.answer.fetched_at)?;
    } else {
        store.mark_reparsed(id, Some(read.format), REVISION)?;
    }
    store.replace_claims(id, &plan.claims, new_snapshot_id)?;
    reporter.counts.sources_read += i64::from(read.counts_as_read);
    let cut_off = |claim: &Claim| Warning::at(claim.line, format!("version {} {CUT_OFF_ADVICE}", claim.version.text));
    let warnings: Vec<Warning> = read.warnings.iter().cloned().chain(plan.withheld.iter().map(cut_off)).collect();
    reporter.record_warnings(store, id, &read.shown, &warnings)
}
