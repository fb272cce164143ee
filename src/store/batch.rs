//! Inserts many rows with few statements.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use crate::error::Result;

/// Each statement opens its tables and indexes anew, which costs more than a small row does.
const BATCH_SIZES: [usize; 3] = [32, 6, 1];

pub fn text<'a>(value: impl Into<Option<&'a str>>) -> ValueRef<'a> {
    value.into().map_or(ValueRef::Null, ValueRef::from)
}

pub fn number(value: impl Into<i64>) -> ValueRef<'static> {
    ValueRef::Integer(value.into())
}

pub fn maybe(value: Option<i64>) -> ValueRef<'static> {
    value.map_or(ValueRef::Null, ValueRef::Integer)
}

/// `head` is a statement up to its `VALUES`. With `OR FAIL` or `OR IGNORE` in it, SQLite keeps no statement journal.
pub fn insert<'a, const N: usize>(
    db: &Connection,
    head: &str,
    rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
) -> Result<()> {
    let rows: Vec<[ValueRef; N]> = rows.into_iter().collect();
    let mut rest = &rows[..];
    for size in BATCH_SIZES {
        if rest.len() < size {
            continue;
        }
        let row = format!("({})", ["?"; N].join(","));
        let mut statement = db.prepare_cached(&format!("{head} VALUES {}", vec![row; size].join(",")))?;
        let batches = rest.chunks_exact(size);
        rest = batches.remainder();
        for batch in batches {
            for (index, value) in batch.as_flattened().iter().enumerate() {
                statement.raw_bind_parameter(index + 1, value)?;
            }
            statement.raw_execute()?;
        }
    }
    Ok(())
}
