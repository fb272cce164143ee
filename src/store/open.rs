//! Opens a store for reading or writing.
//!
//! Stores use the rollback journal: unlike WAL it can be read without write access, works on network
//! file systems, and leaves the one file complete between runs.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, ffi};

use super::migrate::{CURRENT_FORMAT, format_of, migrate};
use crate::error::{Error, Result};

pub const DEFAULT_WAIT: Duration = Duration::from_secs(60);
/// SQLite takes milliseconds in 31 bits.
const MAX_WAIT: Duration = Duration::from_millis(i32::MAX as u64);

/// None if there is no store at `path` yet.
pub fn open_reader(path: &Path, wait: Duration) -> Result<Option<Connection>> {
    let open = || {
        if !path.try_exists()? {
            return Ok(None);
        }
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY, wait)?;
        let first_read = db.query_row("PRAGMA schema_version", [], |_| Ok(()));
        let was_killed = first_read
            .as_ref()
            .is_err_and(|error| error.sqlite_extended_error_code() == Some(ffi::SQLITE_READONLY_ROLLBACK));
        if was_killed {
            repair(path, wait, "an ingest was interrupted")?;
        } else {
            first_read?;
        }
        match format_of(&db)? {
            0 => return Ok(None),
            CURRENT_FORMAT => {}
            _ => repair(path, wait, "the store has an older format")?,
        }
        Ok(Some(db))
    };
    open().map_err(|error: Error| error.at(path.display()))
}

/// Rolls back what a killed run left, or upgrades the format. Both take a connection that may write.
fn repair(path: &Path, wait: Duration, cause: &str) -> Result<()> {
    let attempt = || {
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE, wait)?;
        if (1..CURRENT_FORMAT).contains(&format_of(&db)?) {
            db.execute_batch("PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE")?;
            migrate(&db)?;
            db.execute_batch("COMMIT")?;
        }
        Ok(())
    };
    attempt().map_err(|error: Error| {
        Error::new(error.kind, format!("{cause}; run `relhist check` as a user who may write to it ({error})"))
    })
}

/// Creates the file if there is none.
pub fn open_writer(path: &Path, wait: Duration) -> Result<Connection> {
    let db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE, wait)?;
    format_of(&db)?;
    Ok(db)
}

pub fn open_in_memory() -> Result<Connection> {
    configure(Connection::open_in_memory()?)
}

/// A store in memory with its tables and no rows.
pub fn open_empty() -> Result<Connection> {
    let db = open_in_memory()?;
    migrate(&db)?;
    Ok(db)
}

fn connect(path: &Path, flags: OpenFlags, wait: Duration) -> Result<Connection> {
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
