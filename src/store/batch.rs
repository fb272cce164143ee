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

/// `head` is a statement up to its `VALUES`.
pub fn insert<'a, const N: usize>(
    db: &Connection,
    head: &str,
    rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
) -> Result<()> {
    insert_in_batches(db, head, rows, &BATCH_SIZES)
}

/// For a table that may have an index that rows enter all over. A statement of several rows first copies each page that
/// it touches, so there one row at a time is quicker.
pub fn insert_scattered<'a, const N: usize>(
    db: &Connection,
    has_index: bool,
    head: &str,
    rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
) -> Result<()> {
    insert_in_batches(db, head, rows, if has_index { &[1] } else { &BATCH_SIZES })
}

fn insert_in_batches<'a, const N: usize>(
    db: &Connection,
    head: &str,
    rows: impl IntoIterator<Item = [ValueRef<'a>; N]>,
    sizes: &[usize],
) -> Result<()> {
    let mut pending: Vec<[ValueRef; N]> = Vec::with_capacity(sizes[0]);
    let mut rows = rows.into_iter().fuse();
    for &size in sizes {
        pending.extend(rows.by_ref().take(size.saturating_sub(pending.len())));
        if pending.len() < size {
            continue;
        }
        let row = format!(",({}?)", "?,".repeat(N - 1));
        let mut statement = db.prepare_cached(&format!("{head} VALUES {}", &row.repeat(size)[1..]))?;
        // Parameters start as NULL, and keep their values for the next batch. Most columns repeat themselves.
        let mut bound = vec![ValueRef::Null; size * N];
        while pending.len() >= size {
            for (index, (value, bound)) in pending.drain(..size).flatten().zip(&mut bound).enumerate() {
                if std::mem::replace(bound, value) != value {
                    statement.raw_bind_parameter(index + 1, value)?;
                }
            }
            statement.raw_execute()?;
            pending.extend(rows.by_ref().take(size.saturating_sub(pending.len())));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzzing::seeded;

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn rows_arrive_as_given_however_they_repeat(
            calls in prop::collection::vec(prop::collection::vec((prop::option::of(0..2_i64), prop::option::of("[ab]?")), 0..110), 1..4)
        ) {
            let db = Connection::open_in_memory().unwrap();
            db.execute_batch("CREATE TABLE pairs (a, b)").unwrap();
            for rows in &calls {
                insert(&db, "INSERT INTO pairs", rows.iter().map(|(a, b)| [maybe(*a), text(b.as_deref())])).unwrap();
            }
            let mut select = db.prepare("SELECT a, b FROM pairs ORDER BY rowid").unwrap();
            let stored = select.query_map([], |row| row.try_into()).unwrap().map(|row| row.unwrap());
            prop_assert_eq!(stored.collect::<Vec<(Option<i64>, Option<String>)>>(), calls.concat());
        }
    }
}
