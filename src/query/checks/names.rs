//! Finds the projects, SIGs, authors, series, components and topics that the user named.

use itertools::Itertools;
use rusqlite::Connection;

use super::{Notice, Question, texts};
use crate::error::{Error, Result};
use crate::project_name;
use crate::query::types::Type;
use crate::reconcile::TOPIC_NAMES;
use crate::suggest::{advice, nearest};

impl Question<'_> {
    pub(super) fn check_names(&mut self) -> Result<()> {
        let Self { db, report, arguments, notices, ids, .. } = self;
        for name in arguments.texts(Type::Sig) {
            if let Some(message) = unknown(db, "sigs", "SIG", name)? {
                return Err(Error::usage(message));
            }
        }
        arguments.replace(Type::Author, |name| people_called(db, name))?;
        for name in arguments.texts(Type::Author) {
            // Asking after someone who has done nothing is a fair question.
            notices.extend(unknown(db, "authors", "author", name)?.map(Notice::new));
        }
        for series in arguments.texts(Type::Series) {
            let sql = format!("SELECT 1 FROM versions WHERE project_id IN {ids} AND series = ?");
            if !db.prepare(&sql)?.exists([series])? {
                notices.push(Notice::gap(format!("no series {series}; `relhist query releases` lists the versions")));
            }
        }
        for name in report.component.iter().flat_map(|parameter| arguments.texts_of(parameter)) {
            let all = format!(
                "SELECT DISTINCT component FROM versions v JOIN entries e ON e.version_id = v.id
                 WHERE v.project_id IN {ids} AND component NOT NULL"
            );
            let meant = format!("{all} AND instr(lower(component) || '.', lower(?) || '.') = 1");
            if !db.prepare(&meant)?.exists([name])? {
                notices.push(Notice::gap(format!("no component `{name}`{}", advice(name, &texts(db, &all, [])?))));
            }
        }
        Ok(())
    }

    /// Words that are near a topic's name get a notice, since "trace" is no slip for `race`. If no fix has them, they are one.
    pub(super) fn check_topics(&mut self) -> Result<()> {
        let Self { db, arguments, notices, ids, .. } = self;
        if !arguments.has(Type::Topic) {
            return Ok(());
        }
        let mut names = texts(db, "SELECT trim(value ->> 'name') FROM _settings s, json_each(s.json, '$.topics')", [])?;
        names.extend(TOPIC_NAMES.iter().map(|name| name.to_string()));
        let named = |written: &str| names.iter().find(|name| name.to_lowercase() == written.to_lowercase());
        let may_be_a_slip = |text: &str| named(text).is_none() && !text.starts_with('"') && !text.contains(' ');
        for (flag, word) in arguments.named_texts(Type::Topic).filter(|(_, text)| may_be_a_slip(text)) {
            let Some(&near) = nearest(word, names.iter().map(String::as_str)).first() else { continue };
            let sql = format!(
                "SELECT 1 FROM contributions WHERE project_id IN {ids} AND (kind = 'fix' OR is_security) AND mentions(text, ?)"
            );
            if !db.prepare(&sql)?.exists([word])? {
                return Err(Error::usage(format!("--{flag}: no fix says `{word}`; did you mean the topic `{near}`?")));
            }
            notices.push(Notice::new(format!("`{word}` is taken as a word; did you mean the topic `{near}`?")));
        }
        let quoted = |words: &str| format!("\"{}\"", words.trim_matches('"'));
        arguments.replace(Type::Topic, |written| Ok(vec![named(written).cloned().unwrap_or_else(|| quoted(written))]))
    }
}

/// Its whole name.
pub fn project_called(db: &Connection, written: &str) -> Result<String> {
    let names = texts(db, "SELECT name FROM projects ORDER BY name", [])?;
    if let Some(name) = project_name::find(&names, String::as_str, written) {
        return Ok(name.clone());
    }
    Err(Error::usage(match names.iter().filter(|name| project_name::is_meant_by(name, written)).join(" or ") {
        meant if meant.is_empty() => format!("no project `{written}` in the store{}", advice(written, &names)),
        meant => format!("`{written}` may be {meant}; give the whole name"),
    }))
}

/// The names that show for those who go by `alias`. Two projects may each have someone by that name.
pub fn people_called(db: &Connection, alias: &str) -> Result<Vec<String>> {
    let sql = "SELECT name FROM authors
               WHERE id IN (SELECT author_id FROM author_aliases WHERE alias = ?1 COLLATE NOCASE) ORDER BY name = ?1, name";
    let names = texts(db, sql, [alias])?;
    Ok(if names.is_empty() { vec![alias.to_owned()] } else { names })
}

/// What to tell the user, if the table lacks the name.
fn unknown(db: &Connection, table: &str, noun: &str, name: &str) -> Result<Option<String>> {
    if db.prepare(&format!("SELECT 1 FROM {table} WHERE name = ?"))?.exists([name])? {
        return Ok(None);
    }
    let known = texts(db, &format!("SELECT name FROM {table} ORDER BY name"), [])?;
    Ok(Some(format!("no {noun} `{name}` in the store{}", advice(name, &known))))
}
