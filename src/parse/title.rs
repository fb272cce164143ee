//! Reads one heading as a release's title: `## [v1.2.0] - 2024-03-05 [YANKED]`, `Changes in foo 1.2`.

use std::ops::Range;

use regex::Regex;

use crate::parse::date::{self, Written};
use crate::parse::text::{is_number, is_one_of, starts_with_one_of, words};
use crate::parse::vocabulary::*;
use crate::version::{Scheme, Version};

/// In bytes. Anything longer is prose.
pub const MAX_LENGTH: usize = 300;
/// In bytes. It keeps the search for a version linear.
const MAX_VERSION_LENGTH: usize = 100;

#[derive(Debug, Clone)]
pub struct Title {
    pub version: Version,
    pub form: Form,
    /// The words before the version that may name the project, in lower case.
    pub name: String,
    /// How many words after the version are neither date nor status, as a code name's are.
    pub remarks: usize,
    /// Whether the remarks read on from the version, as in "2.0 is out", and are not set off by a sign.
    pub runs_on: bool,
    /// With the text that it was read from.
    pub date: Option<(Written, String)>,
    pub is_yanked: bool,
    pub is_pending: bool,
    pub is_trial: bool,
    /// Has a word such as "notes", as the title of a whole page does.
    pub is_page_title: bool,
    /// Starts as "Changes in…" or "Version…" does.
    pub is_announced: bool,
    /// Has a year that is part of no date, as when the month is misspelt.
    pub has_stray_year: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `1.2`, `v3`, `Version 3`.
    Numbered,
    /// A lone number or date, which is a version only in a file that has no better ones.
    Bare,
    Unreleased,
    /// `main`, `Next`: unreleased only above the first release.
    Pending,
}

pub fn parse(text: &str) -> Option<Title> {
    let text = text.trim();
    if text.len() > MAX_LENGTH {
        return None;
    }
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return unreleased(text);
    }
    let Some(found) = date::find(text) else { return numbered(text).or_else(|| unreleased(text)) };
    let written = &text[found.range.clone()];
    let undated = format!("{} | {}", &text[..found.range.start], &text[found.range.end..]);
    let date = Some((found.date, written.to_owned()));
    let may_be_a_version = written.contains('.') && !written.contains(' ') || is_number(written);
    let beside_the_date = numbered(&undated).filter(|title| title.form == Form::Numbered || !may_be_a_version);
    if let Some(title) = beside_the_date.or_else(|| unreleased(&undated).filter(|_| !may_be_a_version)) {
        return Some(Title { date: date.filter(|_| !title.version.is_unreleased()), ..title });
    }
    // What looked like a date is a calendar version, which implies no date.
    if may_be_a_version {
        return numbered(text);
    }
    let Written::Exact(day) = found.date else { return None };
    let version = Version::parse(&day.to_string(), Scheme::Calendar)?;
    let is_alone = words(&undated).all(|word| is_one_of(word, RELEASE_WORDS));
    is_alone.then(|| Title { date, ..Title::new(version, Form::Bare) })
}

/// Whether a line that no markup makes a heading is one all the same.
pub fn is_release_line(line: &str) -> bool {
    line.len() <= MAX_LENGTH && parse(line).is_some_and(|title| title.stands_alone())
}

/// Whether a bullet's text is a release's title, and not an entry that names some version.
pub fn may_follow_a_bullet(line: &str) -> bool {
    parse(line).is_none_or(|title| {
        title.name.is_empty()
            || (title.remarks == 0 && starts_with_one_of(line, &["changes in ", "noteworthy changes "]))
    })
}

impl Title {
    pub fn new(version: Version, form: Form) -> Self {
        let name = String::new();
        Self {
            version,
            form,
            name,
            remarks: 0,
            runs_on: false,
            date: None,
            is_yanked: false,
            is_pending: false,
            is_trial: false,
            is_page_title: false,
            is_announced: false,
            has_stray_year: false,
        }
    }

    pub fn stands_alone(&self) -> bool {
        let name_words = words(&self.name).count();
        match self.date {
            Some(_) => name_words <= 4 && self.remarks <= if self.runs_on { 5 } else { 12 },
            None if name_words == 0 => self.remarks <= if self.runs_on { 0 } else { 8 },
            None => name_words <= 3 && self.remarks <= if self.runs_on { 0 } else { 3 },
        }
    }
}

