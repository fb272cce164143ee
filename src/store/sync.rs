//! Makes a project's rows in a table equal to the given ones, and writes only those that differ.

use rusqlite::params_from_iter;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::{Writer, batch};
use crate::error::Result;

pub struct Table {
    pub name: &'static str,
    /// The first `keys` of them are integers, and tell which rows a changed one replaces.
    pub columns: &'static str,
    pub keys: usize,
    /// The condition that finds the rows of the project `?1`.
    pub scope: &'static str,
}

impl Writer {
    pub(super) fn sync<'a, const N: usize>(
        &self,
        table: &Table,
        project_id: i64,
        rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
    ) -> Result<()> {
        let (Table { name, columns, keys, scope }, mut buffer) = (table, Vec::new());
        let insert = format!("INSERT OR IGNORE INTO {name} ({columns})");
        let stored = self.all(&format!("SELECT {columns} FROM {name} WHERE {scope}"), [project_id], |row| {
            let values: [ValueRef; N] = std::array::from_fn(|column| row.get_ref_unwrap(column));
            Ok((digest(&values, &mut buffer), [0, keys - 1].map(|column| values[column].as_i64().unwrap_or_default())))
        })?;
        if stored.is_empty() {
            return batch::insert(&self.db, &insert, rows);
        }
        let mut outdated = FxHashMap::from_iter(stored);
        let added = Vec::from_iter(rows.into_iter().filter(|row| outdated.remove(&digest(row, &mut buffer)).is_none()));
        let key = Vec::from_iter(columns.split(',').take(*keys).map(|column| format!("{column} = ?"))).join(" AND ");
        let delete = format!("DELETE FROM {name} WHERE {key}");
        for values in outdated.values() {
            self.run(&delete, params_from_iter(&values[..*keys]))?;
        }
        batch::insert(&self.db, &insert, added)
    }
}

fn digest(values: &[ValueRef], buffer: &mut Vec<u8>) -> u128 {
    buffer.clear();
    for value in values {
        let (kind, number, bytes) = match *value {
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
