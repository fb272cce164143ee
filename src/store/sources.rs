//! Rows of `sources`, with their warnings and their kept bytes.

use rusqlite::{Connection, OptionalExtension, Row};

use super::Writer;
use super::bulk::{maybe, number, text};
use super::writer::all;
use crate::error::{Error, Result};
use crate::model::{Origin, Warning};
use crate::parse::REVISION;
use crate::sources::Locator;
use crate::version::Scheme;

const SELECT: &str = "
    SELECT s.id, p.id, p.name, s.locator, s._package, s.role, s._home, s.etag, s._fetched_at, s._snapshot_id, n.fingerprint,
           n.options, s._parser_revision,
           EXISTS (SELECT 1 FROM _claims c WHERE c.source_id = s.id AND c.snapshot_id <> s._snapshot_id),
           s.is_gone, s.last_error, s._root_commit
    FROM sources s LEFT JOIN projects p ON p.id = s.project_id LEFT JOIN _snapshots n ON n.id = s._snapshot_id";

/// LZ4 shrinks nothing further than this, so a longer stated length is damage.
const MAX_RATIO: usize = 256;

/// One package of a source, in one project.
#[derive(Debug, Clone)]
pub struct StoredSource {
    pub id: i64,
    /// The project's id and name. None for a source that never gave a release.
    pub project: Option<(i64, String)>,
    pub locator: Locator,
    pub package: Option<String>,
    pub role: Option<Origin>,
    /// The folder or repository that it lies in.
    pub home: Option<String>,
    pub etag: Option<String>,
    /// In microseconds since 1970.
    pub fetched_at: Option<i64>,
    pub snapshot_id: Option<i64>,
    pub fingerprint: Option<String>,
    pub options: Option<String>,
    pub parser_revision: Option<i64>,
    /// Some of its versions are no longer in it.
    pub has_history: bool,
    pub is_gone: bool,
    pub last_error: Option<String>,
    /// The first commit of a repository.
    pub root_commit: Option<String>,
}

/// What a source held at one time, and the options that it was read with.
pub struct KeptBytes {
    fingerprint: String,
    pub options: String,
    compressed: Vec<u8>,
}

impl KeptBytes {
    pub fn new(bytes: &[u8], options: String, fingerprint: String) -> Self {
        Self { fingerprint, options, compressed: lz4_flex::compress_prepend_size(bytes) }
    }

    /// Other bytes, read with the same options.
    pub fn with_bytes(&self, bytes: &[u8]) -> Self {
        Self::new(bytes, self.options.clone(), fingerprint(&blake3::hash(bytes), &self.options))
    }

    /// Of the bytes when unpacked.
    fn size(&self) -> usize {
        lz4_flex::block::uncompressed_size(&self.compressed).map_or(0, |(size, _)| size)
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let is_plausible = self.size() / MAX_RATIO <= self.compressed.len();
        let bytes = is_plausible.then(|| lz4_flex::decompress_size_prepended(&self.compressed).ok()).flatten();
        bytes
            .filter(|bytes| fingerprint(&blake3::hash(bytes), &self.options) == self.fingerprint)
            .ok_or_else(|| Error::failed("a source's kept bytes are damaged; `relhist check` says which"))
    }

    /// Takes the place of the snapshot `id`, and also of another that is the same as this one.
    pub(super) fn overwrite(&self, db: &Connection, id: i64) -> Result<()> {
        let same = "(SELECT id FROM _snapshots WHERE fingerprint = ?2)";
        for (table, column) in [("_claims", "snapshot_id"), ("sources", "_snapshot_id")] {
            db.execute(&format!("UPDATE {table} SET {column} = ?1 WHERE {column} = {same}"), (id, &self.fingerprint))?;
        }
        let sql = "REPLACE INTO _snapshots (id, fingerprint, options, bytes) VALUES (?, ?, ?, ?)";
        Ok(db.execute(sql, (id, &self.fingerprint, &self.options, &self.compressed)).map(drop)?)
    }

    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { fingerprint: row.get("fingerprint")?, options: row.get("options")?, compressed: row.get("bytes")? })
    }
}

impl Writer {
    pub fn all_sources(&self) -> Result<Vec<StoredSource>> {
        all_sources(&self.db)
    }

