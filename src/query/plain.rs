//! Writes a question out for other programs, such as `sqlite3`, which have neither relhist's parameters nor its functions.

use std::ops::Range;

use rusqlite::Connection;

use super::arguments::Arguments;
use super::checks;
use super::lexer::{self, Token};
use super::report::Report;
use super::{answer, prune};
use crate::error::Result;

/// The report's statements with the values in them, and without its notices.
pub fn statements(db: &Connection, report: &Report, mut arguments: Arguments) -> Result<String> {
    let (scope, ..) = checks::check(db, &mut arguments)?;
    let mut statements = Vec::new();
    for query in report.queries() {
        let statement = answer::bind(query.sql.prepare(db, &report.origin)?, &arguments)?;
        let mut sql = prune::without_unread_tables(&statement.expanded_sql().unwrap_or_default(), &[]);
        while let Some((text, value)) = known_part(&sql, |expression| scope.constant(expression)) {
            sql.replace_range(text, &value);
        }
        statements.push(lexer::ended(&sql));
    }
    Ok(statements.join("\n"))
}

/// The first call that gives the same in every row, or else an `OR (…)` that starts with a false condition.
fn known_part(sql: &str, constant: impl Fn(&str) -> Option<String>) -> Option<(Range<usize>, String)> {
    let tokens = Vec::from_iter(lexer::tokens(sql));
    tokens.array_windows().enumerate().find_map(|(at, [word, open])| {
        let is_call = word.is("version_key version_series");
        let end = (open.is("(") && (is_call || word.is("or"))).then(|| lexer::group_end(&tokens, at + 1))??;
        if is_call {
            let call = word.start..tokens[end].end();
            return constant(&sql[call.clone()]).map(|value| (call, value));
        }
        let is_joint = |token: &&Token| token.depth == open.depth && token.is("and or");
        let joints = Vec::from_iter(tokens[at + 1..end].iter().filter(is_joint));
        let first = constant(&sql[open.end()..joints.first()?.start])?;
        (first == "0" && joints.iter().all(|it| it.is("and")))
            .then(|| (open.start..tokens[end].end(), "false".to_owned()))
    })
}
