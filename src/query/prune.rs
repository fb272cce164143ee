//! Finds what a question does not need of a statement: the filters that it does not give, and the tables that it does not read.

use std::ops::Range;

use super::lexer::{self, Token};

/// No operator stands here, which would bind a filter more tightly than its AND does.
const AFTER_A_CONDITION: &str = "and ) ; then group having window order limit union";
const CONDITION_CLAUSES: &str = "where having when";
/// In these, `n AND true` is not the same as `n`.
const VALUE_CLAUSES: &str = "select by then else";

/// A filter is a condition `(:name IS NULL OR …)` of a WHERE. This is the first text that can go: all of a filter whose
/// parameter has no value, or the test for NULL of one that has. `has_value` is None for a filter that must stay as it is.
pub fn needless_filter(sql: &str, has_value: impl Fn(&str) -> Option<bool>) -> Option<Range<usize>> {
    let tokens = Vec::from_iter(lexer::tokens(sql));
    tokens.array_windows().enumerate().find_map(|(at, [before, keyword, open, name, is, null, or, test])| {
        let is_filter = open.is("(") && is.is("is") && null.is("null") && or.is("or") && keyword.is("and where having");
        let has_value = has_value(name.parameter().filter(|_| is_filter)?)?;
        let end = lexer::group_end(&tokens, at + 2)?;
        let next = tokens.get(end + 1);
        let level = tokens[..at + 2].iter().rev().take_while(|token| token.depth >= keyword.depth);
        let mut level = level.filter(|token| token.depth == keyword.depth);
        let clause = level.find(|token| token.is(CONDITION_CLAUSES) || token.is(VALUE_CLAUSES))?;
        // An aggregate's `FILTER (WHERE …)` cannot do without its condition.
        if clause.is(VALUE_CLAUSES) || before.is("(") || next.is_some_and(|next| !next.is(AFTER_A_CONDITION)) {
            return None;
        }
        Some(match has_value {
            true => name.start..test.start,
            false if !keyword.is("and") && next.is_some_and(|next| next.is("and")) => {
                open.start..tokens.get(end + 2)?.start
            }
            false => before.end()..tokens[end].end(),
        })
    })
}

/// A table of a WITH clause.
struct Table<'a> {
    name: &'a str,
    /// With the comments above it.
    text: Range<usize>,
}

/// The statement without those tables of its WITH clause that neither it nor one of `readers` needs.
pub fn without_unread_tables(sql: &str, readers: &[&str]) -> String {
    let Some((all, with)) = tables(sql).zip(lexer::leading_with(sql)) else { return sql.to_owned() };
    let read = Vec::from_iter(read_tables(sql, &all, readers).map(|table| &sql[table.text.clone()]));
    let before = if read.is_empty() { with.start } else { with.end };
    [&sql[..before], &read.join(","), after(sql, &all)].concat().trim_start().to_owned()
}

/// Whether the statement needs this table of its WITH clause.
pub fn reads(sql: &str, name: &str) -> bool {
    tables(sql).is_some_and(|all| read_tables(sql, &all, &[]).any(|table| table.name.eq_ignore_ascii_case(name)))
}

fn tables(sql: &str) -> Option<Vec<Table<'_>>> {
    let (mut start, end) = (lexer::leading_with(sql)?.end, lexer::main_select(sql).unwrap_or(sql.len()));
    let first = start;
    let tokens = Vec::from_iter(lexer::tokens(sql).filter(|token| (first..end).contains(&token.start)));
    let table = |tokens: &[Token<'_>]| {
        let (name, last) = (tokens.first()?, tokens.iter().rfind(|token| token.is(")"))?);
        let text = start..last.end();
        start = lexer::tokens(&sql[text.end..]).next().map_or(end, |comma| text.end + comma.end());
        Some(Table { name: sql[name.start..name.end()].trim_matches(lexer::QUOTES), text })
    };
    tokens.split(|token| token.depth == 0 && token.is(",")).map(table).collect()
}

fn after<'a>(sql: &'a str, tables: &[Table]) -> &'a str {
    &sql[tables.last().map_or(0, |last| last.text.end)..]
}

/// A column may be taken for a table of its name, which then stays.
fn read_tables<'t, 'a>(sql: &'a str, all: &'t [Table<'a>], readers: &[&'a str]) -> impl Iterator<Item = &'t Table<'a>> {
    let (mut is_read, mut texts) = (vec![false; all.len()], [readers, &[after(sql, all)]].concat());
    while let Some(text) = texts.pop() {
        for [_, word] in
            Vec::from_iter(lexer::tokens(text)).array_windows().filter(|[before, _]| before.is("from join in , ("))
        {
            let found =
                all.iter().position(|table| table.name.eq_ignore_ascii_case(word.text.trim_matches(lexer::QUOTES)));
            if let Some(at) = found.filter(|&at| !is_read[at]) {
                is_read[at] = true;
                texts.push(&sql[all[at].text.clone()]);
            }
        }
    }
    all.iter().zip(is_read).filter_map(|(table, is_read)| is_read.then_some(table))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pruned(sql: &str) -> String {
        let mut sql = sql.to_owned();
        while let Some(text) = needless_filter(&sql, |name| (name != "kept").then_some(name == "given")) {
            sql.replace_range(text, "");
        }
        sql
    }

    #[test]
    fn a_filter_goes_with_its_keyword() {
        for (condition, left) in [
            ("WHERE (:a IS NULL OR f(x)) AND (:b is null or y) ORDER BY 1", "ORDER BY 1"),
            ("WHERE (:a IS NULL OR x) AND y AND (:b IS NULL OR z)", "WHERE y"),
            ("WHERE (:given IS NULL OR x) AND (:kept IS NULL OR y)", "WHERE (x) AND (:kept IS NULL OR y)"),
            ("WHERE x IN (SELECT 1 WHERE (:a IS NULL OR y))", "WHERE x IN (SELECT 1)"),
        ] {
            assert_eq!(pruned(&format!("SELECT 1 {condition}")), format!("SELECT 1 {left}"));
        }
    }

    #[test]
    fn what_only_looks_like_a_filter_stays() {
        for sql in [
            "SELECT 1 WHERE x AND (:a IS NULL OR y) = 0",
            "SELECT 1 WHERE (:a IS NULL OR y) OR z",
            "SELECT 1 WHERE NOT (:a IS NULL OR y)",
            "SELECT 1 WHERE (a IS NULL OR y) AND 'WHERE (:a IS NULL OR y)'",
            "SELECT sum(n AND (:a IS NULL OR y)), n AND (:a IS NULL OR y) LIMIT 1",
            "SELECT count(*) FILTER (WHERE (:a IS NULL OR y))",
        ] {
            assert_eq!(pruned(sql), sql);
        }
    }

    #[test]
    fn a_table_stays_if_something_leads_to_it() {
        let sql = "WITH\n-- One\n\"a\" (x) AS (VALUES (1)),\n-- Two\nb AS (SELECT 1 AS a, 2),\nc AS (SELECT * FROM A)\nSELECT 1";
        assert_eq!(without_unread_tables(sql, &[]), "SELECT 1");
        assert_eq!(without_unread_tables(sql, &["1 IN b"]), "WITH\n-- Two\nb AS (SELECT 1 AS a, 2)\nSELECT 1");
        assert_eq!(without_unread_tables(sql, &["FROM b, c"]), sql);
        assert_eq!(["a", "b", "c"].map(|name| reads(&format!("{sql} FROM c"), name)), [true, false, true]);
    }
}
