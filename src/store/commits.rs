//! What git knows of a project: its commits, what was merged, and the releases that hold each change.

use rusqlite::types::ValueRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::batch::{insert, maybe, number, text};
use crate::error::Result;
use crate::model::{Entry, Ref, RefKind};
use crate::reconcile::history::{Arrivals, History, Listing, Span};
use crate::version::Scheme;

const DELETE: &[&str] = &[
    "DELETE FROM _span_versions WHERE span_id IN (SELECT span_id FROM commits WHERE project_id = ?1)",
    "DELETE FROM git_spans WHERE span_id IN (
         SELECT span_id FROM commits WHERE project_id = ?1
         UNION SELECT span_id FROM git_tags WHERE project_id = ?1
         UNION SELECT span_id FROM git_merged WHERE project_id = ?1
         UNION SELECT span_id FROM git_changes WHERE project_id = ?1
         UNION SELECT listed_span_id FROM git_changes WHERE project_id = ?1)",
    "DELETE FROM git_merged_versions WHERE merged_id IN (SELECT id FROM git_merged WHERE project_id = ?1)",
    "DELETE FROM git_merged WHERE project_id = ?1",
    "DELETE FROM git_changes WHERE project_id = ?1",
    "DELETE FROM git_tags WHERE project_id = ?1",
    "DELETE FROM commits WHERE project_id = ?1",
];

/// Gives each distinct span an id. The empty one is 0, and has no rows.
struct SpanIds {
    last: i64,
    ids: FxHashMap<Span, i64>,
}

impl SpanIds {
    fn of(&mut self, span: &Span) -> i64 {
        if span.is_empty() {
            return 0;
        }
        *self.ids.entry(span.clone()).or_insert_with(|| {
            self.last += 1;
            self.last
        })
    }
}

/// The rows of one project while they are written.
struct Rows<'a> {
    writer: &'a Writer,
    project_id: i64,
    history: &'a History,
    arrivals: Arrivals<'a>,
    spans: SpanIds,
    /// For each tag, the id of its version, if that is stored.
    version_ids: Vec<Option<i64>>,
    /// The ids of `git_merged` are this plus an index.
    first_merged_id: i64,
}

impl Writer {
    /// Replaces what git knows of the project. Its versions, entries and changes must be written already.
    pub fn put_history(&mut self, project_id: i64, history: Option<&History>, classify: fn(&mut Entry)) -> Result<()> {
        let old_commit_ids = self.ids_by_text("SELECT hash, id FROM commits WHERE project_id = ?", project_id)?;
        for sql in DELETE {
            self.run(sql, [project_id])?;
        }
        let Some(history) = history else { return Ok(()) };

        let stored = self.ids_by_text("SELECT sort_key, id FROM versions WHERE project_id = ?", project_id)?;
        // The project's other sources may order versions by another scheme than the repository alone suggests.
        let scheme: String = self.one("SELECT version_scheme FROM projects WHERE id = ?", [project_id])?;
        let scheme = Scheme::from_name(&scheme).unwrap_or(Scheme::Semantic);
        let sort_keys: Vec<String> = history.tags().iter().map(|tag| tag.version.in_scheme(scheme).sort_key).collect();
        let version_ids: Vec<Option<i64>> = sort_keys.iter().map(|key| stored.get(key).copied()).collect();
        let last_span_id = self.one("SELECT coalesce(max(span_id), 0) FROM git_spans", [])?;
        let mut rows = Rows {
            writer: self,
            project_id,
            history,
            arrivals: history.arrivals(|tag| version_ids[tag].is_some()),
            spans: SpanIds { last: last_span_id, ids: FxHashMap::default() },
            version_ids,
            first_merged_id: self.one("SELECT coalesce(max(id), 0) + 1 FROM git_merged", [])?,
        };
        let (change_ids, listings) = self.listings(project_id, &rows.version_ids)?;
        let commit_ids = rows.put_commits(&old_commit_ids)?;
        rows.put_merged(&listings, &commit_ids, classify)?;
        rows.put_changes(&change_ids, &listings)?;
        rows.put_tags_and_spans(&sort_keys)
    }

