//! Which words are a person's name: by how they are spelled, and after a cue such as "thanks to" or "patch by".

use std::ops::Range;

use super::lexer::is_handle;
use super::spelling::{advisories_in, is_hash};
use super::tokens::{NamedBy, Token, TokenKind, Tokens};
use crate::names::{is_bot, sig_name};
use crate::parse::text::{collapsed, is_number, is_one_of};
use crate::parse::vocabulary::*;

const MAX_NAME_WORDS: usize = 4;

/// A word of the language or of programming, though it is spelled like a name.
pub fn is_common_word(word: &str) -> bool {
    let is_revision = word.strip_prefix(['r', 'v']).is_some_and(|rest| rest.split('.').all(is_number));
    let is_exception = EXCEPTION_ENDINGS.iter().any(|ending| word.ends_with(ending));
    is_one_of(word, NOT_NAMES) || is_one_of(word, PLATFORMS) || is_revision || is_exception
}

fn is_name_word(word: &str) -> bool {
    let is_spelled_like_one =
        word.starts_with(char::is_uppercase) && word.chars().all(|c| c.is_alphabetic() || "-'’.".contains(c));
    is_spelled_like_one && !word.ends_with("'s") && (word.len() == 1 || !is_common_word(word))
}

/// `Jo Doe`, `J. R. van Dam`.
pub fn is_full_name(text: &str) -> bool {
    let words = || text.split_whitespace().filter(|word| !NAME_PARTICLES.contains(word));
    (2..=MAX_NAME_WORDS).contains(&words().count()) && words().all(is_name_word) && text.contains(char::is_lowercase)
}

/// A full name, a first name or a login.
pub fn is_any_name(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let may_be_in_one = |word: &&str| {
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || "-_'’.".contains(c))
            && (word.len() == 1 || !is_common_word(word))
    };
    let lower_case = words.iter().filter(|word| word.starts_with(char::is_lowercase) && !NAME_PARTICLES.contains(word));
    let is_plausible = match words[..] {
        [word] => word.len() > 1 && !is_one_of(word, NOT_LONE_NAMES),
        [first, last] if first.starts_with(char::is_lowercase) => {
            is_name_word(last) && !is_verb(first) && !is_one_of(first, PREPOSITIONS) && !is_one_of(first, CREDIT_WORDS)
        }
        _ => words.len() <= MAX_NAME_WORDS + 1 && lower_case.count() <= 1 && !text.starts_with(char::is_lowercase),
    };
    let has_letters = text.contains(char::is_alphabetic) && advisories_in(text).is_empty();
    is_bot(text) || (has_letters && is_plausible && words.iter().all(may_be_in_one))
}

/// The tokens of each name in a list such as `Jo Doe <mail>, Al Roe and jdoe, closes #12`.
pub fn listed(tokens: &Tokens, run: Range<usize>) -> Vec<Range<usize>> {
    let cites =
        |token: Token| is_hash(token.word()) || token.past(3, |it| it.is_credit_word() || it.is_sign(":[")).is_ref();
    let is_gap = |&token: &Token| token.is_joint() || token.is_sign(";") || token.word() == "via" || cites(token);
    let all: Vec<Token> = tokens.within(run).collect();
    let names = all.split(|token| is_gap(token) && !token.next().is(COMPANY_FORMS));
    let names = names.filter(|name| name.iter().any(|token| !token.is_any_sign()));
    names.map(|name| name[0].index..name[name.len() - 1].index + 1).collect()
}

/// The name in `@jdoe`, `jdoe@github`, `Jo Doe <mail>` or `Jo Doe at Acme, Inc.`, and the two in `jdoe/aroe`.
pub fn spelled_in(written: &str) -> impl Iterator<Item = String> {
    written.split('<').next().unwrap_or_default().split('/').map(|name| {
        let name = name.split_once(" at ").filter(|(name, _)| is_full_name(name)).map_or(name, |(name, _)| name);
        let name = name.strip_suffix("@github").unwrap_or(name).trim().trim_start_matches('@');
        // The dot of `Jr.` or of an initial stays.
        let ends_a_sentence =
            name.ends_with('.') && name.rsplit(' ').next().is_some_and(|last| last.len() > "Jr.".len());
        collapsed(if ends_a_sentence { name.trim_end_matches('.') } else { name })
    })
}

/// The names in `[SIG Node, Apps and Auth]`.
pub fn sigs_in(list: &str) -> impl Iterator<Item = String> {
    list.split([',', '&']).flat_map(|part| part.split(" and ")).map(sig_name).filter(|name| !name.is_empty())
}

/// The most tokens from a "for" to the next name, as in "for the report and".
const MAX_REASON_TOKENS: usize = 12;
const MAX_FILLERS: usize = 3;

/// Makes one token of each name after a cue.
pub fn mark_cued_names(tokens: &mut Tokens) {
    let (mut names, mut done) = (Vec::new(), 0);
    for cue in tokens.all().filter(|token| token.is(THANKS_CUES) || token.is(WORK_JOINTS)) {
        let Some((start, stands_out)) = names_after(cue).filter(|_| cue.index >= done) else { continue };
        let mut next = Some(start);
        while let Some((first, end)) = next.and_then(|first| Some((first, name_end(first, stands_out)?))) {
            // "Jo Doe (@jdoe)" is one person, known by the handle.
            let handle = Some(end.past(1, |it| it.is_sign("("))).filter(|it| it.is_person() && !first.is_person());
            let run = handle.map_or(first.index..end.index, |handle| handle.index..handle.index + 1);
            names.push((run, TokenKind::Person(NamedBy::Cue)));
            done = past_alias(end).index.max(handle.map_or(0, |handle| handle.index + 1));
            next = next_name(tokens.at(done));
        }
    }
    tokens.join(names);
}

