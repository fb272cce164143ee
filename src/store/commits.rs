//! Rows of what git knows: a project's commits, and what was merged.

use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::batch::{maybe, number, text};
use super::changes::OF_SPANS;
use super::sync::{StoredRows, Table};
use super::{Ids, Writer};
use crate::error::Result;
use crate::reconcile::{GitRows, MergedRow, Rows};

const OF_PROJECT: &str = "project_id = ?1";
const OF_MERGED: &str = "merged_id IN (SELECT id FROM _merged WHERE project_id = ?1)";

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

pub(super) const GIT_TABLES: [&Table; 5] = [&COMMITS, &MERGED, &MERGED_AUTHORS, &MERGED_VERSIONS, &SPAN_VERSIONS];

#[derive(Default)]
pub(super) struct StoredGitIds {
    /// By hash.
    commits: FxHashMap<String, i64>,
    /// By the id of their commit.
    merged: FxHashMap<i64, i64>,
}

/// By the indexes of the rows.
struct GitIds<'a> {
    project: &'a Ids,
    spans: &'a [i64],
    commits: Vec<i64>,
    merged: Vec<i64>,
}

impl Writer {
    pub(super) fn put_history(
        &mut self,
        rows: &Rows,
        project: &Ids,
        spans: &[i64],
        old_ids: &StoredGitIds,
        stored: &mut StoredRows,
    ) -> Result<()> {
        let GitRows { commits, merged, arrivals } = &rows.git;
        let ids = self.git_ids(&rows.git, old_ids, project, spans);

        let mut credits = Vec::new();
        for (row, &id) in merged.iter().zip(&ids.merged) {
            for name in row.contribution.iter().flat_map(|work| &work.authors) {
                credits.push([id, self.author_id(name)?].map(number));
            }
        }
        self.sync(&MERGED_AUTHORS, stored, credits)?;
        let brought = merged
            .iter()
            .zip(&ids.merged)
            .flat_map(|(row, &id)| row.arrivals.iter().map(move |&version| (id, version)));
        self.sync(&MERGED_VERSIONS, stored, brought.map(|(id, version)| [id, project.versions[version]].map(number)))?;
        self.sync(
            &MERGED,
            stored,
            merged.iter().zip(&ids.merged).map(|(row, &id)| merged_row(&rows.git, row, id, &ids)),
        )?;

        let brought = arrivals.iter().map(|&(span, version)| [spans[span], project.versions[version]].map(number));
        self.sync(&SPAN_VERSIONS, stored, brought)?;
        let author_id =
            |name: &String| Some(name).filter(|name| !name.is_empty()).map(|name| self.author_id(name)).transpose();
        let authors: Vec<Option<i64>> = commits.iter().map(|row| &row.author).map(author_id).collect::<Result<_>>()?;
        let commits = commits.iter().zip(&ids.commits).zip(authors).map(|((row, &id), author)| {
            [
                number(id),
                number(project.project),
                text(row.hash),
                maybe(author),
                text(row.committed_on.as_deref()),
                text(row.subject),
                number(row.is_merge),
                maybe(row.pull_request.map(i64::from)),
                number(spans[row.span]),
                maybe(row.merged.map(|merged| ids.merged[merged])),
            ]
        });
        self.sync(&COMMITS, stored, commits)
    }

    pub(super) fn git_ids_of(&self, project_id: i64) -> Result<StoredGitIds> {
        let sql = "SELECT hash, id FROM _commits WHERE project_id = ?";
        let commits = self.all(sql, [project_id], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect();
        let sql = "SELECT commit_id, id FROM _merged WHERE project_id = ?";
        let merged = self.all(sql, [project_id], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect();
        Ok(StoredGitIds { commits, merged })
    }

    /// What was stored before keeps its id.
    fn git_ids<'a>(&mut self, git: &GitRows, old: &StoredGitIds, project: &'a Ids, spans: &'a [i64]) -> GitIds<'a> {
        let commits = git.commits.iter().map(|row| self.commit_ids.id_for(old.commits.get(row.hash).copied()));
        let commits: Vec<i64> = commits.collect();
        let merged = git.merged.iter().map(|row| self.change_ids.id_for(old.merged.get(&commits[row.commit]).copied()));
        GitIds { project, spans, merged: merged.collect(), commits }
    }
}

fn merged_row<'a>(git: &GitRows, row: &'a MergedRow, id: i64, ids: &GitIds) -> [ValueRef<'a>; 24] {
    let (work, version_id) = (row.contribution.as_ref(), |version: usize| ids.project.versions[version]);
    let starts_subject = git.commits[row.commit].subject.starts_with(row.title);
    [
        number(id),
        number(ids.project.project),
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
        maybe(work.and_then(|work| work.change).map(|change| ids.project.changes[change])),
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
