//! Checks what the user gave for a report's parameters, against their types and against the store.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, SecondsFormat, TimeDelta, Utc};
use rusqlite::Connection;
use rusqlite::types::Value;

use super::parameter::{Parameter, Type, flag_name};
use super::report::{Need, Report};
use crate::error::{Error, Result};
use crate::model::Kind;
use crate::names::sig_name;
use crate::suggest::advice;
use crate::version::{Scheme, Version};

const IN_SCOPE: &str =
    "v.project_id IN (SELECT id FROM projects WHERE ?1 IS NULL OR name IN (SELECT value FROM json_each(?1)))";

/// The values of a report's parameters, each in the form that the store has.
pub struct Arguments<'a> {
    report: &'a Report,
    values: BTreeMap<&'a str, Vec<Value>>,
}

impl<'a> Arguments<'a> {
    /// Needs no store. `given` has names and values as typed.
    pub fn new(report: &'a Report, given: &[(String, String)]) -> Result<Self> {
        if let Some((name, _)) = given.iter().find(|(name, _)| report.parameter(name).is_none()) {
            let names: Vec<&str> = report.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            return Err(Error::usage(format!("{} has no parameter `{name}`{}", report.origin, advice(name, &names))));
        }
        let mut values = BTreeMap::new();
        for parameter in &report.parameters {
            let name = parameter.name.as_str();
            let typed: Vec<String> =
                given.iter().filter(|(given, _)| flag_name(given) == name).map(|(_, value)| value.clone()).collect();
            let written = if typed.is_empty() { &parameter.default } else { &typed };
            if written.is_empty() && parameter.is_required {
                return Err(Error::usage(missing(report, parameter)));
            }
            if written.len() > 1 && !parameter.is_list {
                return Err(Error::usage(format!("--{name} takes one value, and was given {}", written.len())));
            }
            let convert = |text: &String| {
                convert(parameter.value_type, text).map_err(|cause| Error::usage(format!("--{name}: {cause}")))
            };
            values.insert(name, written.iter().map(convert).collect::<Result<_>>()?);
        }
        Ok(Self { report, values })
    }

    /// What to bind for `:name`.
    pub fn bound(&self, name: &str) -> Option<Value> {
        let parameter = self.report.parameter(name)?;
        let json = |value: &Value| match value {
            Value::Integer(number) => serde_json::Value::from(*number),
            Value::Real(number) => serde_json::Value::from(*number),
            Value::Text(text) => serde_json::Value::from(text.as_str()),
            Value::Null | Value::Blob(_) => serde_json::Value::Null,
        };
        Some(match &self.values[parameter.name.as_str()][..] {
            [] if parameter.value_type == Type::Flag => Value::Integer(0),
            [] => Value::Null,
            [one] if !parameter.is_list => one.clone(),
            many => Value::Text(serde_json::Value::from_iter(many.iter().map(json)).to_string()),
        })
    }

    fn texts(&self, value_type: Type) -> impl Iterator<Item = (&str, &str)> {
        let parameters = self.report.parameters.iter().filter(move |parameter| parameter.value_type == value_type);
        parameters.flat_map(|parameter| {
            self.values[parameter.name.as_str()].iter().filter_map(|value| match value {
                Value::Text(text) => Some((parameter.name.as_str(), text.as_str())),
                _ => None,
            })
        })
    }

    /// The chosen projects as a JSON array, or None for all.
    fn scope(&self) -> Option<String> {
        let names: Vec<&str> = self.texts(Type::Project).map(|(_, name)| name).collect();
        (!names.is_empty()).then(|| serde_json::Value::from(names).to_string())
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
        Ok("no rows".to_owned())
    }
}

