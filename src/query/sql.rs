//! SQL that remembers where each of its lines came from, so that an error can name the line of the file.

use std::ops::Range;

use rusqlite::{Connection, Statement};

use super::{diagnose, lexer};
use crate::error::Result;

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
        let statement = db.prepare(&self.text).map_err(|error| diagnose::explain(error, self, origin))?;
        if statement.readonly() && statement.column_count() > 0 {
            Ok(statement)
        } else {
            Err(diagnose::not_read_only(origin))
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
