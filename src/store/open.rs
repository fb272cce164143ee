//! Opens a store for writing, and what all connections share.
//!
//! Stores use the rollback journal: unlike WAL it can be read without write access, works on network
//! file systems, and leaves the one file complete between runs.

use std::path::Path;
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::migrate::{format_of, migrate};
use crate::error::{Error, Result};

/// SQLite takes milliseconds in 31 bits.
const MAX_WAIT: Duration = Duration::from_millis(i32::MAX as u64);

/// Creates the file if there is none.
pub fn open_writer(path: &Path, wait: Duration) -> Result<Connection> {
    let mut db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE, wait)?;
    super::wait::limit(&mut db, wait)?;
    format_of(&db)?;
    Ok(db)
}

pub fn open_in_memory() -> Result<Connection> {
    configure(Connection::open_in_memory()?)
}

/// A temporary copy, which goes with its connection.
pub fn copy_of(db: &Connection) -> Result<Connection> {
    let mut copy = configure(Connection::open("")?)?;
    Backup::new(db, &mut copy)?.run_to_completion(i32::MAX, Duration::from_millis(25), None)?;
    Ok(copy)
}

/// A store in memory with its tables and no rows.
pub fn open_empty() -> Result<Connection> {
    let db = open_in_memory()?;
    migrate(&db)?;
    Ok(db)
}

pub(super) fn connect(path: &Path, flags: OpenFlags, wait: Duration) -> Result<Connection> {
    if path.is_dir() {
        return Err(Error::failed("a folder, not a store; give --db a file"));
    }
    // An absolute path is never taken for `:memory:` or a `file:` URI.
    let db = Connection::open_with_flags(std::path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(wait.min(MAX_WAIT))?;
    configure(db)
}

fn configure(db: Connection) -> Result<Connection> {
    // Otherwise a misspelt "name" silently becomes a string.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    Ok(db)
}
