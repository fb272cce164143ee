//! Reads one heading as a release's title: `## [v1.2.0] - 2024-03-05 [YANKED]`, `Changes in foo 1.2`.

use std::ops::Range;

use super::date::{self, FoundDate, WrittenDate};
use super::text::{Pattern, has_a_digit, has_phrase, is_number, is_one_of, words};
use super::version_text::{dotted_number, numbers};
use super::vocabulary::*;
use crate::version::{Scheme, Version};

/// In bytes. Anything longer is prose.
pub const MAX_LENGTH: usize = 300;

#[derive(Debug, Clone)]
pub struct Title {
    pub version: Version,
    pub form: Form,
    /// The words before the version that may name the project, in lower case.
    pub name: String,
    /// The same as written, or nothing if they are a phrase.
    pub package: String,
    /// How many words after the version are neither date nor status, as a code name's are.
    pub remarks: usize,
    /// Whether the remarks read on from the version, as in "2.0 is out", and are not set off by a sign.
    pub runs_on: bool,
    pub date: Option<FoundDate>,
    pub status: Status,
    /// Has a word such as "notes", as the title of a whole page does.
    pub is_page_title: bool,
    /// Says that it is a release's, as "Changes in…", "Version…" and "… release notes" do.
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
    if !has_a_digit(text) {
        return unreleased(text);
    }
    let Some(found) = date::find(text) else { return numbered(text).or_else(|| unreleased(text)) };
    let undated = format!("{} | {}", &text[..found.range.start], &text[found.range.end..]);
    let may_be_a_version = found.text.contains('.') && !found.text.contains(' ') || is_number(&found.text);
    let beside_the_date = numbered(&undated).filter(|title| title.form == Form::Numbered || !may_be_a_version);
    if let Some(title) = beside_the_date.or_else(|| unreleased(&undated).filter(|_| !may_be_a_version)) {
        return Some(Title { date: Some(found).filter(|_| !title.version.is_unreleased()), ..title });
    }
    // What looked like a date is a calendar version, which implies no date.
    if may_be_a_version {
        return numbered(text);
    }
    let WrittenDate::Exact(day) = found.date else { return None };
    let version = Version::parse(&day.to_string(), Scheme::Calendar)?;
    let is_alone = words(&undated).all(|word| is_one_of(word, RELEASE_WORDS));
    is_alone.then(|| Title { date: Some(found), ..Title::new(version, Form::Bare) })
}

/// `1.x`, `v2.3.*`: a series, or a release whose number cannot be read.
pub fn starts_like_a_version(text: &str) -> bool {
    text.len() <= MAX_LENGTH
        && dotted_number(text, 0)
            .is_some_and(|range| words(&text[..range.start]).all(|word| is_one_of(word, &["v", "version"])))
}

impl Title {
    pub fn new(version: Version, form: Form) -> Self {
        Self {
            version,
            form,
            name: String::new(),
            package: String::new(),
            remarks: 0,
            runs_on: false,
            date: None,
            status: Status::default(),
            is_page_title: false,
            is_announced: false,
            has_stray_year: false,
        }
    }

    pub fn is_named(&self) -> bool {
        !self.name.is_empty()
    }

    pub fn name_words(&self) -> usize {
        words(&self.name).count()
    }

    pub fn is_dated(&self) -> bool {
        self.date.is_some()
    }

    /// Whether its name is spelt as only a package's is: `lamp_core`, `lamp-cli` or `@scope/lamp`.
    pub fn has_package_name(&self) -> bool {
        self.package.contains(['_', '-', '/']) && !self.package.contains(' ')
    }

    /// Whether it may be a second package's release that has the same number as `other`.
    pub fn is_package_beside(&self, other: &Self) -> bool {
        self.has_package_name() && other.is_named() && self.name != other.name
    }

    /// Whether its name is a phrase, as in "Editing changes in Quill 7.2".
    pub fn has_topic(&self) -> bool {
        self.is_named() && self.package.is_empty()
    }

