//! Turns SQLite's errors into messages that point at the place and suggest a near name.

use itertools::Itertools;
use rusqlite::ErrorCode;
use unicode_width::UnicodeWidthStr;

use super::schema;
use super::sql::Sql;
use crate::error::{Error, ErrorKind};
use crate::suggest::nearest;

/// How many characters are quoted on each side of the place.
const CONTEXT: usize = 50;

pub fn not_read_only(origin: &str) -> Error {
    Error::failed("only statements that read are allowed; `ingest` and `remove` change a store").at(origin)
}

/// `origin` is what messages call the report.
pub fn explain(error: rusqlite::Error, sql: &Sql, origin: &str) -> Error {
    let code = error.sqlite_error_code();
    let (message, offset) = match error {
        rusqlite::Error::MultipleStatement => {
            return Error::usage("give one statement at a time, or put each under a `-- @section NAME`").at(origin);
        }
        _ if code == Some(ErrorCode::AuthorizationForStatementDenied) => return not_read_only(origin),
        _ if code == Some(ErrorCode::OperationInterrupted) => return Error::new(ErrorKind::Interrupted, "interrupted"),
        // The offset may be into the text after a semicolon.
        rusqlite::Error::SqlInputError { msg, offset, sql: text, .. } => {
            (msg, usize::try_from(offset).ok().filter(|_| text == sql.text()))
        }
        rusqlite::Error::SqliteFailure(_, Some(message)) if code == Some(ErrorCode::Unknown) => (message, None),
        other => return Error::from(other),
    };
    if message.starts_with("cannot modify") {
        return not_read_only(origin);
    }
    let unknown = ["no such column: ", "no such table: "].into_iter().find_map(|start| message.strip_prefix(start));
    let offset = offset.or_else(|| sql.text().find(unknown?)).filter(|&offset| sql.text().is_char_boundary(offset));
    let hint = unknown.map(|name| hint(name, message.contains("table:"), sql.text())).unwrap_or_default();
    match offset {
        Some(offset) => Error::new(ErrorKind::Sql, format!("{message}{hint}\n{}", pointer(sql.text(), offset)))
            .at(format_args!("{origin}:{}", sql.line_at(offset))),
        None => Error::new(ErrorKind::Sql, format!("{message}{hint}")).at(origin),
    }
}

fn hint(written: &str, is_table: bool, sql: &str) -> String {
    let columns = schema::columns();
    let name = written.rsplit('.').next().unwrap_or(written);
    if name.contains(' ') {
        return String::new();
    }
    let sql = sql.to_lowercase();
    let used: Vec<&str> = sql.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let owners: Vec<&str> = columns.iter().filter(|column| column.name == name).map(|column| column.table).collect();
    if !is_table && !owners.is_empty() && (name != written || !owners.iter().any(|table| used.contains(table))) {
        return format!("; it is a column of `{}`", owners.join("`, `"));
    }
    let others = columns.iter().filter(|column| used.contains(&column.table) && !["", name].contains(&column.name));
    let near = match is_table {
        true => nearest(name, columns.iter().map(|column| column.table)),
        false => nearest(name, others.map(|column| column.name)),
    };
    if near.is_empty() {
        "; `relhist schema` lists the tables and columns".to_owned()
    } else {
        format!("; did you mean `{}`?", near.join("` or `"))
    }
}

/// The line around `offset`, with a caret under it.
fn pointer(sql: &str, offset: usize) -> String {
    let line = sql[..offset].rsplit('\n').next().unwrap_or_default();
    let before = line.chars().tail(CONTEXT).collect::<String>().replace('\t', " ");
    let after: String = sql[offset..].chars().take_while(|&c| c != '\n').take(CONTEXT).collect();
    format!("  {}{after}\n  {}^", before.trim_start(), " ".repeat(before.trim_start().width()))
}