fn unreleased(text: &str) -> Option<Title> {
    let text = text.to_lowercase();
    let is_development = text.contains("(development version)") || text.contains("$next");
    let count = words(&text).count();
    if count <= 5 && (is_development || words(&text).any(|word| UNRELEASED_WORDS.contains(&word))) {
        return Some(Title::new(Version::unreleased(), Form::Unreleased));
    }
    let is_known =
        |word: &str| [PENDING_WORDS, UNRELEASED_FILLERS, RELEASE_WORDS].iter().any(|list| list.contains(&word));
    let is_pending = words(&text).any(|word| PENDING_WORDS.contains(&word)) && words(&text).all(is_known);
    is_pending.then(|| Title::new(Version::unreleased(), Form::Pending))
}

fn numbered(text: &str) -> Option<Title> {
    let (mut range, form) =
        dotted_number(text, 0).map(|range| (range, Form::Numbered)).or_else(|| lone_number(text))?;
    let before = text[..range.start].to_lowercase();
    let mut before: Vec<&str> = words(&before).collect();
    if before.iter().any(|word| MENTION_WORDS.contains(word)) {
        return None;
    }
    if let Some(second) = second_of_a_range(text, &range, &before) {
        range = second;
        before.retain(|word| !["from", "between"].contains(word));
    } else if before.contains(&"from") || before.last() == Some(&"to") {
        return None;
    }
    let (stage, after) = spaced_stage(&text[range.end..]);
    let version = Version::parse(&format!("{}{stage}", &text[range.clone()]), Scheme::Semantic)?;

    let after = after.to_lowercase();
    let says = |list: &[&str]| before.iter().copied().chain(words(&after)).any(|word| list.contains(&word));
    let is_marked = |list: &[&str]| has_status(&text[..range.start], list) || has_status(&after, list);
    Some(Title {
        name: before.iter().copied().filter(|word| !is_plain(word)).collect::<Vec<_>>().join(" "),
        remarks: words(&after).filter(|word| !is_plain(word)).count(),
        runs_on: after.trim_start_matches([' ', ',', '.']).starts_with(char::is_alphanumeric),
        is_yanked: is_marked(YANKED_WORDS),
        is_pending: says_pending(&text[..range.start]) || says_pending(&after),
        is_trial: is_marked(&["trial"]),
        is_page_title: says(TITLE_WORDS),
        is_announced: before.iter().any(|word| ANNOUNCING_WORDS.contains(word)),
        has_stray_year: words(&after).any(|word| date::year(word).is_some()) && after.contains(['(', '-', '–', '/']),
        ..Title::new(version, form)
    })
}

/// Whether a word in lower case is neither a name nor a remark.
fn is_plain(word: &str) -> bool {
    RELEASE_WORDS.contains(&word)
        || STATUS_WORDS.contains(&word)
        || word.len() > 1 && word.bytes().all(|byte| byte == b'x')
}

/// Whether one of these words stands apart, as in `[YANKED]`, and not in a phrase such as "reject revoked keys".
pub fn has_status(text: &str, statuses: &[&str]) -> bool {
    let is_ordinary = |word: &&str| !(is_plain(word) || STATUS_LINKS.contains(word) || statuses.contains(word));
    text.to_lowercase().split(|c: char| !c.is_alphabetic() && c != ' ').any(|phrase| {
        let list: Vec<&str> = phrase.split_whitespace().collect();
        let stands_apart = |at: usize| !list.iter().take(at + 2).skip(at.saturating_sub(1)).any(is_ordinary);
        (0..list.len()).any(|at| statuses.contains(&list[at]) && stands_apart(at))
    })
}

/// Whether the words beside a version say that it is still to come.
pub fn says_pending(text: &str) -> bool {
    let lower = text.to_lowercase();
    has_status(text, PENDING_STATUSES) || PENDING_PHRASES.iter().any(|phrase| lower.contains(phrase))
}

/// The version that a match of `--version-pattern` gives, and where it stands.
pub fn matched_version(pattern: &Regex, text: &str) -> Option<(Version, Range<usize>)> {
    let found = pattern.captures(text)?;
    let written = found.name("version").or(found.get(1)).unwrap_or(found.get_match());
    Some((Version::parse(written.as_str(), Scheme::Semantic)?, written.range()))
}

