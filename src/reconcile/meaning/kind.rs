//! The kind of an entry that has nothing but its words to tell it.

use crate::model::Kind;
use crate::parse::text::{is_one_of, words};
use crate::parse::vocabulary::*;

/// `sentence` is the text after its tags, and `text` all of it.
pub fn of_text(sentence: &str, text: &str) -> Option<Kind> {
    let lower = &text.to_lowercase();
    let start = sentence[..sentence.floor_char_boundary(24)].to_lowercase();
    let first_word = words(&start).next().unwrap_or_default();
    let by_verb = kind_of_verb(first_word)
        .or_else(|| KIND_PREFIXES.iter().find(|(prefix, _)| start.starts_with(prefix)).map(|(_, kind)| *kind));
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
    // `resolve_name` and `--avoid-x` stay whole, so that they are no fix words.
    let is_fix = || lower.split(|c: char| !c.is_alphanumeric() && !"_-/".contains(c)).any(is_fix_word);
    match by_verb {
        Some(Kind::Change) if UPDATE_VERBS.contains(&first_word) && names_a_new_version(lower) && !is_fix() => {
            Some(Kind::Dependency)
        }
        Some(Kind::Fix | Kind::Feature | Kind::Deprecation | Kind::Docs) => by_verb,
        None if says(REMOVAL_PHRASES) => Some(Kind::Removal),
        _ if by_verb != Some(Kind::Removal) && says(DEPRECATION_PHRASES) => Some(Kind::Deprecation),
        _ if is_fix() => Some(Kind::Fix),
        None if is_one_of(first_word, WEAK_FEATURE_VERBS) || says(FEATURE_PHRASES) => Some(Kind::Feature),
        _ => by_verb,
    }
}

/// As "to v2.1" does.
fn names_a_new_version(lower: &str) -> bool {
    let is_version = |word: &str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    words(lower).zip(words(lower).skip(1)).any(|(word, next)| word == "to" && is_version(next))
}
