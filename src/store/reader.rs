//! Opens a store for reading. Whatever its format, the file stays as it is.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, ffi};

use super::migrate::format_of;
use super::open::connect;
use crate::error::{Error, Result};

/// None if there is no store at `path` yet.
pub fn open_reader(path: &Path, wait: Duration) -> Result<Option<Connection>> {
    let open = || {
        if !path.try_exists()? {
            return Ok(None);
        }
        let db = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY, wait)?;
        match db.query_row("PRAGMA schema_version", [], |_| Ok(())) {
            Err(error) if error.sqlite_extended_error_code() == Some(ffi::SQLITE_READONLY_ROLLBACK) => {
                roll_back_killed_run(path, wait)?
            }
            first_read => first_read?,
        }
        Ok((format_of(&db)? > 0).then_some(db))
    };
    open().map_err(|error: Error| error.at(path.display()))
}

/// Another connection that sees what `db` sees, since nobody can commit while `db` is reading. None for a store that is
/// no file, or that someone has switched to WAL, where they can.
pub fn second_reader(db: &Connection) -> Option<Connection> {
    let journal: String = db.pragma_query_value(None, "journal_mode", |row| row.get(0)).ok()?;
    let path = db.path().filter(|path| !path.is_empty() && journal != "wal")?;
    open_reader(Path::new(path), Duration::ZERO).ok()?
}

/// SQLite does this on the first read of a connection that may write.
fn roll_back_killed_run(path: &Path, wait: Duration) -> Result<()> {
    let first_read = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE, wait).and_then(|db| format_of(&db));
    first_read.map(drop).map_err(|error| {
        let advice = "run `relhist check` as a user who may write to it";
        Error::new(error.kind, format!("an ingest was interrupted; {advice} ({error})"))
    })
}
