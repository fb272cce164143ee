//! The SQL functions that relhist adds. The stored schema needs none of them.

use std::borrow::Cow;
use std::cell::RefCell;

use regex::bytes::Regex;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ToSql};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::search::{fts_query, unindexed_words};
use super::types::in_any_scheme;
use crate::error::Result;
use crate::reconcile::{event_in, mentions};
use crate::symbols::has_token;
use crate::version::{Scheme, Version};

const KEPT_PATTERNS: usize = 32;

pub const PURE: FunctionFlags =
    FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC).union(FunctionFlags::SQLITE_INNOCUOUS);

pub fn register(db: &Connection) -> Result<()> {
    for arity in [1, 2] {
        db.create_scalar_function("version_key", arity, PURE, |call| Ok(version(call)?.map(|it| it.sort_key)))?;
        db.create_scalar_function("version_series", arity, PURE, |call| Ok(version(call)?.map(|it| it.series)))?;
    }
    db.create_scalar_function("is_major_step", 2, PURE, |call| {
        let [from, to] = [0, 1].map(|index| in_any_scheme(&text(call, index)?));
        Ok(from.zip(to).is_some_and(|(from, to)| from.is_incompatible_with(&to)))
    })?;
    of_texts(db, "fts_query", |[words]| fts_query(words))?;
    of_texts(db, "unindexed_words", |[words]| unindexed_words(words).map(|words| json!(words).to_string()))?;
    // SQLite's own `lower` knows only ASCII.
    of_texts(db, "_folded", |[text]| text.to_lowercase())?;
    of_texts(db, "has_token", |[text, name]| has_token(text, name))?;
    of_texts(db, "mentions", |[text, words]| mentions(text, words))?;
    of_texts(db, "event_in", |[text, name]| event_in(text, name))?;
    // SQLite keeps a compiled pattern only where it is a constant, and only for one statement.
    let compiled: RefCell<FxHashMap<String, Regex>> = RefCell::default();
    db.create_scalar_function("regexp", 2, PURE, move |call| {
        let Some((pattern, subject)) = text(call, 0).zip(text(call, 1)) else { return Ok(None) };
        let mut compiled = compiled.borrow_mut();
        if !compiled.contains_key(&*pattern) {
            if compiled.len() == KEPT_PATTERNS {
                compiled.clear();
            }
            compiled.insert(pattern.to_string(), Regex::new(&pattern).map_err(|error| refusal(error.to_string()))?);
        }
        Ok(Some(compiled[&*pattern].is_match(subject.as_bytes())))
    })?;
    Ok(())
}

/// A function that is NULL if any of its arguments is.
fn of_texts<const N: usize, T: ToSql + 'static>(
    db: &Connection,
    name: &str,
    function: fn([&str; N]) -> T,
) -> Result<()> {
    Ok(db.create_scalar_function(name, N as i32, PURE, move |call| {
        let texts: [_; N] = std::array::from_fn(|index| text(call, index));
        Ok(texts.iter().all(Option::is_some).then(|| function(texts.each_ref().map(|it| it.as_deref().unwrap_or("")))))
    })?)
}

fn text<'a>(call: &'a Context, index: usize) -> Option<Cow<'a, str>> {
    match call.get_raw(index) {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string().into()),
        ValueRef::Real(number) => Some(number.to_string().into()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
    }
}

pub fn refusal(message: String) -> rusqlite::Error {
    rusqlite::Error::UserFunctionError(message.into())
}

/// NULL for what is no version.
fn version(call: &Context) -> rusqlite::Result<Option<Version>> {
    if matches!(call.get_raw(0), ValueRef::Real(_)) {
        return Err(refusal("put the version in quotes: as a number, 1.10 is 1.1".to_owned()));
    }
    let name = (call.len() > 1).then(|| text(call, 1)).flatten().unwrap_or(Scheme::Semantic.name().into());
    let unknown = || refusal(format!("unknown version scheme `{name}`; there are: {}", Scheme::NAMES.join(", ")));
    let scheme = Scheme::from_name(&name).ok_or_else(unknown)?;
    Ok(text(call, 0).and_then(|text| Version::parse(&text, scheme)))
}
