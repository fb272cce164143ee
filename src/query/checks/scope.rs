//! What the checks share: the projects that a question is about, and the notices that they give.

use itertools::Itertools;
use rusqlite::{Connection, Params};

use crate::error::Result;
use crate::query::arguments::Arguments;
use crate::query::report::Provenance;
use crate::query::types::Type;
use crate::version::Scheme;

pub struct Notice {
    pub message: String,
    /// Whether the answer may be incomplete.
    pub is_gap: bool,
}

impl Notice {
    pub fn new(message: String) -> Self {
        Self { message, is_gap: false }
    }

    pub fn gap(message: String) -> Self {
        Self { message, is_gap: true }
    }
}

/// The projects of `--project`, or all.
pub struct Scope<'a> {
    pub(super) db: &'a Connection,
    pub(super) projects: Vec<Project>,
    /// Their ids between parentheses, to follow `IN`.
    pub(super) ids: String,
}

pub(super) struct Project {
    pub id: i64,
    pub name: String,
    pub scheme: Scheme,
}

impl<'a> Scope<'a> {
    pub(super) fn new(db: &'a Connection, arguments: &Arguments) -> Result<Self> {
        let sql = "SELECT id, name, version_scheme FROM projects
                   WHERE ?1 IS NULL OR name IN (SELECT value FROM json_each(?1)) ORDER BY name";
        let project = |row: &rusqlite::Row| {
            let scheme = Scheme::from_name(row.get_ref(2)?.as_str()?).unwrap_or(Scheme::Semantic);
            Ok(Project { id: row.get(0)?, name: row.get(1)?, scheme })
        };
        let projects: Vec<Project> =
            db.prepare(sql)?.query_map([arguments.array(Type::Project)], project)?.collect::<rusqlite::Result<_>>()?;
        let ids: Vec<String> = projects.iter().map(|project| project.id.to_string()).collect();
        Ok(Self { db, projects, ids: format!("({})", ids.join(", ")) })
    }

    /// How versions are ordered, if all the projects agree.
    pub fn scheme(&self) -> Option<Scheme> {
        let scheme = self.projects.first()?.scheme;
        self.projects.iter().all(|project| project.scheme == scheme).then_some(scheme)
    }

    pub fn names(&self) -> Vec<&str> {
        self.projects.iter().map(|project| project.name.as_str()).collect()
    }

    /// The projects' names, or their number if they are many.
    pub fn summary(&self) -> String {
        match self.projects.len() {
            count @ 4.. => format!("{count} projects"),
            _ => self.names().join(", "),
        }
    }

    /// The value of an expression as a literal, if it is the same for every `version_scheme` that the report may mean.
    pub fn constant(&self, expression: &str, provenance: Provenance) -> Option<String> {
        let schemes = match provenance {
            Provenance::BuiltIn => format!("SELECT version_scheme FROM projects WHERE id IN {}", self.ids),
            _ => "SELECT version_scheme FROM projects UNION SELECT version_scheme FROM advisories".to_owned(),
        };
        let values = texts(self.db, &format!("SELECT DISTINCT quote({expression}) FROM ({schemes}) p"), []).ok()?;
        values.into_iter().exactly_one().ok()
    }

    /// The identifiers that the projects' entries name, with repeats.
    pub fn symbols(&self) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT symbol FROM versions v CROSS JOIN entries e ON e.version_id = v.id
             CROSS JOIN symbols s ON s.entry_id = e.id WHERE v.project_id IN {}",
            self.ids
        );
        texts(self.db, &sql, [])
    }
}

/// The first column of each row.
pub(super) fn texts(db: &Connection, sql: &str, params: impl Params) -> Result<Vec<String>> {
    Ok(db.prepare(sql)?.query_map(params, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}
