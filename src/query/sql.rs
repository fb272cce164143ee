//! SQL that remembers where each of its lines came from, so that an error can point at the place in the file.

use std::ops::Range;

use itertools::Itertools;
use rusqlite::{Connection, ErrorCode, Statement};
use unicode_width::UnicodeWidthStr;

use super::{lexer, schema};
use crate::error::{Error, ErrorKind, Result};
use crate::suggest::nearest;

/// How many characters are quoted on each side of the place of an error.
const CONTEXT: usize = 50;

#[derive(Debug, Clone, Default)]
pub struct Sql {
    text: String,
    /// For each line, its number in the report's file. All that an `@include` brings has the number of that line.
    lines: Vec<usize>,
}

impl Sql {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_blank(&self) -> bool {
        lexer::is_blank(&self.text)
    }

    /// Refuses a statement that does anything but read. `origin` is what messages call the report.
    pub fn prepare<'a>(&self, db: &'a Connection, origin: &str) -> Result<Statement<'a>> {
        let statement = db.prepare(&self.text).map_err(|error| self.explain(error, origin))?;
        if statement.readonly() && statement.column_count() > 0 { Ok(statement) } else { Err(not_read_only(origin)) }
    }

    /// Turns an error of SQLite's into a message that points at the place and suggests a near name.
    pub fn explain(&self, error: rusqlite::Error, origin: &str) -> Error {
        let code = error.sqlite_error_code();
        let (message, offset) = match error {
            rusqlite::Error::MultipleStatement => {
                return Error::usage("give one statement at a time, or put each under a `-- @section NAME`").at(origin);
            }
            _ if code == Some(ErrorCode::AuthorizationForStatementDenied) => return not_read_only(origin),
            _ if code == Some(ErrorCode::OperationInterrupted) => {
                return Error::new(ErrorKind::Interrupted, "interrupted");
            }
            // The offset may be into the text after a semicolon.
            rusqlite::Error::SqlInputError { msg, offset, sql: text, .. } => {
                (msg, usize::try_from(offset).ok().filter(|_| text == self.text))
            }
            rusqlite::Error::SqliteFailure(_, Some(message)) if code == Some(ErrorCode::Unknown) => (message, None),
            other => return Error::from(other),
        };
        if message.starts_with("cannot modify") {
            return not_read_only(origin);
        }
        let unknown = ["no such column: ", "no such table: "].into_iter().find_map(|start| message.strip_prefix(start));
        let offset = offset.or_else(|| self.text.find(unknown?)).filter(|&offset| self.text.is_char_boundary(offset));
        let hint = unknown.map(|name| hint(name, message.contains("table:"), &self.text)).unwrap_or_default();
        match offset {
            Some(offset) => Error::new(ErrorKind::Sql, format!("{message}{hint}\n{}", pointer(&self.text, offset)))
                .at(format_args!("{origin}:{}", self.line_at(offset))),
            None => Error::new(ErrorKind::Sql, format!("{message}{hint}")).at(origin),
        }
    }

    pub fn push(&mut self, indent: &str, text: &str, line: usize) {
        self.text.extend([indent, text, "\n"]);
        self.lines.push(line);
    }

    /// After the last token, so in no comment.
    pub fn push_comma(&mut self) {
        let last_line = self.text.trim_end().rfind('\n').unwrap_or(0);
        self.text.insert(last_line + lexer::code_end(&self.text[last_line..]), ',');
    }

    pub fn remove(&mut self, text: Range<usize>) {
        // Two lines become one, which has the number of the second if anything is left of that.
        let kept = usize::from(self.text[text.end..].starts_with('\n'));
        self.lines.drain(self.index_at(text.start) + kept..self.index_at(text.end) + kept);
        self.text = lexer::joined([&self.text[..text.start], &self.text[text.end..]]);
    }

    /// Such that each parameter's value can take its place and stay a value. -3 in `5-:n` would start a comment, and
    /// 2 in `ORDER BY :n` would be the number of a column.
    pub fn padded(&self) -> Self {
        let tokens = Vec::from_iter(lexer::tokens(&self.text));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.parameter().is_some()) {
            let clause = tokens[..at].iter().rfind(|it| it.depth == token.depth && it.is("( select by limit"));
            let starts_a_term = clause.is_some_and(|it| it.is("by")) && tokens[at - 1].is("by , + -");
            let [open, close] = if starts_a_term { ["coalesce(", ", NULL)"] } else { ["", ""] };
            pieces.extend([&self.text[done..token.start], open, token.text, close]);
            done = token.end();
        }
        Self { text: lexer::joined(pieces.into_iter().chain([&self.text[done..]])), lines: self.lines.clone() }
    }

    /// The file's line for a byte offset into the text.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.get(self.index_at(offset)).or(self.lines.last()).copied().unwrap_or(1)
    }

    fn index_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// All that stands before the statement's own SELECT, which is its WITH clause if it has one.
    pub fn with_clause(&self) -> Self {
        match lexer::main_select(&self.text) {
            Some(end) => {
                Self { text: format!("{}\n", &self.text[..end]), lines: self.lines[..=self.index_at(end)].to_vec() }
            }
            None => self.clone(),
        }
    }

    /// Takes its name from a table of the WITH clause, so that a temporary table can stand in for it. Gives the
    /// statement that makes that one.
    pub fn set_aside(&mut self, table: &str) -> Option<Self> {
        self.text.insert(lexer::table_name(&self.text, table)?, '_');
        let Self { text, lines } = self.with_clause();
        Some(Self { text: format!("CREATE TEMP TABLE {table} AS {text} SELECT * FROM _{table}"), lines })
    }

    /// This WITH clause in front of `statement`. If that has a WITH clause too, the two become one.
    pub fn followed_by(&self, statement: &Self) -> Self {
        let mut rest = statement.text.clone();
        if let Some(keywords) = lexer::leading_with(&rest).filter(|_| !self.is_blank()) {
            // The line breaks stay, since `lines` counts them.
            let breaks = "\n".repeat(rest[keywords.clone()].matches('\n').count());
            rest.replace_range(keywords, &format!(",{breaks}"));
        }
        Self { text: self.text.clone() + &rest, lines: [&self.lines[..], &statement.lines].concat() }
    }
}

fn not_read_only(origin: &str) -> Error {
    Error::failed("only statements that read are allowed; `ingest` and `remove` change a store").at(origin)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn sql(first_line: usize, text: &str) -> Sql {
        let mut sql = Sql::default();
        for (number, text) in (first_line..).zip(text.lines()) {
            sql.push("", text, number);
        }
        sql
    }

    #[test]
    fn two_with_clauses_become_one_and_keep_their_lines() {
        let first = sql(1, "WITH a AS (SELECT 1)\nSELECT 2");
        let joined = first.with_clause().followed_by(&sql(7, "with\nrecursive b AS (SELECT 3)\nSELECT 4"));
        assert_eq!(joined.text(), "WITH a AS (SELECT 1)\n\n,\n b AS (SELECT 3)\nSELECT 4\n");
        assert_eq!(['1', '3', '4'].map(|digit| joined.line_at(joined.text().find(digit).unwrap())), [1, 8, 9]);
    }

    #[test]
    fn a_comma_stays_out_of_a_comment() {
        for (before, after) in [("a", "a,\n"), ("a -- b", "a, -- b\n")] {
            let mut sql = sql(1, before);
            sql.push_comma();
            assert_eq!(sql.text(), after);
        }
    }
}
