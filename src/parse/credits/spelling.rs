//! How far the word, number, handle or list of SIGs at the start of a text reaches.

use crate::model::RefKind;
use crate::parse::text::{is_number, strip_prefix_any_case};

/// In bytes; longer brackets hold no list of SIGs.
const MAX_SIG_LIST: usize = 400;
const FIRST_CJK: char = '\u{2E80}';

/// Most tokens are letters with a space and no number after them, and need no closer look.
pub fn plain_word_length(rest: &str) -> Option<usize> {
    let length = rest.bytes().position(|byte| !byte.is_ascii_alphabetic())?;
    (length > 0
        && matches!(rest.as_bytes()[length..], [b' ', next, ..] if !next.is_ascii_digit())
        && !rest.starts_with("Courtesy"))
    .then_some(length)
}

/// `PR 876`, `issue 123` or `issue123`: its kind, its number and its length.
pub fn worded_number<'a>(word: &'a str, after: &'a str) -> Option<(RefKind, &'a str, usize)> {
    let label = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let kind = match label {
        "PR" => RefKind::Pr,
        "issue" | "Issue" | "bug" | "Bug" | "ticket" | "Ticket" => RefKind::Issue,
        _ => return None,
    };
    if label.len() < word.len() {
        return number_at(&word[label.len()..]).map(|number| (kind, number, word.len()));
    }
    let spaced = after.strip_prefix([' ', '\n'])?;
    let number = number_at(spaced).filter(|number| number.len() > 1 && word_length(spaced) == number.len())?;
    Some((kind, number, word.len() + 1 + number.len()))
}

pub fn is_github_id(word: &str) -> bool {
    strip_prefix_any_case(word, "gh-").is_some_and(is_number)
}

pub fn number_at(text: &str) -> Option<&str> {
    let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    Some(&text[..length]).filter(|digits| is_number(digits) && digits.len() <= 9 && !digits.starts_with('0'))
}

pub fn handle_length(text: &str) -> usize {
    let run =
        &text[..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')).count()];
    let length = run.trim_end_matches('-').len();
    length + if text[length..].starts_with("[bot]") { "[bot]".len() } else { 0 }
}

/// A word takes in the signs inside it, so a path or a mail address is one token. Chinese and Japanese
/// have no spaces, so a word also ends where the script changes.
pub fn word_length(text: &str) -> usize {
    let is_cjk = text.starts_with(|c: char| c >= FIRST_CJK);
    let is_letter = |c: char| c.is_alphanumeric() && (c >= FIRST_CJK) == is_cjk;
    let mut end = if is_cjk { 0 } else { text.bytes().take_while(u8::is_ascii_alphanumeric).count() };
    while let Some(c) = text[end..].chars().next() {
        let joins = !is_cjk
            && matches!(c, '-' | '_' | '.' | '/' | '\'' | '’' | '@')
            && text[end + c.len_utf8()..].starts_with(is_letter);
        if !is_letter(c) && !joins {
            break;
        }
        end += c.len_utf8();
    }
    end
}

pub fn sig_list_length(rest: &str) -> Option<usize> {
    let list = rest.strip_prefix("[SIG ")?;
    let end = list.bytes().take(MAX_SIG_LIST).position(|byte| byte == b']')?;
    let after = list[end + 1..].trim_start_matches([' ', '.']);
    (after.is_empty() || after.starts_with(['\n', '('])).then_some("[SIG ".len() + end + 1)
}
