//! What the name of a section means: a kind, several kinds, a part of the project, or nothing.

use super::text::{is_number, words};
use super::vocabulary::{BREAKING_PHRASES, KIND_PRECEDENCE, SECTION_FILLERS, kind_of_word};
use crate::model::Kind;

const MAX_COMPONENT_WORDS: usize = 5;
/// Kinds whose words also name parts of a project, as in "API and API server".
const SUBJECT_KINDS: [Kind; 3] = [Kind::Api, Kind::Test, Kind::Cleanup];

#[derive(PartialEq)]
pub enum Meaning {
    Kind(Kind),
    /// Names several kinds, so each entry's own text must tell.
    Mixed,
    /// A part of the project.
    Subject,
    Nothing,
}

pub fn meaning(name: &str) -> Meaning {
    // In "Other (Cleanup or Flake)" the brackets say it all.
    let name = name.strip_prefix("other (").unwrap_or(name);
    let listed: String =
        name.split(' ').flat_map(|word| [if ["and", "or", "und"].contains(&word) { "," } else { word }, " "]).collect();
    let phrases: Vec<&str> =
        listed.split([',', '&', '/', '+']).filter(|phrase| words(phrase).next().is_some()).collect();
    let mut kinds: Vec<Option<Kind>> = phrases.iter().map(|phrase| kind_of_phrase(phrase)).collect();
    if kinds.contains(&Some(Kind::Feature)) {
        kinds.retain(|kind| *kind != Some(Kind::Change));
    }
    kinds.dedup();
    let is_filler = |word: &str| SECTION_FILLERS.contains(&word) || word.starts_with(|c: char| c.is_ascii_digit());
    match kinds[..] {
        [Some(kind)] => Meaning::Kind(kind),
        [_, _, ..]
            if kinds.iter().flatten().any(|kind| !SUBJECT_KINDS.contains(kind)) || words(name).any(is_filler) =>
        {
            Meaning::Mixed
        }
        [_, _, ..] if kinds.iter().all(Option::is_some) => Meaning::Mixed,
        _ if words(name).count() > MAX_COMPONENT_WORDS || phrases.is_empty() => Meaning::Nothing,
        _ if words(name).next().is_some_and(is_filler)
            || words(name).any(|word| ["notes", "changelog", "since"].contains(&word)) =>
        {
            Meaning::Nothing
        }
        _ => Meaning::Subject,
    }
}

fn kind_of_phrase(phrase: &str) -> Option<Kind> {
    let telling: Vec<&str> = words(phrase).filter(|word| !SECTION_FILLERS.contains(word) && !is_number(word)).collect();
    let kinds: Vec<Kind> = telling.iter().filter_map(|word| kind_of_word(word)).collect();
    // "Compiler bug fixes" is a kind, but "API Machinery" and "Pod Security" are subjects.
    let ends_in_a_kind = telling
        .last()
        .is_some_and(|last| ["fixes", "bugfixes", "features", "deprecations", "documentation"].contains(last));
    let is_kind = kinds.len() == telling.len() || (ends_in_a_kind && telling.len() - kinds.len() <= 2);
    match phrase.trim() {
        "new" => Some(Kind::Feature),
        "what's changed" | "what’s changed" => None,
        _ => KIND_PRECEDENCE.iter().copied().find(|kind| is_kind && kinds.contains(kind)),
    }
}

/// `Bug fixes:` or `**Breaking changes**`.
pub fn is_kind_label(text: &str) -> bool {
    if text.len() > 60 || text.trim_end().ends_with('.') {
        return false;
    }
    let name = bare(text.trim_matches(['*', '_', ' '])).to_lowercase();
    let is_breaking = words(&name).count() <= 3 && BREAKING_PHRASES.iter().any(|phrase| name.contains(phrase));
    let starts_with_a_verb =
        ["add ", "fix ", "remove ", "update ", "improve "].iter().any(|verb| name.starts_with(verb));
    is_breaking || (matches!(meaning(&name), Meaning::Kind(_) | Meaning::Mixed) && !starts_with_a_verb)
}

/// Without the colon, brackets or emoji around it.
pub fn bare(name: &str) -> &str {
    let name = name.trim().trim_end_matches([':', '：', ' ']);
    let shortcode =
        name.strip_prefix(':').and_then(|rest| rest.split_once(": ")).filter(|(code, _)| !code.contains(' '));
    let name = shortcode.map_or(name, |(_, rest)| rest);
    let name = name.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(name);
    name.trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric()).trim()
}
