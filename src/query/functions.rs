//! The SQL functions that relhist adds. The stored schema needs none of them.

use regex::bytes::Regex;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;

use super::search::{fts_query, unindexed_words};
use crate::error::Result;
use crate::version::{Scheme, Version};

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
    db.create_scalar_function("fts_query", 1, flags, |call| Ok(text(call.get_raw(0)).map(|words| fts_query(&words))))?;
    db.create_scalar_function("unindexed_words", 1, flags, |call| {
        Ok(text(call.get_raw(0))
            .and_then(|words| unindexed_words(&words))
            .map(|words| serde_json::json!(words).to_string()))
    })?;
    db.create_scalar_function("regexp", 2, flags, |call| {
        let Some(subject) = text(call.get_raw(1)).filter(|_| call.get_raw(0) != ValueRef::Null) else {
            return Ok(None);
        };
        let pattern = call.get_or_create_aux(0, |pattern| Regex::new(&text(pattern).unwrap_or_default()))?;
        Ok(Some(pattern.is_match(subject.as_bytes())))
    })?;
    Ok(())
}

fn text(value: ValueRef) -> Option<String> {
    match value {
        ValueRef::Null => None,
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
    }
}

/// NULL for what is no version.
fn version(call: &Context) -> rusqlite::Result<Option<Version>> {
    let refuse = |message: String| rusqlite::Error::UserFunctionError(message.into());
    if matches!(call.get_raw(0), ValueRef::Real(_)) {
        return Err(refuse("put the version in quotes: as a number, 1.10 is 1.1".to_owned()));
    }
    let scheme = match (call.len() > 1).then(|| text(call.get_raw(1))).flatten() {
        Some(name) => Scheme::from_name(&name).ok_or_else(|| {
            refuse(format!("unknown version scheme `{name}`; there are: {}", Scheme::NAMES.join(", ")))
        })?,
        None => Scheme::Semantic,
    };
    Ok(text(call.get_raw(0)).and_then(|text| Version::parse(&text, scheme)))
}
