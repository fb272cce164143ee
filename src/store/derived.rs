//! All that follows from a project's versions and entries: its changes, its commits and merged work, and the releases
//! that hold each.

use rusqlite::Row;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::Writer;
use super::bulk::{StoredRows, Table, maybe, number, text};
use crate::digest::digest_of;
use crate::error::Result;
use crate::model::Entry;
use crate::parallel;
use crate::reconcile::{ChangeRow, GitRows, Rows};

const OF_PROJECT: &str = "project_id = ?1";
const OF_MERGED: &str = "merged_id IN (SELECT id FROM _merged WHERE project_id = ?1)";
const OF_SPANS: &str = "span_id IN (SELECT id FROM spans WHERE project_id = ?1)";

const CHANGES: Table = Table {
    name: "_changes",
    columns: "id, project_id, kind, entry_id, credit_entry_id, first_version_id, first_stable_id, home_version_id,
        first_released_on, is_breaking, is_security, is_removal, is_deprecation, fixes_about, is_contribution",
    keys: 1,
    scope: OF_PROJECT,
};
const SPANS: Table =
    Table { name: "spans", columns: "id, project_id, certainty, low_key, high_key", keys: 1, scope: OF_PROJECT };
const CHANGE_SPANS: Table = Table { name: "change_spans", columns: "span_id, change_id", keys: 2, scope: OF_SPANS };
const COMMITS: Table = Table {
    name: "_commits",
    columns: "id, project_id, hash, author_id, committed_on, subject, is_merge, pull_request, span_id, merged_id",
    keys: 1,
    scope: OF_PROJECT,
};
const MERGED: Table = Table {
    name: "_merged",
    columns: "id, project_id, commit_id, original_id, span_id, number, page, title, title_length, kind, component,
        fixes_about, change_id, is_noted, is_reverted, backported_on, home_version_id, first_stable_id, domain,
        is_breaking, is_security, is_removal, is_deprecation, author_count",
    keys: 1,
    scope: OF_PROJECT,
};
const MERGED_AUTHORS: Table =
    Table { name: "_merged_authors", columns: "merged_id, author_id", keys: 2, scope: OF_MERGED };
const MERGED_VERSIONS: Table =
    Table { name: "git_merged_versions", columns: "merged_id, version_id", keys: 2, scope: OF_MERGED };
const SPAN_VERSIONS: Table = Table { name: "_span_versions", columns: "span_id, version_id", keys: 2, scope: OF_SPANS };

/// The ids of what a project's rows refer to by index.
#[derive(Default)]
pub struct Ids {
    pub project: i64,
    pub versions: Vec<i64>,
    pub entries: Vec<i64>,
    pub changes: Vec<i64>,
    /// These three are handed out by [`Writer::put_derived`].
    pub spans: Vec<i64>,
    pub commits: Vec<i64>,
    pub merged: Vec<i64>,
}

/// What the store has of a project in these tables so far.
#[derive(Default)]
pub struct StoredDerived {
    rows: StoredRows,
    /// By the digests of their hashes.
    commits_by_hash: FxHashMap<u128, i64>,
    merged_by_commit: FxHashMap<i64, i64>,
}

impl Writer {
    pub fn derived_of(&self, project_id: i64) -> Result<StoredDerived> {
        let tables = [CHANGES, SPANS, CHANGE_SPANS, COMMITS, MERGED, MERGED_AUTHORS, MERGED_VERSIONS, SPAN_VERSIONS];
        let digests = tables.iter().map(|table| Ok((table.name, self.digests_of(table, project_id)?)));
        let commits = "SELECT hash, id FROM _commits WHERE project_id = ?";
        let by_hash = |row: &Row| Ok((xxh3_128(row.get_ref(0)?.as_bytes()?), row.get(1)?));
        let merged = "SELECT commit_id, id FROM _merged WHERE project_id = ?";
        Ok(StoredDerived {
            rows: digests.collect::<Result<_>>()?,
            commits_by_hash: self.all(commits, [project_id], by_hash)?.into_iter().collect(),
            merged_by_commit: self.all::<(i64, i64)>(merged, [project_id], |row| row.try_into())?.into_iter().collect(),
        })
    }

    /// The versions and entries must be stored already.
    pub fn put_derived(&mut self, rows: &Rows, mut ids: Ids, mut stored: StoredDerived) -> Result<()> {
        ids.spans = rows.spans.iter().map(|runs| digest_of((ids.project, runs))).collect();
        let stored_id =
            |row: usize| stored.commits_by_hash.get(&xxh3_128(rows.git.commits[row].hash.as_bytes())).copied();
        ids.commits = parallel::each(rows.git.commits.len(), stored_id)
            .into_iter()
            .map(|id| self.commit_ids.id_for(id))
            .collect();
        let merged = rows.git.merged.iter().map(|row| stored.merged_by_commit.get(&ids.commits[row.commit]).copied());
        ids.merged = merged.map(|id| self.change_ids.id_for(id)).collect();
        self.put_changes(rows, &ids, &mut stored.rows)?;
        self.put_history(&rows.git, &ids, &mut stored.rows)?;

        let held =
            rows.changes.iter().zip(&ids.changes).flat_map(|(row, &id)| row.spans.iter().map(move |&span| (span, id)));
        let mut held: Vec<[i64; 2]> =
            held.filter(|&(span, _)| !rows.spans[span].is_empty()).map(|(span, id)| [ids.spans[span], id]).collect();
        held.sort_unstable();
        self.sync(&CHANGE_SPANS, &mut stored.rows, held.len(), |row| held[row].map(number))?;
        let runs = rows.spans.iter().zip(&ids.spans).flat_map(|(runs, &id)| runs.iter().map(move |run| (id, run)));
        let runs = Vec::from_iter(runs);
        self.sync(&SPANS, &mut stored.rows, runs.len(), |row| {
            let (id, run) = runs[row];
            [number(id), number(ids.project), number(run.certainty), text(&*run.low_key), text(&*run.high_key)]
        })
    }