/// If this word is a cue: where the names start, and whether the cue stands out enough for one word to be a name.
fn names_after(cue: Token) -> Option<(Token, bool)> {
    if !cue.is(THANKS_CUES) {
        return Some((cue.next(), work_cue(cue)?));
    }
    let names = cue.next().past(MAX_FILLERS, |it| it.is_sign(",:") || it.is(CUE_FILLERS));
    let stands_out = cue.starts_a_phrase() || cue.next().is_sign(":") || cue.previous().is_credit_word();
    (!cue.is(NOUN_CUES) || is_noun_a_cue(cue, names)).then_some((names, stands_out))
}

/// `joint` is the "by" of "patch by" or the like. Says whether that cue stands out, if it is one.
fn work_cue(joint: Token) -> Option<bool> {
    let work = joint.previous();
    let stands_out = work.index > 0 && work.starts_a_phrase();
    if joint.is(&["with"]) {
        return (work.word() == "collaboration").then_some(stands_out);
    }
    if work.is(WORK_WORDS) {
        return Some(stands_out);
    }
    // "(from Jo Doe in issue 12)", "(issue 12 from Jo Doe)"
    if joint.word() == "from" && joint.is_in_brackets() {
        return (work.is_ref() || name_end(joint.next(), false).is_some_and(Token::cites_in)).then_some(false);
    }
    let follows_other_work = work.previous().word() == "and" && work.previous().previous().is(WORK_WORDS);
    let is_weak_cue = work.is(WEAK_WORK_WORDS) && (work.starts_a_phrase() || follows_other_work);
    // As in "Fix a leak by Jo Doe in #12".
    let is_before_a_citation = || name_end(joint.next(), false).is_some_and(Token::cites_in) && !work.is(PASSIVE_VERBS);
    let is_cue = || is_weak_cue || work.is_ref() || work.bracket_step() > 0 || is_before_a_citation();
    // One word is a name in "Fixed by Jo in #12" and in "(#12 by jo)".
    let after = joint.next().next();
    let says_how = joint.next().word().ends_with("ing")
        || work.before_label().is(&["close", "closes", "fix", "fixes", "resolve", "resolves"]);
    let stands_out = (is_weak_cue && work.is(AUTHOR_WORDS) && after.cites_in())
        || (work.is_ref() && (after.is_sign(")") || after.is_edge()) && !says_how);
    (joint.word() == "by" && is_cue()).then_some(stands_out)
}

/// "Props to Jo" and "Credit: Jo" thank somebody. "Pass props to Button" and "Credit line" do not.
fn is_noun_a_cue(noun: Token, names: Token) -> bool {
    let has_filler = names.index > noun.index + 1;
    names.is_person()
        || (noun.previous().is_sign(".!;([") && (has_filler || noun.is_capitalized()))
        || (has_filler && (noun.previous().is(WORK_WORDS) || (noun.index == 0 && noun.next().word() == "to")))
}

/// Where the next name of a list starts, if the last one ended before `after`.
fn next_name(after: Token) -> Option<Token> {
    if after.word() != "for" {
        return after.is_joint().then(|| after.past(2, Token::is_joint));
    }
    // In "A for the report and to B for the fix", only the second "for" shows that B is a name.
    let reason = after.next().onward().take(MAX_REASON_TOKENS).take_while(|it| !it.is_sign(".!)"));
    let starts = reason.filter(|it| it.is_joint()).map(|joint| joint.past(2, Token::is_joint));
    starts.map(|start| start.past(1, |it| it.word() == "to")).find(|&start| {
        let may_be_a_name = !start.word().starts_with(char::is_lowercase) || start.previous().word() == "to";
        may_be_a_name && !start.is(WORK_WORDS) && name_end(start, true).is_some_and(|end| end.word() == "for")
    })
}

/// The token after the name that starts here.
fn name_end(first: Token, may_be_one_word: bool) -> Option<Token> {
    // A handle may also be written as code, or as `jdoe@github`.
    let handle = if first.kind() == TokenKind::Code { first.text().strip_prefix('@') } else { None };
    if first.is_person() || handle.or(first.text().strip_suffix("@github")).is_some_and(is_handle) {
        return Some(first.next());
    }
    let is_of_a_name = |it: &Token| {
        let ends_an_initial = it.is_sign(".") && it.previous().word().chars().count() == 1;
        is_name_word(it.word()) || NAME_PARTICLES.contains(&it.word()) || ends_an_initial
    };
    let ends_a_name =
        |it: &Token| is_name_word(it.word()) && is_full_name(it.tokens.text_of(first.index..it.index + 1));
    if let Some(last) = first.onward().take_while(is_of_a_name).filter(ends_a_name).last() {
        return Some(last.next());
    }
    let (word, end) = (first.word(), first.next());
    let is_acronym = word.is_ascii() && !word.contains(char::is_lowercase);
    let is_name = word.len() > 1
        && (["", "for", "and"].contains(&end.word()) || end.cites_in())
        && !(is_acronym || is_common_word(word) || first.is(NOT_LONE_NAMES) || word.contains(['/', '@', '\'', ':']));
    // A name in another script keeps its romanized form in brackets.
    (may_be_one_word && is_name).then(|| if word.is_ascii() { end } else { past_alias(end) })
}

/// Skips `(Other Name)`, `(@handle)` or `<mail>` after a name.
fn past_alias(open: Token) -> Token {
    let close = open.next().past(5, |it| it.kind() == TokenKind::Word || it.is_person());
    if open.is_sign("(<") && close.index > open.index + 1 && close.is_sign(")>") { close.next() } else { open }
}
