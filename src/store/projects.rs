//! Rows of `projects`, and the user's settings that they are made with.

use itertools::Itertools;
use rusqlite::Row;

use super::Writer;
use crate::error::{Error, Result};
use crate::model::{Ref, RefKind};
use crate::project_name;
use crate::suggest::advice;
use crate::version::Scheme;

const SELECT: &str =
    "SELECT id, name, version_scheme, repository, _enrichment_digest, doubt, is_branching FROM projects";

#[derive(Debug, Clone)]
pub struct Project {
    pub id: i64,
    pub name: String,
    pub scheme: Scheme,
    /// The address that bare references link to.
    pub repository: Option<String>,
    /// Why its newest releases may be missing.
    pub doubt: Option<String>,
    pub is_branching: bool,
    /// Of the rules and the user's settings that its rows were made with.
    pub rules_digest: Option<i64>,
}

impl Writer {
    pub fn all_projects(&self) -> Result<Vec<Project>> {
        self.all(&format!("{SELECT} ORDER BY id"), [], read)
    }

    pub fn project_named(&self, name: &str) -> Result<Option<Project>> {
        Ok(self.all(&format!("{SELECT} WHERE name = ?"), [name], read)?.pop())
    }

    /// `name` may leave out a scope, as `core` does of `@acme/core`, if only one project fits.
    pub fn existing_project(&self, name: &str) -> Result<Project> {
        let projects = self.all_projects()?;
        if let Some(project) = project_name::find(&projects, |project| &project.name, name) {
            return Ok(project.clone());
        }
        let names = Vec::from_iter(projects.iter().map(|project| &project.name).sorted());
        Err(Error::usage(format!("no project `{name}`{}", advice(name, &names))))
    }

    pub fn add_project(&self, name: &str, scheme: Scheme) -> Result<i64> {
        self.add("INSERT INTO projects (name, version_scheme) VALUES (?, ?)", [name, scheme.name()])
    }

    pub fn update_project(&self, project: &Project) -> Result<()> {
        let Project { id, scheme, repository, doubt, is_branching, rules_digest, .. } = project;
        let sql = "UPDATE projects SET (version_scheme, repository, doubt, is_branching, _enrichment_digest) = (?, ?, ?, ?, ?)
                   WHERE id = ?";
        self.run(sql, (scheme.name(), repository, doubt, is_branching, rules_digest, id))
    }

    /// Whether a released version is undated, and whether most entries name no author.
    pub fn lacks_dates_and_authors(&self, id: i64) -> Result<(bool, bool)> {
        let dates = "SELECT EXISTS (SELECT 1 FROM versions
                                    WHERE project_id = ? AND released_on IS NULL AND NOT is_pending AND version <> 'Unreleased')";
        let authors =
            "SELECT 2 * count(e.author_source) < count(*) FROM versions v JOIN entries e ON e.version_id = v.id
                       WHERE v.project_id = ?";
        Ok((self.one(dates, [id])?, self.one(authors, [id])?))
    }

    /// Its sources must be gone.
    pub fn drop_project(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM _aliases WHERE project_id = ?", [id])?;
        self.run("DELETE FROM _robots WHERE project_id = ?", [id])?;
        self.run("DELETE FROM packages WHERE project_id = ?", [id])?;
        self.name_packages(id, &[])?;
        self.run("DELETE FROM projects WHERE id = ?", [id])
    }

    /// Each config's path and its settings as JSON. They are kept so that a run without `relhist.toml` undoes none.
    pub fn kept_settings(&self) -> Result<Vec<(String, String)>> {
        self.all("SELECT config, json FROM _settings ORDER BY config", [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn keep_settings(&self, config: &str, json: Option<&str>) -> Result<()> {
        match json {
            Some(json) => self.run("INSERT OR REPLACE INTO _settings VALUES (?, ?)", (config, json)),
            None => self.run("DELETE FROM _settings WHERE config = ?", [config]),
        }
    }

    /// The references that name the project's entries, without their links.
    pub fn own_refs_of(&self, project_id: i64) -> Result<Vec<Ref>> {
        let sql = "SELECT r.type, r.repo, r.key FROM versions v JOIN entries e ON e.version_id = v.id JOIN refs r ON r.entry_id = e.id
                   WHERE v.project_id = ? AND r.is_own";
        self.all(sql, [project_id], |row| {
            let kind = RefKind::from_name(row.get_ref(0)?.as_str()?).unwrap_or(RefKind::Issue);
            Ok(Ref { kind, repo: row.get(1)?, key: row.get(2)?, url: None, is_own: true })
        })
    }
}

fn read(row: &Row) -> rusqlite::Result<Project> {
    Ok(Project {
        id: row.get(0)?,
        name: row.get(1)?,
        scheme: Scheme::from_name(row.get_ref(2)?.as_str()?).unwrap_or(Scheme::Semantic),
        repository: row.get(3)?,
        rules_digest: row.get(4)?,
        doubt: row.get(5)?,
        is_branching: row.get(6)?,
    })
}