    pub fn sources_of(&self, project_id: i64) -> Result<Vec<StoredSource>> {
        self.all(&format!("{SELECT} WHERE s.project_id = ? ORDER BY s.id"), [project_id], read)
    }

    /// A source has no project until it gives a release.
    pub fn find_or_add_source(&self, locator: &Locator, project_id: Option<i64>, package: Option<&str>) -> Result<i64> {
        let find = "SELECT id FROM sources WHERE locator = ? AND project_id IS ? AND _package IS ?";
        let add = "INSERT INTO sources (locator, project_id, _package, last_checked_at) VALUES (?, ?, ?, ?)";
        let locator = locator.to_string();
        let found = self.find(find, (&locator, project_id, package))?;
        found.map_or_else(|| self.add(add, (&locator, project_id, package, &self.now)), Ok)
    }

    /// Gives another package of the row's bytes a row in the project of this name. False if it has a row already.
    pub fn add_package_of(&self, row: &StoredSource, package: &str, project: &str) -> Result<bool> {
        let has_row = "SELECT EXISTS (SELECT 1 FROM sources WHERE locator = ? AND _package = ? AND _snapshot_id = ?)";
        if self.one(has_row, (row.locator.to_string(), package, row.snapshot_id))? {
            return Ok(false);
        }
        let project_id = self
            .project_named(project)?
            .map_or_else(|| self.add_project(project, Scheme::Semantic), |own| Ok(own.id))?;
        let copied =
            "locator, format, digest, priority, is_gone, last_checked_at, last_success_at, _snapshot_id, _home, role";
        let sql = format!(
            "INSERT OR IGNORE INTO sources (project_id, _package, {copied}) SELECT ?, ?, {copied} FROM sources WHERE id = ?"
        );
        self.run(&sql, (project_id, package, row.id)).map(|()| true)
    }

    /// `digest` is that of the bytes in the snapshot.
    pub fn mark_read(&self, id: i64, role: Origin, snapshot_id: i64, digest: &str) -> Result<()> {
        let sql = "UPDATE sources SET (role, _snapshot_id, digest, etag) = (?, ?, ?, NULL) WHERE id = ?";
        self.run(sql, (role.name(), snapshot_id, digest, id))
    }

    pub fn describe_source(&self, id: i64, priority: i64, home: Option<&str>) -> Result<()> {
        self.run("UPDATE sources SET (priority, _home) = (?, ?) WHERE id = ?", (priority, home, id))
    }

    /// `etag` and `fetched_at` replace the stored ones if they are given.
    pub fn mark_succeeded(&self, id: i64, etag: Option<&str>, fetched_at: Option<i64>) -> Result<()> {
        let sql = "UPDATE sources SET last_checked_at = ?1, last_success_at = ?1, last_error = NULL, is_gone = 0,
                       etag = coalesce(?2, etag), _fetched_at = coalesce(?3, _fetched_at)
                   WHERE id = ?4";
        self.run(sql, (&self.now, etag, fetched_at, id))
    }

    /// A source that was gone has lost its unreleased notes, so it counts as never parsed.
    pub fn mark_checked(&self, id: i64, error: Option<&str>) -> Result<()> {
        let sql = "UPDATE sources SET last_checked_at = ?, last_error = ?, is_gone = 0,
                       _parser_revision = iif(is_gone, NULL, _parser_revision)
                   WHERE id = ?";
        self.run(sql, (&self.now, error, id))
    }

    pub fn mark_gone(&self, id: i64) -> Result<()> {
        self.run("UPDATE sources SET last_checked_at = ?, last_error = NULL, is_gone = 1 WHERE id = ?", (&self.now, id))
    }

    /// Says that today's parser has seen its bytes. `format` replaces the stored one if it is given.
    pub fn mark_parsed(&self, id: i64, format: Option<&str>, root_commit: Option<&str>) -> Result<()> {
        let sql =
            "UPDATE sources SET (format, _root_commit, _parser_revision) = (coalesce(?, format), ?, ?) WHERE id = ?";
        self.run(sql, (format, root_commit, REVISION, id))
    }

