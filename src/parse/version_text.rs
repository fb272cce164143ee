//! Finds where a version stands in a heading, a tag or a file's name.

use std::ops::Range;

use regex::Regex;

use super::text::{Pattern, has_word, is_number, is_one_of, starts_with_one_of, words};
use super::vocabulary::{MENTION_WORDS, STAGE_WORDS, TEXT_EXTENSIONS};
use crate::version::{Scheme, Version};

/// In bytes. It keeps the search for a version linear.
const MAX_VERSION_LENGTH: usize = 100;

/// The version that a match of `--version-pattern` gives, and where it stands.
pub fn matched_version(pattern: &Regex, text: &str) -> Option<(Version, Range<usize>)> {
    let found = pattern.captures(text)?;
    let written = found.name("version").or(found.get(1)).unwrap_or(found.get_match());
    Some((Version::parse(written.as_str(), Scheme::Semantic)?, written.range()))
}

/// The first `1.2…` from `from` on that is not the tail of a word.
pub fn dotted_number(text: &str, from: usize) -> Option<Range<usize>> {
    let is_dotted = |run: &str| {
        let second = run.trim_start_matches(|c: char| c.is_ascii_digit() || c == '!').strip_prefix('.');
        second.is_some_and(|second| {
            second.starts_with(|c: char| c.is_ascii_digit())
                || starts_with_one_of(second, &["x", "alpha", "beta", "rc"])
        })
    };
    numbers(text, from).find(|range| is_dotted(&text[range.clone()]))
}

pub fn versions_in(text: &str) -> impl Iterator<Item = Version> {
    let ranges = std::iter::successors(dotted_number(text, 0), |last| dotted_number(text, last.end));
    ranges.filter_map(|range| Version::parse(&text[range], Scheme::Semantic))
}

/// Each word that starts with a digit, or with `v` or `r` and a digit, from that digit on.
pub fn numbers(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let starts_a_word = move |at: usize| match bytes[..at] {
        [.., before, b'v' | b'V' | b'r' | b'R'] => !before.is_ascii_alphanumeric(),
        [b'v' | b'V' | b'r' | b'R'] | [] => true,
        [.., before, b'.'] => before.is_ascii_alphabetic() || before == b' ',
        [.., before] => !before.is_ascii_alphanumeric() && before != b'#',
    };
    (from..bytes.len()).filter(move |&at| bytes[at].is_ascii_digit() && starts_a_word(at)).map(move |start| {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._+~-!".contains(byte);
        let run = &text[start..start + bytes[start..].iter().take(MAX_VERSION_LENGTH).take_while(is_part).count()];
        let run = run.split_once("..").or(run.split_once("--")).map_or(run, |(first, _)| first);
        let run = run.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let file_stem = run.rsplit_once('.').filter(|(_, extension)| TEXT_EXTENSIONS.contains(extension));
        start..start + file_stem.map_or(run, |(stem, _)| stem).len()
    })
}

/// The version in a file's name, and the words before and after it.
pub struct NamedVersion<'a> {
    pub before: &'a str,
    pub version: Version,
    pub after: &'a str,
}

/// As in `1.2.0-notes.rst`, `ReleaseNotes1.2.md` and `7_1_release_notes.md`. `UPGRADING-2.0.md` only speaks of one.
pub fn version_in_name(file_name: &str) -> Option<NamedVersion<'_>> {
    // With `_` between the numbers, a year starts a date instead.
    static NUMBERS: [Pattern; 2] =
        [Pattern::new(r"([0-9]+(?:\.[0-9]+)+)"), Pattern::new(r"(?:^|[^0-9])([0-9]{1,2}(?:_[0-9]+)+)")];
    let numbers = NUMBERS.iter().find_map(|spelling| spelling.captures(file_name)?.get(1))?;
    let (before, rest) = (&file_name[..numbers.start()], &file_name[numbers.end()..]);
    let (stage, after) = rest.split_at(stage_length(rest));
    let is_series = words(after).next().is_some_and(|word| word.eq_ignore_ascii_case("x"));
    if is_series || has_word(before, MENTION_WORDS) || has_word(before, &["pre"]) {
        return None;
    }
    let version = Version::parse(&(numbers.as_str().replace('_', ".") + stage), Scheme::Semantic)?;
    Some(NamedVersion { before, version, after })
}

/// How much of what follows a version's numbers belongs to it: `rc1`, `-beta.2` or `-1`, but not `-notes`.
fn stage_length(rest: &str) -> usize {
    let mut end = 0;
    for (index, part) in rest.split(['-', '.', '_']).enumerate() {
        let word = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_letter = word.len() == 1 && word != "x" && (index == 0 || word.len() < part.len());
        let is_count = is_number(part) && part.len() <= 2;
        if !(is_one_of(word, STAGE_WORDS) || is_letter || is_count || (index == 0 && part.is_empty())) {
            break;
        }
        end += usize::from(index > 0) + part.len();
    }
    end
}
