//! Whether a credit names somebody for making a change, or only for reporting the need for it.

use super::bounds::is_in_a_sentence;
use super::cues::starts_a_phrase;
use super::tokens::{NamedBy, Person, TokenKind, Tokens};
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::*;

/// How far from the names the words about their part may stand.
const MAX_ROLE_TOKENS: usize = 12;

/// Sets `is_reporter` from "reported by A and B" or "A and B for the report".
pub fn mark_reporters(tokens: &mut Tokens) {
    let mut start = 0;
    while let Some(first) = (start..tokens.list.len()).find(|&at| tokens.is_person(at)) {
        let is_in_the_list = |&at: &usize| tokens.is_person(at) || is_joint(tokens, at);
        let last = (first..tokens.list.len()).take_while(is_in_the_list).filter(|&at| tokens.is_person(at)).last();
        start = last.unwrap_or(first) + 1;
        let before =
            || only_reported(words_before(tokens, first)).filter(|_| !is_generated_credit(tokens, first, start));
        if only_reported(words_after(tokens, start)).or_else(before) == Some(true) {
            for index in first..start {
                if let TokenKind::Person(person) = tokens.list[index].kind {
                    tokens.people[person].is_reporter = true;
                }
            }
        }
    }
}

/// In "Fix service discovery by @a" and "Warn when not found by @a in #12", the word before "by" ends the title.
fn is_generated_credit(tokens: &Tokens, first: usize, end: usize) -> bool {
    let Some(verb) = first.checked_sub(2).filter(|_| tokens.word(first - 1) == "by") else { return false };
    let is_passive = is_one_of(tokens.word(verb), PASSIVE_VERBS);
    let is_introduced = starts_a_phrase(tokens, verb) || (verb > 0 && tokens.word(verb - 1) == "as");
    !is_introduced && tokens.word(verb) != "reported" && (!is_passive || tokens.cites_in(end))
}

fn is_joint(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.list[index].kind, TokenKind::Sign(',' | '&' | '/' | '、')) || tokens.word(index) == "and"
}

/// None if the words name no part at all.
fn only_reported<'a>(words: impl Iterator<Item = &'a str>) -> Option<bool> {
    let mut answer = None;
    for word in words {
        if is_one_of(word, AUTHOR_WORDS) {
            return Some(false);
        }
        answer = answer.or(is_one_of(word, REPORTER_WORDS).then_some(true));
    }
    answer
}

/// The words of "for the report", also after an employer: "Jo Doe of Acme for the report".
fn words_after<'a>(tokens: &Tokens<'a>, start: usize) -> impl Iterator<Item = &'a str> {
    let is_in_the_sentence =
        |&at: &usize| !matches!(tokens.kind(at), None | Some(TokenKind::Person(_) | TokenKind::Sign('.' | '!' | ';')));
    let sentence = (start..).take(MAX_ROLE_TOKENS).take_while(is_in_the_sentence);
    // "Patch by" and the like are about the next person.
    let own = sentence.take_while(|&at| tokens.word(at + 1) != "by");
    own.map(|at| tokens.word(at)).skip_while(|&word| word != "for")
}

/// The words of "reported and fixed by" or "report credit:", the nearest first.
fn words_before<'a>(tokens: &Tokens<'a>, first: usize) -> impl Iterator<Item = &'a str> {
    let is_role = |at: usize| [AUTHOR_WORDS, REPORTER_WORDS].iter().any(|list| is_one_of(tokens.word(at), list));
    let is_link = |at: usize| is_one_of(tokens.word(at), CUE_JOINTS) || tokens.kind(at) == Some(TokenKind::Sign(':'));
    let links = (0..first).rev().take(MAX_ROLE_TOKENS).take_while(|&at| is_link(at)).count();
    let end = if links == 0 { 0 } else { first - links };
    // Role words count only as far as "and" joins them: the "Fix" of "Fix bug found by" is the entry's own verb.
    let cue = (0..end)
        .rev()
        .take(MAX_ROLE_TOKENS)
        .take_while(move |&at| is_joint(tokens, at) || (is_role(at) && (at + 1 == end || is_joint(tokens, at + 1))));
    cue.map(|at| tokens.word(at))
}

/// Whether the person at `index`, in the midst of the text and with no cue, seems to have made the change.
pub fn implies_authorship(
    tokens: &Tokens,
    index: usize,
    person: &Person,
    is_in_brackets: bool,
    follows_an_author: bool,
) -> bool {
    let kind_before = |back: usize| tokens.kind(index.checked_sub(back)?);
    let word_before = |back: usize| index.checked_sub(back).map_or("", |at| tokens.word(at));
    let follows_a_sign = matches!(kind_before(1), None | Some(TokenKind::Sign(_)));
    let follows_a_reference =
        follows_a_sign && matches!(kind_before(2), Some(TokenKind::Ref(_) | TokenKind::Sign(')')));
    let is_agent = word_before(1) == "by" && !is_one_of(word_before(2), PASSIVE_VERBS);
    let is_set_off = is_agent || follows_an_author || follows_a_reference || (follows_a_sign && is_in_brackets);
    match person.named_by {
        NamedBy::Role | NamedBy::Cue => true,
        NamedBy::Profile => is_agent,
        NamedBy::Handle => is_set_off,
        // Generators link whatever starts with `@`, so a link alone proves little.
        NamedBy::LinkedHandle => {
            let is_subject = follows_a_sign && tokens.word(index + 1).ends_with("ed");
            let is_last = index + 1 == tokens.list.len() && !is_in_a_sentence(tokens, index.checked_sub(1));
            let follows_a_cue = [WORDS_BEFORE_A_NAME, WORK_WORDS].iter().any(|cues| is_one_of(word_before(1), cues));
            (is_set_off || is_subject || is_last || follows_a_cue) && !is_one_of(&person.name, NOT_HANDLES)
        }
    }
}
