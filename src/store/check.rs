//! Verifies a store.

use rusqlite::Connection;

use crate::error::Result;

/// Each gives a line for every fault that it finds.
const CHECKS: &[&str] = &[
    "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
    "SELECT count(*) || ' rows of ' || \"table\" || ' refer to missing rows of ' || parent FROM pragma_foreign_key_check GROUP BY \"table\", parent",
    "SELECT count(*) || ' changes have no entry' FROM _changes c
     WHERE NOT EXISTS (SELECT 1 FROM entries WHERE change_id = c.id) HAVING count(*) > 0",
    "SELECT count(*) || ' versions have no kept source' FROM versions v
     WHERE NOT EXISTS (SELECT 1 FROM _claims c WHERE (c.project_id, c.sort_key, c.source_id) = (v.project_id, v.sort_key, v.source_id))
     HAVING count(*) > 0",
];

/// Gives the faults found. Needs no write access, and changes nothing.
pub fn check(db: &Connection) -> Result<Vec<String>> {
    db.execute_batch("BEGIN")?;
    let mut faults = Vec::new();
    for sql in CHECKS {
        for fault in db.prepare(sql)?.query_map([], |row| row.get(0))? {
            faults.push(fault?);
        }
    }
    if faults.is_empty() && !index_matches_entries(db)? {
        faults
            .push("the full-text index does not match the entries; `relhist ingest --reparse` rebuilds it".to_owned());
    }
    Ok(faults)
}

/// FTS5's own comparison with the content table is an INSERT, which a reader may not run. So this
/// indexes the entries again in a temporary table, and compares where each word stands.
fn index_matches_entries(db: &Connection) -> Result<bool> {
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
