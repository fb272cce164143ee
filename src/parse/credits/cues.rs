//! Finds the people who are named after a cue such as "thanks to" or "patch by".

use std::ops::Range;

use super::names::{MAX_NAME_WORDS, is_common_word, is_name_word};
use super::spelling::handle_length;
use super::tokens::{NamedBy, Token, TokenKind, Tokens};
use crate::parse::text::{WordSet, collapsed, is_one_of};
use crate::parse::vocabulary::*;

/// The most tokens from a "for" to the next name, as in "for the report and".
const MAX_REASON_TOKENS: usize = 12;
const MAX_FILLERS: usize = 3;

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
            next = name.end + alias_length(tokens, name.end);
            names.push(name);
            match next_name(tokens, next) {
                Some(start) => next = start,
                None => break,
            }
        }
        index = next.max(index + 1);
    }
    if !names.is_empty() {
        merge_into_people(tokens, &names);
    }
}

/// If a cue starts here: where the names begin, and whether the cue starts a sentence or brackets.
fn cue_at(tokens: &Tokens, index: usize) -> Option<(usize, bool)> {
    static WORK_JOINTS: WordSet = WordSet::new(&[&["by", "from", "with"]]);
    let word = tokens.word(index);
    if WORK_JOINTS.contains(word) {
        return work_cue_at(tokens, index).map(|stands_out| (index + 1, stands_out));
    }
    if !THANKS.contains(word) {
        return None;
    }
    let is_filler = |at: &usize| {
        matches!(tokens.kind(*at), Some(TokenKind::Sign(',' | ':'))) || is_one_of(tokens.word(*at), CUE_FILLERS)
    };
    let start = index + 1 + (index + 1..).take(MAX_FILLERS).take_while(is_filler).count();
    let is_cue = !is_one_of(word, NOUN_CUES) || is_noun_a_cue(tokens, index, start);
    is_cue.then(|| (start, starts_a_phrase(tokens, index) || tokens.kind(index + 1) == Some(TokenKind::Sign(':'))))
}

/// `index` is at the "by" of "patch by" or the like. Says whether that cue stands out, if it is one.
fn work_cue_at(tokens: &Tokens, index: usize) -> Option<bool> {
    let (word, previous) = (tokens.word(index), index.checked_sub(1)?);
    let work = tokens.word(previous);
    let stands_out = previous > 0 && starts_a_phrase(tokens, previous);
    match tokens.kind(previous)? {
        TokenKind::Word if word == "with" => (work == "collaboration").then_some(stands_out),
        TokenKind::Word if is_one_of(work, WORK_WORDS) => Some(stands_out),
        TokenKind::Word => {
            let follows_other_work =
                previous > 1 && tokens.word(previous - 1) == "and" && is_one_of(tokens.word(previous - 2), WORK_WORDS);
            (word == "by" && (stands_out || follows_other_work) && is_one_of(work, WEAK_WORK_WORDS)).then_some(false)
        }
        TokenKind::Ref(_) | TokenKind::Sign('(' | '[' | '（') => (word == "by").then_some(false),
        _ => None,
    }
}

/// "Props to Jo" and "Credit: Jo" thank somebody. "Pass props to Button" and "Credit line" do not.
fn is_noun_a_cue(tokens: &Tokens, index: usize, names: usize) -> bool {
    let previous = index.checked_sub(1);
    let starts_a_sentence =
        matches!(previous.and_then(|at| tokens.kind(at)), Some(TokenKind::Sign('.' | '!' | ';' | '(' | '[')));
    let follows_work = previous.is_some_and(|at| is_one_of(tokens.word(at), WORK_WORDS));
    let has_filler = names > index + 1;
    matches!(tokens.kind(names), Some(TokenKind::Person(_)))
        || (starts_a_sentence && (has_filler || tokens.word(index).starts_with(char::is_uppercase)))
        || (has_filler && (follows_work || (previous.is_none() && tokens.word(index + 1) == "to")))
}

/// After a sign or a reference, or with a capital that is not that of "PRs".
pub fn starts_a_phrase(tokens: &Tokens, index: usize) -> bool {
    let mut letters = tokens.word(index).chars();
    index == 0
        || matches!(tokens.kind(index - 1), Some(TokenKind::Sign(_) | TokenKind::Ref(_)))
        || (letters.next().is_some_and(char::is_uppercase) && !letters.any(char::is_uppercase))
}

/// Where the next name of a list starts, if the last one ended before `index`.
fn next_name(tokens: &Tokens, index: usize) -> Option<usize> {
    let past_joints =
        |at: usize| Some(at + (at..at + 2).take_while(|&at| is_joint(tokens, at)).count()).filter(|&next| next > at);
    if tokens.word(index) != "for" {
        return past_joints(index);
    }
    // In "A for the report and to B for the fix", only the second "for" shows that B is a name.
    let is_in_the_sentence = |&at: &usize| !matches!(tokens.kind(at), None | Some(TokenKind::Sign('.' | '!' | ')')));
    let starts = (index + 1..).take(MAX_REASON_TOKENS).take_while(is_in_the_sentence).filter_map(past_joints);
    let mut starts = starts.map(|start| start + usize::from(tokens.word(start) == "to"));
    starts.find(|&start| {
        name_at(tokens, start, true).is_some_and(|name| {
            tokens.word(name.end) == "for"
                && !is_one_of(tokens.word(start), WORK_WORDS)
                && is_name_after_a_reason(tokens, start)
        })
    })
}

/// A word in lower case is no name there: "for the report and fix for Linux".
fn is_name_after_a_reason(tokens: &Tokens, index: usize) -> bool {
    !tokens.word(index).starts_with(char::is_lowercase) || tokens.word(index - 1) == "to"
}

/// A handle that the tokens do not show as one: `@jdoe` in a code span, or `jdoe@github`.
fn disguised_handle<'a>(tokens: &Tokens<'a>, index: usize) -> Option<&'a str> {
    let token = tokens.list.get(index)?;
    let written = &tokens.text[token.range.clone()];
    let handle = match token.kind {
        TokenKind::Code => written.strip_prefix('@'),
        _ => written.strip_suffix("@github"),
    };
    handle.filter(|handle| !handle.is_empty() && handle_length(handle) == handle.len())
}

fn is_joint(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.kind(index), Some(TokenKind::Sign(',' | '&' | '/' | '、'))) || tokens.word(index) == "and"
}

/// The tokens of the name that starts here. One word alone is a name only after a cue that stands out.
fn name_at(tokens: &Tokens, start: usize, cue_stands_out: bool) -> Option<Range<usize>> {
    if matches!(tokens.kind(start)?, TokenKind::Person(_)) || disguised_handle(tokens, start).is_some() {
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
        && !is_common_word(word)
        && !is_one_of(word, NOT_LONE_NAMES)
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
    let handles: Vec<Option<&str>> = names.iter().map(|name| disguised_handle(tokens, name.start)).collect();
    let old = std::mem::take(&mut tokens.list);
    let mut copied = 0;
    for (name, handle) in names.iter().zip(handles) {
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
                let kind = tokens.person(&collapsed(handle.unwrap_or(&tokens.text[range.clone()])), NamedBy::Cue);
                tokens.list.push(Token { kind, range });
            }
        }
    }
    tokens.list.extend_from_slice(&old[copied..]);
}
