//! Which format a file has, and how it gets the current one.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rustc_hash::FxHashSet;

use super::sources::{KeptBytes, fingerprint, kept_bytes};
use super::writer::all;
use crate::error::{Error, Result};
use crate::secrets::clean;

/// "RHst"
const APPLICATION_ID: i64 = 0x5248_7374;
/// Migration N gives format N. A released one is never edited.
const MIGRATIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/migrations.rs"));
pub const CURRENT_FORMAT: usize = MIGRATIONS.len();
/// Stores of earlier formats may hold passwords.
const FIRST_CLEAN_FORMAT: usize = 3;

/// This table has no rows. It says that deleted text may still lie in the file, also if the run that made it was killed.
const VACUUM_MARK: &str = "_needs_vacuum";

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
            clean_rows(db)?;
        }
    }
    Ok(())
}

/// Takes out the passwords and tokens that older releases let through.
fn clean_rows(db: &Connection) -> Result<()> {
    db.create_scalar_function("clean", 1, FunctionFlags::SQLITE_UTF8, |call| {
        Ok(call.get::<Option<String>>(0)?.as_deref().map(clean))
    })?;
    db.execute_batch(&format!(
        "UPDATE projects SET repository = clean(repository);
         UPDATE sources SET _home = clean(_home), last_error = clean(last_error);
         UPDATE warnings SET message = clean(message);
         UPDATE OR REPLACE packages SET version = clean(version), note = clean(note);
         CREATE TABLE {VACUUM_MARK} (unused)"
    ))?;
    clean_locators(db)?;
    clean_options(db)
}

/// Takes them out of the file too, after a commit. If it fails, as on a full disk, the next one tries again.
pub fn clean_file(db: &Connection) {
    let is_temporary = db.path().is_none_or(str::is_empty);
    if !is_temporary && db.table_exists(None, VACUUM_MARK).unwrap_or(false) {
        let _ = db.execute_batch(&format!("PRAGMA temp_store = FILE; VACUUM; DROP TABLE {VACUUM_MARK}"));
    }
}

/// Each new token made another source. The one that was read last gets the plain locator, and the others a number.
fn clean_locators(db: &Connection) -> Result<()> {
    let sql = "SELECT id, locator, json_array(project_id, _package) FROM sources
               ORDER BY locator <> clean(locator), last_checked_at DESC, id";
    let mut taken = FxHashSet::default();
    for (id, locator, owner) in all::<(i64, String, String)>(db, sql, [], |row| row.try_into())? {
        let plain = clean(&locator);
        let mut candidates = [plain.clone()].into_iter().chain((2_u64..).map(|number| format!("{plain}#{number}")));
        let free = candidates.find(|candidate| taken.insert((candidate.clone(), owner.clone())));
        db.execute("UPDATE sources SET locator = ? WHERE id = ?", (free, id))?;
    }
    Ok(())
}

/// npm's oldest format has addresses as versions, which a repository's snapshot repeats before its files.
fn clean_options(db: &Connection) -> Result<()> {
    let sql = "SELECT s.id, json_quote(v.atom), v.key <> 'repository' FROM _snapshots s, json_tree(s.options) v
               WHERE json_valid(s.options) AND v.type = 'text' AND v.atom <> clean(v.atom)
                 AND (v.key = 'repository' OR v.path LIKE '%known_versions%')";
    for (id, written, is_version) in all::<(i64, String, bool)>(db, sql, [], |row| row.try_into())? {
        let old = kept_bytes(db, id)?;
        // Damage is for `check` to report, and must not stop an upgrade.
        let Ok(mut bytes) = old.bytes() else { continue };
        let cleaned = clean(&written);
        if let Some(at) = memchr::memmem::find(&bytes, written.as_bytes()).filter(|_| is_version) {
            bytes.splice(at..at + written.len(), cleaned.bytes());
        }
        let options = old.options.replace(&written, &cleaned);
        let fingerprint = fingerprint(&blake3::hash(&bytes), &options);
        KeptBytes::new(&bytes, options, fingerprint).overwrite(db, id)?;
    }
    Ok(())
}
