//! Records the sources that gave nothing to store, so that `status` and `warnings` show them.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::inputs::{Input, Inputs};
use super::known::Known;
use super::locator::is_within;
use super::tally::Tally;
use super::transaction::Transaction;
use crate::error::Result;
use crate::model::Warning;
use crate::store::KnownSource;

pub struct Setback<'a> {
    pub input: &'a Input,
    pub message: String,
    /// An error has been shown already. Anything else is a warning, and has not.
    pub is_error: bool,
}

pub fn record(
    setbacks: &[Setback],
    inputs: &Inputs,
    known: &Known,
    transaction: &mut Transaction,
    tally: &mut Tally,
) -> Result<()> {
    let mut current = FxHashSet::default();
    for setback in setbacks {
        current.extend(record_one(setback, inputs, known, transaction, tally)?);
    }
    let is_over = |row: &KnownSource| {
        inputs.has(&row.locator)
            || inputs.folders_around(&row.locator).next().is_some()
            || (inputs.is_whole_config && row.last_error.is_some())
    };
    for row in known.all().filter(|row| row.project.is_none() && !current.contains(&row.id) && is_over(row)) {
        transaction.store()?.drop_source(row.id)?;
    }
    Ok(())
}

/// Gives the id of its row, if that belongs to no project.
fn record_one(
    setback: &Setback,
    inputs: &Inputs,
    known: &Known,
    transaction: &mut Transaction,
    tally: &mut Tally,
) -> Result<Option<i64>> {
    let Setback { input, message, is_error } = setback;
    let warning = Warning::whole_file(message);
    let mut rows: Vec<&KnownSource> = known.rows_of(input).collect();
    if rows.is_empty() && !input.is_configured {
        rows.extend(known.at(&input.locator).iter().filter(|row| row.project.is_some()));
    }
    // A folder that is gone or empty fails the files that it held.
    if rows.is_empty() {
        let was_inside = |row: &&KnownSource| is_within(Path::new(&row.locator), Path::new(&input.locator));
        rows.extend(
            known
                .all()
                .filter(was_inside)
                .filter(|row| row.project.is_some() && !row.is_gone && inputs.is_missing_file(&row.locator)),
        );
    }
    // A mistyped path at the prompt gets no row: it would fail `status --max-age` for ever.
    let gets_a_row = rows.is_empty() && (input.is_configured || (!is_error && transaction.has_begun()));
    if gets_a_row {
        let store = transaction.store()?;
        let id = store.put_empty_source(&input.locator)?;
        if *is_error {
            store.mark_failed(id, message)?;
        } else {
            tally.record_warnings(store, id, &input.shown, &[warning])?;
        }
        return Ok(Some(id));
    }
    // Rows that were left behind stay so, unless there are no others.
    let is_all_gone = rows.iter().all(|row| row.is_gone);
    for row in rows.iter().filter(|row| is_all_gone || !row.is_gone) {
        transaction.store()?.mark_failed(row.id, message)?;
    }
    if !is_error {
        tally.warn(&input.shown, &warning, rows.iter().all(|row| row.last_error.as_ref() != Some(message)));
    }
    Ok(None)
}
