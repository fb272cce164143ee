//! Inserts many rows with few statements.

use rusqlite::types::ValueRef;

use super::Writer;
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

impl Writer {
    /// `head` is a statement up to its `VALUES`.
    pub(super) fn insert<'a, const N: usize>(
        &self,
        head: &str,
        rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
    ) -> Result<()> {
        let mut pending: Vec<[ValueRef; N]> = Vec::with_capacity(BATCH_SIZES[0]);
        let mut rows = rows.into_iter().fuse();
        for size in BATCH_SIZES {
            pending.extend(rows.by_ref().take(size.saturating_sub(pending.len())));
            if pending.len() < size {
                continue;
            }
            let row = format!(",({}?)", "?,".repeat(N - 1));
            let mut statement = self.db.prepare_cached(&format!("{head} VALUES {}", &row.repeat(size)[1..]))?;
            while pending.len() >= size {
                for (index, value) in pending.drain(..size).flatten().enumerate() {
                    statement.raw_bind_parameter(index + 1, value)?;
                }
                statement.raw_execute()?;
                pending.extend(rows.by_ref().take(size.saturating_sub(pending.len())));
            }
        }
        Ok(())
    }
}
