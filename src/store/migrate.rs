//! Which format a file has, and how it gets the current one.

use rusqlite::Connection;

use super::secrets;
use crate::error::{Error, Result};

/// "RHst"
const APPLICATION_ID: i64 = 0x5248_7374;
/// Migration N gives format N. A released one is never edited.
const MIGRATIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/migrations.rs"));
pub const CURRENT_FORMAT: usize = MIGRATIONS.len();
/// Stores of earlier formats may hold passwords.
const FIRST_CLEAN_FORMAT: usize = 3;

/// 0 for an empty database. Refuses other programs' files, and stores from a later release.
pub fn format_of(db: &Connection) -> Result<usize> {
    let sql = "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    match db.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))? {
        (0_i64, 0_i64, false) => Ok(0),
        (APPLICATION_ID, format @ 1.., _) if format as usize <= CURRENT_FORMAT => Ok(format as usize),
        (APPLICATION_ID, format @ 1.., _) => Err(Error::failed(format!(
            "this store has format {format}, from a newer relhist; this one reads up to format {CURRENT_FORMAT}. Upgrade relhist"
        ))),
        _ => Err(Error::failed(
            "an SQLite file, but not a relhist store, and left as it is; name another file with --db",
        )),
    }
}

/// Runs inside the caller's transaction, so a store never has half a migration.
pub fn migrate(db: &Connection) -> Result<()> {
    let format = format_of(db)?;
    if format < CURRENT_FORMAT {
        MIGRATIONS[format..].iter().try_for_each(|(_, sql)| db.execute_batch(sql))?;
        db.execute_batch(&format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {CURRENT_FORMAT}"))?;
        if (1..FIRST_CLEAN_FORMAT).contains(&format) {
            secrets::clean_rows(db)?;
        }
    }
    Ok(())
}
