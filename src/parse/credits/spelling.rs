//! How references and the ids of security advisories are spelled in plain text, and what only looks like one.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::lexer::word_length;
use super::refs::Citation;
use crate::model::{Ref, RefKind};
use crate::parse::outline::Rich;
use crate::parse::text::{
    has_a_digit, is_number, is_one_of, pattern, starts_with_one_of, strip_prefix_any_case, words,
};
use crate::parse::vocabulary::*;

/// In bytes: how far before a number a word may show that it is a colour.
const COLOUR_REACH: usize = 80;

/// What some text cites, if anything, and its length.
type Spelled = (Option<Citation>, usize);

/// Reads `#12` or GitLab's `!12`. The number of `PKCS #12` or of a colour is a word that cites nothing.
pub fn marked_number(rest: &str, before: &str) -> Option<Spelled> {
    let is_merge_request = rest.starts_with('!');
    let is_within_a_word = before.ends_with(|c: char| c == '&' || (is_merge_request && c.is_alphanumeric()));
    let number = number_at(&rest[1..]).filter(|_| !is_within_a_word)?;
    let word_before = before.trim_end().rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_ordinal = number.len() == 1 && is_one_of(word_before, COUNTED_NOUNS);
    let is_text = is_ordinal || is_one_of(word_before, NUMBERED_STANDARDS) || is_colour(number, before);
    Some(((!is_text).then(|| Citation::new(is_merge_request.then_some(RefKind::Pr), None, number)), 1 + number.len()))
}

/// Reads a reference that starts with a word: `owner/repo#12`, `PR 12`, `RhBug:12`, `GH-12`, `KT-12` or a hash.
pub fn spelled_from(before: &str, word: &str, after: &str) -> Option<Spelled> {
    // In square brackets, six digits are enough for a hash.
    let is_short_hash = word.len() == 6 && is_hex(word) && !is_number(word) && has_a_digit(word);
    if is_short_hash && before.ends_with('[') && after.starts_with(']') {
        return Some((Some(Citation::new(Some(RefKind::Commit), None, word)), word.len()));
    }
    if let Some(number) = after.strip_prefix('#').and_then(number_at).filter(|_| word.is_ascii()) {
        let citation = match kind_of_label(word) {
            Some(kind) => Some(Citation::new(kind, None, number)),
            None if is_one_of(word, NUMBERED_STANDARDS) || !word.contains(char::is_alphabetic) => None,
            None => Some(Citation::new((!word.contains('/')).then_some(RefKind::Issue), Some(word), number)),
        };
        return Some((citation, word.len() + 1 + number.len()));
    }
    labelled_number(word, after).or_else(|| Some((Some(id(word)?), word.len())))
}

/// `PR 12`, `issue12` or `RhBug: 120`.
fn labelled_number(word: &str, after: &str) -> Option<Spelled> {
    let label = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let (gap, digits) = match after.trim_start_matches([':', ' ', '\n', '#']) {
        _ if label.len() < word.len() => ("", &word[label.len()..]),
        digits => (&after[..after.len() - digits.len()], digits),
    };
    // A second reference may follow, as in "issue 12/pull 13".
    let ends_there =
        |length: usize| word_length(digits) == length || starts_with_one_of(&digits[length..], &["/pull", "/pr "]);
    let number = number_at(digits).filter(|number| ends_there(number.len()))?;
    let is_joined = gap.is_empty() || (matches!(gap, " " | "\n") && number.len() > 1);
    let citation = if is_one_of(label, OTHER_TRACKERS) && number.len() > 2 && gap.len() <= ": #".len() {
        Citation::new(Some(RefKind::Issue), Some(label), number)
    } else {
        Citation::new(kind_of_label(label).filter(|_| is_joined && REFERENCE_LABELS.contains(&label))?, None, number)
    };
    Some((Some(citation), label.len() + gap.len() + number.len()))
}

/// `GH-12`, `KT-12` or a hash.
pub fn id(word: &str) -> Option<Citation> {
    if !has_a_digit(word) {
        return None;
    }
    let number_after = |prefix: &str| strip_prefix_any_case(word, prefix).filter(|rest| is_number(rest));
    match NUMBER_PREFIXES.iter().find_map(|&(prefix, kind)| Some((kind, number_after(prefix)?))) {
        Some((kind, number)) => Some(Citation::new(kind, None, number)),
        None if is_ticket(word) => Some(Citation::new(Some(RefKind::Issue), None, word)),
        None => (is_hash(word) && !is_number(word)).then(|| Citation::new(Some(RefKind::Commit), None, word)),
    }
}

pub fn is_hash(word: &str) -> bool {
    matches!(word.len(), 7..=40 | 64) && is_hex(word)
}

