//! Rows of `projects`.

use super::Writer;
use crate::error::{Error, Result};
use crate::suggest::advice;
use crate::version::Scheme;

#[derive(Debug, Clone)]
pub struct Project {
    pub id: i64,
    pub name: String,
    pub scheme: Scheme,
}

impl Writer {
    pub fn existing_project(&self, name: &str) -> Result<Project> {
        if let Some(project) = self.project_named(name)? {
            return Ok(project);
        }
        let names: Vec<String> = self.all("SELECT name FROM projects ORDER BY name", [], |row| row.get(0))?;
        Err(Error::usage(format!("no project `{name}`{}", advice(name, &names))))
    }

    pub fn project_named(&self, name: &str) -> Result<Option<Project>> {
        Ok(self.all("SELECT id, name, version_scheme FROM projects WHERE name = ?", [name], read)?.pop())
    }

    pub fn add_project(&self, name: &str, scheme: Scheme) -> Result<Project> {
        let id =
            self.one("INSERT INTO projects (name, version_scheme) VALUES (?, ?) RETURNING id", [name, scheme.name()])?;
        Ok(Project { id, name: name.to_owned(), scheme })
    }

    pub fn describe_project(&self, id: i64, scheme: Scheme, is_branching: bool) -> Result<()> {
        self.run(
            "UPDATE projects SET version_scheme = ?, is_branching = ? WHERE id = ?",
            (scheme.name(), is_branching, id),
        )
        .map(drop)
    }

    pub fn drop_project_without_sources(&self, id: i64) -> Result<()> {
        self.run(
            "DELETE FROM projects WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM sources WHERE project_id = ?1)",
            [id],
        )
        .map(drop)
    }
}

/// From the first three columns.
pub(super) fn read(row: &rusqlite::Row) -> rusqlite::Result<Project> {
    let scheme = Scheme::from_name(row.get_ref(2)?.as_str()?).unwrap_or(Scheme::Semantic);
    Ok(Project { id: row.get(0)?, name: row.get(1)?, scheme })
}