    /// Puts other bytes that say the same in the place of a source's current ones.
    pub fn replace_snapshot(&self, id: i64, old_id: i64, new_id: i64) -> Result<()> {
        self.run("UPDATE _claims SET snapshot_id = ? WHERE source_id = ? AND snapshot_id = ?", [new_id, id, old_id])?;
        self.run("UPDATE sources SET _snapshot_id = ? WHERE id = ?", [new_id, id])
    }

    /// Does nothing if the store has the new locator already.
    pub fn rename_source(&self, old: &Locator, new: &Locator, home: Option<&str>) -> Result<()> {
        let sql = "UPDATE sources SET locator = ?2, _home = ?3
                   WHERE locator = ?1 AND NOT EXISTS (SELECT 1 FROM sources WHERE locator = ?2)";
        self.run(sql, (old.to_string(), new.to_string(), home))
    }

    /// No version may take its entries from it any more.
    pub fn drop_source(&self, id: i64) -> Result<()> {
        self.replace_claims(id, &[], None)?;
        self.replace_warnings(id, &[])?;
        self.run("DELETE FROM sources WHERE id = ?", [id])
    }

    pub fn warnings_of(&self, source_id: i64) -> Result<Vec<Warning>> {
        let read = |row: &Row| Ok(Warning { line: row.get(0)?, message: row.get(1)? });
        self.all("SELECT line, message FROM warnings WHERE source_id = ?", [source_id], read)
    }

    pub fn replace_warnings(&self, source_id: i64, warnings: &[Warning]) -> Result<()> {
        self.run("DELETE FROM warnings WHERE source_id = ?", [source_id])?;
        let rows = warnings
            .iter()
            .map(|warning| [number(source_id), maybe(warning.line.map(i64::from)), text(warning.message.as_str())]);
        self.insert("INSERT OR FAIL INTO warnings (source_id, line, message)", rows)
    }

    pub fn keep_snapshot(&self, snapshot: &KeptBytes) -> Result<i64> {
        let KeptBytes { fingerprint, options, compressed } = snapshot;
        let found = self.find("SELECT id FROM _snapshots WHERE fingerprint = ?", [fingerprint])?;
        let add = "INSERT INTO _snapshots (fingerprint, options, bytes) VALUES (?, ?, ?)";
        found.map_or_else(|| self.add(add, (fingerprint, options, compressed)), Ok)
    }

    pub fn snapshot(&self, id: i64) -> Result<KeptBytes> {
        kept_bytes(&self.db, id)
    }

    pub fn drop_unused_snapshots(&self) -> Result<()> {
        let sql = "DELETE FROM _snapshots WHERE id NOT IN (
                       SELECT snapshot_id FROM _claims UNION SELECT _snapshot_id FROM sources WHERE _snapshot_id NOT NULL)";
        self.run(sql, [])
    }
}

/// Those of one project stand together.
pub fn all_sources(db: &Connection) -> Result<Vec<StoredSource>> {
    all(db, &format!("{SELECT} ORDER BY s.project_id, s.id"), [], read)
}

fn read(row: &Row) -> rusqlite::Result<StoredSource> {
    Ok(StoredSource {
        id: row.get(0)?,
        project: row.get::<_, Option<i64>>(1)?.zip(row.get(2)?),
        locator: Locator::parse(row.get_ref(3)?.as_str()?),
        package: row.get(4)?,
        role: row.get_ref(5)?.as_str_or_null()?.and_then(Origin::from_name),
        home: row.get(6)?,
        etag: row.get(7)?,
        fetched_at: row.get(8)?,
        snapshot_id: row.get(9)?,
        fingerprint: row.get(10)?,
        options: row.get(11)?,
        parser_revision: row.get(12)?,
        has_history: row.get(13)?,
        is_gone: row.get(14)?,
        last_error: row.get(15)?,
        root_commit: row.get(16)?,
    })
}

/// Identifies the bytes that have this digest together with their options.
pub fn fingerprint(digest: &blake3::Hash, options: &str) -> String {
    blake3::Hasher::new().update(digest.as_bytes()).update(options.as_bytes()).finalize().to_string()
}

pub fn kept_bytes(db: &Connection, id: i64) -> Result<KeptBytes> {
    let found = db.query_row("SELECT * FROM _snapshots WHERE id = ?", [id], KeptBytes::read).optional()?;
    found.ok_or_else(|| Error::failed("a source's kept bytes are missing; run `relhist check`"))
}
