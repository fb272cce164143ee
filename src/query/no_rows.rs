//! Says why a result is empty.

use rusqlite::Connection;

use super::arguments::Arguments;
use super::parameter::Type;
use super::report::Need;
use super::verify::{IN_SCOPE, column};
use crate::error::Result;
use crate::suggest::advice;

impl Arguments<'_> {
    /// Why there may be no rows, as far as that can be told.
    pub fn explain_no_rows(&self, db: &Connection) -> Result<String> {
        for need in &self.report.needs {
            let (joins, lack) = match need {
                Need::Authors => (
                    "JOIN entries e ON e.version_id = v.id JOIN entry_authors ON entry_id = e.id",
                    "no entry names its authors; people thanked for a whole release are in `version_contributors`",
                ),
                Need::Sigs => {
                    ("JOIN entries e ON e.version_id = v.id JOIN entry_sigs ON entry_id = e.id", "no entry names a SIG")
                }
                Need::Breaking => (
                    "JOIN entries e ON e.version_id = v.id AND e.is_breaking",
                    "this changelog marks nothing as breaking, which is no all-clear; read `deprecations` and `upgrade`",
                ),
                Need::Dependencies => {
                    ("JOIN dependency_changes ON version_id = v.id", "no release has a generated module list")
                }
            };
            if !db.prepare(&format!("SELECT 1 FROM versions v {joins} WHERE {IN_SCOPE}"))?.exists([self.scope()])? {
                return Ok(format!("no rows: {lack}"));
            }
        }
        if let Some((_, component)) = self.texts(Type::Text).find(|(name, _)| *name == "component") {
            let sql = format!(
                "SELECT DISTINCT component FROM versions v JOIN entries e ON e.version_id = v.id WHERE component NOT NULL AND {IN_SCOPE}"
            );
            let known = column(db, &sql, [self.scope()])?;
            if !known.iter().any(|name| name.eq_ignore_ascii_case(component)) {
                return Ok(format!("no rows: no component `{component}`{}", advice(component, &known)));
            }
        }
        if let Some((_, series)) = self.texts(Type::Series).next() {
            let sql = format!("SELECT DISTINCT series FROM versions v WHERE series NOT NULL AND {IN_SCOPE}");
            if !column(db, &sql, [self.scope()])?.iter().any(|known| known == series) {
                return Ok(format!("no rows: no series {series}; `relhist query releases` lists the versions"));
            }
        }
        Ok(match self.texts(Type::Ref).next() {
            Some(_) if self.report.parameter("ref").is_some_and(|parameter| parameter.is_required) => {
                "no rows: no entry has this reference; `relhist search` also looks in their text"
            }
            _ => "no rows",
        }
        .to_owned())
    }
}
