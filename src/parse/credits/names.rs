//! Which words may be a person's name.

use std::ops::Range;

use super::advisories::advisories_in;
use super::spelling::is_hash;
use super::tokens::{Token, Tokens};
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

pub fn is_name_word(word: &str) -> bool {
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
        let name = name.split_once(" at ").map_or(name, |(name, _)| name);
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
