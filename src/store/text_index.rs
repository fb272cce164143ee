//! Keeps the full-text index in step with the entries. New ones join it in bulk, which is four times as fast.

use rusqlite::Connection;

use super::side_index::SideIndex;
use crate::error::Result;

/// Enough entries to index in bulk, and few enough that the work overlaps with that of other threads.
const BATCH: i64 = 12_000;

pub struct TextIndex {
    /// Entries up to this id are in the store's index.
    last_indexed_id: i64,
    /// How many entries were added since the last batch.
    waiting: i64,
    /// It gets the batches instead of the store's index, which is empty meanwhile.
    side: Option<SideIndex>,
}

impl TextIndex {
    pub fn new(last_entry_id: i64) -> Self {
        Self { last_indexed_id: last_entry_id, waiting: 0, side: None }
    }

    /// Only for a store that has no entries.
    pub fn build_aside(&mut self, db: &Connection) -> Result<()> {
        // FTS5 shows a copied index only to later connections, and a store in memory never has one.
        if db.path().is_some_and(|path| !path.is_empty()) {
            self.side = Some(SideIndex::start(db)?);
        }
        Ok(())
    }

    /// Takes the ids and texts of entries that were just stored.
    pub fn add<'a>(&mut self, db: &Connection, entries: impl ExactSizeIterator<Item = (i64, &'a str)>) -> Result<()> {
        self.waiting += entries.len() as i64;
        if let Some(side) = &mut self.side {
            side.batch.extend(entries.map(|(id, text)| (id, text.to_owned())));
        }
        match self.side {
            _ if self.waiting < BATCH => {}
            Some(_) => self.hand_over(),
            None => self.catch_up(db)?,
        }
        Ok(())
    }

    /// Lets the other thread, if there is one, start on the entries that wait.
    pub fn hand_over(&mut self) {
        if let Some(side) = &mut self.side {
            side.send_batch();
            self.waiting = 0;
        }
    }

    /// `new_text` is None for an entry that goes.
    pub fn replace(&mut self, db: &Connection, id: i64, old_text: &str, new_text: Option<&str>) -> Result<()> {
        // A run seldom changes what it has added, so then the index is simply built in the store.
        self.side = None;
        if id <= self.last_indexed_id {
            let sql = "INSERT INTO entries_fts (entries_fts, rowid, text) VALUES ('delete', ?, ?)";
            db.prepare_cached(sql)?.execute((id, old_text))?;
            if let Some(text) = new_text {
                db.prepare_cached("INSERT INTO entries_fts (rowid, text) VALUES (?, ?)")?.execute((id, text))?;
            }
        }
        Ok(())
    }

    /// Empties the index, so that it is built anew.
    pub fn forget(&mut self, db: &Connection) -> Result<()> {
        *self = Self::new(0);
        Ok(db.execute_batch("INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')")?)
    }

    /// Leaves the store's index complete. Only the commit may follow.
    pub fn finish(mut self, db: &Connection) -> Result<()> {
        let is_copied = self.side.take().map_or(Ok(false), |side| side.copy_to(db))?;
        if is_copied { Ok(()) } else { self.catch_up(db) }
    }

    fn catch_up(&mut self, db: &Connection) -> Result<()> {
        let last_id = db.query_row("SELECT coalesce(max(id), 0) FROM entries", [], |row| row.get(0))?;
        if last_id > self.last_indexed_id {
            let sql = "INSERT INTO entries_fts (rowid, text) SELECT id, text FROM entries WHERE id > ?";
            db.execute(sql, [self.last_indexed_id])?;
            self.last_indexed_id = last_id;
        }
        self.waiting = 0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tempfile::{NamedTempFile, TempPath};

    use super::*;
    use crate::fuzzing::seeded;
    use crate::store::migrate::migrate;

    fn add(db: &Connection, index: &mut TextIndex, texts: &[String]) {
        let sql = "INSERT INTO entries (text, raw, kind, kind_source, origin, version_id, change_id, is_breaking, is_repeat, line,
                       first_run_id, _credit_rank, _digest, is_security, is_removal, is_deprecation, is_warning, is_backfill)
                   VALUES (?, '', '', '', '', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)";
        let added: Vec<_> =
            texts.iter().map(|text| (db.prepare_cached(sql).unwrap().insert([text]).unwrap(), text)).collect();
        index.add(db, added.into_iter().map(|(id, text)| (id, text.as_str()))).unwrap();
    }

    fn replace_first(db: &Connection, index: &mut TextIndex, text: Option<&str>) {
        let first = db.query_row("SELECT id, text FROM entries", [], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)));
        let Ok((id, old_text)) = first else { return };
        index.replace(db, id, &old_text, text).unwrap();
        match text {
            Some(text) => db.execute("UPDATE entries SET text = ? WHERE id = ?", (text, id)).unwrap(),
            None => db.execute("DELETE FROM entries WHERE id = ?", [id]).unwrap(),
        };
    }

    fn begin(db: Connection) -> (Connection, TextIndex) {
        db.execute_batch("PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF; BEGIN").unwrap();
        migrate(&db).unwrap();
        let mut index = TextIndex::new(0);
        index.build_aside(&db).unwrap();
        (db, index)
    }

    fn new_store() -> (TempPath, Connection, TextIndex) {
        let path = NamedTempFile::new().unwrap().into_temp_path();
        let (db, index) = begin(Connection::open(&path).unwrap());
        (path, db, index)
    }

    /// Gives the connection that would read the store next.
    fn commit(db: Connection, index: TextIndex) -> Connection {
        index.finish(&db).unwrap();
        db.execute_batch("COMMIT").unwrap();
        db.path().filter(|path| !path.is_empty()).map(|path| Connection::open(path).unwrap()).unwrap_or(db)
    }

    /// How many entries the index finds "lamp" in, once FTS5 has compared it with all their texts.
    fn lamps(db: &Connection) -> i64 {
        db.execute_batch("INSERT INTO entries_fts (entries_fts, rank) VALUES ('integrity-check', 1)").unwrap();
        db.query_row("SELECT count(*) FROM entries_fts ('lamp')", [], |row| row.get(0)).unwrap()
    }

    #[test]
    fn a_store_in_memory_can_be_searched_at_once() {
        let (db, mut index) = begin(Connection::open_in_memory().unwrap());
        add(&db, &mut index, &["Mend the lamp".to_owned()]);
        assert_eq!(lamps(&commit(db, index)), 1);
    }

    #[test]
    fn an_index_of_several_batches_is_copied_whole_and_can_be_changed_later() {
        let (_file, db, mut index) = new_store();
        let texts: Vec<String> = (0..BATCH + 1).map(|number| format!("Mend lamp w{number}")).collect();
        add(&db, &mut index, &texts);
        add(&db, &mut index, &texts[..5]);
        assert_eq!(index.last_indexed_id, 0);
        let db = commit(db, index);
        assert_eq!(lamps(&db), BATCH + 6);

        let mut index = TextIndex::new(BATCH + 6);
        db.execute_batch("PRAGMA foreign_keys = OFF; BEGIN").unwrap();
        replace_first(&db, &mut index, Some("Trim the wick"));
        add(&db, &mut index, &texts);
        assert_eq!(lamps(&commit(db, index)), 2 * BATCH + 6);
    }

    #[test]
    fn the_store_builds_the_index_itself_if_the_other_thread_fails() {
        let (_file, db, mut index) = new_store();
        let elsewhere = Connection::open_in_memory().unwrap();
        elsewhere.execute_batch("CREATE TABLE entries_fts (wrong_column)").unwrap();
        index.side = Some(SideIndex::start(&elsewhere).unwrap());
        add(&db, &mut index, &["Mend the lamp".to_owned()]);
        assert_eq!(lamps(&commit(db, index)), 1);
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn the_index_matches_the_entries_after_any_steps(steps in prop::collection::vec((0..8, "(lamp |wick |öl ){1,3}"), 0..8)) {
            let (_file, db, mut index) = new_store();
            for (step, text) in steps {
                match step {
                    0 => replace_first(&db, &mut index, None),
                    1 => replace_first(&db, &mut index, Some(&text)),
                    2 => index.forget(&db).unwrap(),
                    3 => index.hand_over(),
                    _ => add(&db, &mut index, &[text]),
                }
            }
            let sql = "SELECT count(*) FROM entries WHERE text LIKE '%lamp%'";
            let expected: i64 = db.query_row(sql, [], |row| row.get(0)).unwrap();
            prop_assert_eq!(lamps(&commit(db, index)), expected);
        }
    }
}
