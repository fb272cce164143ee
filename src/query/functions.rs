//! The SQL functions that relhist adds. The stored schema needs none of them.

use std::borrow::Cow;
use std::cell::RefCell;

use regex::bytes::Regex;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::search::{fts_query, unindexed_words};
use crate::error::Result;
use crate::reconcile::{event_in, mentions};
use crate::symbols::has_token;
use crate::version::{Scheme, Version};

const KEPT_PATTERNS: usize = 32;

pub fn register(db: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_INNOCUOUS;
    for arity in [1, 2] {
        db.create_scalar_function("version_key", arity, flags, |call| {
            Ok(version(call)?.map(|version| version.sort_key))
        })?;
        db.create_scalar_function("version_series", arity, flags, |call| {
            Ok(version(call)?.and_then(|version| version.series))
        })?;
    }
    db.create_scalar_function("is_major_step", 2, flags, |call| {
        // The schemes agree on the first numbers, but only Debian's reads an epoch such as `1:`.
        let [from, to] = [0, 1].map(|index| {
            let text = text(call.get_raw(index))?;
            Version::parse(&text, Scheme::Semantic).or_else(|| Version::parse(&text, Scheme::Debian))
        });
        Ok(from.zip(to).is_some_and(|(from, to)| from.is_incompatible_with(&to)))
    })?;
    db.create_scalar_function("fts_query", 1, flags, |call| Ok(text(call.get_raw(0)).map(|words| fts_query(&words))))?;
    db.create_scalar_function("unindexed_words", 1, flags, |call| {
        Ok(text(call.get_raw(0))
            .and_then(|words| unindexed_words(&words))
            .map(|words| serde_json::json!(words).to_string()))
    })?;
    // SQLite's own `lower` knows only ASCII.
    db.create_scalar_function("_folded", 1, flags, |call| Ok(text(call.get_raw(0)).map(|text| text.to_lowercase())))?;
    db.create_scalar_function("has_token", 2, flags, |call| {
        Ok(two_texts(call).map(|(text, name)| has_token(&text, &name)))
    })?;
    db.create_scalar_function("mentions", 2, flags, |call| {
        Ok(two_texts(call).map(|(text, words)| mentions(&text, &words)))
    })?;
    db.create_scalar_function("event_in", 2, flags, |call| {
        Ok(two_texts(call).and_then(|(text, name)| event_in(&text, &name)))
    })?;
    // SQLite keeps a compiled pattern only where it is a constant, and only for one statement.
    let compiled: RefCell<FxHashMap<String, Regex>> = RefCell::default();
    db.create_scalar_function("regexp", 2, flags, move |call| {
        let Some((pattern, subject)) = two_texts(call) else { return Ok(None) };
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

pub fn text(value: ValueRef<'_>) -> Option<Cow<'_, str>> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string().into()),
        ValueRef::Real(number) => Some(number.to_string().into()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes)),
    }
}

fn two_texts<'a>(call: &'a Context) -> Option<(Cow<'a, str>, Cow<'a, str>)> {
    text(call.get_raw(0)).zip(text(call.get_raw(1)))
}

fn refusal(message: String) -> rusqlite::Error {
    rusqlite::Error::UserFunctionError(message.into())
}

/// NULL for what is no version.
fn version(call: &Context) -> rusqlite::Result<Option<Version>> {
    if matches!(call.get_raw(0), ValueRef::Real(_)) {
        return Err(refusal("put the version in quotes: as a number, 1.10 is 1.1".to_owned()));
    }
    let scheme = match (call.len() > 1).then(|| text(call.get_raw(1))).flatten() {
        Some(name) => Scheme::from_name(&name).ok_or_else(|| {
            refusal(format!("unknown version scheme `{name}`; there are: {}", Scheme::NAMES.join(", ")))
        })?,
        None => Scheme::Semantic,
    };
    Ok(text(call.get_raw(0)).and_then(|text| Version::parse(&text, scheme)))
}
