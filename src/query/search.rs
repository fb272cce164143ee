//! Turns a user's words into the parameters of `search.sql`.

use super::report::Report;
use crate::error::{Error, Result};
use crate::script::is_unspaced;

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

fn literal_words(words: &str) -> impl Iterator<Item = &str> {
    words.split_whitespace().map(|word| word.trim_end_matches('*')).filter(|word| !word.is_empty())
}

/// The words in lower case, if the index cannot find them: it has no signs, and splits text only at spaces.
pub fn unindexed_words(words: &str) -> Option<Vec<String>> {
    let uses_index = is_indexed(words) && !words.contains(is_unspaced);
    Some(literal_words(words).map(str::to_ascii_lowercase)).filter(|_| !uses_index).map(Vec::from_iter)
}

pub fn arguments(words: &str, is_fts_syntax: bool) -> Result<Vec<(String, String)>> {
    let argument = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    let literal: Vec<&str> = literal_words(words).collect();
    if literal.is_empty() {
        return Err(Error::usage("give a word to search for"));
    }
    if is_fts_syntax {
        return Ok(vec![argument("fts", words)]);
    }
    let uses_index = unindexed_words(words).is_none();
    // The index drops signs, but `C++` and `C#` are not `C`.
    let substrings = literal.iter().filter(|word| !uses_index || word.ends_with(['+', '#']));
    let mut arguments: Vec<(String, String)> =
        substrings.map(|word| argument("substrings", &word.to_ascii_lowercase())).collect();
    arguments.extend(uses_index.then(|| argument("fts", &fts_query(words))));
    // A credit is no part of the text, so its numbers are looked up among the references.
    if let [word] = literal[..]
        && word.contains(|c: char| c.is_ascii_digit())
        && word.ends_with(|c: char| c.is_ascii_hexdigit())
        && !word.contains('.')
        && (word.contains(['#', '-']) || word.len() >= 4)
    {
        arguments.push(argument("ref", word));
    }
    Ok(arguments)
}
