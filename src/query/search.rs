//! Turns a user's words into the parameters of `search.sql`.

use super::report::Report;
use crate::error::{Error, Result};

pub fn report() -> Result<Report> {
    Report::parse("search", "search", include_str!("search.sql"))
}

/// An FTS5 query for all of these words, each taken literally. A `*` at the end of one makes it a prefix.
pub fn fts_query(words: &str) -> String {
    let phrase = |word: &str| {
        format!("\"{}\"{}", word.trim_end_matches('*').replace('"', "\"\""), if word.ends_with('*') { "*" } else { "" })
    };
    let phrases: Vec<String> = words.split_whitespace().filter(|word| is_indexed(word)).map(phrase).collect();
    if phrases.is_empty() { "\"\"".to_owned() } else { phrases.join(" ") }
}

fn is_indexed(word: &str) -> bool {
    word.contains(char::is_alphanumeric)
}

/// Chinese, Japanese and Thai have no spaces, so the index cannot tell their words apart.
fn is_unspaced(word: &str) -> bool {
    word.contains(|c| matches!(c, '\u{0E00}'..='\u{0E7F}' | '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF66}'..='\u{FF9F}' | '\u{20000}'..))
}

pub fn arguments(words: &str, is_fts_syntax: bool) -> Result<Vec<(String, String)>> {
    let argument = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    let literal: Vec<&str> =
        words.split_whitespace().map(|word| word.trim_end_matches('*')).filter(|word| !word.is_empty()).collect();
    if literal.is_empty() {
        return Err(Error::usage("give a word to search for"));
    }
    if is_fts_syntax {
        return Ok(vec![argument("fts", words)]);
    }
    let uses_index = literal.iter().any(|word| is_indexed(word)) && !literal.iter().any(|word| is_unspaced(word));
    // The index drops signs, but `C++` and `C#` are not `C`.
    let substrings = literal.iter().filter(|word| !uses_index || word.ends_with(['+', '#']));
    let mut arguments: Vec<(String, String)> =
        substrings.map(|word| argument("substrings", &word.to_ascii_lowercase())).collect();
    arguments.extend(uses_index.then(|| argument("fts", &fts_query(words))));
    // A credit is no part of the text, so its numbers are looked up among the references.
    if let [word] = literal[..]
        && word.ends_with(|c: char| c.is_ascii_digit())
        && !word.contains('.')
        && (word.contains(['#', '-']) || word.len() >= 4)
    {
        arguments.push(argument("ref", word));
    }
    Ok(arguments)
}
