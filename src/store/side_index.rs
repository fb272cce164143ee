//! Builds a new store's full-text index on another thread, since that would be a sixth of the one writer's work.
//!
//! The thread fills a table of the same definition in a temporary database. FTS5 keeps an index in ordinary tables, and
//! their rows are then copied, as `VACUUM` would copy them.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use crate::error::Result;

/// How many batches of texts may wait for the thread.
const AHEAD: usize = 2;
/// FTS5's tables, but for that of its settings, which come with the definition.
const INDEX_TABLES: [&str; 2] = ["entries_fts_data", "entries_fts_idx"];

/// Entries' ids and texts.
type Batch = Vec<(i64, String)>;

pub struct SideIndex {
    pub batch: Batch,
    batches: SyncSender<Batch>,
    builder: JoinHandle<rusqlite::Result<Connection>>,
}

impl SideIndex {
    pub fn start(store: &Connection) -> Result<Self> {
        let sql = "SELECT sql FROM sqlite_schema WHERE name = 'entries_fts'";
        let definition: String = store.query_row(sql, [], |row| row.get(0))?;
        let (batches, received) = sync_channel(AHEAD);
        Ok(Self { batch: Batch::new(), batches, builder: thread::spawn(move || build(&definition, received)) })
    }

    pub fn send_batch(&mut self) {
        // If the thread has failed, `copy_to` finds that out.
        let _ = self.batches.send(std::mem::take(&mut self.batch));
    }

    /// Replaces the store's index. False if this one could not be built, as when the temporary folder is full.
    pub fn copy_to(mut self, store: &Connection) -> Result<bool> {
        self.send_batch();
        drop(self.batches);
        let Ok(Ok(built)) = self.builder.join() else { return Ok(false) };
        // At a savepoint FTS5 writes what it holds in memory, which would otherwise land on top of the copy.
        store.execute_batch("SAVEPOINT flush; RELEASE flush")?;
        // A defensive connection lets only FTS5 itself write its tables.
        store.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, false)?;
        let copied = INDEX_TABLES.iter().try_for_each(|table| copy(&built, store, table));
        store.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
        copied.map(|()| true)
    }
}

fn build(definition: &str, batches: Receiver<Batch>) -> rusqlite::Result<Connection> {
    // A database with no name moves to a temporary file once it outgrows its cache, so memory stays flat.
    let db = Connection::open("")?;
    db.execute_batch(&format!("{definition}; BEGIN"))?;
    for batch in batches {
        let mut insert = db.prepare("INSERT INTO entries_fts (rowid, text) VALUES (?, ?)")?;
        batch.into_iter().try_for_each(|entry| insert.execute(entry).map(drop))?;
    }
    db.execute_batch("COMMIT")?;
    Ok(db)
}

fn copy(from: &Connection, to: &Connection, table: &str) -> Result<()> {
    let mut select = from.prepare(&format!("SELECT * FROM {table}"))?;
    let columns = select.column_count();
    to.execute_batch(&format!("DELETE FROM {table}"))?;
    let mut insert = to.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(", ")))?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        (0..columns).try_for_each(|column| insert.raw_bind_parameter(column + 1, row.get_ref(column)?))?;
        insert.raw_execute()?;
    }
    Ok(())
}
