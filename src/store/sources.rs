//! Rows of `sources`, with their warnings and their kept bytes.

use rusqlite::{Connection, params};

use super::Writer;
use super::batch::{self, maybe, number, text};
use crate::error::{Error, Result};
use crate::model::Warning;

/// What a source held at one time.
pub struct Snapshot {
    /// Of the bytes and the options together.
    pub fingerprint: String,
    pub options: String,
    pub compressed: Vec<u8>,
}

#[derive(Debug, Clone)]
pub struct KnownSource {
    pub id: i64,
    /// With the project's name. None for a source that never gave a release.
    pub project: Option<(i64, String)>,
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
    pub has_failed: bool,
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

pub fn known_sources(db: &Connection) -> Result<Vec<KnownSource>> {
    let mut statement = db.prepare(
        "SELECT s.id, s.project_id, p.name, s.locator, s._package, s.etag, s._snapshot_id, n.fingerprint, n.options, s._parser_revision,
                EXISTS (SELECT 1 FROM _claims c WHERE c.source_id = s.id AND c.snapshot_id <> s._snapshot_id), s.is_gone, s.last_error NOT NULL
         FROM sources s LEFT JOIN projects p ON p.id = s.project_id LEFT JOIN _snapshots n ON n.id = s._snapshot_id
         ORDER BY s.project_id, s.id",
    )?;
    let rows = statement.query_map([], |row| {
        Ok(KnownSource {
            id: row.get(0)?,
            project: row.get::<_, Option<i64>>(1)?.zip(row.get(2)?),
            locator: row.get(3)?,
            package: row.get(4)?,
            etag: row.get(5)?,
            snapshot_id: row.get(6)?,
            fingerprint: row.get(7)?,
            options: row.get(8)?,
            parser_revision: row.get(9)?,
            has_history: row.get(10)?,
            is_gone: row.get(11)?,
            has_failed: row.get(12)?,
        })
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

impl Writer {
    pub fn known_sources(&self) -> Result<Vec<KnownSource>> {
        known_sources(&self.db)
    }

    pub fn keep_snapshot(&self, snapshot: &Snapshot) -> Result<i64> {
        match self
            .all("SELECT id FROM _snapshots WHERE fingerprint = ?", [&snapshot.fingerprint], |row| row.get(0))?
            .pop()
        {
            Some(id) => Ok(id),
            None => {
                let sql = "INSERT INTO _snapshots (fingerprint, options, bytes) VALUES (?, ?, ?)";
                Ok(self.db.prepare_cached(sql)?.insert((
                    &snapshot.fingerprint,
                    &snapshot.options,
                    &snapshot.compressed,
                ))?)
            }
        }
    }

    pub fn snapshot(&self, id: i64) -> Result<Snapshot> {
        let read = |row: &rusqlite::Row| {
            Ok(Snapshot { fingerprint: row.get(0)?, options: row.get(1)?, compressed: row.get(2)? })
        };
        let found = self.all("SELECT fingerprint, options, bytes FROM _snapshots WHERE id = ?", [id], read)?.pop();
        found.ok_or_else(|| Error::failed("a source's kept bytes are missing; run `relhist check`"))
    }

    pub fn drop_unused_snapshots(&self) -> Result<()> {
        let sql = "DELETE FROM _snapshots
                   WHERE id NOT IN (SELECT snapshot_id FROM _claims UNION SELECT _snapshot_id FROM sources WHERE _snapshot_id NOT NULL)";
        self.run(sql, []).map(drop)
    }

    pub fn put_source(&self, source: &SourceUpdate) -> Result<i64> {
        self.run(
            "INSERT INTO sources (project_id, locator, last_checked_at) SELECT ?1, ?2, ''
             WHERE NOT EXISTS (SELECT 1 FROM sources WHERE project_id = ?1 AND locator = ?2)",
            (source.project_id, source.locator),
        )?;
        self.one(
            "UPDATE sources SET (format, digest, etag, priority, _snapshot_id, _parser_revision, _origin, _package) = (?, ?, ?, ?, ?, ?, ?, ?),
                 last_checked_at = ?9, last_success_at = ?9, last_error = NULL, is_gone = 0
             WHERE project_id = ? AND locator = ? RETURNING id",
            params![
                source.format, source.digest, source.etag, source.priority, source.snapshot_id, source.parser_revision,
                source.origin, source.package, self.now, source.project_id, source.locator
            ],
        )
    }

    /// A source with no project: one that has not given a release yet.
    pub fn add_empty_source(&self, locator: &str) -> Result<i64> {
        self.one("INSERT INTO sources (locator, last_checked_at) VALUES (?, ?) RETURNING id", (locator, &self.now))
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
