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
            let definition = self.all("SELECT sql FROM sqlite_schema WHERE name = ?", [name], |row| row.get(0))?;
            self.deferred_indexes.extend::<Vec<String>>(definition);
            self.db.execute_batch(&format!("DROP INDEX IF EXISTS {name}"))?;
        }
        Ok(())
    }

    pub fn index_new_entries(&mut self) -> Result<()> {
        self.text_index.catch_up(&self.db)
    }

    /// Empties the full-text index, so that it is built anew.
    pub fn forget_index(&mut self) -> Result<()> {
        self.text_index.forget(&self.db)
    }

    pub fn restore_indexes(&mut self) -> Result<()> {
        Ok(self.deferred_indexes.drain(..).try_for_each(|sql| self.db.execute_batch(&sql))?)
    }
}
