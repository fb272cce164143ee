//! Finds the projects, SIGs, authors, series, components and topics that the user named.

use rusqlite::Connection;

use super::scope::{Notice, Scope, texts};
use crate::error::{Error, Result};
use crate::project_name;
use crate::query::arguments::Arguments;
use crate::query::types::Type;
use crate::reconcile::TOPIC_NAMES;
use crate::suggest::{advice, nearest};

pub fn resolve_projects(db: &Connection, arguments: &mut Arguments) -> Result<()> {
    arguments.replace(Type::Project, |written| {
        let mut names = texts(db, "SELECT name FROM projects ORDER BY name", [])?;
        if let Some(name) = project_name::find(&names, String::as_str, written) {
            return Ok(vec![name.clone()]);
        }
        names.retain(|name| project_name::is_meant_by(name, written));
        Err(Error::usage(match names.is_empty() {
            true => unknown(db, "projects", "project", written)?,
            false => format!("`{written}` may be {}; give the whole name", names.join(" or ")),
        }))
    })
}

pub fn check(scope: &Scope, arguments: &mut Arguments) -> Result<Vec<Notice>> {
    let (db, mut notices) = (scope.db, Vec::new());
    for (_, name) in arguments.texts(Type::Sig) {
        if !exists(db, "sigs", name)? {
            return Err(Error::usage(unknown(db, "sigs", "SIG", name)?));
        }
    }
    arguments.replace(Type::Author, |name| people_called(db, name))?;
    for (_, name) in arguments.texts(Type::Author) {
        // Asking after someone who has done nothing is a fair question.
        if !exists(db, "authors", name)? {
            notices.push(Notice::new(unknown(db, "authors", "author", name)?));
        }
    }
    for (_, series) in arguments.texts(Type::Series) {
        let sql = format!("SELECT 1 FROM versions WHERE project_id IN {} AND series = ?", scope.ids);
        if !db.prepare(&sql)?.exists([series])? {
            notices.push(Notice::gap(format!("no series {series}; `relhist query releases` lists the versions")));
        }
    }
    let component = arguments.report.component.as_ref().and_then(|name| arguments.report.parameter(name));
    for name in component.into_iter().flat_map(|parameter| arguments.texts_of(parameter)) {
        notices.extend(unknown_component(scope, name)?);
    }
    Ok(notices)
}

/// The names that show for those who go by `alias`. Two projects may each have someone by that name.
pub fn people_called(db: &Connection, alias: &str) -> Result<Vec<String>> {
    let sql =
        "SELECT name FROM authors WHERE id IN (SELECT author_id FROM author_aliases WHERE alias = ?1 COLLATE NOCASE)
               ORDER BY name = ?1, name";
    let names = texts(db, sql, [alias])?;
    Ok(if names.is_empty() { vec![alias.to_owned()] } else { names })
}

fn unknown_component(scope: &Scope, name: &str) -> Result<Option<Notice>> {
    let all = format!(
        "SELECT DISTINCT component FROM versions v JOIN entries e ON e.version_id = v.id
         WHERE v.project_id IN {} AND component NOT NULL",
        scope.ids
    );
    if scope.db.prepare(&format!("{all} AND instr(lower(component) || '.', lower(?) || '.') = 1"))?.exists([name])? {
        return Ok(None);
    }
    Ok(Some(Notice::gap(format!("no component `{name}`{}", advice(name, &texts(scope.db, &all, [])?)))))
}

fn exists(db: &Connection, table: &str, name: &str) -> Result<bool> {
    Ok(db.prepare(&format!("SELECT 1 FROM {table} WHERE name = ?"))?.exists([name])?)
}

fn unknown(db: &Connection, table: &str, noun: &str, name: &str) -> Result<String> {
    let known = texts(db, &format!("SELECT name FROM {table} ORDER BY name"), [])?;
    Ok(format!("no {noun} `{name}` in the store{}", advice(name, &known)))
}

/// Words that are near a topic's name get a notice, since "trace" is no slip for `race`. If no fix has them, they are one.
pub fn resolve_topics(scope: &Scope, arguments: &mut Arguments) -> Result<Vec<Notice>> {
    if arguments.texts(Type::Topic).next().is_none() {
        return Ok(Vec::new());
    }
    let mut names =
        texts(scope.db, "SELECT trim(value ->> 'name') FROM _settings s, json_each(s.json, '$.topics')", [])?;
    names.extend(TOPIC_NAMES.iter().map(|name| name.to_string()));
    let named = |written: &str| names.iter().find(|name| name.to_lowercase() == written.to_lowercase());
    let mut notices = Vec::new();
    for (flag, words) in
        arguments.texts(Type::Topic).filter(|(_, text)| named(text).is_none() && !text.starts_with('"'))
    {
        let near = nearest(words, names.iter().map(String::as_str));
        let Some(near) = near.first().filter(|_| !words.contains(' ')) else { continue };
        let sql = format!(
            "SELECT 1 FROM contributions WHERE project_id IN {} AND (kind = 'fix' OR is_security) AND mentions(text, ?)",
            scope.ids
        );
        if !scope.db.prepare(&sql)?.exists([words])? {
            return Err(Error::usage(format!("--{flag}: no fix says `{words}`; did you mean the topic `{near}`?")));
        }
        notices.push(Notice::new(format!("`{words}` is taken as a word; did you mean the topic `{near}`?")));
    }
    let quoted = |words: &str| format!("\"{}\"", words.trim_matches('"'));
    arguments.replace(Type::Topic, |written| Ok(vec![named(written).cloned().unwrap_or_else(|| quoted(written))]))?;
    Ok(notices)
}
