//! Finds what a question does not need of a statement: filters that it does not give, and tables that it does not read.

use std::collections::HashMap;
use std::iter::chain;
use std::ops::Range;

use itertools::Itertools;

use super::lexer;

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

/// The statement without those tables of its WITH clause that neither it nor one of `readers` needs.
pub fn without_unread_tables(sql: &str, readers: &[&str]) -> String {
    let Some(with) = lexer::leading_with(sql) else { return sql.to_owned() };
    let (clause, rest) = sql.split_at(lexer::code_end(&sql[..lexer::main_select(sql).unwrap_or(sql.len())]));
    let commas = lexer::tokens(clause).filter(|token| token.depth == 0 && token.is(",")).map(|comma| comma.start);
    let bounds = chain([with.end - 1], commas).chain([clause.len()]);
    // Each has the comments above it.
    let mut tables = Vec::from_iter(bounds.tuple_windows().map(|(before, end)| &sql[before + 1..end]));
    let mut unread =
        HashMap::<_, _>::from_iter(tables.iter().filter_map(|&it| Some((lexer::tokens(it).next()?.name(), it))));
    let mut texts = [readers, &[rest]].concat();
    while let Some(text) = texts.pop() {
        // A column may be taken for a table of its name, which then stays.
        let tokens = Vec::from_iter(lexer::tokens(text));
        let named = tokens.array_windows().filter(|[before, _]| before.is("from join in , ("));
        texts.extend(named.filter_map(|[_, word]| unread.remove(&word.name())));
    }
    tables.retain(|table| !unread.values().contains(table));
    let start = if tables.is_empty() { with.start } else { with.end };
    [&sql[..start], &tables.join(","), rest].concat().trim_start().to_owned()
}

/// The first call that gives the same in every row, or `OR (…)` that starts with a false condition, and its value.
pub fn known_part(sql: &str, constant: impl Fn(&str) -> Option<String>) -> Option<(Range<usize>, String)> {
    let tokens = Vec::from_iter(lexer::tokens(sql));
    tokens.array_windows().enumerate().find_map(|(at, [word, open])| {
        let end =
            (word.is("version_key version_series or") && open.is("(")).then(|| lexer::group_end(&tokens, at + 1))??;
        let whole = word.start..tokens[end].end();
        if !word.is("or") {
            return constant(&sql[whole.clone()]).map(|value| (whole, value));
        }
        let joints = Vec::from_iter(tokens[at..end].iter().filter(|it| it.depth == open.depth && it.is("and or")));
        let is_false =
            constant(&sql[open.end()..joints.first()?.start])? == "0" && joints.iter().all(|it| it.is("and"));
        is_false.then(|| (whole, "OR false".to_owned()))
    })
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
        let forward = "WITH a AS (SELECT * FROM b), b AS (VALUES (1)) SELECT * FROM a";
        assert_eq!(without_unread_tables(forward, &[]), forward);
    }
}