    fn put_changes(&self, rows: &Rows, ids: &Ids, stored: &mut StoredRows) -> Result<()> {
        let listings = &rows.listings;
        let days =
            Vec::from_iter(rows.changes.iter().map(|row| row.change.first_released_on.map(|day| day.to_string())));
        self.sync(&CHANGES, stored, rows.changes.len(), |index| {
            let row @ ChangeRow { change, .. } = &rows.changes[index];
            let any =
                |flag: fn(&Entry) -> bool| number(change.entries.iter().any(|&entry| flag(listings[entry].entry)));
            [
                number(ids.changes[index]),
                number(ids.project),
                text(listings[change.wording].entry.kind.name()),
                number(ids.entries[change.wording]),
                number(ids.entries[change.credit]),
                number(ids.versions[change.first_release]),
                maybe(change.first_stable.map(|version| ids.versions[version])),
                number(ids.versions[change.home_release]),
                text(days[index].as_deref()),
                any(|entry| entry.is_breaking),
                any(|entry| entry.is_security),
                any(|entry| entry.is_removal),
                any(|entry| entry.is_deprecation),
                text(row.fixes_about.as_deref()),
                number(row.is_contribution),
            ]
        })
    }

    fn put_history(&mut self, git: &GitRows, ids: &Ids, stored: &mut StoredRows) -> Result<()> {
        let (mut credits, mut brought) = (Vec::new(), Vec::new());
        for (row, &id) in git.merged.iter().zip(&ids.merged) {
            for name in row.contribution.iter().flat_map(|work| &work.authors) {
                credits.push([id, self.author_id(name)?].map(number));
            }
            brought.extend(row.arrivals.iter().map(|&version| [id, ids.versions[version]]));
        }
        self.sync(&MERGED_AUTHORS, stored, credits.len(), |row| credits[row])?;
        self.sync(&MERGED_VERSIONS, stored, brought.len(), |row| brought[row].map(number))?;
        self.sync(&MERGED, stored, git.merged.len(), |row| merged_row(git, row, ids))?;

        let arrival = |(span, version): (usize, usize)| [ids.spans[span], ids.versions[version]].map(number);
        self.sync(&SPAN_VERSIONS, stored, git.arrivals.len(), |row| arrival(git.arrivals[row]))?;
        let authors = git.commits.iter().map(|row| (!row.author.is_empty()).then(|| self.author_id(&row.author)));
        let authors: Vec<Option<i64>> = authors.map(Option::transpose).collect::<Result<_>>()?;
        self.sync(&COMMITS, stored, git.commits.len(), |index| {
            let row = &git.commits[index];
            [
                number(ids.commits[index]),
                number(ids.project),
                text(row.hash),
                maybe(authors[index]),
                text(row.committed_on.as_deref()),
                text(row.subject),
                number(row.is_merge),
                maybe(row.pull_request.map(i64::from)),
                number(ids.spans[row.span]),
                maybe(row.merged.map(|merged| ids.merged[merged])),
            ]
        })
    }
}

fn merged_row<'a>(git: &'a GitRows, index: usize, ids: &Ids) -> [ValueRef<'a>; 24] {
    let (row, id) = (&git.merged[index], ids.merged[index]);
    let (work, version_id) = (row.contribution.as_ref(), |version: usize| ids.versions[version]);
    let starts_subject = git.commits[row.commit].subject.starts_with(row.title);
    [
        number(id),
        number(ids.project),
        number(ids.commits[row.commit]),
        number(ids.merged[row.original]),
        number(ids.spans[row.span]),
        maybe(row.number.map(i64::from)),
        text(row.page.as_deref()),
        text((!starts_subject).then_some(row.title)),
        maybe(starts_subject.then(|| row.title.chars().count() as i64)),
        text(work.map(|work| work.kind.name())),
        text(work.and_then(|work| work.component.as_deref())),
        text(work.and_then(|work| work.fixes_about.as_deref())),
        maybe(work.and_then(|work| work.change).map(|change| ids.changes[change])),
        maybe(work.map(|work| work.is_noted.into())),
        maybe(work.map(|work| work.is_reverted.into())),
        text(work.and_then(|work| work.backported_on.as_deref())),
        maybe(work.and_then(|work| work.home).map(version_id)),
        maybe(work.and_then(|work| work.first_stable).map(version_id)),
        text(work.and_then(|work| work.domain)),
        maybe(work.map(|work| work.is_breaking.into())),
        maybe(work.map(|work| work.is_security.into())),
        maybe(work.map(|work| work.is_removal.into())),
        maybe(work.map(|work| work.is_deprecation.into())),
        maybe(work.map(|work| work.authors.len() as i64)),
    ]
}
