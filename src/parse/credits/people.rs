//! People who are named in words and not by a handle.

use std::ops::Range;

use super::refs::{is_hash, is_ticket};
use super::tokens::{NamedBy, Token, TokenKind, Tokens};
use crate::names::is_bot;
use crate::parse::text::{WordSet, collapsed, is_one_of};
use crate::parse::vocabulary::{NAME_PARTICLES, NOT_NAMES, THANKS_CUES, WEAK_WORK_WORDS, WORK_WORDS};

const MAX_NAME_WORDS: usize = 4;
/// In bytes.
const MAX_NAME_LIST: usize = 200;

static THANKS: WordSet = WordSet::new(&[THANKS_CUES]);

/// Turns the names after "thanks to", "patch by" and the like into people.
pub fn mark_cued_names(tokens: &mut Tokens) {
    let mut names: Vec<Range<usize>> = Vec::new();
    let mut index = 0;
    while index < tokens.list.len() {
        let Some((mut next, stands_out)) = cue_at(tokens, index) else {
            index += 1;
            continue;
        };
        while let Some(name) = name_at(tokens, next, stands_out) {
            next = name.end;
            names.push(name);
            next += alias_length(tokens, next);
            let joints = (next..next + 2).take_while(|&at| is_joint(tokens, at)).count();
            next += joints;
            if joints == 0 {
                break;
            }
        }
        index = next.max(index + 1);
    }
    if !names.is_empty() {
        merge_into_people(tokens, &names);
    }
}

/// If a cue starts here: where the names begin, and whether the cue opens a sentence or brackets.
fn cue_at(tokens: &Tokens, index: usize) -> Option<(usize, bool)> {
    let word = tokens.word(index);

    let opens = |at: usize| {
        at == 0
            || matches!(tokens.kind(at - 1), Some(TokenKind::Sign(_) | TokenKind::Ref(_)))
            || tokens.word(at).starts_with(char::is_uppercase)
    };
    if word.len() <= 4 && is_one_of(word, &["by", "from", "with"]) {
        let previous = index.checked_sub(1)?;
        let work = tokens.word(previous);
        let is_credit = match tokens.kind(previous)? {
            TokenKind::Word if word == "with" => work == "collaboration",
            TokenKind::Word => {
                is_one_of(work, WORK_WORDS)
                    || (word == "by" && previous > 0 && opens(previous) && is_one_of(work, WEAK_WORK_WORDS))
            }
            TokenKind::Ref(_) | TokenKind::Sign('(' | '[' | '（') => word == "by",
            _ => false,
        };
        return is_credit.then(|| (index + 1, is_one_of(work, WORK_WORDS) && opens(previous) && previous > 0));
    }
    if !THANKS.contains(word) {
        return None;
    }
    let is_filler = |at: &usize| {
        matches!(tokens.kind(*at), Some(TokenKind::Sign(',' | ':')))
            || is_one_of(tokens.word(*at), &["to", "you", "of", "an", "also", "go", "goes"])
    };
    Some((index + 1 + (index + 1..index + 4).take_while(is_filler).count(), opens(index)))
}

fn is_joint(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.kind(index), Some(TokenKind::Sign(',' | '&' | '/' | '、'))) || tokens.word(index) == "and"
}

/// The tokens of the name that starts here. One word alone is a name only after a cue that stands out.
fn name_at(tokens: &Tokens, start: usize, cue_stands_out: bool) -> Option<Range<usize>> {
    if matches!(tokens.kind(start)?, TokenKind::Person(_)) {
        return Some(start..start + 1);
    }
    let (mut end, mut next, mut count) = (start, start, 0);
    while count < MAX_NAME_WORDS {
        let word = tokens.word(next);
        if is_name_word(word) {
            let is_initial = word.chars().count() == 1
                && tokens.kind(next + 1) == Some(TokenKind::Sign('.'))
                && (is_name_word(tokens.word(next + 2)) || NAME_PARTICLES.contains(&tokens.word(next + 2)));
            (end, count) = (next + 1, count + 1);
            next = end + usize::from(is_initial);
        } else if count > 0 && next <= end + 1 && NAME_PARTICLES.contains(&word) {
            next += 1;
        } else {
            break;
        }
    }
    if count > 1 {
        return Some(start..end);
    }
    let word = tokens.word(start);
    let is_last = tokens.kind(start + 1) != Some(TokenKind::Word) || ["for", "and"].contains(&tokens.word(start + 1));
    let is_acronym = word.is_ascii() && !word.contains(char::is_lowercase);
    let is_name = cue_stands_out
        && is_last
        && word.len() > 1
        && !is_acronym
        && !is_one_of(word, NOT_NAMES)
        && !word.contains(['/', '@', '\'', ':']);
    // A name in another script, with its romanized form in brackets.
    let alias = if word.is_ascii() { 0 } else { alias_length(tokens, start + 1) };
    is_name.then_some(start..start + 1 + alias)
}

