//! Puts two indexes off while the first project of a store is written.

use super::Writer;
use crate::error::Result;

/// Rows enter these all over, so sorting them once is much quicker than keeping them in order.
const SCATTERED_INDEXES: [&str; 2] = ["_refs_by_key", "_entry_authors_by_author"];

impl Writer {
    /// Runs `write`, and does so without the scattered indexes if the store has no entries yet.
    pub fn load_in_bulk<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.one("SELECT EXISTS (SELECT 1 FROM entries)", [])? {
            return write(self);
        }
        let mut definitions: Vec<String> = Vec::new();
        for name in SCATTERED_INDEXES {
            definitions.extend(self.all("SELECT sql FROM sqlite_schema WHERE name = ?", [name], |row| row.get(0))?);
            self.db.execute_batch(&format!("DROP INDEX IF EXISTS {name}"))?;
        }
        self.has_scattered_indexes = false;
        let written = write(self)?;
        self.has_scattered_indexes = true;
        definitions.iter().try_for_each(|sql| self.db.execute_batch(sql))?;
        Ok(written)
    }
}
