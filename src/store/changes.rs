//! Rows of `_changes`, and of the releases that hold each.

use super::Writer;
use super::batch::{maybe, number, text};
use super::commits::{GIT_TABLES, StoredGitIds};
use super::sync::{StoredRows, Table};
use crate::digest::digest_of;
use crate::error::Result;
use crate::model::Entry;
use crate::reconcile::Rows;

const CHANGES: Table = Table {
    name: "_changes",
    columns: "id, project_id, kind, entry_id, credit_entry_id, first_version_id, first_stable_id, home_version_id,
        first_released_on, is_breaking, is_security, is_removal, is_deprecation, fixes_about, is_contribution",
    keys: 1,
    scope: "project_id = ?1",
};
const SPANS: Table =
    Table { name: "spans", columns: "id, project_id, certainty, low_key, high_key", keys: 1, scope: "project_id = ?1" };
const CHANGE_SPANS: Table = Table { name: "change_spans", columns: "span_id, change_id", keys: 2, scope: OF_SPANS };
pub(super) const OF_SPANS: &str = "span_id IN (SELECT id FROM spans WHERE project_id = ?1)";

/// The ids of what a project's rows refer to by index.
pub struct Ids {
    pub project: i64,
    pub versions: Vec<i64>,
    pub entries: Vec<i64>,
    pub changes: Vec<i64>,
}

/// What the store has so far of all that follows from a project's versions and entries.
#[derive(Default)]
pub struct StoredDerived {
    rows: StoredRows,
    git_ids: StoredGitIds,
}

impl Writer {
    pub fn derived_of(&self, project_id: i64) -> Result<StoredDerived> {
        let tables = [&[&CHANGES, &SPANS, &CHANGE_SPANS], &GIT_TABLES[..]].concat();
        Ok(StoredDerived { rows: self.read_digests(&tables, project_id)?, git_ids: self.git_ids_of(project_id)? })
    }

    /// Writes all that follows from a project's versions and entries, which must be stored already.
    pub fn put_derived(&mut self, rows: &Rows, ids: &Ids, old: StoredDerived) -> Result<()> {
        let StoredDerived { rows: mut stored, git_ids } = old;
        let span_ids: Vec<i64> = rows.spans.iter().map(|runs| digest_of((ids.project, runs))).collect();
        self.put_changes(rows, ids, &mut stored)?;
        self.put_history(rows, ids, &span_ids, &git_ids, &mut stored)?;

        let held =
            rows.changes.iter().zip(&ids.changes).flat_map(|(row, &id)| row.spans.iter().map(move |&span| (span, id)));
        let mut held: Vec<[i64; 2]> =
            held.filter(|&(span, _)| !rows.spans[span].is_empty()).map(|(span, id)| [span_ids[span], id]).collect();
        held.sort_unstable();
        self.sync(&CHANGE_SPANS, &mut stored, held.into_iter().map(|row| row.map(number)))?;
        let runs = rows.spans.iter().zip(span_ids).flat_map(|(runs, id)| runs.iter().map(move |run| (id, run)));
        let runs = runs.map(|(id, run)| {
            [number(id), number(ids.project), number(run.certainty), text(&*run.low_key), text(&*run.high_key)]
        });
        self.sync(&SPANS, &mut stored, runs)
    }

    fn put_changes(&self, rows: &Rows, ids: &Ids, stored: &mut StoredRows) -> Result<()> {
        let listings = rows.listings();
        let days =
            Vec::from_iter(rows.changes.iter().map(|row| row.change.first_released_on.map(|day| day.to_string())));
        let changes = rows.changes.iter().zip(&ids.changes).zip(&days).map(|((row, &id), day)| {
            let change = &row.change;
            let any =
                |flag: fn(&Entry) -> bool| number(change.entries.iter().any(|&entry| flag(listings[entry].entry)));
            [
                number(id),
                number(ids.project),
                text(listings[change.wording].entry.kind.name()),
                number(ids.entries[change.wording]),
                number(ids.entries[change.credit]),
                number(ids.versions[change.first_release]),
                maybe(change.first_stable.map(|version| ids.versions[version])),
                number(ids.versions[change.home_release]),
                text(day.as_deref()),
                any(|entry| entry.is_breaking),
                any(|entry| entry.is_security),
                any(|entry| entry.is_removal),
                any(|entry| entry.is_deprecation),
                text(row.fixes_about.as_deref()),
                number(row.is_contribution),
            ]
        });
        self.sync(&CHANGES, stored, changes)
    }
}