/// How many tokens `(Other Name)`, `(@handle)` or `<mail>` takes after a name.
fn alias_length(tokens: &Tokens, start: usize) -> usize {
    let is_open = matches!(tokens.kind(start), Some(TokenKind::Sign('(' | '<')));
    let inner = (start + 1..start + 6)
        .take_while(|&at| matches!(tokens.kind(at), Some(TokenKind::Word | TokenKind::Person(_))))
        .count();
    if is_open && inner > 0 && matches!(tokens.kind(start + 1 + inner), Some(TokenKind::Sign(')' | '>'))) {
        inner + 2
    } else {
        0
    }
}

fn merge_into_people(tokens: &mut Tokens, names: &[Range<usize>]) {
    let old = std::mem::take(&mut tokens.list);
    let mut copied = 0;
    for name in names {
        tokens.list.extend_from_slice(&old[copied..name.start]);
        copied = name.end;
        // "Jo Doe (@jdoe)" is one person, known by the handle.
        let handle_at = [name.start, name.end, name.end + 1].into_iter().find(|&at| {
            matches!(old.get(at).map(|token| token.kind), Some(TokenKind::Person(_)))
                && (at <= name.end || old[name.end].kind == TokenKind::Sign('('))
        });
        match handle_at.map(|at| old[at].kind) {
            Some(TokenKind::Person(person)) => {
                tokens.people[person].named_by = NamedBy::Cue;
                tokens.list.extend_from_slice(&old[name.clone()]);
            }
            _ => {
                let range = old[name.start].range.start..old[name.end - 1].range.end;
                let kind = tokens.person(&collapsed(&tokens.text[range.clone()]), NamedBy::Cue);
                tokens.list.push(Token { kind, range });
            }
        }
    }
    tokens.list.extend_from_slice(&old[copied..]);
}

fn is_name_word(word: &str) -> bool {
    let is_spelled_like_one =
        word.starts_with(char::is_uppercase) && word.chars().all(|c| c.is_alphabetic() || "-'’.".contains(c));
    is_spelled_like_one && !word.ends_with("'s") && (word.len() == 1 || !is_one_of(word, NOT_NAMES))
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
    let has_letters = text.contains(char::is_alphabetic) && !text.starts_with("CVE-");
    let is_lowercase_word = |part: &&str| part.starts_with(char::is_lowercase) && !NAME_PARTICLES.contains(part);
    let is_plausible = parts().count() == 1
        || (parts().filter(is_lowercase_word).count() <= 1 && !text.starts_with(char::is_lowercase));
    is_bot(text)
        || (has_letters
            && is_plausible
            && parts().count() <= MAX_NAME_WORDS + 1
            && parts().all(|part| is_spelled_like_one(part) && !is_one_of(part, NOT_NAMES)))
}

/// The parts of `Jo Doe <mail>, Al Roe and jdoe, #12`, without addresses and references.
pub fn split_names(list: &str) -> Vec<String> {
    let list = collapsed(list);
    let is_spoken = |word: &&str| {
        !word.contains(['#', '<']) && !is_ticket(word) && !is_hash(word) && !["PR", "GH", "issue", "via"].contains(word)
    };
    let parts = list.split([',', '&', '/', ';']).flat_map(|part| part.split(" and "));
    parts
        .map(|part| part.split_whitespace().filter(is_spoken).collect::<Vec<_>>().join(" "))
        .map(without_full_stop)
        .filter(|name| !name.is_empty())
        .collect()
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
