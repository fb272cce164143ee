//! The one transaction in which a command changes a store, and the upkeep of its indexes.

use chrono::{SecondsFormat, Utc};
use rusqlite::config::DbConfig;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::Serialize;

use super::migrate::{clean_file, migrate};
use super::people::People;
use crate::error::{Error, Result};

/// Put off while a new store is filled: rows enter them all over, so one sort is much quicker.
const DEFERRED_INDEXES: [&str; 2] = ["_refs_by_key", "_entry_authors_by_author"];

/// Dropped without `commit`, it leaves the store as it was.
pub struct Writer {
    pub(super) db: Connection,
    /// The latest run, which is this one after `start_run`.
    pub(super) run_id: i64,
    is_a_run: bool,
    pub(super) now: String,
    pub entry_ids: Counter,
    /// Merged work counts on from the changes, since `contributions` has both.
    pub change_ids: Counter,
    pub(super) commit_ids: Counter,
    /// The last entry id before this transaction.
    pub(super) last_old_entry: i64,
    /// Entries up to this id are in the full-text index.
    last_indexed_entry: i64,
    pub(super) people: People,
    /// The statements that create them.
    deferred_indexes: Vec<String>,
    pub counts: Counts,
}

/// Hands out ids, so that rows can refer to each other before they are written. None is ever used twice.
pub struct Counter(i64);

impl Counter {
    /// What was stored before keeps its id.
    pub fn id_for(&mut self, stored: Option<i64>) -> i64 {
        self.0 += i64::from(stored.is_none());
        stored.unwrap_or(self.0)
    }
}

/// What one run did.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Counts {
    pub sources_read: i64,
    pub sources_unchanged: i64,
    pub sources_failed: i64,
    pub versions_added: i64,
    pub versions_removed: i64,
    pub entries_added: i64,
    pub entries_changed: i64,
    pub entries_removed: i64,
    pub warnings: i64,
}

/// What the whole store holds.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Totals {
    pub projects: i64,
    pub versions: i64,
    pub entries: i64,
    pub changes: i64,
    pub authors: i64,
    pub warnings: i64,
}

impl Writer {
    /// Waits for other writers, and brings the store to the current format.
    pub fn begin(db: Connection) -> Result<Self> {
        // Enforcing foreign keys would take an index on every referring column. `check` verifies them instead,
        // and so does each commit of a debug build, and with it every test.
        db.pragma_update(None, "foreign_keys", false)?;
        // Otherwise SQLite compiles some statements anew for each value that is bound.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        // Most pages are written once, so a larger cache would only put their writing off until the commit.
        db.execute_batch(
            "PRAGMA page_size = 8192; PRAGMA cache_size = -4000; PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE",
        )?;
        migrate(&db)?;

        db.set_prepared_statement_cache_capacity(128);
        let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?";
        let last_id = |table: &str| db.query_row(sql, [table], |row| row.get::<_, i64>(0));
        let last_entry = last_id("entries")?;
        Ok(Self {
            run_id: db.query_row("SELECT coalesce(max(id), 0) FROM runs", [], |row| row.get(0))?,
            is_a_run: false,
            now: now(),
            entry_ids: Counter(last_entry),
            change_ids: Counter(last_id("_changes")?.max(last_id("_merged")?)),
            commit_ids: Counter(last_id("_commits")?),
            last_old_entry: last_entry,
            last_indexed_entry: last_entry,
            people: People::default(),
            deferred_indexes: Vec::new(),
            counts: Counts::default(),
            db,
        })
    }

    pub fn start_run(&mut self) -> Result<()> {
        self.run_id = self.add("INSERT INTO runs (started_at) VALUES (?)", [&self.now])?;
        self.is_a_run = true;
        Ok(())
    }

    pub fn run_id(&self) -> i64 {
        self.run_id
    }

    pub fn totals(&self) -> Result<Totals> {
        let count = |table: &str| self.one(&format!("SELECT count(*) FROM {table}"), []);
        Ok(Totals {
            projects: count("projects")?,
            versions: count("versions")?,
            entries: count("entries")?,
            changes: count("_changes")?,
            authors: count("authors")?,
            warnings: count("warnings")?,
        })
    }

    /// Gives the connection back, for a store that lives in memory.
    pub fn commit(mut self) -> Result<Connection> {
        self.restore_indexes()?;
        if self.is_a_run {
            self.finish_run()?;
        }
        if cfg!(debug_assertions) && self.one("SELECT EXISTS (SELECT 1 FROM pragma_foreign_key_check)", [])? {
            return Err(Error::failed(
                "this run would leave rows that refer to missing ones; `relhist check` says if the store is damaged",
            ));
        }
        self.index_new_entries()?;
        self.db.execute_batch("COMMIT")?;
        clean_file(&self.db);
        Ok(self.db)
    }

    fn finish_run(&self) -> Result<()> {
        let counts = &self.counts;
        self.run(
            "UPDATE runs SET (finished_at, sources_read, sources_unchanged, sources_failed, versions_added, versions_removed,
                 entries_added, entries_changed, entries_removed, warnings) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
            params![
                now(), counts.sources_read, counts.sources_unchanged, counts.sources_failed, counts.versions_added,
                counts.versions_removed, counts.entries_added, counts.entries_changed, counts.entries_removed, counts.warnings, self.run_id
            ],
        )
    }

    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<()> {
        self.db.prepare_cached(sql)?.execute(params)?;
        Ok(())
    }

    /// Gives the id of the row that `sql` inserts.
    pub(super) fn add(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.db.prepare_cached(sql)?.insert(params)?)
    }

    pub(super) fn one<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }

    pub(super) fn find<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?)
    }

    pub(super) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        all(&self.db, sql, params, read)
    }

    /// Does nothing in a store that has entries. A commit brings the indexes back at the latest.
    pub fn defer_indexes(&mut self) -> Result<()> {
        if self.one("SELECT EXISTS (SELECT 1 FROM entries)", [])? {
            return Ok(());
        }
        for name in DEFERRED_INDEXES {
            self.deferred_indexes.extend(self.find::<String>("SELECT sql FROM sqlite_schema WHERE name = ?", [name])?);
            self.db.execute_batch(&format!("DROP INDEX IF EXISTS {name}"))?;
        }
        Ok(())
    }

    /// New entries join the full-text index in bulk, which is four times as fast.
    pub fn index_new_entries(&mut self) -> Result<()> {
        let last = [self.last_indexed_entry];
        self.run("INSERT INTO entries_fts (rowid, text) SELECT id, text FROM entries WHERE id > ?", last)?;
        self.last_indexed_entry = self.one("SELECT max(?, coalesce(max(id), 0)) FROM entries", last)?;
        Ok(())
    }

    /// `new_text` is None for an entry that goes.
    pub(super) fn reindex_entry(&self, id: i64, old_text: &str, new_text: Option<&str>) -> Result<()> {
        if id > self.last_indexed_entry {
            return Ok(());
        }
        self.run("INSERT INTO entries_fts (entries_fts, rowid, text) VALUES ('delete', ?, ?)", (id, old_text))?;
        new_text.map_or(Ok(()), |text| self.run("INSERT INTO entries_fts (rowid, text) VALUES (?, ?)", (id, text)))
    }

    /// Empties the full-text index, so that it is built anew.
    pub fn forget_index(&mut self) -> Result<()> {
        self.last_indexed_entry = 0;
        self.run("INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')", [])
    }

    pub fn restore_indexes(&mut self) -> Result<()> {
        Ok(self.deferred_indexes.drain(..).try_for_each(|sql| self.db.execute_batch(&sql))?)
    }
}

pub fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

fn now() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true)
}