fn column(db: &Connection, sql: &str, params: impl rusqlite::Params) -> Result<Vec<String>> {
    Ok(db.prepare(sql)?.query_map(params, |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

fn missing(report: &Report, parameter: &Parameter) -> String {
    match parameter.value_type {
        Type::Any => {
            format!("the parameter `{0}` has no value; give it with -p {0}=VALUE", parameter.name.replace('-', "_"))
        }
        kind => {
            format!("{} needs --{} {}: {}", report.name, parameter.name, kind.name().to_uppercase(), parameter.help)
                .trim_end_matches([':', ' '])
                .to_owned()
        }
    }
}

fn convert(value_type: Type, written: &str) -> Result<Value, String> {
    let text = written.trim();
    let not = |what: &str| format!("`{text}` is not {what}");
    let version = || Version::parse(text, Scheme::Semantic).or_else(|| Version::parse(text, Scheme::Debian));
    Ok(Value::Text(match value_type {
        // Only a number that reads back the same, so `007` and `1.10` stay text.
        Type::Any => {
            return Ok(written
                .parse()
                .ok()
                .filter(|n: &i64| n.to_string() == written)
                .map_or(Value::Text(written.to_owned()), Value::Integer));
        }
        Type::Integer => return text.parse().map(Value::Integer).map_err(|_| not("a whole number")),
        Type::Number => {
            return text
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(Value::Real)
                .ok_or_else(|| not("a number"));
        }
        Type::Flag => {
            return ["false", "true", "0", "1"]
                .iter()
                .position(|word| *word == text)
                .map(|at| Value::Integer(at as i64 % 2))
                .ok_or_else(|| not("true or false"));
        }
        Type::Text => written.to_owned(),
        Type::Project => text.to_owned(),
        Type::Author => text.trim_start_matches('@').to_owned(),
        Type::Sig => sig_name(text),
        Type::Kind => Kind::from_name(&text.to_lowercase())
            .ok_or_else(|| format!("no kind `{text}`{}", advice(text, Kind::NAMES)))?
            .name()
            .to_owned(),
        Type::Version => version().ok_or_else(|| not("a version such as 1.28.4"))?.text,
        Type::Series => Version::parse(text.trim_end_matches(['x', 'X', '*', '.']), Scheme::Semantic)
            .and_then(|version| version.series)
            .ok_or_else(|| not("a series such as 1.28"))?,
        Type::Ref => reference(text),
        Type::Date => day(text)
            .or_else(|| Some(ago(text, TimeDelta::days(1))?.date_naive()))
            .ok_or_else(|| not("a date such as 2024-03-05, or a span such as 30d"))?
            .to_string(),
        Type::Time => {
            let moment =
                || text.parse().or_else(|_| format!("{text}Z").parse()).ok().or_else(|| ago(text, TimeDelta::zero()));
            let precise = || moment().map(|moment: DateTime<Utc>| moment.to_rfc3339_opts(SecondsFormat::Secs, true));
            day(text)
                .map(|day| day.to_string())
                .or_else(precise)
                .ok_or_else(|| not("a date, a time such as 2024-03-05T06:00:00Z, or a span such as 7d"))?
        }
    }))
}

fn day(text: &str) -> Option<NaiveDate> {
    text.parse().ok().filter(|_| text.find('-') == Some(4))
}

/// A span below `shortest` is refused: `6m` would be minutes, where months were meant.
fn ago(text: &str, shortest: TimeDelta) -> Option<DateTime<Utc>> {
    let span = TimeDelta::from_std(humantime::parse_duration(text).ok()?).ok()?;
    Utc::now().checked_sub_signed(span).filter(|_| span >= shortest)
}

/// As `refs.label` writes it: `#12`, `owner/repo#12`, `KT-1`, `CVE-2023-3955` or a hash.
fn reference(text: &str) -> String {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some((_, path)) = text.split_once("://") {
        let parts: Vec<&str> = path
            .split(['#', '?'])
            .next()
            .unwrap_or(path)
            .split('/')
            .filter(|part| !["", "-"].contains(part))
            .skip(1)
            .collect();
        return match parts.iter().rposition(|part| is_number(part)) {
            Some(at @ 3..) => format!("{}#{}", parts[..at - 1].join("/"), parts[at]),
            _ => reference(parts.last().unwrap_or(&"")),
        };
    }
    let lower = text.to_lowercase();
    match ["gh-", "pr", "#", "!"]
        .iter()
        .fold(lower.as_str(), |rest, prefix| rest.trim_start_matches(prefix).trim_start())
    {
        number if is_number(number) => format!("#{number}"),
        _ if lower.contains('-') && !lower.contains('#') && !lower.starts_with("bpo-") => text.to_uppercase(),
        _ => lower,
    }
}
