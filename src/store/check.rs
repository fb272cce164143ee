//! Verifies a store.

use rusqlite::{Connection, ErrorCode};

use super::KeptBytes;
use crate::error::Result;

/// Each gives a line for every fault that it finds.
const CHECKS: &[&str] = &[
    "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
    "SELECT count(*) || ' rows of ' || \"table\" || ' refer to missing rows of ' || parent FROM pragma_foreign_key_check GROUP BY \"table\", parent",
    "SELECT count(*) || ' changes have no entry' FROM _changes c
     WHERE NOT EXISTS (SELECT 1 FROM entries WHERE change_id = c.id) HAVING count(*) > 0",
    "SELECT count(*) || ' versions have no kept source' FROM versions v
     WHERE v.source_id NOT IN (SELECT source_id FROM _claims UNION SELECT id FROM sources WHERE format = 'git') HAVING count(*) > 0",
];

/// Gives the faults found. Needs no write access, and changes nothing.
pub fn check(db: &Connection) -> Result<Vec<String>> {
    db.execute_batch("BEGIN")?;
    let mut faults = Vec::new();
    match find_faults(db, &mut faults) {
        Err(error) if is_damage(&error) => faults.push(error.to_string()),
        result => result?,
    }
    Ok(faults)
}

fn is_damage(error: &rusqlite::Error) -> bool {
    error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt)
}

fn find_faults(db: &Connection, faults: &mut Vec<String>) -> rusqlite::Result<()> {
    for sql in CHECKS {
        for fault in db.prepare(sql)?.query_map([], |row| row.get(0))? {
            faults.push(fault?);
        }
    }
    let mut snapshots = db.prepare("SELECT * FROM _snapshots")?;
    for found in snapshots.query_map([], |row| Ok((row.get::<_, i64>("id")?, KeptBytes::read(row)?)))? {
        let (id, snapshot) = found?;
        if snapshot.bytes().is_err() {
            let sql = "SELECT coalesce(min(locator), 'a source') FROM sources
                       WHERE _snapshot_id = ?1 OR id IN (SELECT source_id FROM _claims WHERE snapshot_id = ?1)";
            let locator: String = db.query_row(sql, [id], |row| row.get(0))?;
            faults.push(format!("the kept bytes of {locator} are damaged"));
        }
    }
    if !index_matches_entries(db).or_else(|error| if is_damage(&error) { Ok(false) } else { Err(error) })? {
        faults
            .push("the full-text index does not match the entries; `relhist ingest --reparse` rebuilds it".to_owned());
    }
    Ok(())
}

/// FTS5's own comparison with the content table is an INSERT, which a reader may not run. So this
/// indexes the entries again in a temporary table, and compares where each word stands.
fn index_matches_entries(db: &Connection) -> rusqlite::Result<bool> {
    db.execute_batch(
        "CREATE VIRTUAL TABLE temp.fresh USING fts5 (text, content = '', tokenize = 'unicode61');
         INSERT INTO temp.fresh (rowid, text) SELECT id, text FROM entries;
         CREATE VIRTUAL TABLE temp.fresh_words USING fts5vocab (temp, fresh, instance);
         CREATE VIRTUAL TABLE temp.stored_words USING fts5vocab (main, entries_fts, instance);",
    )?;
    let mut fresh = db.prepare("SELECT term, doc, offset FROM temp.fresh_words")?;
    let mut stored = db.prepare("SELECT term, doc, offset FROM temp.stored_words")?;
    let (mut fresh, mut stored) = (fresh.query([])?, stored.query([])?);
    loop {
        match (fresh.next()?, stored.next()?) {
            (None, None) => return Ok(true),
            (Some(a), Some(b)) if (0..3).all(|column| a.get_ref(column).ok() == b.get_ref(column).ok()) => {}
            _ => return Ok(false),
        }
    }
}
