//! Opens a store for reading.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, ffi};

use super::migrate::{CURRENT_FORMAT, format_of, migrate};
use super::open::connect;
use crate::error::{Error, Result};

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
