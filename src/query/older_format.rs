//! Answers from a store of format 1, without changing it.
//!
//! A user's SQL sees the file as it is. Our reports and includes are written for format 2, so for them temporary views
//! stand in for it. They hold only what format 1 can tell, which is why a user's SQL may not read what they add.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::Connection;

use super::lexer;
use super::report::{Provenance, Report};
use crate::error::{Error, Result};

/// What stands in for a new column of an old table.
fn stand_in_value(table: &str, column: &str) -> &'static str {
    match (table, column) {
        (_, "is_security") => "kind = 'security'",
        (_, "is_removal") => "kind = 'removal'",
        (_, "is_deprecation") => "kind = 'deprecation'",
        (_, "is_warning" | "is_backfill" | "is_pending") => "0",
        ("entry_authors", "role") => "'author'",
        _ => "NULL",
    }
}

pub fn needs_upgrade(report: &Report) -> Error {
    let subject = if report.provenance == Provenance::Typed { "this SQL" } else { &report.origin };
    Error::failed(format!(
        "{subject} needs a store of format 2, and this one has format 1; \
         run `relhist ingest` on its sources, or `relhist ingest --reparse`, to upgrade it"
    ))
}

pub struct StandIns {
    /// The statements that make the temporary views.
    pub sql: String,
    /// The columns that a `SELECT *` of the user's must not show.
    pub hidden_columns: BTreeSet<String>,
}

/// For a report that compiles on `current`, an empty store of the current format, but not on `old`.
pub fn stand_ins(old: &Connection, current: &Connection, report: &Report) -> Result<StandIns> {
    let (old, current) = (tables(old)?, tables(current)?);
    let sql = current.iter().filter_map(|(name, table)| stand_in(name, table, old.get(name))).collect();
    if report.provenance == Provenance::BuiltIn {
        return Ok(StandIns { sql, hidden_columns: BTreeSet::new() });
    }
    let own_sql: String = report.all_sql().map(|sql| sql.own_text()).collect();
    let (used, defined) = lexer::used_and_defined_names(&own_sql);
    let new_names = &new_names(&old, &current) - &defined;
    match report.all_sql().any(|sql| sql.has_includes()) && new_names.is_disjoint(&used) {
        true => Ok(StandIns { sql, hidden_columns: new_names }),
        false => Err(needs_upgrade(report)),
    }
}

struct Table {
    columns: Vec<String>,
    /// For a view, what follows its `CREATE`.
    view: Option<String>,
}

type Tables = BTreeMap<String, Table>;

fn tables(db: &Connection) -> Result<Tables> {
    let mut statement = db.prepare(
        "SELECT t.name, group_concat(c.name), iif(t.type = 'view', substr(t.sql, length('CREATE ') + 1), NULL)
         FROM sqlite_schema t, pragma_table_info(t.name) c
         WHERE t.type IN ('table', 'view') AND t.name NOT GLOB 'sqlite_*' AND t.name NOT GLOB '*_fts*'
         GROUP BY t.name",
    )?;
    let table = |row: &rusqlite::Row| {
        let columns = row.get_ref(1)?.as_str()?.split(',').map(str::to_owned).collect();
        Ok((row.get(0)?, Table { columns, view: row.get(2)? }))
    };
    Ok(statement.query_map([], table)?.collect::<rusqlite::Result<_>>()?)
}

/// None if the old table will do. A temporary view hides a table of its name, also from other temporary views.
fn stand_in(name: &str, table: &Table, old: Option<&Table>) -> Option<String> {
    if let Some(view) = &table.view {
        return Some(format!("CREATE TEMP {view};\n"));
    }
    let added = table.columns.iter().filter(|column| old.is_none_or(|old| !old.columns.contains(column)));
    let select = match (old, added.collect::<Vec<_>>()) {
        (_, added) if added.is_empty() => return None,
        (Some(_), added) => {
            let added: Vec<String> =
                added.iter().map(|column| format!("{} AS {column}", stand_in_value(name, column))).collect();
            format!("SELECT *, {} FROM main.{name}", added.join(", "))
        }
        (None, all) => {
            let all: Vec<String> = all.iter().map(|column| format!("NULL AS {column}")).collect();
            format!("SELECT {} WHERE false", all.join(", "))
        }
    };
    Some(format!("CREATE TEMP VIEW {name} AS {select};\n"))
}

/// The names of the new tables, and of the new columns of old ones, that mean nothing in the old format.
fn new_names(old: &Tables, current: &Tables) -> BTreeSet<String> {
    let names_in = |tables: &Tables| -> BTreeSet<String> {
        let of_old_tables = tables.iter().filter(|(name, _)| old.contains_key(*name));
        of_old_tables.flat_map(|(_, table)| &table.columns).chain(tables.keys()).cloned().collect()
    };
    &names_in(current) - &names_in(old)
}