    fn ids_by_text(&self, sql: &str, project_id: i64) -> Result<FxHashMap<String, i64>> {
        Ok(self.all(sql, [project_id], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
    }

    /// The project's entries in the order of their changes, and the id of each one's change.
    fn listings(&self, project_id: i64, version_ids: &[Option<i64>]) -> Result<(Vec<i64>, Vec<Listing>)> {
        let tags: FxHashMap<Option<i64>, usize> = version_ids.iter().copied().zip(0..).collect();
        let mut refs: FxHashMap<i64, Vec<Ref>> = FxHashMap::default();
        let sql = "SELECT r.entry_id, r.type, r.repo, r.key, r.url, r.is_own
                   FROM versions v JOIN entries e ON e.version_id = v.id JOIN refs r ON r.entry_id = e.id
                   WHERE v.project_id = ? ORDER BY r.entry_id, r.position";
        self.all(sql, [project_id], |row| {
            let kind = RefKind::from_name(row.get_ref(1)?.as_str()?).unwrap_or(RefKind::Issue);
            let reference = Ref { kind, repo: row.get(2)?, key: row.get(3)?, url: row.get(4)?, is_own: row.get(5)? };
            refs.entry(row.get(0)?).or_default().push(reference);
            Ok(())
        })?;
        // A warning cites what caused it, and stays with the release that it warns of.
        let sql = "SELECT e.change_id, e.id, v.id, e.raw, e.text FROM versions v JOIN entries e ON e.version_id = v.id
                   WHERE v.project_id = ? AND NOT e.is_warning ORDER BY e.change_id";
        let listings = self.all(sql, [project_id], |row| {
            let refs = refs.remove(&row.get(1)?).unwrap_or_default();
            Ok((
                row.get::<_, i64>(0)?,
                Listing { tag: tags.get(&row.get(2)?).copied(), refs, raw: row.get(3)?, text: row.get(4)? },
            ))
        })?;
        Ok(listings.into_iter().unzip())
    }
}

impl<'a> Rows<'a> {
    /// A commit that was stored before keeps its id. Gives all the ids, by hash.
    fn put_commits(&mut self, old_ids: &FxHashMap<String, i64>) -> Result<FxHashMap<&'a str, i64>> {
        let mut last_id: i64 =
            self.writer.one("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'commits'", [])?;
        let commits: Vec<_> = self.history.commits().collect();
        let days: Vec<Option<String>> =
            commits.iter().map(|commit| commit.committed_on.map(|day| day.to_string())).collect();
        let mut ids = FxHashMap::default();
        let rows = commits.iter().zip(&days).map(|(commit, day)| {
            let id = old_ids.get(commit.hash).copied().unwrap_or_else(|| {
                last_id += 1;
                last_id
            });
            ids.insert(commit.hash, id);
            [
                number(id),
                number(self.project_id),
                text(commit.hash),
                text(commit.author),
                text(day.as_deref()),
                text(commit.subject),
                maybe(commit.pull_request.map(i64::from)),
                number(commit.is_merge),
                number(self.spans.of(commit.span)),
                maybe(commit.merged.map(|index| self.first_merged_id + index as i64)),
            ]
        });
        let head = "INSERT INTO commits
                    (id, project_id, hash, author, committed_on, subject, pull_request, is_merge, span_id, merged_id)";
        insert(&self.writer.db, head, rows)?;

        let rows = self.spans.ids.iter().flat_map(|(span, &id)| self.with_arrivals(id, span));
        insert(&self.writer.db, "INSERT INTO _span_versions (span_id, version_id)", rows)?;
        Ok(ids)
    }

    fn put_merged(
        &mut self,
        listings: &[Listing],
        commit_ids: &FxHashMap<&str, i64>,
        classify: fn(&mut Entry),
    ) -> Result<()> {
        let mut merged: Vec<_> = self.history.merged(listings).collect();
        merged.iter_mut().filter_map(|merged| merged.unlisted.as_mut()).for_each(classify);
        let labels: Vec<String> = merged.iter().map(|merged| merged.reference.label()).collect();
        let first_id = self.first_merged_id;
        let rows = merged.iter().zip(&labels).map(|(merged, label)| {
            [
                number(first_id + merged.index as i64),
                number(self.project_id),
                number(commit_ids[merged.commit_hash]),
                number(first_id + merged.original as i64),
                number(self.spans.of(merged.span)),
                text(label.as_str()),
                text(merged.title),
                text(merged.author),
                text(merged.reference.url.as_deref()),
                number(merged.unlisted.is_some()),
                text(merged.unlisted.as_ref().map(|entry| entry.kind.name())),
            ]
        });
        let head = "INSERT INTO git_merged
                    (id, project_id, commit_id, original_id, span_id, label, text, author, url, is_unlisted, kind)";
        insert(&self.writer.db, head, rows)?;

        let landings = merged.iter().flat_map(|merged| merged.landings.iter().map(|&span| (merged.index, span)));
        let rows = landings.flat_map(|(index, span)| self.with_arrivals(first_id + index as i64, span));
        insert(&self.writer.db, "INSERT OR IGNORE INTO git_merged_versions (merged_id, version_id)", rows)
    }

    fn put_changes(&mut self, change_ids: &[i64], mut listings: &[Listing]) -> Result<()> {
        let mut rows = Vec::new();
        for ids in change_ids.chunk_by(|a, b| a == b) {
            let holders = self.history.holders(listings.split_off(..ids.len()).unwrap_or_default());
            let spans = holders
                .iter()
                .map(|holders| [&holders.shown_by_git, &holders.with_listed].map(|span| self.spans.of(span)));
            let distinct: FxHashSet<[i64; 2]> = spans.collect();
            rows.extend(
                distinct.into_iter().map(|[shown, listed]| [self.project_id, ids[0], shown, listed].map(number)),
            );
        }
        insert(&self.writer.db, "INSERT INTO git_changes (project_id, change_id, span_id, listed_span_id)", rows)
    }

    fn put_tags_and_spans(mut self, sort_keys: &[String]) -> Result<()> {
        let place = |tag: usize| number(tag as i64);
        let rows = sort_keys.iter().enumerate().map(|(tag, sort_key)| {
            let span_id = self.spans.of(self.history.descendants_of(tag));
            [number(self.project_id), text(sort_key.as_str()), place(tag), number(span_id)]
        });
        insert(&self.writer.db, "INSERT OR IGNORE INTO git_tags (project_id, sort_key, place, span_id)", rows)?;
        let runs = self.spans.ids.iter().flat_map(|(span, &id)| span.runs().iter().map(move |run| (id, run)));
        let rows = runs.map(|(id, run)| [number(id), place(run.start), place(run.end - 1)]);
        insert(&self.writer.db, "INSERT INTO git_spans (span_id, first_place, last_place)", rows)
    }

    /// A row of `id` and a version's id for each release that brought the commits of `span`.
    fn with_arrivals(&self, id: i64, span: &Span) -> impl Iterator<Item = [ValueRef<'static>; 2]> {
        self.arrivals.of(span).into_iter().map(move |tag| [number(id), maybe(self.version_ids[tag])])
    }
}
