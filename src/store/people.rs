//! Authors and SIGs, which all projects share.

use rusqlite::Row;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use crate::error::Result;
use crate::names::sig_label;
use crate::reconcile::Organisation;

/// The name of someone who is known only by a first name, where another author has it too.
const WITH_PROJECT: &str = "_first_name || ' (' || (SELECT name FROM projects WHERE id = _project_id) || ')'";

/// A project, an author of its merged work with a full name, and the one handle that other projects know that name by.
/// Namesakes exist, so both must also have worked from one mail domain.
const NAMES_WITH_HANDLES: &str = "
    WITH work AS MATERIALIZED (SELECT DISTINCT project_id, author_id, domain FROM _merged_authors JOIN _merged ON id = merged_id)
    SELECT own.project_id, named.id, handle.id
    FROM _aliases known
    CROSS JOIN authors named ON named.name = known.alias AND instr(named.name, ' ')
    CROSS JOIN authors handle ON handle.id = known.author_id AND NOT instr(handle.name, ' ') AND handle._first_name IS NULL
    CROSS JOIN work own ON own.author_id = named.id AND own.project_id <> known.project_id
    CROSS JOIN work other ON (other.project_id, other.author_id, other.domain) = (known.project_id, handle.id, own.domain)
    GROUP BY own.project_id, named.id
    HAVING count(DISTINCT handle.id) = 1";
/// The tables that name authors, each with the condition for the rows of the project `?1`.
const CREDITS: [(&str, &str); 5] = [
    ("_commits", "project_id = ?1"),
    ("_aliases", "project_id = ?1"),
    ("_merged_authors", "merged_id IN (SELECT id FROM _merged WHERE project_id = ?1)"),
    ("entry_authors", "(SELECT project_id FROM notes WHERE entry_id = entry_authors.entry_id) = ?1"),
    ("version_contributors", "version_id IN (SELECT id FROM versions WHERE project_id = ?1)"),
];

/// Ids by name as written, for the project that is being stored.
#[derive(Default)]
pub struct People {
    project_id: i64,
    /// Those of its people who are known by nothing else.
    first_names: FxHashSet<String>,
    authors: FxHashMap<String, i64>,
    sigs: FxHashMap<String, i64>,
}

impl Writer {
    pub(super) fn author_id(&mut self, name: &str) -> Result<i64> {
        if let Some(&id) = self.people.authors.get(name) {
            return Ok(id);
        }
        let id = if self.people.first_names.contains(name) { self.of_first_name(name) } else { self.of_name(name) }?;
        self.people.authors.insert(name.to_owned(), id);
        Ok(id)
    }

    fn of_first_name(&self, name: &str) -> Result<i64> {
        // Someone who was stored before this was known keeps their id, unless another project names them too.
        let find = "SELECT id FROM authors WHERE _first_name = ?1 AND _project_id = ?2";
        let adopt = "UPDATE authors SET _first_name = ?1, _project_id = ?2
            WHERE name = ?1 AND _first_name IS NULL
              AND id NOT IN (SELECT author_id FROM _commits WHERE project_id <> ?2 AND author_id NOT NULL)
              AND NOT EXISTS (SELECT 1 FROM entry_authors JOIN notes USING (entry_id) WHERE author_id = id AND project_id <> ?2)
            RETURNING id";
        let add = "INSERT INTO authors (name, is_bot, _first_name, _project_id)
            SELECT ?1 || ' (' || name || ')', 0, ?1, ?2 FROM projects WHERE id = ?2
            ON CONFLICT (name) DO UPDATE SET name = name RETURNING id";
        let person = (name, self.people.project_id);
        let known = [find, adopt].into_iter().find_map(|sql| self.find(sql, person).transpose());
        known.unwrap_or_else(|| self.one(add, person))
    }

    fn of_name(&self, name: &str) -> Result<i64> {
        let find = "SELECT id, name, _first_name NOT NULL FROM authors WHERE name = ?";
        match self.all::<(i64, String, bool)>(find, [name], |row| row.try_into())?.pop() {
            // Of two spellings the one with capitals stays, whichever was read first.
            Some((id, spelling, false)) if name < spelling.as_str() => {
                return self.run("UPDATE authors SET name = ? WHERE id = ?", (name, id)).map(|()| id);
            }
            Some((id, _, false)) => return Ok(id),
            Some((id, _, true)) => self.run(&format!("UPDATE authors SET name = {WITH_PROJECT} WHERE id = ?"), [id])?,
            None => {}
        }
        self.add("INSERT OR FAIL INTO authors (name, is_bot) VALUES (?, 0)", [name])
    }

    pub(super) fn sig_id(&mut self, name: &str) -> Result<i64> {
        if let Some(&id) = self.people.sigs.get(name) {
            return Ok(id);
        }
        let add = || self.add("INSERT INTO sigs (name, label) VALUES (?, ?)", (name, sig_label(name)));
        let id = self.find("SELECT id FROM sigs WHERE name = ?", [name])?.map_or_else(add, Ok)?;
        self.people.sigs.insert(name.to_owned(), id);
        Ok(id)
    }

    /// Says whose names come next.
    pub fn start_project(&mut self, project_id: i64, first_names: FxHashSet<String>) {
        self.people = People { project_id, first_names, ..People::default() };
    }

