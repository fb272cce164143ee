//! Opens a store, and waits while it is busy. A reader leaves the file as it is, whatever its format.
//!
//! Stores use the rollback journal: unlike WAL it can be read without write access, works on network
//! file systems, and leaves the one file complete between runs.

use std::cell::Cell;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, ffi};

use super::migrate::{format_of, migrate};
use crate::error::{Error, Result};

/// SQLite takes milliseconds in 31 bits.
const MAX_WAIT: Duration = Duration::from_millis(i32::MAX as u64);

pub const DEFAULT_WAIT: Duration = Duration::from_secs(60);
const LONGEST_PAUSE_MS: u64 = 25;

thread_local! {
    // SQLite's handler can be given no state of its own, and a connection stays on the thread that opened it.
    static TIME_LEFT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Creates the file if there is none.
pub fn open_writer(path: &Path, wait: Duration) -> Result<Connection> {
    let mut db = connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE, wait)?;
    TIME_LEFT.set(wait);
    db.busy_handler(Some(pause))?;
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

/// Says whether a writer tries again. All of its waits are taken together, while SQLite's own timeout starts anew at
/// each: a large run waits each time that its cache overflows, and so would stay behind one open reader for hours.
fn pause(attempts: i32) -> bool {
    let (left, started) = (TIME_LEFT.get(), Instant::now());
    thread::sleep(left.min(Duration::from_millis(LONGEST_PAUSE_MS.min(1 + u64::from(attempts.unsigned_abs())))));
    TIME_LEFT.set(left.saturating_sub(started.elapsed()));
    !left.is_zero()
}
