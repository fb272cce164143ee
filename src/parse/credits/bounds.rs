//! Where a credit starts and ends among a block's tokens.

use std::ops::Range;

use super::signing::Signing;
use super::tokens::{NamedBy, TokenKind, Tokens};
use crate::model::RefKind;
use crate::parse::text::{WordSet, is_one_of};
use crate::parse::vocabulary::*;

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
            // In "KT-1 @Nullable is lost", the handle is the sentence's first word.
            TokenKind::Person(_) if is_labelled || (has_mark && !runs_on_in_lower_case(tokens, index)) => {
                has_mark = true
            }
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
            TokenKind::Word if is_one_of(tokens.word(index), OPENING_WORDS) => is_labelled = true,
            _ => break,
        }
        if has_mark && depth == 0 && !is_labelled {
            end = index + 1;
        }
    }
    // "#12 was reverted" starts with its subject.
    let runs_on = end == 1 && AUXILIARIES.contains(&tokens.word(1));
    if runs_on || end == tokens.list.len() { 0 } else { end }
}

fn runs_on_in_lower_case(tokens: &Tokens, index: usize) -> bool {
    let next = tokens.word(index + 1);
    next.starts_with(char::is_lowercase) && next != "and"
}

/// The first token of the longest credit that ends `range`, or its end if there is none.
pub fn closing_credit_start(tokens: &Tokens, range: Range<usize>, signing: &Signing) -> usize {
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
        if has_mark && depth == 0 && may_start_a_credit(tokens, index, range.start, signing) {
            start = index;
        }
    }
    with_its_verb(tokens, start, range.start)
}

/// Takes the "Added" of "Added by @a" into the credit that starts at "by", where that verb starts a sentence.
fn with_its_verb(tokens: &Tokens, start: usize, first: usize) -> usize {
    let Some(verb) = start.checked_sub(1).filter(|&verb| verb >= first && tokens.word(start) == "by") else {
        return start;
    };
    let starts_a_sentence = verb == 0 || tokens.kind(verb - 1) == Some(TokenKind::Sign('.'));
    if starts_a_sentence && tokens.word(verb).ends_with("ed") { verb } else { start }
}

/// Whether the text before token `index` is whole without what follows. The text starts at token `first`.
fn may_start_a_credit(tokens: &Tokens, index: usize, first: usize, signing: &Signing) -> bool {
    let previous = index.checked_sub(1).filter(|&previous| previous >= first);
    let follows_a_stop = previous.is_none_or(|previous| {
        matches!(
            tokens.list[previous].kind,
            TokenKind::Sign('.' | ',' | ';' | '!' | '-' | '–' | '—' | '。' | '，' | ')')
        )
    });
    let follows_a_stop =
        follows_a_stop && !previous.is_some_and(|at| tokens.text[..tokens.list[at].range.end].ends_with("()"));
    let stands_alone = || !is_in_a_sentence(tokens, previous);
    let is_ref = |at: usize| matches!(tokens.kind(at), Some(TokenKind::Ref(_)));
    match tokens.list[index].kind {
        TokenKind::Sigs => true,
        kind @ TokenKind::Sign(sign) => {
            let mut inside = (index + 1..tokens.list.len()).take_while(|&at| bracket_step(tokens.list[at].kind) >= 0);
            bracket_step(kind) > 0
                && inside.any(|at| is_ref(at) || tokens.is_person(at))
                && (sign != '[' || stands_alone())
        }
        TokenKind::Ref(found) => match &tokens.refs[found] {
            unlinked if unlinked.url.is_none() && unlinked.kind == Some(RefKind::Commit) => false,
            unlinked if unlinked.url.is_none() && unlinked.is_ticket() => follows_a_stop,
            _ => stands_alone(),
        },
        TokenKind::Person(person) => {
            let person = &tokens.people[person];
            let follows_a_comma = previous.is_some_and(|previous| tokens.list[previous].kind == TokenKind::Sign(','));
            // "Document @Retry #12" ends in an annotation, unless the file signs its entries so.
            let may_be_code = person.named_by == NamedBy::Handle
                && (person.name.starts_with(char::is_uppercase) || index <= first + 1);
            let is_signed_by_habit = signing.uses_bare_handles && (is_ref(index + 1) || is_ref(index + 2));
            (follows_a_stop && !follows_a_comma && person.named_by != NamedBy::Profile)
                || (stands_alone() && (is_signed_by_habit || (is_ref(index + 1) && !may_be_code)))
        }
        TokenKind::Word => {
            let starts_a_sentence = follows_a_stop && (previous.is_some() || first == 0);
            may_word_start_a_credit(tokens, index, previous, starts_a_sentence)
        }
        TokenKind::Code => false,
    }
}

fn may_word_start_a_credit(tokens: &Tokens, index: usize, previous: Option<usize>, starts_a_sentence: bool) -> bool {
    let (word, word_before) = (tokens.word(index), previous.map_or("", |previous| tokens.word(previous)));
    let is_ref = |at: usize| matches!(tokens.kind(at), Some(TokenKind::Ref(_)));
    if word.eq_ignore_ascii_case("by") {
        let name = index + 1 + usize::from(tokens.kind(index + 1) == Some(TokenKind::Sign('[')));
        // The "by" of "a crash caused by @Retry" or "as reported by @a" belongs to the verb before it.
        let ends_a_phrase = is_one_of(word_before, PASSIVE_VERBS) && !tokens.cites_in(name + 1);
        return (tokens.is_person(name) || (name > index + 1 && is_ref(name))) && !ends_a_phrase;
    }
    if word == "in" {
        return matches!(tokens.kind(index + 1), Some(TokenKind::Ref(found)) if tokens.refs[found].kind == Some(RefKind::Pr))
            && tokens.text[tokens.list[index + 1].range.clone()].starts_with("http");
    }
    if is_one_of(word, NOUN_CUES) {
        return starts_a_sentence
            && (index + 1..).take(2).any(|at| tokens.is_person(at))
            && tokens.word(index + 1) != "by";
    }
    let names_somebody = || (index + 1..tokens.list.len()).take(MAX_CREDIT_TOKENS).any(|at| tokens.is_person(at));
    let may_follow_text =
        (is_one_of(word, THANKS_CUES) && names_somebody()) || is_one_of(word, UNPUNCTUATED_CREDIT_WORDS);
    if may_follow_text {
        !is_in_a_sentence(tokens, previous)
    } else {
        starts_a_sentence && !is_one_of(word, PREPOSITIONS)
    }
}

/// After "in", "the" or "revert", what follows is part of the sentence. So it is after "in issue" or "by pull request".
pub fn is_in_a_sentence(tokens: &Tokens, previous: Option<usize>) -> bool {
    static WORDS: WordSet = WordSet::new(&[PREPOSITIONS, SEE_WORDS, DETERMINERS]);
    static LABELS: WordSet = WordSet::new(&[REFERENCE_NOUNS]);
    let Some(previous) = previous else { return false };
    let labels = (0..=previous).rev().take(2).take_while(|&at| LABELS.contains(tokens.word(at))).count();
    match previous.checked_sub(labels).map(|before| tokens.word(before)) {
        Some(word) if labels > 0 => is_one_of(word, PREPOSITIONS) && word != "and",
        Some(word) => WORDS.contains(word),
        None => false,
    }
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
