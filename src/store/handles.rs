//! Shows a person under their handle also in the projects that know only their name.
//!
//! `reconcile` sees one project at a time, so this is the one thing about people that is settled in the store.

use super::Writer;
use crate::error::Result;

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

impl Writer {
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