/// The first `1.2…` from `from` on that is not the tail of a word.
pub fn dotted_number(text: &str, from: usize) -> Option<Range<usize>> {
    let is_dotted = |run: &str| {
        let second = run.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
        second.is_some_and(|second| {
            second.starts_with(|c: char| c.is_ascii_digit())
                || starts_with_one_of(second, &["x", "alpha", "beta", "rc"])
        })
    };
    numbers(text, from).find(|range| is_dotted(&text[range.clone()]))
}

fn numbers(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let starts_a_word = move |at: usize| match bytes[..at] {
        [.., before, b'v' | b'V' | b'r' | b'R'] => !before.is_ascii_alphanumeric(),
        [b'v' | b'V' | b'r' | b'R'] | [] => true,
        [.., before, b'.'] => before.is_ascii_alphabetic() || before == b' ',
        [.., before] => !before.is_ascii_alphanumeric() && before != b'#',
    };
    (from..bytes.len()).filter(move |&at| bytes[at].is_ascii_digit() && starts_a_word(at)).map(move |start| {
        let length = bytes[start..]
            .iter()
            .take(MAX_VERSION_LENGTH)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"._+~-".contains(byte))
            .count();
        let run = &text[start..start + length];
        let run = run.split_once("..").or(run.split_once("--")).map_or(run, |(first, _)| first);
        start..start + run.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len()
    })
}

fn lone_number(text: &str) -> Option<(Range<usize>, Form)> {
    let range = numbers(text, 0).next()?;
    let before = &text[..range.start];
    let is_prefixed = |word: &str| {
        is_one_of(word, &["v", "r"]) && before.ends_with(word) && !before[..before.len() - 1].ends_with('_')
    };
    let is_announced = |word: &str| {
        let needs_no_more = is_one_of(word, VERSION_WORDS) && !before[..before.rfind(word).unwrap_or(0)].ends_with('_');
        before.trim_end_matches([' ', ':', '.', '[']).ends_with(word)
            && (needs_no_more
                || starts_with_one_of(before, &["changes in ", "changes with "]) && words(before).count() == 2)
    };
    match words(before).next_back() {
        Some(word) if is_prefixed(word) || is_announced(word) => Some((range, Form::Numbered)),
        // "1. Introduction" and "3 new commands" are no releases.
        None if is_number(&text[range.clone()])
            && words(&text[range.end..]).all(|word| is_one_of(word, STATUS_WORDS)) =>
        {
            Some((range, Form::Bare))
        }
        _ => None,
    }
}

/// In "Changes between 1.0 and 1.1" or "1.0 -> 1.1", the release is the second.
fn second_of_a_range(text: &str, first: &Range<usize>, before: &[&str]) -> Option<Range<usize>> {
    let second = dotted_number(text, first.end).or_else(|| numbers(text, first.end).next())?;
    let joint = text[first.end..second.start].split_whitespace().next()?;
    let is_range =
        is_one_of(joint.trim_end_matches('v'), RANGE_WORDS) && (joint != "and" || before.contains(&"between"));
    is_range.then_some(second)
}

/// Splits ` RC 3` or ` beta` from the start of `after`, as `-RC-3`.
fn spaced_stage(after: &str) -> (String, &str) {
    let Some(rest) = after.strip_prefix(' ') else { return (String::new(), after) };
    let word_length = |text: &str| text.bytes().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let is_candidate = starts_with_one_of(rest, &["release candidate"]);
    let mut end = if is_candidate { "release candidate".len() } else { word_length(rest) };
    if !is_candidate
        && !is_one_of(rest[..end].trim_end_matches(|c: char| c.is_ascii_digit()), &["alpha", "beta", "rc", "preview"])
    {
        return (String::new(), after);
    }
    if let Some(tail) = rest[end..]
        .strip_prefix([' ', '.', '-'])
        .filter(|tail| word_length(tail) <= 2 && is_number(&tail[..word_length(tail)]))
    {
        end += 1 + word_length(tail);
    }
    (format!("-{}", rest[..end].replace(' ', "-")), &rest[end..])
}
