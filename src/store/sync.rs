//! Makes a project's rows in a table equal to the given ones, and writes only those that differ.

use rusqlite::params_from_iter;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::Writer;
use crate::error::Result;

pub struct Table {
    pub name: &'static str,
    /// The first `keys` of them are integers, and tell which rows a changed one replaces.
    pub columns: &'static str,
    pub keys: usize,
    /// The condition that finds the rows of the project `?1`.
    pub scope: &'static str,
}

/// What a project has in some tables: for each row a digest, and its keys.
#[derive(Default)]
pub struct StoredRows(FxHashMap<&'static str, FxHashMap<u128, [i64; 2]>>);

impl Writer {
    pub(super) fn read_digests(&self, tables: &[&Table], project_id: i64) -> Result<StoredRows> {
        let (mut stored, mut buffer) = (StoredRows::default(), Vec::new());
        for Table { name, columns, keys, scope } in tables {
            let count = columns.split(',').count();
            let rows = self.all(&format!("SELECT {columns} FROM {name} WHERE {scope}"), [project_id], |row| {
                let values = (0..count).map(|column| row.get_ref_unwrap(column));
                Ok((digest(values, &mut buffer), [row.get(0)?, row.get(keys - 1)?]))
            })?;
            stored.0.insert(name, rows.into_iter().collect());
        }
        Ok(stored)
    }

    pub(super) fn sync<'a, const N: usize>(
        &self,
        table: &Table,
        stored: &mut StoredRows,
        rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
    ) -> Result<()> {
        let (Table { name, columns, keys, .. }, mut buffer) = (table, Vec::new());
        let (insert, mut outdated) =
            (format!("INSERT OR IGNORE INTO {name} ({columns})"), stored.0.remove(name).unwrap_or_default());
        if outdated.is_empty() {
            return self.insert(&insert, rows);
        }
        let added = Vec::from_iter(
            rows.into_iter().filter(|row| outdated.remove(&digest(row.iter().copied(), &mut buffer)).is_none()),
        );
        let key = Vec::from_iter(columns.split(',').take(*keys).map(|column| format!("{column} = ?"))).join(" AND ");
        let delete = format!("DELETE FROM {name} WHERE {key}");
        for values in outdated.values() {
            self.run(&delete, params_from_iter(&values[..*keys]))?;
        }
        self.insert(&insert, added)
    }
}

fn digest<'a>(values: impl Iterator<Item = ValueRef<'a>>, buffer: &mut Vec<u8>) -> u128 {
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
