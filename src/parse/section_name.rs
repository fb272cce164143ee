//! What the name of a section stands for: a kind, several kinds, a part of the project, or nothing.
//!
//! Parsing needs this to tell a label from an entry, and `reconcile` to give entries their kinds.

use super::text::{has_phrase, has_word, is_number, is_one_of, words};
use super::vocabulary::*;
use crate::model::Kind;

const MAX_COMPONENT_WORDS: usize = 5;
const MAX_SIG_WORDS: usize = 3;
const MAX_LABEL_WORDS: usize = 4;
/// In bytes.
const MAX_LABEL_LENGTH: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Kind(Kind),
    /// Names several kinds, so each entry's own text must tell.
    Mixed,
    /// A special interest group, as in "SIG Node".
    Sig,
    /// A part of the project.
    Subject,
    Nothing,
}

/// `name` is in lower case.
pub fn meaning(name: &str) -> Meaning {
    if has_phrase(name, KNOWN_ISSUE_PHRASES) && words(name).next().and_then(kind_of_word) != Some(Kind::Fix) {
        return Meaning::Kind(Kind::KnownIssue);
    }
    let sig = name.strip_prefix("sig").filter(|rest| rest.starts_with([' ', '-']));
    if sig.is_some_and(|sig| words(sig).count() <= MAX_SIG_WORDS) {
        return Meaning::Sig;
    }
    let name = name.strip_prefix(CATCH_ALL_PREFIX).unwrap_or(name);
    let is_filler = |word: &str| SECTION_FILLERS.contains(&word) || word.starts_with(|c: char| c.is_ascii_digit());
    let mut kinds: Vec<Option<Kind>> = listed_parts(name).iter().map(|part| kind_of_phrase(part)).collect();
    // "Features and improvements" are features.
    if kinds.contains(&Some(Kind::Feature)) {
        kinds.retain(|kind| *kind != Some(Kind::Change));
    }
    kinds.dedup();
    let are_kinds = !kinds.contains(&None) || kinds.iter().flatten().any(|kind| !SUBJECT_KINDS.contains(kind));
    match kinds[..] {
        [] => Meaning::Nothing,
        [Some(kind)] => Meaning::Kind(kind),
        [_, _, ..] if are_kinds || words(name).any(is_filler) => Meaning::Mixed,
        _ if words(name).next().is_some_and(is_filler) || has_word(name, NOT_SUBJECT_WORDS) => Meaning::Nothing,
        _ if words(name).count() > MAX_COMPONENT_WORDS => Meaning::Nothing,
        _ => Meaning::Subject,
    }
}

/// Whether the section lists what users must act on. `name` is in lower case.
pub fn is_breaking(name: &str) -> bool {
    has_phrase(name, BREAKING_PHRASES) && !has_phrase(name, NOT_BREAKING_PHRASES)
}

/// The parts of a name such as "fixes, features and more".
pub fn listed_parts(name: &str) -> Vec<String> {
    let mut listed = String::with_capacity(name.len() + 1);
    name.split([' ']).for_each(|word| listed.extend([if AND_WORDS.contains(&word) { "," } else { word }, " "]));
    listed.split([',', '&', '/', '+']).filter(|part| part.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

fn kind_of_phrase(phrase: &str) -> Option<Kind> {
    let telling: Vec<&str> = words(phrase).filter(|word| !SECTION_FILLERS.contains(word) && !is_number(word)).collect();
    let kinds: Vec<Kind> = telling.iter().filter_map(|word| kind_of_word(word)).collect();
    // "Compiler bug fixes" is a kind, but "API Machinery" and "Pod Security" are subjects.
    let ends_in_a_kind = telling.last().is_some_and(|last| KIND_ENDINGS.contains(last));
    let is_kind = kinds.len() == telling.len() || (ends_in_a_kind && telling.len() - kinds.len() <= 2);
    match phrase.trim() {
        "new" => Some(Kind::Feature),
        "what's changed" | "what’s changed" => None,
        _ => KIND_WORDS.iter().map(|&(kind, _)| kind).find(|kind| is_kind && kinds.contains(kind)),
    }
}

/// Whether a line such as `Bug fixes:` or `**Breaking changes**` names the kind of what follows it.
pub fn is_kind_label(text: &str) -> bool {
    if text.len() > MAX_LABEL_LENGTH || text.trim_end().ends_with('.') {
        return false;
    }
    let name = bare(text.trim_matches(['*', '_', ' '])).to_lowercase();
    let count = words(&name).count();
    let is_command = name.split_once(' ').is_some_and(|(verb, _)| is_one_of(verb, COMMAND_VERBS));
    match meaning(&name) {
        _ if count < MAX_LABEL_WORDS && has_phrase(&name, BREAKING_PHRASES) => true,
        Meaning::Kind(Kind::KnownIssue) => count <= MAX_LABEL_WORDS,
        Meaning::Kind(_) | Meaning::Mixed => !is_command,
        Meaning::Sig | Meaning::Subject | Meaning::Nothing => false,
    }
}

/// Whether a heading may be the title of one change, and is not just the name of a group of them.
pub fn is_title(heading: &str) -> bool {
    let name = bare(heading).to_lowercase();
    let names_a_group = || {
        is_kind_label(heading)
            || words(&name).all(|word| SECTION_FILLERS.contains(&word) || is_number(word))
            || has_word(&name, NOT_SUBJECT_WORDS)
            || (is_breaking(&name) && has_word(&name, &["changes"]))
    };
    matches!(meaning(&name), Meaning::Subject | Meaning::Nothing | Meaning::Mixed) && !names_a_group()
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
