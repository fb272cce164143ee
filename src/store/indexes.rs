//! Says when indexes are built. Some are put off while a new store is filled.

use super::Writer;
use crate::error::Result;

/// Rows enter these all over, so sorting them once is much quicker than keeping them in order.
const DEFERRED_INDEXES: [&str; 2] = ["_refs_by_key", "_entry_authors_by_author"];

impl Writer {
    /// Does nothing in a store that has entries. A commit brings the indexes back at the latest.
    pub fn defer_indexes(&mut self) -> Result<()> {
        if self.one("SELECT EXISTS (SELECT 1 FROM entries)", [])? {
            return Ok(());
        }
        for name in DEFERRED_INDEXES {
            self.deferred_indexes.extend(self.find::<String>("SELECT sql FROM sqlite_schema WHERE name = ?", [name])?);
            self.db.execute_batch(&format!("DROP INDEX IF EXISTS {name}"))?;
        }
        Ok(())
    }

    /// New entries join the full-text index in bulk, which is four times as fast.
    pub fn index_new_entries(&mut self) -> Result<()> {
        let last = [self.last_indexed_entry];
        self.run("INSERT INTO entries_fts (rowid, text) SELECT id, text FROM entries WHERE id > ?", last)?;
        self.last_indexed_entry = self.one("SELECT max(?, coalesce(max(id), 0)) FROM entries", last)?;
        Ok(())
    }

    /// `new_text` is None for an entry that goes.
    pub(super) fn reindex_entry(&self, id: i64, old_text: &str, new_text: Option<&str>) -> Result<()> {
        if id > self.last_indexed_entry {
            return Ok(());
        }
        self.run("INSERT INTO entries_fts (entries_fts, rowid, text) VALUES ('delete', ?, ?)", (id, old_text))?;
        new_text.map_or(Ok(()), |text| self.run("INSERT INTO entries_fts (rowid, text) VALUES (?, ?)", (id, text)))
    }

    /// Empties the full-text index, so that it is built anew.
    pub fn forget_index(&mut self) -> Result<()> {
        self.last_indexed_entry = 0;
        self.run("INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')", [])
    }

    pub fn restore_indexes(&mut self) -> Result<()> {
        Ok(self.deferred_indexes.drain(..).try_for_each(|sql| self.db.execute_batch(&sql))?)
    }
}
