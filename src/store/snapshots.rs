//! The kept bytes of sources.

use rusqlite::{Connection, OptionalExtension, Row};

use super::Writer;
use crate::error::{Error, Result};

/// LZ4 shrinks nothing further than this, so a longer stated length is damage.
const MAX_RATIO: usize = 256;

/// What a source held at one time, and the options that it was read with.
pub struct KeptBytes {
    fingerprint: String,
    pub options: String,
    compressed: Vec<u8>,
}

/// Identifies the bytes that have this digest together with their options.
pub fn fingerprint(digest: &blake3::Hash, options: &str) -> String {
    blake3::Hasher::new().update(digest.as_bytes()).update(options.as_bytes()).finalize().to_string()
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

pub fn kept_bytes(db: &Connection, id: i64) -> Result<KeptBytes> {
    let found = db.query_row("SELECT * FROM _snapshots WHERE id = ?", [id], KeptBytes::read).optional()?;
    found.ok_or_else(|| Error::failed("a source's kept bytes are missing; run `relhist check`"))
}

impl Writer {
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
