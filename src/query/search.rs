//! Turns a user's words into the parameters of `search.sql`.

use super::report::Report;
use crate::error::{Error, Result};
use crate::script::is_unspaced;
use crate::symbols::tokens;

/// The parameters that are made from the words. The others are flags of `search`.
pub const MADE_PARAMETERS: [&str; 5] = ["fts", "substrings", "tokens", "ref", "marks"];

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
    // The index drops signs, but `C++` and `.NET` are not `C` and `NET`, nor is `--short` the word "short".
    let has_outer_sign = |word: &str| word.ends_with(['+', '#']) || matches!(word.as_bytes(), [b'.', b'A'..=b'z', ..]);
    let mut arguments = Vec::new();
    for written in words.split_whitespace() {
        let word = written.trim_end_matches('*').to_ascii_lowercase();
        if !word.is_empty() && (!uses_index || has_outer_sign(&word)) {
            arguments.push(argument("substrings", &word.to_lowercase()));
        }
        for place in tokens(&word).filter(|place| has_code_signs(&word[place.clone()])) {
            let is_prefix = written.ends_with('*') && place.end == word.len();
            arguments.push(match is_prefix {
                true => argument("substrings", &word[place].to_lowercase()),
                false => argument("tokens", &word[place]),
            });
        }
    }
    arguments.extend(uses_index.then(|| argument("fts", &fts_query(words))));
    // A credit is no part of the text, so its numbers are looked up among the references.
    if let [word] = literal[..]
        && could_be_reference(word)
    {
        arguments.push(argument("ref", word));
    }
    Ok(arguments)
}

/// A hyphen between words is no such sign, since notes write both `kube-proxy` and "kube proxy".
fn has_code_signs(token: &str) -> bool {
    token.starts_with('-') || token.contains(['.', '_', ':', '/'])
}

/// `#12`, `KT-1`, a hash, or an advisory's id, which may end in any letter.
fn could_be_reference(word: &str) -> bool {
    let has_number = word.contains(|c: char| c.is_ascii_digit()) && word.ends_with(|c: char| c.is_ascii_hexdigit());
    let is_advisory = word.to_ascii_lowercase().starts_with("ghsa-");
    is_advisory || (has_number && !word.contains('.') && (word.contains(['#', '-']) || word.len() >= 4))
}