    /// Shows a first name with its project only where that tells two people apart.
    pub fn name_people(&self) -> Result<()> {
        let is_shared = "EXISTS (SELECT 1 FROM authors other
            WHERE other.id <> authors.id AND (other._first_name = authors._first_name OR other.name = authors._first_name))";
        let name = format!("iif({is_shared}, {WITH_PROJECT}, _first_name)");
        self.run(
            &format!("UPDATE OR IGNORE authors SET name = {name} WHERE _first_name NOT NULL AND name <> {name}"),
            [],
        )
    }

    pub fn replace_affiliations(&self, organisations: &[Organisation]) -> Result<()> {
        self.run("DELETE FROM _affiliations", [])?;
        for organisation in organisations {
            let (name, members) = (organisation.name.trim(), serde_json::json!(Vec::from_iter(organisation.members())));
            let sql = "INSERT INTO _affiliations SELECT DISTINCT ?, author_id, NULL FROM author_aliases
                       WHERE alias COLLATE NOCASE IN (SELECT value FROM json_each(?))";
            self.run(sql, (name, members.to_string()))?;
            let sql = "INSERT INTO _affiliations VALUES (?, NULL, lower(?))";
            organisation.domains().try_for_each(|domain| self.run(sql, (name, domain)))?;
        }
        Ok(())
    }

    pub fn has_author(&self, name: &str) -> Result<bool> {
        self.one("SELECT EXISTS (SELECT 1 FROM authors WHERE name = ?1 OR _first_name = ?1)", [name])
    }

    /// Each pair is another name and the author's own. Those of people whom nothing credits are left out.
    pub fn replace_aliases<'a>(
        &self,
        project_id: i64,
        mut pairs: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        self.run("DELETE FROM _aliases WHERE project_id = ?", [project_id])?;
        let sql = "INSERT OR IGNORE INTO _aliases SELECT ?1, ?2, id FROM authors
                   WHERE (name = ?3 AND _first_name IS NULL) OR (_first_name = ?3 AND _project_id = ?1)";
        pairs.try_for_each(|(alias, name)| self.run(sql, (project_id, alias, name)))
    }

    pub fn replace_robots(&self, project_id: i64, names: &FxHashSet<String>) -> Result<()> {
        self.run("DELETE FROM _robots WHERE project_id = ?", [project_id])?;
        names.iter().try_for_each(|name| self.run("INSERT OR IGNORE INTO _robots VALUES (?, ?)", (name, project_id)))
    }

    /// Decides anew for every author, since the rules or the user's settings may have changed.
    pub fn mark_bots(&self, is_bot: impl Fn(&str, bool) -> bool) -> Result<()> {
        let sql = "SELECT id, coalesce(_first_name, name), is_bot, EXISTS (SELECT 1 FROM _robots r
            WHERE r.name = coalesce(a._first_name, a.name) AND r.project_id = coalesce(a._project_id, r.project_id))
            FROM authors a";
        let read = |row: &Row| {
            Ok((row.get::<_, i64>(0)?, is_bot(row.get_ref(1)?.as_str()?, row.get(3)?) != row.get::<_, bool>(2)?))
        };
        let mut wrong = self.all(sql, [], read)?.into_iter().filter(|(_, is_wrong)| *is_wrong);
        wrong.try_for_each(|(id, _)| self.run("UPDATE authors SET is_bot = NOT is_bot WHERE id = ?", [id]))
    }

    pub fn drop_unused_people(&mut self) -> Result<()> {
        self.people = People::default();
        Ok(self.db.execute_batch(
            "DELETE FROM authors
             WHERE NOT EXISTS (SELECT 1 FROM entry_authors WHERE author_id = authors.id)
               AND id NOT IN (SELECT author_id FROM version_contributors)
                 AND id NOT IN (SELECT author_id FROM _commits WHERE author_id NOT NULL)
                 AND id NOT IN (SELECT author_id FROM _merged_authors);
             DELETE FROM _aliases WHERE author_id NOT IN (SELECT id FROM authors);
             DELETE FROM sigs WHERE id NOT IN (SELECT sig_id FROM entry_sigs);",
        )?)
    }

    /// Shows a person under their handle also in the projects that know only their name. `reconcile` sees one project
    /// at a time, so this is the one thing about people that is settled in the store.
    pub fn share_handles(&self) -> Result<()> {
        for ids in self.all::<(i64, i64, i64)>(NAMES_WITH_HANDLES, [], |row| row.try_into())? {
            for (table, of_project) in CREDITS {
                self.run(
                    &format!("UPDATE OR REPLACE {table} SET author_id = ?3 WHERE author_id = ?2 AND {of_project}"),
                    ids,
                )?;
            }
        }
        Ok(())
    }

    /// The other projects that may have a handle from this one.
    pub fn projects_with_handles_of(&self, project_id: i64) -> Result<Vec<String>> {
        let sql = "SELECT name FROM projects WHERE id <> ?1 AND id IN (
                       SELECT project_id FROM _commits
                       WHERE author_id IN (SELECT author_id FROM _aliases WHERE project_id = ?1 AND instr(alias, ' ')))";
        self.all(sql, [project_id], |row| row.get(0))
    }
}
