//! Where a credit starts and ends among a block's tokens.

use std::ops::Range;

use super::tokens::{NamedBy, TokenKind, Tokens};
use crate::model::RefKind;
use crate::parse::text::{WordSet, is_one_of};
use crate::parse::vocabulary::{CLOSING_WORDS, CREDIT_WORDS, PREPOSITIONS, SEE_WORDS, THANKS_CUES, WORK_WORDS};

/// No credit has more tokens, which keeps the search for one linear.
const MAX_CREDIT_TOKENS: usize = 120;

pub fn is_credit_word(word: &str) -> bool {
    static WORDS: WordSet = WordSet::new(&[CREDIT_WORDS, CLOSING_WORDS, SEE_WORDS, THANKS_CUES, WORK_WORDS]);
    WORDS.contains(word)
}

fn fits_a_credit(tokens: &Tokens, index: usize) -> bool {
    match tokens.list[index].kind {
        TokenKind::Word => is_credit_word(tokens.word(index)),
        TokenKind::Sign(sign) => !"\"'`*_=<>{}%$".contains(sign),
        TokenKind::Code => false,
        TokenKind::Ref(_) | TokenKind::Person(_) | TokenKind::Sigs => true,
    }
}

pub fn bracket_step(kind: TokenKind) -> isize {
    match kind {
        TokenKind::Sign('(' | '[' | '（') => 1,
        TokenKind::Sign(')' | ']' | '）') => -1,
        _ => 0,
    }
}

/// Past `#12: `, `KT-1, KT-2 ` or `#12 abc1234 Thanks @a! - `; 0 if the block starts with its text.
pub fn opening_credit_end(tokens: &Tokens) -> usize {
    let (mut end, mut depth, mut has_mark) = (0, 0, false);
    let mut is_labelled = false;
    for (index, token) in tokens.list.iter().enumerate().take(MAX_CREDIT_TOKENS) {
        depth += bracket_step(token.kind);
        match token.kind {
            TokenKind::Ref(_) => has_mark = true,
            TokenKind::Person(_) if has_mark || is_labelled => has_mark = true,
            TokenKind::Sign(':' | '-' | '–' | '—' | '：') if has_mark && depth == 0 => {
                let is_set_off =
                    token.kind != TokenKind::Sign('-') || tokens.text[token.range.end..].starts_with([' ', '\n']);
                if is_set_off {
                    end = index + 1;
                }
                break;
            }
            TokenKind::Sign('(' | '[')
                if end == 0 || matches!(tokens.kind(index + 1), Some(TokenKind::Ref(_) | TokenKind::Person(_))) => {}
            TokenKind::Sign(')' | ']' | ',' | '/' | '!' | '&') if has_mark => {}
            TokenKind::Word if is_one_of(tokens.word(index), &["thanks", "issue", "bug", "pr", "ticket", "and"]) => {
                is_labelled = true
            }
            _ => break,
        }
        if has_mark && depth == 0 && !is_labelled {
            end = index + 1;
        }
    }
    // "#12 was reverted" starts with its subject, unless it is a tracker id or set apart by spaces.
    let runs_on =
        end == 1 && tokens.word(1).starts_with(char::is_lowercase) && ["was", "is", "has"].contains(&tokens.word(1));
    if runs_on || end == tokens.list.len() { 0 } else { end }
}

/// The first token of the longest credit that ends `range`, or its end if there is none.
pub fn closing_credit_start(tokens: &Tokens, range: Range<usize>) -> usize {
    let (mut start, mut depth, mut has_mark) = (range.end, 0, false);
    for index in range.clone().rev().take(MAX_CREDIT_TOKENS).take_while(|&index| fits_a_credit(tokens, index)) {
        let kind = tokens.list[index].kind;
        depth += bracket_step(kind);
        // `foo()` belongs to the text.
        if depth > 0
            || (bracket_step(kind) > 0
                && tokens.kind(index + 1).is_some_and(|next| bracket_step(next) < 0)
                && tokens.text[tokens.list[index].range.clone()] == *"(")
        {
            break;
        }
        has_mark |= matches!(kind, TokenKind::Ref(_) | TokenKind::Person(_) | TokenKind::Sigs);
        if has_mark && depth == 0 && may_start_a_credit(tokens, index, range.start) {
            start = index;
        }
    }
    start
}

