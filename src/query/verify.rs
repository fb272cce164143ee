//! Checks a report's arguments against the store: names, versions and the direction of a range.

use std::collections::BTreeMap;

use rusqlite::Connection;

use super::arguments::Arguments;
use super::convert::LATEST;
use super::parameter::Type;
use crate::error::{Error, Result};
use crate::suggest::advice;
use crate::version::{Scheme, Version};

/// A condition on `versions v`, with `Arguments::scope` as `?1`.
pub const IN_SCOPE: &str =
    "v.project_id IN (SELECT id FROM projects WHERE ?1 IS NULL OR name IN (SELECT value FROM json_each(?1)))";

impl Arguments<'_> {
    /// None if no version is given as `latest`, or there is no release to put in its place.
    pub fn resolve_latest(&self, db: &Connection) -> Result<Option<Self>> {
        if !self.texts(Type::Version).any(|(_, text)| text == LATEST) {
            return Ok(None);
        }
        let sql = format!(
            "SELECT version FROM versions v WHERE NOT is_prerelease AND NOT is_yanked AND {IN_SCOPE} ORDER BY sort_key DESC LIMIT 1"
        );
        Ok(column(db, &sql, [self.scope()])?.first().map(|version| self.with_latest(version)))
    }

    /// Refuses unknown names and reversed ranges. Gives warnings.
    pub fn verify(&self, db: &Connection) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for (value_type, table, noun) in
            [(Type::Project, "projects", "project"), (Type::Sig, "sigs", "SIG"), (Type::Author, "authors", "author")]
        {
            for (_, name) in self.texts(value_type) {
                if !db.prepare(&format!("SELECT 1 FROM {table} WHERE name = ?"))?.exists([name])? {
                    let known = column(db, &format!("SELECT name FROM {table} ORDER BY name"), [])?;
                    let message = format!("no {noun} `{name}` in the store{}", advice(name, &known));
                    // Asking after someone who has done nothing is a fair question.
                    if value_type == Type::Author { warnings.push(message) } else { return Err(Error::usage(message)) }
                }
            }
        }
        if self.texts(Type::Version).next().is_some() {
            self.verify_versions(db, &mut warnings)?;
        }
        if self.texts(Type::Date).next().is_some() {
            let sql = format!(
                "SELECT count(*) FROM versions v WHERE released_on IS NULL AND version <> 'Unreleased' AND {IN_SCOPE}"
            );
            match db.query_row(&sql, [self.scope()], |row| row.get(0))? {
                0_i64 => {}
                1 => warnings.push("the date filter leaves out 1 undated version".to_owned()),
                count => warnings.push(format!("the date filter leaves out {count} undated versions")),
            }
        }
        Ok(warnings)
    }

    fn verify_versions(&self, db: &Connection, warnings: &mut Vec<String>) -> Result<()> {
        let names = column(
            db,
            "SELECT name FROM projects WHERE ?1 IS NULL OR name IN (SELECT value FROM json_each(?1)) ORDER BY name",
            [self.scope()],
        )?;
        let takes_project = self.report.parameters.iter().any(|parameter| parameter.value_type == Type::Project);
        let project = match &names[..] {
            [only] => only,
            [_, _, ..] if takes_project => {
                let some = names
                    .iter()
                    .take(8)
                    .map(String::as_str)
                    .chain((names.len() > 8).then_some("…"))
                    .collect::<Vec<_>>()
                    .join(", ");
                return Err(Error::usage(format!("a version belongs to one project; choose with --project: {some}")));
            }
            _ => return Ok(()),
        };
        let (id, scheme): (i64, String) =
            db.query_row("SELECT id, version_scheme FROM projects WHERE name = ?", [project], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?;
        let mut versions = BTreeMap::new();
        for (name, text) in self.texts(Type::Version) {
            let version = Version::parse(text, Scheme::from_name(&scheme).unwrap_or(Scheme::Semantic));
            let version =
                version.ok_or_else(|| Error::usage(format!("--{name}: `{text}` is no version of {project}")))?;
            let neighbour = |sign: &str, order: &str| {
                let sql = format!(
                    "SELECT version FROM versions WHERE project_id = ? AND sort_key {sign} ? ORDER BY sort_key {order} LIMIT 1"
                );
                column(db, &sql, (id, &version.sort_key)).map(|mut found| found.pop())
            };
            if neighbour("=", "ASC")?.is_none() {
                let sides = [("after", neighbour("<", "DESC")?), ("before", neighbour(">", "ASC")?)];
                let place: Vec<String> =
                    sides.into_iter().filter_map(|(side, other)| Some(format!("{side} {}", other?))).collect();
                warnings.push(format!(
                    "no source lists {project} {}; by order it stands {}",
                    version.text,
                    place.join(" and ")
                ));
            }
            versions.insert(name, version);
        }
        match (versions.get("from"), versions.get("to")) {
            (Some(from), Some(to)) if from.sort_key > to.sort_key => {
                Err(Error::usage(format!("--from {} is later than --to {}; swap them", from.text, to.text)))
            }
            _ => Ok(()),
        }
    }
}

pub fn column(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<Vec<String>> {
    Ok(db.prepare(sql)?.query_map(params, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}
