//! Hands out ids, so that rows can refer to each other before they are written. None is ever used twice.

use rusqlite::Connection;

use crate::error::Result;

pub struct LastIds {
    entry: i64,
    /// Merged work counts on from the changes, since `contributions` has both.
    change: i64,
    commit: i64,
    /// The last entry id before this transaction.
    pub old_entry: i64,
}

impl LastIds {
    pub fn read(db: &Connection) -> Result<Self> {
        let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?";
        let last = |table: &str| db.query_row(sql, [table], |row| row.get::<_, i64>(0));
        let (entry, change) = (last("entries")?, last("_changes")?.max(last("_merged")?));
        Ok(Self { entry, change, commit: last("_commits")?, old_entry: entry })
    }

    pub fn next_entry(&mut self) -> i64 {
        self.entry += 1;
        self.entry
    }

    pub fn next_change(&mut self) -> i64 {
        self.change += 1;
        self.change
    }

    pub fn next_commit(&mut self) -> i64 {
        self.commit += 1;
        self.commit
    }
}