fn may_start_a_credit(tokens: &Tokens, index: usize, first: usize) -> bool {
    let token = &tokens.list[index];
    let previous = index.checked_sub(1).filter(|&previous| previous >= first);
    let follows_a_stop = previous.is_none_or(|previous| {
        matches!(
            tokens.list[previous].kind,
            TokenKind::Sign('.' | ',' | ';' | '!' | '-' | '–' | '—' | '。' | '，' | ')')
        )
    });
    let is_mark = |at: usize| matches!(tokens.kind(at), Some(TokenKind::Ref(_) | TokenKind::Person(_)));
    let word = tokens.word(index);
    match token.kind {
        TokenKind::Sigs => true,
        TokenKind::Sign(_) => {
            let mut inside = (index + 1..tokens.list.len()).take_while(|&at| bracket_step(tokens.list[at].kind) >= 0);
            bracket_step(token.kind) > 0
                && inside.any(is_mark)
                && !is_in_a_sentence(tokens, previous.filter(|_| token.kind == TokenKind::Sign('[')))
        }
        TokenKind::Ref(found)
            if tokens.refs[found].kind == Some(RefKind::Commit) && tokens.refs[found].url.is_none() =>
        {
            false
        }
        TokenKind::Ref(found) if tokens.refs[found].is_ticket() && tokens.refs[found].url.is_none() => follows_a_stop,
        TokenKind::Ref(_) => !is_in_a_sentence(tokens, previous),
        TokenKind::Person(person) => {
            (follows_a_stop && !follows_a_comma(tokens, previous) && tokens.people[person].named_by != NamedBy::Profile)
                || (matches!(tokens.kind(index + 1), Some(TokenKind::Ref(_))) && !is_in_a_sentence(tokens, previous))
        }
        TokenKind::Word if word.eq_ignore_ascii_case("by") => {
            matches!(tokens.kind(index + 1), Some(TokenKind::Person(_)))
                || is_mark(index + 2) && tokens.kind(index + 1) == Some(TokenKind::Sign('['))
        }
        TokenKind::Word if word == "in" => {
            matches!(tokens.kind(index + 1), Some(TokenKind::Ref(found)) if tokens.refs[found].kind == Some(RefKind::Pr) && tokens.text[tokens.list[index + 1].range.clone()].starts_with("http"))
        }
        TokenKind::Word if is_one_of(word, THANKS_CUES) || is_one_of(word, &["closes", "pr"]) => {
            !is_in_a_sentence(tokens, previous)
        }
        TokenKind::Word => follows_a_stop && (previous.is_some() || first == 0) && !is_one_of(word, PREPOSITIONS),
        TokenKind::Code => false,
    }
}

fn follows_a_comma(tokens: &Tokens, previous: Option<usize>) -> bool {
    previous.is_some_and(|previous| tokens.list[previous].kind == TokenKind::Sign(','))
}

/// After "in", "of" or "revert", what follows is part of the sentence.
pub fn is_in_a_sentence(tokens: &Tokens, previous: Option<usize>) -> bool {
    static WORDS: WordSet = WordSet::new(&[PREPOSITIONS, SEE_WORDS]);
    previous.is_some_and(|previous| WORDS.contains(tokens.word(previous)))
}

/// If `(#1, @a) [SIG X]` starts here, the token after it.
pub fn signature_end(tokens: &Tokens, start: usize, limit: usize) -> Option<usize> {
    if tokens.list[start].kind != TokenKind::Sign('(') {
        return None;
    }
    let inside = || {
        (start + 1..limit)
            .take(MAX_CREDIT_TOKENS)
            .take_while(|&at| fits_a_credit(tokens, at) && !matches!(tokens.list[at].kind, TokenKind::Sign('(' | ')')))
    };
    let close = start + 1 + inside().count();
    let has = |is_kind: fn(TokenKind) -> bool| inside().any(|at| is_kind(tokens.list[at].kind));
    let is_signature = close < limit
        && tokens.kind(close) == Some(TokenKind::Sign(')'))
        && has(|kind| matches!(kind, TokenKind::Ref(_)))
        && has(|kind| matches!(kind, TokenKind::Person(_)));
    is_signature.then(|| close + 1 + usize::from(close + 1 < limit && tokens.kind(close + 1) == Some(TokenKind::Sigs)))
}
