//! Rows of `sources`, with their warnings.

use rusqlite::{Connection, params};

use super::Writer;
use super::batch::{self, maybe, number, text};
use super::projects::{self, Project};
use crate::error::Result;
use crate::model::Warning;

#[derive(Debug, Clone)]
pub struct KnownSource {
    pub id: i64,
    /// None for a source that never gave a release.
    pub project: Option<Project>,
    pub locator: String,
    pub package: Option<String>,
    pub etag: Option<String>,
    pub snapshot_id: Option<i64>,
    pub fingerprint: Option<String>,
    pub options: Option<String>,
    pub parser_revision: Option<i64>,
    /// Some of its versions are no longer in it.
    pub has_history: bool,
    pub is_gone: bool,
    pub last_error: Option<String>,
}

pub struct SourceUpdate<'a> {
    pub project_id: i64,
    pub locator: &'a str,
    pub format: &'a str,
    pub digest: &'a str,
    pub etag: Option<&'a str>,
    pub priority: i64,
    pub snapshot_id: i64,
    pub parser_revision: i64,
    pub origin: Option<&'a str>,
    pub package: Option<&'a str>,
}

/// Those of one project stand together.
pub fn known_sources(db: &Connection) -> Result<Vec<KnownSource>> {
    let mut statement = db.prepare(
        "SELECT p.id, p.name, p.version_scheme, s.locator, s._package, s.etag, s._snapshot_id, n.fingerprint, n.options, s._parser_revision,
                EXISTS (SELECT 1 FROM _claims c WHERE c.source_id = s.id AND c.snapshot_id <> s._snapshot_id), s.is_gone, s.last_error, s.id
         FROM sources s LEFT JOIN projects p ON p.id = s.project_id LEFT JOIN _snapshots n ON n.id = s._snapshot_id
         ORDER BY s.project_id, s.id",
    )?;
    let rows = statement.query_map([], |row| {
        Ok(KnownSource {
            id: row.get(13)?,
            project: row.get::<_, Option<i64>>(0)?.map(|_| projects::read(row)).transpose()?,
            locator: row.get(3)?,
            package: row.get(4)?,
            etag: row.get(5)?,
            snapshot_id: row.get(6)?,
            fingerprint: row.get(7)?,
            options: row.get(8)?,
            parser_revision: row.get(9)?,
            has_history: row.get(10)?,
            is_gone: row.get(11)?,
            last_error: row.get(12)?,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

impl Writer {
    pub fn known_sources(&self) -> Result<Vec<KnownSource>> {
        known_sources(&self.db)
    }

    pub fn put_source(&self, source: &SourceUpdate) -> Result<i64> {
        let id = self.find_or_add_source(source.locator, Some(source.project_id), source.package)?;
        self.run(
            "UPDATE sources SET (format, digest, etag, priority, _snapshot_id, _parser_revision, _origin) = (?, ?, ?, ?, ?, ?, ?),
                 last_checked_at = ?8, last_success_at = ?8, last_error = NULL, is_gone = 0
             WHERE id = ?",
            params![
                source.format, source.digest, source.etag, source.priority, source.snapshot_id, source.parser_revision,
                source.origin, self.now, id
            ],
        )?;
        Ok(id)
    }

    /// A source with no project: one that has not given a release yet.
    pub fn put_empty_source(&self, locator: &str) -> Result<i64> {
        let id = self.find_or_add_source(locator, None, None)?;
        self.run("UPDATE sources SET last_checked_at = ?, last_error = NULL WHERE id = ?", (&self.now, id))?;
        Ok(id)
    }

    fn find_or_add_source(&self, locator: &str, project_id: Option<i64>, package: Option<&str>) -> Result<i64> {
        let find = "SELECT id FROM sources WHERE locator = ? AND project_id IS ? AND _package IS ?";
        let add =
            "INSERT INTO sources (locator, project_id, _package, last_checked_at) VALUES (?, ?, ?, '') RETURNING id";
        let key = (locator, project_id, package);
        self.all(find, key, |row| row.get(0))?.pop().map_or_else(|| self.one(add, key), Ok)
    }

    /// Does nothing if the store has the new locator already.
    pub fn rename_source(&self, old: &str, new: &str, origin: Option<&str>) -> Result<()> {
        let sql = "UPDATE sources SET locator = ?2, _origin = ?3
                   WHERE locator = ?1 AND NOT EXISTS (SELECT 1 FROM sources WHERE locator = ?2)";
        self.run(sql, (old, new, origin)).map(drop)
    }

    /// `etag` replaces the stored one if it is given.
    pub fn mark_unchanged(&self, id: i64, etag: Option<&str>) -> Result<()> {
        let sql = "UPDATE sources SET last_checked_at = ?1, last_success_at = ?1, last_error = NULL, is_gone = 0, etag = coalesce(?2, etag) WHERE id = ?3";
        self.run(sql, (&self.now, etag, id)).map(drop)
    }

    pub fn mark_failed(&self, id: i64, error: &str) -> Result<()> {
        self.run(
            "UPDATE sources SET last_checked_at = ?, last_error = ?, is_gone = 0 WHERE id = ?",
            (&self.now, error, id),
        )
        .map(drop)
    }

    pub fn mark_gone(&self, id: i64) -> Result<()> {
        self.run("UPDATE sources SET last_checked_at = ?, last_error = NULL, is_gone = 1 WHERE id = ?", (&self.now, id))
            .map(drop)
    }

    pub fn mark_reparsed(&self, id: i64, format: &str, parser_revision: i64) -> Result<()> {
        self.run("UPDATE sources SET format = ?, _parser_revision = ? WHERE id = ?", (format, parser_revision, id))
            .map(drop)
    }

    /// Its claims must be gone, and their versions settled.
    pub fn drop_source(&self, id: i64) -> Result<()> {
        self.replace_warnings(id, &[])?;
        self.run("DELETE FROM sources WHERE id = ?", [id]).map(drop)
    }

    pub fn warnings_of(&self, source_id: i64) -> Result<Vec<Warning>> {
        let read = |row: &rusqlite::Row| Ok(Warning { line: row.get(0)?, message: row.get(1)? });
        self.all("SELECT line, message FROM warnings WHERE source_id = ?", [source_id], read)
    }

    pub fn replace_warnings(&self, source_id: i64, warnings: &[Warning]) -> Result<()> {
        self.run("DELETE FROM warnings WHERE source_id = ?", [source_id])?;
        let rows = warnings
            .iter()
            .map(|warning| [number(source_id), maybe(warning.line.map(i64::from)), text(warning.message.as_str())]);
        batch::insert(&self.db, "INSERT OR FAIL INTO warnings (source_id, line, message)", rows)
    }
}
