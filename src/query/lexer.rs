//! Just enough of SQL's grammar to tell code from strings and comments.

use std::collections::BTreeSet;
use std::ops::Range;

/// The offsets of the bytes that are code, and of a quote or a `/*` that is never closed.
fn code(sql: &str) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (opener, closer) = match sql.as_bytes().get(at..)? {
                [] => return None,
                [b'-', b'-', ..] => (2, "\n"),
                [b'/', b'*', ..] => (2, "*/"),
                [b'\'', ..] => (1, "'"),
                [b'"', ..] => (1, "\""),
                [b'`', ..] => (1, "`"),
                [b'[', ..] => (1, "]"),
                _ => {
                    at += 1;
                    return Some(at - 1);
                }
            };
            let Some(length) = sql[at + opener..].find(closer) else {
                return Some(std::mem::replace(&mut at, sql.len())).filter(|_| closer != "\n");
            };
            at += opener + length + closer.len();
        }
    })
}

/// The offset after the first semicolon.
pub fn statement_end(sql: &str) -> Option<usize> {
    code(sql).find(|&at| sql.as_bytes()[at] == b';').map(|at| at + 1)
}

/// Whether there is nothing but comments and semicolons.
pub fn is_blank(sql: &str) -> bool {
    code(sql).all(|at| sql.as_bytes()[at].is_ascii_whitespace() || sql.as_bytes()[at] == b';')
}

/// The names of `:name`, `@name` and `$name`, in order and with repeats.
pub fn parameter_names(sql: &str) -> impl Iterator<Item = &str> {
    let starts = code(sql).filter(|&at| b":@$".contains(&sql.as_bytes()[at]) && !sql[..at].ends_with(is_name));
    starts.map(|at| name_at(sql, at + 1)).filter(|name| !name.is_empty())
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn name_at(sql: &str, at: usize) -> &str {
    sql[at..].split(|c| !is_name(c)).next().unwrap_or_default()
}

/// How many parentheses are open at the end.
pub fn depth(sql: &str) -> i32 {
    code(sql).map(|at| change_of_depth(sql.as_bytes()[at])).sum()
}

fn change_of_depth(byte: u8) -> i32 {
    i32::from(byte == b'(') - i32::from(byte == b')')
}

/// The keywords and names, each with its offset and how many parentheses are open there.
fn words(sql: &str) -> impl Iterator<Item = (usize, &str, i32)> {
    let mut depth = 0;
    code(sql).filter_map(move |at| {
        let byte = sql.as_bytes()[at];
        depth += change_of_depth(byte);
        let starts_a_word = byte.is_ascii_alphabetic() && !sql[..at].ends_with(|c| is_name(c) || ":@$".contains(c));
        starts_a_word.then(|| (at, name_at(sql, at), depth))
    })
}

fn outer_words(sql: &str) -> impl Iterator<Item = (usize, &str)> {
    words(sql).filter_map(|(at, word, depth)| (depth == 0).then_some((at, word)))
}

/// All of its words, and those that it defines itself with `AS`, as a column or as a table of a WITH. In lower case.
pub fn used_and_defined_names(sql: &str) -> (BTreeSet<String>, BTreeSet<String>) {
    let sql = sql.to_lowercase().replace(['"', '`', '[', ']'], " ");
    let all: Vec<(usize, &str)> = words(&sql).map(|(at, word, _)| (at, word)).collect();
    let defined = all.array_windows().filter_map(|&[(_, before), (at, word), (_, after)]| {
        let is_table = sql[at + word.len()..].trim_start().starts_with('(') || ["materialized", "not"].contains(&after);
        (word == "as").then_some(if is_table { before } else { after })
    });
    (all.iter().map(|(_, word)| (*word).to_owned()).collect(), defined.map(str::to_owned).collect())
}

/// Where the statement's own SELECT or VALUES starts, after the tables of its WITH clause.
pub fn main_select(sql: &str) -> Option<usize> {
    let is_select = |word: &str| word.eq_ignore_ascii_case("select") || word.eq_ignore_ascii_case("values");
    outer_words(sql).find(|(_, word)| is_select(word)).map(|(at, _)| at)
}

/// Where `WITH` or `WITH RECURSIVE` stands, if the statement starts so.
pub fn leading_with(sql: &str) -> Option<Range<usize>> {
    let mut words = outer_words(sql);
    let with = words.next().filter(|(_, word)| word.eq_ignore_ascii_case("with"))?;
    let (at, last) = words.next().filter(|(_, word)| word.eq_ignore_ascii_case("recursive")).unwrap_or(with);
    Some(with.0..at + last.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_are_not_code() {
        let sql = "SELECT ':a;', \"é;\", :b -- :c;\n, /* ; */ @d_1; SELECT 2";
        assert_eq!(parameter_names(sql).collect::<Vec<_>>(), ["b", "d_1"]);
        assert_eq!(&sql[statement_end(sql).unwrap()..], " SELECT 2");
        assert_eq!(statement_end("SELECT 'open;"), None);
        assert!(is_blank("-- nothing\n ;") && !is_blank("1") && !is_blank("/* open"));
    }

    #[test]
    fn the_main_select_is_the_first_outside_parentheses() {
        let sql = "-- select\nWITH selected(é) AS (SELECT ')'), b AS (VALUES (1)) select 2";
        assert_eq!(&sql[main_select(sql).unwrap()..], "select 2");
        assert_eq!(&sql[leading_with(sql).unwrap()], "WITH");
        assert_eq!((leading_with("SELECT 1"), depth("(a, ')', (b)")), (None, 1));
    }

    #[test]
    fn a_name_is_defined_by_as() {
        let (used, defined) = used_and_defined_names("WITH Tag AS (SELECT \"role\" AS file, 'x', :y) SELECT 1");
        assert_eq!(Vec::from_iter(used), ["as", "file", "role", "select", "tag", "with"]);
        assert_eq!(Vec::from_iter(defined), ["file", "tag"]);
    }
}