    /// Whether it is short enough to be a title with no markup round it.
    pub fn stands_alone(&self) -> bool {
        let is_capitalized = self.package.split(' ').all(|word| word.starts_with(char::is_uppercase));
        let is_long_product_name = is_capitalized && (self.is_page_title || self.is_announced || self.is_dated());
        let (most_name_words, most_remarks) = match (self.is_dated(), self.runs_on) {
            (true, true) => (4, 5),
            (true, false) => (4, 12),
            (false, true) => (3, 0),
            (false, false) => (3, if self.is_named() { 3 } else { 8 }),
        };
        self.name_words() <= if is_long_product_name { 8 } else { most_name_words } && self.remarks <= most_remarks
    }
}

fn unreleased(text: &str) -> Option<Title> {
    let text = text.to_lowercase();
    let words: Vec<&str> = words(&text).collect();
    let says = |list: &[&str]| words.iter().any(|word| list.contains(word));
    if words.len() <= 5 && (says(UNRELEASED_WORDS) || has_phrase(&text, &["(development version)", "$next"])) {
        return Some(Title::new(Version::unreleased(), Form::Unreleased));
    }
    let is_known = |word| [PENDING_WORDS, UNRELEASED_FILLERS, RELEASE_WORDS].iter().any(|list| list.contains(word));
    let is_pending = says(PENDING_WORDS) && words.iter().all(is_known);
    is_pending.then(|| Title::new(Version::unreleased(), Form::Pending))
}

fn numbered(text: &str) -> Option<Title> {
    let (mut range, form) =
        dotted_number(text, 0).map(|range| (range, Form::Numbered)).or_else(|| lone_number(text))?;
    let name_end = range.start;
    let before = text[..name_end].to_lowercase();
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
    // In "Editing changes in Quill 7.2" only the last word names the project.
    let name_words = match &before[..] {
        [.., "changes", "in", name] | ["new", .., "in", name] if !is_plain(name) => std::slice::from_ref(name),
        all => all,
    };
    Some(Title {
        name: name_words.iter().copied().filter(|word| !is_plain(word)).collect::<Vec<_>>().join(" "),
        package: package_in(&text[..name_end]).unwrap_or_default(),
        remarks: words(&after).filter(|word| !is_plain(word)).count(),
        runs_on: after.trim_start_matches([' ', ',', '.']).starts_with(char::is_alphanumeric),
        status: Status::in_text(&format!("{}|{after}", &text[..range.start])),
        is_page_title: says(TITLE_WORDS),
        is_announced: before.iter().any(|word| ANNOUNCING_WORDS.contains(word)) || after.contains("release notes"),
        has_stray_year: words(&after).any(|word| date::year(word).is_some()) && after.contains(['(', '-', '–', '/']),
        ..Title::new(version, form)
    })
}

/// The name among the words before a version. "Compatibility with 1.2" and "Editing changes in Quill 7.2" have none.
fn package_in(before: &str) -> Option<String> {
    let before = before.strip_suffix(['v', 'V']).unwrap_or(before);
    let is_sign = |c: char| !c.is_alphanumeric();
    let tokens =
        before.split_whitespace().map(|it| it.trim_end_matches(is_sign).trim_start_matches(|c| is_sign(c) && c != '@'));
    let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
    let is_filler = |token: &&str| words(&token.to_lowercase()).all(is_plain);
    let start = tokens.iter().position(|token| !is_filler(token))?;
    let (name, rest) = tokens[start..].split_at(tokens[start..].iter().take_while(|token| !is_filler(token)).count());
    let is_a_phrase =
        rest.first().is_some_and(|next| is_one_of(next, TOPIC_PREPOSITIONS)) || !rest.iter().all(is_filler);
    (!is_a_phrase).then(|| name.join(" "))
}

