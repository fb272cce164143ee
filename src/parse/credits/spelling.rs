//! How far the word, number, handle or list of SIGs at the start of a text reaches.

use super::refs::Citation;
use crate::model::RefKind;
use crate::parse::text::{is_number, is_one_of, strip_prefix_any_case, words};
use crate::parse::vocabulary::*;

/// In bytes; longer brackets hold no list of SIGs.
const MAX_SIG_LIST: usize = 400;
/// In bytes: how far before a number a word may show that it is a colour.
const COLOUR_REACH: usize = 80;
const FIRST_CJK: char = '\u{2E80}';

/// Most tokens are letters that neither a number nor the rest of a name follows, and need no closer look.
pub fn plain_word_length(rest: &str) -> Option<usize> {
    let length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let ends_here = match rest.as_bytes()[length..] {
        [b' ', next, ..] => !next.is_ascii_digit() && next != b'#',
        [] | [b' ' | b'.'] | [b',' | b')' | b';', ..] | [b'.', b' ' | b'\n', ..] => true,
        _ => false,
    };
    (length > 0 && ends_here && !rest.starts_with(SIG_COURTESY)).then_some(length)
}

/// Reads `owner/repo#12`, `RhBug:12`, `PR 12` or `issue12`, which starts with `word`, and gives its length.
/// `PKCS#11` has that form too, and is a word with no citation.
pub fn labelled_number(word: &str, after: &str) -> Option<(Option<Citation>, usize)> {
    let cite = |kind, repo: Option<&str>, number| Some(Citation::new(kind, repo, number));
    if let Some(number) = after.strip_prefix('#').and_then(number_at).filter(|_| word.is_ascii()) {
        let label = word.to_ascii_lowercase();
        let citation = match kind_of_label(&label) {
            Some(kind) => cite(kind, None, number),
            None if NUMBERED_STANDARDS.contains(&label.as_str()) || !word.contains(char::is_alphabetic) => None,
            None => cite((!word.contains('/')).then_some(RefKind::Issue), Some(word), number),
        };
        return Some((citation, word.len() + 1 + number.len()));
    }
    let label = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let (gap, digits) = match after.trim_start_matches([':', ' ', '\n', '#']) {
        _ if label.len() < word.len() => ("", &word[label.len()..]),
        digits => (&after[..after.len() - digits.len()], digits),
    };
    let number = number_at(digits).filter(|number| word_length(digits) == number.len())?;
    let citation = if is_one_of(label, OTHER_TRACKERS) && number.len() > 2 && gap.len() <= ": #".len() {
        cite(Some(RefKind::Issue), Some(label), number)
    } else {
        let is_joined = gap.is_empty() || (matches!(gap, " " | "\n") && number.len() > 1);
        let kind =
            kind_of_label(&label.to_ascii_lowercase()).filter(|_| is_joined && REFERENCE_LABELS.contains(&label))?;
        cite(kind, None, number)
    };
    Some((citation, label.len() + gap.len() + number.len()))
}

/// The kind and the number of `GH-12`, `gh-issue-12` or `Issue-12`.
pub fn github_id(word: &str) -> Option<(Option<RefKind>, &str)> {
    let (prefix, kind) =
        NUMBER_PREFIXES.iter().find(|(prefix, _)| strip_prefix_any_case(word, prefix).is_some_and(is_number))?;
    Some((*kind, &word[prefix.len()..]))
}

/// Whether the digits after a `#` are a colour, as in "the border is now #333333". `before` is the text before it.
pub fn is_colour(digits: &str, before: &str) -> bool {
    if ![3, 6, 8].contains(&digits.len()) || before.trim_end().ends_with(['(', '[', '.']) {
        return false;
    }
    let mut earlier = words(&before[before.ceil_char_boundary(before.len().saturating_sub(COLOUR_REACH))..]).rev();
    let Some(previous) = earlier.next() else { return false };
    let bytes = digits.as_bytes();
    let is_grey = if bytes.len() == 3 { bytes[..2] == bytes[1..] } else { bytes[..4] == bytes[2..6] };
    if is_one_of(previous, COLOUR_WORDS) {
        // "Fix the link colour #123" cites a pull request.
        return is_grey || bytes.len() > 3 || before.trim_end().ends_with([':', '=']);
    }
    is_one_of(previous, WORDS_BEFORE_A_VALUE)
        && (is_grey || bytes.len() > 3 || previous == "to")
        && ((is_grey && bytes.len() > 3) || earlier.any(|word| is_one_of(word, COLOUR_WORDS)))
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
    let list = rest.strip_prefix(SIG_LIST_START)?;
    let end = list.bytes().take(MAX_SIG_LIST).position(|byte| byte == b']')?;
    let after = list[end + 1..].trim_start_matches([' ', '.']);
    (after.is_empty() || after.starts_with(['\n', '('])).then_some(SIG_LIST_START.len() + end + 1)
}