fn is_hex(word: &str) -> bool {
    word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// `KT-55528`, `bpo-1234`.
pub fn is_ticket(word: &str) -> bool {
    let Some((tracker, _)) = word.split_once('-').filter(|(_, number)| is_number(number)) else { return false };
    let is_capitals = tracker.starts_with(|c: char| c.is_ascii_uppercase())
        && tracker.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
    LOWER_CASE_TRACKERS.contains(&tracker)
        || (is_capitals && (2..=12).contains(&tracker.len()) && !NOT_TRACKERS.contains(&tracker))
}

fn number_at(text: &str) -> Option<&str> {
    let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    Some(&text[..length]).filter(|digits| is_number(digits) && digits.len() <= 9 && !digits.starts_with('0'))
}

/// Whether the digits after a `#` are a colour, as in "the border is now #333333". `before` is the text before it.
fn is_colour(digits: &str, before: &str) -> bool {
    let is_grey = match digits.as_bytes() {
        _ if before.trim_end().ends_with(['(', '[', '.']) => return false,
        [red, green, blue] => red == green && green == blue,
        bytes if [6, 8].contains(&bytes.len()) => bytes[..4] == bytes[2..6],
        _ => return false,
    };
    let mut earlier = words(&before[before.ceil_char_boundary(before.len().saturating_sub(COLOUR_REACH))..]).rev();
    let previous = earlier.clone().next().unwrap_or_default();
    // "Fix the link colour #123" cites a pull request.
    let is_a_value = is_grey || digits.len() > 3 || previous == "to" || before.trim_end().ends_with([':', '=']);
    is_a_value
        && (is_one_of(previous, COLOUR_WORDS) || is_one_of(previous, WORDS_BEFORE_A_VALUE))
        && ((is_grey && digits.len() > 3) || earlier.any(|word| is_one_of(word, COLOUR_WORDS)))
}

/// `CVE-2031-1000`, `GHSA-2222-3333-4444`, `RUSTSEC-2031-0001`.
static IDS: LazyLock<Regex> = LazyLock::new(|| {
    let dated = DATED_ADVISORY_PREFIXES.join("|");
    pattern(&format!(r"(?i-u)\b(?:GHSA(?:-[a-z0-9]{{4}}){{3}}\b|(?:{dated})-\d{{4}}-\d{{4,}}|CVE \d{{4}} \d{{4,}})"))
});

/// A reference for each id in `text`, spelled as its database spells it.
pub fn advisories_in(text: &str) -> Vec<Ref> {
    let advisory = |id: Match| {
        let (database, rest) = id.as_str().split_once(['-', ' ']).unwrap_or_default();
        let key = format!("{}-{}", database.to_ascii_uppercase(), rest.to_ascii_lowercase().replace(' ', "-"));
        let (kind, page) = match key.starts_with("CVE") {
            true => (RefKind::Cve, "https://www.cve.org/CVERecord?id="),
            false => (RefKind::Advisory, "https://osv.dev/vulnerability/"),
        };
        let lead = text[..id.start()].trim_end().as_bytes();
        let ends_in = |it: &&str| lead[lead.len().saturating_sub(it.len())..].eq_ignore_ascii_case(it.as_bytes());
        let is_own = !WORDS_BEFORE_ANOTHER_ADVISORY.iter().any(ends_in);
        Ref { kind, repo: None, url: Some([page, &key].concat()), key, is_own }
    };
    if may_have_an_id(text) { IDS.find_iter(text).map(advisory).collect() } else { Vec::new() }
}

/// An id has two hyphens, which most notes have not, unless it was taken from the name of a branch.
fn may_have_an_id(text: &str) -> bool {
    memchr::memchr_iter(b'-', text.as_bytes()).nth(1).is_some() || text.contains("CVE ")
}

/// The advisories that links lead to, where their words name none.
pub fn linked_advisories(rich: &Rich) -> Vec<Ref> {
    let links = rich.links.iter().filter_map(|link| Some((link.url()?, &rich.text[link.range.clone()])));
    let unnamed = links.filter(|(url, label)| may_have_an_id(url) && advisories_in(label).is_empty());
    unnamed.flat_map(|(url, _)| advisories_in(url)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<String> {
        advisories_in(text).into_iter().map(|found| found.key).collect()
    }

    #[test]
    fn ids_get_the_spelling_of_their_database() {
        assert_eq!(
            keys("cve-2031-10001, (ghsa-2C22-3333-4444), 修复RUSTSEC-2031-0001 and GO-2031-0002."),
            ["CVE-2031-10001", "GHSA-2c22-3333-4444", "RUSTSEC-2031-0001", "GO-2031-0002"]
        );
    }

    #[test]
    fn parts_of_ids_are_none() {
        assert_eq!(
            keys("CVE-2031-12, CVE-31-1000, GHSA-2222-3333, GHSA-2222-3333-44445, cargo-2031-1000, GHSA-é"),
            [""; 0]
        );
    }
}
