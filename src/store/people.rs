//! Authors and SIGs, which all projects share.

use rusqlite::{Connection, OptionalExtension, Row};
use rustc_hash::FxHashMap;

use super::Writer;
use crate::error::Result;
use crate::names::sig_label;

/// Ids by name as written.
#[derive(Default)]
pub struct People {
    authors: FxHashMap<String, i64>,
    sigs: FxHashMap<String, i64>,
}

impl People {
    pub fn author_id(&mut self, db: &Connection, name: &str) -> Result<i64> {
        if let Some(&id) = self.authors.get(name) {
            return Ok(id);
        }
        let known = db
            .prepare_cached("SELECT id, name FROM authors WHERE name = ?")?
            .query_row([name], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)));
        let id = match known.optional()? {
            // Of two spellings the one with capitals stays, whichever was read first.
            Some((id, spelling)) if name < spelling.as_str() => {
                db.execute("UPDATE authors SET name = ? WHERE id = ?", (name, id)).map(|_| id)?
            }
            Some((id, _)) => id,
            None => db.prepare_cached("INSERT INTO authors (name, is_bot) VALUES (?, 0)")?.insert([name])?,
        };
        self.authors.insert(name.to_owned(), id);
        Ok(id)
    }

    pub fn sig_id(&mut self, db: &Connection, name: &str) -> Result<i64> {
        if let Some(&id) = self.sigs.get(name) {
            return Ok(id);
        }
        let id = match db.query_row("SELECT id FROM sigs WHERE name = ?", [name], |row| row.get(0)).optional()? {
            Some(id) => id,
            None => {
                db.prepare_cached("INSERT INTO sigs (name, label) VALUES (?, ?)")?.insert((name, sig_label(name)))?
            }
        };
        self.sigs.insert(name.to_owned(), id);
        Ok(id)
    }
}

impl Writer {
    pub fn has_author(&self, name: &str) -> Result<bool> {
        self.one("SELECT EXISTS (SELECT 1 FROM authors WHERE name = ?)", [name])
    }

    /// Each pair is another name and the author's own. Those of people whom nothing credits are left out.
    pub fn replace_aliases<'a>(
        &self,
        project_id: i64,
        mut pairs: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        self.run("DELETE FROM _aliases WHERE project_id = ?", [project_id])?;
        let sql = "INSERT OR IGNORE INTO _aliases SELECT ?, ?, id FROM authors WHERE name = ?";
        pairs.try_for_each(|(alias, name)| self.run(sql, (project_id, alias, name)))
    }

    /// Decides anew for every author, since the rules or the user's settings may have changed.
    pub fn mark_bots(&self, is_bot: impl Fn(&str) -> bool) -> Result<()> {
        let read = |row: &Row| Ok((row.get::<_, i64>(0)?, is_bot(row.get_ref(1)?.as_str()?) != row.get::<_, bool>(2)?));
        let mut wrong =
            self.all("SELECT id, name, is_bot FROM authors", [], read)?.into_iter().filter(|(_, is_wrong)| *is_wrong);
        wrong.try_for_each(|(id, _)| self.run("UPDATE authors SET is_bot = NOT is_bot WHERE id = ?", [id]))
    }

    pub fn drop_unused_people(&mut self) -> Result<()> {
        self.people = People::default();
        Ok(self.db.execute_batch(
            "DELETE FROM authors
             WHERE NOT EXISTS (SELECT 1 FROM entry_authors WHERE author_id = authors.id)
               AND id NOT IN (SELECT author_id FROM version_contributors);
             DELETE FROM _aliases WHERE author_id NOT IN (SELECT id FROM authors);
             DELETE FROM sigs WHERE id NOT IN (SELECT sig_id FROM entry_sigs);",
        )?)
    }
}
