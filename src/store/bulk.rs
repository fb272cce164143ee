//! Writes many rows with few statements, and of those that are stored already only the ones that differ.

use itertools::Itertools;
use rusqlite::params_from_iter;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::Writer;
use crate::error::Result;
use crate::parallel;

/// Each statement opens its tables and indexes anew, which costs more than a small row does.
const BATCH_SIZES: [usize; 3] = [32, 6, 1];
/// Few rows have more bytes.
const ROW_SIZE: usize = 512;

pub struct Table {
    pub name: &'static str,
    /// The first `keys` of them are integers, and tell which rows a changed one replaces.
    pub columns: &'static str,
    pub keys: usize,
    /// The condition that finds the rows of the project `?1`.
    pub scope: &'static str,
}

/// What a project has in one table: for each row a digest, and its keys.
type Digests = FxHashMap<u128, [i64; 2]>;

/// By the tables' names.
pub type StoredRows = FxHashMap<&'static str, Digests>;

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

    pub(super) fn digests_of(&self, Table { name, columns, keys, scope }: &Table, project_id: i64) -> Result<Digests> {
        let (count, mut buffer) = (columns.split(',').count(), Vec::new());
        let rows = self.all(&format!("SELECT {columns} FROM {name} WHERE {scope}"), [project_id], |row| {
            let values = (0..count).map(|column| row.get_ref_unwrap(column));
            Ok((digest(values, &mut buffer), [row.get(0)?, row.get(keys - 1)?]))
        })?;
        Ok(rows.into_iter().collect())
    }

    /// Makes a project's rows in the table equal to those that `row` gives for the indexes below `count`.
    pub(super) fn sync<'a, const N: usize>(
        &self,
        Table { name, columns, keys, .. }: &Table,
        stored: &mut StoredRows,
        count: usize,
        row: impl Fn(usize) -> [ValueRef<'a>; N] + Sync,
    ) -> Result<()> {
        let insert = format!("INSERT OR IGNORE INTO {name} ({columns})");
        let Some(mut outdated) = stored.remove(name).filter(|digests| !digests.is_empty()) else {
            return self.insert(&insert, (0..count).map(row));
        };
        let digests = parallel::each(count, |index| digest(row(index), &mut Vec::with_capacity(ROW_SIZE)));
        let added = Vec::from_iter(digests.iter().positions(|digest| outdated.remove(digest).is_none()).map(row));
        let key = columns.split(',').take(*keys).map(|column| format!("{column} = ?")).join(" AND ");
        let delete = format!("DELETE FROM {name} WHERE {key}");
        for values in outdated.values() {
            self.run(&delete, params_from_iter(&values[..*keys]))?;
        }
        self.insert(&insert, added)
    }
}

pub fn text<'a>(value: impl Into<Option<&'a str>>) -> ValueRef<'a> {
    value.into().map_or(ValueRef::Null, ValueRef::from)
}

pub fn number(value: impl Into<i64>) -> ValueRef<'static> {
    ValueRef::Integer(value.into())
}

pub fn maybe(value: Option<i64>) -> ValueRef<'static> {
    value.map_or(ValueRef::Null, ValueRef::Integer)
}

fn digest<'a>(values: impl IntoIterator<Item = ValueRef<'a>>, buffer: &mut Vec<u8>) -> u128 {
    buffer.clear();
    for value in values {
        let (kind, number, bytes) = match value {
            ValueRef::Integer(number) => (1, number, &[][..]),
            ValueRef::Text(bytes) => (2, bytes.len() as i64, bytes),
            _ => (0, 0, &[][..]),
        };
        buffer.push(kind);
        buffer.extend_from_slice(&number.to_le_bytes());
        buffer.extend_from_slice(bytes);
    }
    xxh3_128(buffer)
}
