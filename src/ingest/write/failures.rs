//! Records the sources that gave nothing to store, so that `status` and `warnings` show them.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::ingest::discover::{Input, Inputs};
use crate::ingest::load::Known;
use crate::ingest::run::Reporter;
use crate::model::Warning;
use crate::store::{StoredSource, Writer};

pub struct Failure<'a> {
    pub input: &'a Input,
    pub message: String,
    /// An error has been shown already. Anything else is a warning, and has not.
    pub is_error: bool,
}

/// Also forgets the earlier failures that are over. `is_whole_config` if the run took all that `relhist.toml` lists.
pub fn record(
    store: &Writer,
    failures: &[Failure],
    inputs: &Inputs,
    is_whole_config: bool,
    reporter: &mut Reporter,
) -> Result<()> {
    let (known, mut current) = (Known::new(store.all_sources()?), FxHashSet::default());
    for failure in failures {
        current.extend(record_one(store, failure, inputs, &known, reporter)?);
    }
    let lock_files = inputs.lock_files.iter().flat_map(|lock_file| known.at(&lock_file.input.locator));
    current.extend(lock_files.map(|row| row.id));
    let is_over = |row: &StoredSource| {
        inputs.has(&row.locator)
            || inputs.folders_around(&row.locator).next().is_some()
            || (is_whole_config && row.last_error.is_some())
    };
    let mut over = known.all().filter(|row| row.project.is_none() && !current.contains(&row.id) && is_over(row));
    over.try_for_each(|row| store.drop_source(row.id))
}

/// Gives the id of its row, if that belongs to no project.
fn record_one(
    store: &Writer,
    failure: &Failure,
    inputs: &Inputs,
    known: &Known,
    reporter: &mut Reporter,
) -> Result<Option<i64>> {
    let Failure { input, message, is_error } = failure;
    let (warning, rows) = (Warning::whole_file(message), rows_concerned(input, inputs, known));
    // A mistyped path at the prompt gets no row: it would fail `status --max-age` for ever.
    if rows.is_empty() && (input.is_configured || !is_error) {
        let id = store.find_or_add_source(&input.locator, None, None)?;
        store.mark_checked(id, is_error.then_some(message))?;
        if !is_error {
            reporter.record_warnings(store, id, &input.shown, &[warning])?;
        }
        return Ok(Some(id));
    }
    // Rows that are gone stay so, unless there are no others.
    let is_all_gone = rows.iter().all(|row| row.is_gone);
    rows.iter()
        .filter(|row| is_all_gone || !row.is_gone)
        .try_for_each(|row| store.mark_checked(row.id, Some(message)))?;
    if !is_error {
        reporter.warn(&input.shown, &warning, rows.iter().all(|row| row.last_error.as_ref() != Some(message)));
    }
    Ok(None)
}

fn rows_concerned<'a>(input: &Input, inputs: &Inputs, known: &'a Known) -> Vec<&'a StoredSource> {
    let mut rows = known.rows_of(input);
    if rows.is_empty() && !input.is_configured {
        rows.extend(known.at(&input.locator).iter().filter(|row| row.project.is_some()));
    }
    // A folder that is gone or empty fails the files that it held.
    if let Some(folder) = input.locator.file().filter(|_| rows.is_empty() && !input.was_found_in_folder) {
        let inside = known.all().filter(|row| row.locator.is_within(folder));
        rows.extend(inside.filter(|row| row.project.is_some() && !row.is_gone && inputs.is_missing_file(&row.locator)));
    }
    rows
}
