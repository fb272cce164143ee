//! Keeps the full-text index in step with the entries. New ones join it in bulk, which is four times as fast.

use rusqlite::Connection;

use crate::error::Result;

pub struct TextIndex {
    /// Entries up to this id are in the index.
    pub last_indexed_id: i64,
}

impl TextIndex {
    /// `new_text` is None for an entry that goes.
    pub fn replace(&self, db: &Connection, id: i64, old_text: &str, new_text: Option<&str>) -> Result<()> {
        if id <= self.last_indexed_id {
            let sql = "INSERT INTO entries_fts (entries_fts, rowid, text) VALUES ('delete', ?, ?)";
            db.prepare_cached(sql)?.execute((id, old_text))?;
            if let Some(text) = new_text {
                db.prepare_cached("INSERT INTO entries_fts (rowid, text) VALUES (?, ?)")?.execute((id, text))?;
            }
        }
        Ok(())
    }

    /// Empties the index, so that it is built anew.
    pub fn forget(&mut self, db: &Connection) -> Result<()> {
        self.last_indexed_id = 0;
        Ok(db.execute_batch("INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')")?)
    }

    pub fn catch_up(&mut self, db: &Connection) -> Result<()> {
        let sql = "INSERT INTO entries_fts (rowid, text) SELECT id, text FROM entries WHERE id > ?";
        db.execute(sql, [self.last_indexed_id])?;
        self.last_indexed_id =
            db.query_row("SELECT max(?, coalesce(max(id), 0)) FROM entries", [self.last_indexed_id], |row| row.get(0))?;
        Ok(())
    }
}