fn lone_number(text: &str) -> Option<(Range<usize>, Form)> {
    let range = numbers(text, 0).next()?;
    let before = &text[..range.start];
    let Some(word) = words(before).next_back() else {
        // "1. Introduction" and "3 new commands" are no releases.
        let is_alone = words(&text[range.end..]).all(|word| is_one_of(word, STATUS_WORDS));
        return (is_alone && is_number(&text[range.clone()])).then_some((range, Form::Bare));
    };
    // The word is no tail of a name, as in `api_v2`.
    let lead = before.trim_end_matches([' ', ':', '.', '[']).strip_suffix(word).filter(|it| !it.ends_with('_'))?;
    let is_prefixed = is_one_of(word, &["v", "r"]) && before.ends_with(word);
    let follows_changes = is_one_of(lead, &["changes "]) && is_one_of(word, &["in", "with"]);
    (is_prefixed || is_one_of(word, VERSION_WORDS) || follows_changes).then_some((range, Form::Numbered))
}

/// In "Changes between 1.0 and 1.1", "1.0 -> 1.1" or "1.0.1-1.0.3", the release is the second.
fn second_of_a_range(text: &str, first: &Range<usize>, before: &[&str]) -> Option<Range<usize>> {
    let series = |version: &str| version.rsplit_once('.').map(|(series, _)| series.to_owned());
    if let Some((from, to)) = text[first.clone()].split_once('-')
        && series(from).is_some_and(|own| own.contains('.') && Some(own) == series(to))
    {
        return Some(first.end - to.len()..first.end);
    }
    let second = dotted_number(text, first.end).or_else(|| numbers(text, first.end).next())?;
    let joint = text[first.end..second.start].split_whitespace().find(|word| *word != "series")?;
    let is_range =
        is_one_of(joint.trim_end_matches('v'), RANGE_WORDS) && (joint != "and" || before.contains(&"between"));
    is_range.then_some(second)
}

/// Splits ` RC 3` or ` beta` from the start of `after`, as `-RC-3`.
fn spaced_stage(after: &str) -> (String, &str) {
    static STAGE: Pattern = Pattern::new(r"(?i-u)^ (?:release candidate|alpha|beta|rc|preview)\d*(?:[ .-]\d\d?)?\b");
    let (stage, rest) = after.split_at(STAGE.find(after).map_or(0, |found| found.end()));
    (stage.replace(' ', "-"), rest)
}

/// What the words beside a version say of its release: `[YANKED]`, `(not yet released)`, `TRIAL`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Status {
    pub is_yanked: bool,
    pub is_pending: bool,
    /// It is called a pre-release, as by CPAN's `TRIAL`.
    pub is_trial: bool,
}

impl Status {
    /// A word counts only where it stands apart, and not in a phrase such as "reject revoked keys".
    pub fn in_text(text: &str) -> Self {
        let mut status = Self::default();
        for phrase in text.to_lowercase().split(|c: char| !c.is_alphabetic() && c != ' ').filter(|it| !it.is_empty()) {
            let words: Vec<&str> = phrase.split_whitespace().collect();
            let is_all_plain = |text: &str| text.split_whitespace().all(is_plain);
            let mut around_a_phrase =
                PENDING_PHRASES.iter().filter(|it| phrase.contains(**it)).filter_map(|it| phrase.split_once(it));
            status.is_yanked |= stands_apart(&words, YANKED_WORDS);
            status.is_trial |= stands_apart(&words, &["trial", "prerelease"]);
            status.is_pending |= stands_apart(&words, PENDING_STATUSES)
                || around_a_phrase.any(|(before, after)| is_all_plain(before) && is_all_plain(after));
        }
        status
    }
}

/// Whether a word in lower case is neither a name nor a remark.
fn is_plain(word: &str) -> bool {
    let is_a_blank = word.len() > 1 && word.bytes().all(|byte| byte == b'x');
    RELEASE_WORDS.contains(&word) || STATUS_WORDS.contains(&word) || is_a_blank
}

fn stands_apart(words: &[&str], statuses: &[&str]) -> bool {
    let is_ordinary = |word: &&str| !(is_plain(word) || STATUS_LINKS.contains(word) || statuses.contains(word));
    let has_no_ordinary_neighbour = |at: usize| !words.iter().take(at + 2).skip(at.saturating_sub(1)).any(is_ordinary);
    (0..words.len()).any(|at| statuses.contains(&words[at]) && has_no_ordinary_neighbour(at))
}
