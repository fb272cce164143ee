//! Which words may be a person's name.

use super::advisories::advisories_in;
use super::refs::{is_hash, is_ticket};
use crate::names::is_bot;
use crate::parse::text::{WordSet, collapsed, is_one_of};
use crate::parse::vocabulary::*;

pub const MAX_NAME_WORDS: usize = 4;
/// In bytes.
const MAX_NAME_LIST: usize = 200;

/// A word of the language or of programming, though it is spelled like a name.
pub fn is_common_word(word: &str) -> bool {
    static WORDS: WordSet = WordSet::new(&[NOT_NAMES, PLATFORMS]);
    WORDS.contains(word) || EXCEPTION_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

pub fn is_name_word(word: &str) -> bool {
    let is_spelled_like_one =
        word.starts_with(char::is_uppercase) && word.chars().all(|c| c.is_alphabetic() || "-'’.".contains(c));
    is_spelled_like_one && !word.ends_with("'s") && (word.len() == 1 || !is_common_word(word))
}

/// `Jo Doe`, `J. R. van Dam`.
pub fn is_full_name(text: &str) -> bool {
    let parts = || text.split_whitespace().filter(|part| !NAME_PARTICLES.contains(part));
    (2..=MAX_NAME_WORDS).contains(&parts().count()) && parts().all(is_name_word) && text.contains(char::is_lowercase)
}

/// A full name, a first name or a login.
pub fn is_any_name(text: &str) -> bool {
    let parts = || text.split_whitespace();
    let is_spelled_like_one = |part: &str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || "-_'’.".contains(c))
    };
    let has_letters = text.contains(char::is_alphabetic) && advisories_in(text).is_empty();
    let is_lowercase_word = |part: &&str| part.starts_with(char::is_lowercase) && !NAME_PARTICLES.contains(part);
    let is_plausible = (parts().count() == 1 && !is_one_of(text, NOT_LONE_NAMES))
        || (parts().count() > 1
            && parts().filter(is_lowercase_word).count() <= 1
            && !text.starts_with(char::is_lowercase));
    is_bot(text)
        || (has_letters
            && is_plausible
            && parts().count() <= MAX_NAME_WORDS + 1
            && parts().all(|part| is_spelled_like_one(part) && !is_common_word(part)))
}

/// The parts of `Jo Doe <mail>, Al Roe and jdoe, #12`, without addresses and references.
pub fn split_names(list: &str) -> Vec<String> {
    let list = collapsed(list);
    let is_spoken = |word: &&str| {
        !word.contains(['#', '<'])
            && !is_ticket(word)
            && !is_hash(word)
            && !REFERENCE_LABELS.contains(word)
            && *word != "via"
    };
    let parts: Vec<String> =
        list.split([',', '&', ';']).flat_map(|part| part.split(" and ")).map(without_citations).collect();
    parts
        .iter()
        .flat_map(|part| part.split('/'))
        .map(|part| part.split_whitespace().filter(is_spoken).collect::<Vec<_>>().join(" "))
        .map(without_full_stop)
        .filter(|name| !name.is_empty())
        .collect()
}

/// Leaves out `#12` and `owner/repo#12`, with the words that label them, as in "Pull request #12".
fn without_citations(part: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for word in part.split_whitespace() {
        if word.contains('#') && !word.contains("/#") {
            while kept.pop_if(|last| is_one_of(last.trim_end_matches('s'), REFERENCE_NOUNS)).is_some() {}
        } else {
            kept.push(word);
        }
    }
    kept.join(" ")
}

/// The dot of `Jr.` or of an initial stays.
fn without_full_stop(mut name: String) -> String {
    if name.ends_with('.') && name.rsplit(' ').next().is_some_and(|last| last.len() > 3) {
        name.pop();
    }
    name
}

/// What may be names at the end of a text, as in `(Jo Doe)`, `[Jo Doe]`, `by Jo Doe` or `-- Jo Doe`, and where that starts.
pub fn closing_names(text: &str) -> Option<(usize, Vec<String>)> {
    let text = text.trim_ascii_end().trim_end_matches('.');
    let from = text.ceil_char_boundary(text.len().saturating_sub(MAX_NAME_LIST));
    let tail = &text[from..];
    let (start, list) = match tail.as_bytes().last()? {
        b')' => tail.rfind('(').map(|open| (open, &tail[open + 1..tail.len() - 1])),
        b']' => tail.rfind('[').map(|open| (open, &tail[open + 1..tail.len() - 1])),
        _ if !tail.rsplit(' ').next().is_some_and(|last| last.starts_with(char::is_uppercase)) => None,
        _ => [" by ", " -- ", " — "]
            .iter()
            .find_map(|joint| tail.rfind(joint).map(|at| (at + 1, &tail[at + joint.len()..])))
            .filter(|(_, list)| list.contains(' ')),
    }?;
    let is_set_off = tail[..start].ends_with(char::is_whitespace)
        && !list.starts_with("SIG ")
        && !list.contains(':')
        && (!list.contains('@') || list.contains('<'));
    is_set_off.then(|| (from + start, split_names(list))).filter(|(_, names)| !names.is_empty())
}
