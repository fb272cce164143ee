//! Finds what a question does not need of a statement: filters that it does not give, and tables that it does not read.

use std::collections::HashMap;
use std::iter::chain;
use std::ops::Range;

use itertools::Itertools;

use super::lexer::{self, Token};

/// No operator stands here, which would bind a filter more tightly than its AND does.
const AFTER_A_CONDITION: &str = "and ) ; then group having window order limit union";
const CLAUSES: &str = "select where by having limit case when then else";
/// What an expression may hold besides literals, to be the same in every row of one version scheme.
const CONSTANT_WORDS: &str = "( ) , . null coalesce glob p version_scheme version_key version_series";

/// A filter is a condition `(:name IS NULL OR …)` of a WHERE. This is the first text that can go: all of a filter whose
/// parameter has no value, or the test for NULL of one that has. `has_value` is None for a filter that must stay as it is.
pub fn needless_filter(sql: &str, has_value: impl Fn(&str) -> Option<bool>) -> Option<Range<usize>> {
    let tokens = Vec::from_iter(lexer::tokens(sql));
    tokens.array_windows().enumerate().find_map(|(at, [before, keyword, open, name, is, null, or, test])| {
        let is_filter = open.is("(") && is.is("is") && null.is("null") && or.is("or") && keyword.is("and where having");
        let has_value = has_value(name.parameter().filter(|_| is_filter)?)?;
        let end = lexer::group_end(&tokens, at + 2)?;
        let next = tokens.get(end + 1);
        // An aggregate's `FILTER (WHERE …)` cannot do without its condition.
        if !starts_a_conjunct(&tokens[..at + 2]) || before.is("(") || next.is_some_and(|it| !it.is(AFTER_A_CONDITION)) {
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

/// Whether what follows these tokens counts only as true or false. Elsewhere `n AND true` is not the same as `n`.
fn starts_a_conjunct(tokens: &[Token]) -> bool {
    let Some((keyword, earlier)) = tokens.split_last() else { return false };
    let level = earlier.iter().rev().take_while(|token| token.depth >= keyword.depth);
    let mut level = chain([keyword], level.filter(|token| token.depth == keyword.depth));
    // Going backwards, each BETWEEN takes the nearest AND that is free.
    let mut free_ands = 0;
    while let Some(token) = level.next() {
        free_ands += i32::from(token.is("and")) - i32::from(token.is("between"));
        if token.is(CLAUSES) || free_ands == 0 {
            // `CASE x WHEN …` compares values.
            return token.is("where having") || token.is("when") && level.next().is_some_and(|it| it.is("case"));
        }
    }
    false
}

/// The statement without those tables of its WITH clause that neither it nor one of `readers` needs.
pub fn without_unread_tables(sql: &str, readers: &[&str]) -> String {
    // A section that starts with a comma goes on with the clause.
    let is_continued = readers.iter().any(|text| lexer::tokens(text).next().is_some_and(|first| first.is(",")));
    let Some(with) = lexer::leading_with(sql).filter(|_| !is_continued) else { return sql.to_owned() };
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
    lexer::joined([&sql[..start], &tables.join(","), rest]).trim_start().to_owned()
}

/// The first needless call of one of relhist's functions, and the text for its place: a version function that gives the
/// same in every row, or `mentions` in an `OR (… AND …)` that starts with a false condition.
pub fn known_part(sql: &str, constant: impl Fn(&str) -> Option<String>) -> Option<(Range<usize>, String)> {
    let is_constant =
        |it: Token| it.is(CONSTANT_WORDS) || it.text.starts_with(|c: char| c == '\'' || c.is_ascii_digit());
    let constant = |expression| lexer::tokens(expression).all(is_constant).then(|| constant(expression))?;
    let tokens = Vec::from_iter(lexer::tokens(sql));
    tokens.array_windows().enumerate().find_map(|(at, [word, open])| {
        let end =
            (word.is("version_key version_series or") && open.is("(")).then(|| lexer::group_end(&tokens, at + 1))??;
        let (whole, group) = (word.start..tokens[end].end(), &tokens[at..end]);
        if !word.is("or") {
            return constant(&sql[whole.clone()]).map(|value| (whole, value));
        }
        group.array_windows().find(|[name, open]| name.is("mentions") && open.is("("))?;
        let joints = Vec::from_iter(group.iter().filter(|it| it.depth == open.depth && it.is("and or ,")));
        let is_false =
            joints.iter().all(|it| it.is("and")) && constant(&sql[open.end()..joints.first()?.start])? == "0";
        is_false.then(|| (whole, "OR 0".to_owned()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::sql::Sql;

    fn pruned(sql: &str) -> String {
        let mut left = Sql::default();
        left.push("", sql, 1);
        while let Some(text) = needless_filter(left.text(), |name| (name != "kept").then_some(name == "given")) {
            left.remove(text);
        }
        left.text().trim_end().to_owned()
    }

    #[test]
    fn a_filter_goes_with_its_keyword() {
        for (condition, left) in [
            ("WHERE (:a IS NULL OR f(x)) AND (:b is null or y) ORDER BY 1", "ORDER BY 1"),
            ("WHERE (:a IS NULL OR x) AND y AND (:b IS NULL OR z)", "WHERE y"),
            ("WHERE (:given IS NULL OR x) AND (:kept IS NULL OR y)", "WHERE (x) AND (:kept IS NULL OR y)"),
            ("WHERE x IN (SELECT 1 WHERE (:a IS NULL OR y))", "WHERE x IN (SELECT 1)"),
            ("FROM t WHERE (:a IS NULL OR x)LIMIT 1", "FROM t LIMIT 1"),
            ("WHERE(:a IS NULL OR x)AND y AND(:b IS NULL OR z)AND w", "WHERE y AND w"),
            ("WHERE x BETWEEN 0 AND 1 AND (:a IS NULL OR y AND z OR w)", "WHERE x BETWEEN 0 AND 1"),
            ("WHERE CASE WHEN x AND (:a IS NULL OR y) THEN 1 END", "WHERE CASE WHEN x THEN 1 END"),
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
            "SELECT 1 WHERE 1 BETWEEN 0 AND (:a IS NULL OR y)",
            "SELECT 1 WHERE x AND 1 NOT BETWEEN y BETWEEN 0 AND 1 AND (:given IS NULL OR y) AND z",
            "SELECT 1 WHERE CASE 1 WHEN n AND (:a IS NULL OR y) THEN 1 END",
            "SELECT 1 WHERE CASE WHEN x THEN 1 ELSE n AND (:a IS NULL OR y) END",
            "SELECT 1 WHERE (n AND (:a IS NULL OR y)) = 1",
            "SELECT 1 WHERE x LIMIT 5 AND (:a IS NULL OR y)",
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
        assert_eq!(without_unread_tables("WITH a AS (SELECT 1),b AS (SELECT 2)", &["FROM b"]), "WITH b AS (SELECT 2)");
    }

    #[test]
    fn only_what_is_made_of_literals_is_worked_out() {
        let known = |sql| known_part(sql, |_| Some("0".to_owned())).map(|(_, value)| value);
        assert_eq!(known("version_key(coalesce(NULL, '1.0'), p.version_scheme)").unwrap(), "0");
        assert_eq!(known("x OR ('a' GLOB 'b' AND mentions(text, 'a'))").unwrap(), "OR 0");
        for sql in [
            "version_key(count(*))",
            "version_series(\"version\")",
            "version_key((SELECT max(version) FROM versions))",
            "x OR (random() AND mentions(text, 'a'))",
            "x OR (0 AND mentions(text, 'a') OR y)",
            "x OR (0 AND mentions(text, 'a'), 1) = (0, 1)",
            "x OR (0 AND count(*))",
        ] {
            assert_eq!(known(sql), None, "{sql}");
        }
    }
}
