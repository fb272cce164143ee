//! Hints for typed SQL that compares a column with a value which cannot match as it was meant to.

use std::collections::BTreeSet;

use itertools::Itertools;
use rusqlite::Connection;

use super::names::people_called;
use super::{Notice, texts};
use crate::error::Result;
use crate::query::{lexer, schema};
use crate::suggest::advice;
use crate::version::{Scheme, Version};

const NAME_COLUMNS: [&str; 5] = ["kind", "sigs", "project", "author", "authors"];
const VERSION_COLUMNS: [&str; 4] = ["version", "series", "first_version", "first_stable"];
const EQUALITIES: [&str; 7] = ["=", "==", "!=", "<>", "is", "not", "in"];
const ORDERINGS: [&str; 5] = ["<", "<=", ">", ">=", "between"];

/// `sql` has compiled.
pub fn literals(db: &Connection, sql: &str) -> Result<Vec<Notice>> {
    let words = unqualified_words(sql);
    let mut hints = BTreeSet::new();
    for column in NAME_COLUMNS.into_iter().chain(VERSION_COLUMNS) {
        let is_renamed = words.array_windows().any(|[before, word]| before == "as" && word == column);
        let owners = schema::columns().into_iter().filter(|it| it.name == column && !is_renamed);
        let tables: Vec<&str> =
            owners.map(|it| it.table).filter(|table| words.iter().any(|word| word == table)).collect();
        for at in (0..words.len()).filter(|&at| words[at] == column && !tables.is_empty()) {
            if let [sign, next, ..] = &words[at + 1..]
                && VERSION_COLUMNS.contains(&column)
                && ORDERINGS.contains(&sign.as_str())
                && is_literal(next)
            {
                let advice = format!("compare version_key({column}) with version_key({next})");
                hints.insert(format!("`{column} {sign}` compares text, by which 1.10 is below 1.9; {advice}"));
            }
            for literal in compared(words[at + 1..].iter()).chain(compared(words[..at].iter().rev())) {
                hints.extend(hint(db, &tables, column, literal)?);
            }
        }
    }
    Ok(hints.into_iter().map(Notice::new).collect())
}

/// The tokens, with names in lower case and without their quotes or the table before their dot.
fn unqualified_words(sql: &str) -> Vec<String> {
    let mut words = Vec::new();
    for token in lexer::tokens(sql) {
        match token.text {
            "." => drop(words.pop()),
            text if is_literal(text) => words.push(text.to_owned()),
            _ => words.push(token.name()),
        }
    }
    words
}

fn is_literal(word: &str) -> bool {
    word.starts_with('\'') || word.starts_with(|c: char| c.is_ascii_digit())
}

/// The literals that these words, which lead away from a column, say that it is or is not.
fn compared<'a>(words: impl Iterator<Item = &'a String> + Clone) -> impl Iterator<Item = &'a str> {
    let words = words.map(String::as_str);
    let signs = words.clone().take_while(|word| EQUALITIES.contains(word)).count();
    let is_list = words.clone().take(signs).last() == Some("in");
    let operands = words.skip(signs + usize::from(is_list));
    // What goes on with `||` is no literal.
    let count = if is_list { usize::MAX } else { usize::from(signs > 0 && operands.clone().nth(1) != Some("|")) };
    operands.take(count).filter(|&word| word != ",").take_while(|word| is_literal(word))
}

fn hint(db: &Connection, tables: &[&str], column: &str, literal: &str) -> Result<Option<String>> {
    if let Ok(number) = literal.parse::<f64>()
        && literal.contains('.')
        && format!("{number:?}") != literal
    {
        return Ok(Some(format!("{literal} without quotes is the number {number:?}; write {column} = '{literal}'")));
    }
    let select = |table, condition: &str| format!("SELECT {column} FROM {table} WHERE {column} {condition}");
    let values = |condition: &str| tables.iter().map(|table| select(table, condition)).join(" UNION ALL ");
    let written = literal.trim_matches('\'').replace("''", "'");
    if db.prepare(&values(&format!("= {literal}")))?.exists([])? {
        let advice = format!(
            "`sigs` is a list, so {literal} misses the rows that have other SIGs too; use instr(sigs, {literal})"
        );
        return Ok((column == "sigs" && !written.contains(';')).then_some(advice));
    }
    let lists = texts(db, &format!("SELECT DISTINCT * FROM ({})", values("NOT NULL")), [])?;
    let known = lists.iter().flat_map(|list| list.split("; ")).sorted().dedup().collect_vec();
    let key = |text: &str| Version::parse(text, Scheme::Semantic).map(|version| version.sort_key);
    let (wanted_key, people) = (key(&written), people_called(db, &written)?);
    let is_same =
        |known: &&&str| wanted_key.is_some() && key(known) == wanted_key || people.iter().any(|name| name == *known);
    let advice = match known.iter().find(is_same) {
        Some(same) if *same == written => format!("; it stands only in lists, so use instr({column}, {literal})"),
        Some(same) => format!("; did you mean `{same}`?"),
        None => advice(&written, &known),
    };
    Ok(Some(format!("no row has {column} = {literal}{advice}")))
}
