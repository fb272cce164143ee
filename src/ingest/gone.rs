//! Sources that are no longer there: files that were moved or deleted, and packages that left a list.

use rustc_hash::FxHashSet;

use super::history::History;
use super::inputs::Inputs;
use super::known::{Known, was_read_for};
use super::tally::Tally;
use crate::error::Result;
use crate::store::{Claim, KnownSource};

/// Looks at the files in the folders that were searched, and at the other files of the projects that were seen.
pub fn notice_missing_files(
    inputs: &Inputs,
    known: &Known,
    seen_projects: &FxHashSet<i64>,
    prunes: bool,
    history: &mut History,
    tally: &Tally,
) -> Result<()> {
    let mut rows: Vec<&KnownSource> = known.all().filter(|row| !inputs.has(&row.locator)).collect();
    rows.sort_by_key(|row| row.id);
    for row in rows {
        let Some(project) = &row.project else { continue };
        let was_searched = inputs.folders_around(&row.locator).any(|folder| {
            let given = folder.project.as_deref();
            was_read_for(row, given) || given.is_some_and(|name| name.eq_ignore_ascii_case(&project.name))
        });
        let is_pruned = prunes && was_searched;
        let is_concerned = is_pruned || (!row.is_gone && (was_searched || seen_projects.contains(&project.id)));
        if is_concerned && inputs.is_missing_file(&row.locator) && retire(row, is_pruned, history)? {
            tally.mention(&row.locator, format!("this file is gone; its history stays in project `{}`", project.name));
        }
    }
    Ok(())
}

/// The source keeps its history, but not its `Unreleased`. Says whether anything of it stays.
pub fn retire(row: &KnownSource, prunes: bool, history: &mut History) -> Result<bool> {
    let Some(project) = &row.project else { return Ok(false) };
    // What is left of a moved file would otherwise outrank later edits that shorten a release.
    if prunes || history.store.is_repeated_by_present_sources(row.id)? {
        history.drop_sources(project, &[row.id])?;
        return Ok(false);
    }
    history.retract(project, &[row.id], Claim::is_unreleased)?;
    history.store.mark_gone(row.id)?;
    Ok(true)
}
