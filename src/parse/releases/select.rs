//! Decides which of an outline's version-like headings are releases.
//!
//! One heading proves little: `### Python 3.8` and `## foo 1.2` have the same shape. So the file votes.
//! The commonest level and name are its main form, and any other heading needs a reason to count.

use std::collections::BTreeMap;

use regex::Regex;

use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{starts_with_one_of, words};
use crate::parse::title::{self, Form, Title};
use crate::parse::vocabulary::CLOSING_HEADINGS;
use crate::version::Version;

/// The level of a line that is a release's title with no markup, below that of any heading.
const LINE_LEVEL: u8 = u8::MAX - 1;
/// The same for an indented line, which counts only where a file centres its titles.
const INDENTED_LEVEL: u8 = u8::MAX;
/// With this many commit stamps a file is a commit log, whose indented lines are commit messages.
const COMMIT_LOG_STAMPS: usize = 3;

/// A block where one release ends, and another may begin.
pub struct Boundary {
    pub block: usize,
    pub title: Option<Title>,
}

#[derive(Default)]
pub struct Selection {
    pub boundaries: Vec<Boundary>,
    /// Blocks that look like a release's heading and were not taken.
    pub doubtful: Vec<usize>,
}

struct Candidate {
    block: usize,
    level: u8,
    title: Title,
}

#[derive(Default, Clone, Copy)]
struct Tally {
    count: usize,
    dated: usize,
    score: usize,
}

struct Census<'a> {
    forms: BTreeMap<(u8, &'a str), Tally>,
    level: u8,
    name: &'a str,
    has_numbered: bool,
}

pub fn by_pattern(blocks: &[Block], pattern: &Regex) -> Selection {
    let title_of = |block: &Block| {
        level_of(block)?;
        let (version, written) = title::matched_version(pattern, block.text())?;
        let rest = format!("1.0 {} {}", &block.text()[..written.start], &block.text()[written.end..]);
        Some(Title {
            version,
            ..title::parse(&rest).unwrap_or_else(|| Title::new(Version::unreleased(), Form::Numbered))
        })
    };
    let titled = blocks
        .iter()
        .enumerate()
        .filter_map(|(block, content)| Some(Boundary { block, title: Some(title_of(content)?) }));
    Selection { boundaries: titled.collect(), doubtful: Vec::new() }
}

pub fn by_convention(blocks: &[Block]) -> Selection {
    let candidates = candidates(blocks);
    let census = Census::of(&candidates);
    let mut selection = Selection::default();
    let mut upcoming = candidates.iter().peekable();
    let mut current: Option<&Candidate> = None;
    let mut has_numbered_release = false;
    // The level of the outermost section heading since the current release's own.
    let mut section_level = INDENTED_LEVEL;
    for (index, block) in blocks.iter().enumerate() {
        let candidate = upcoming.next_if(|candidate| candidate.block == index);
        let is_at_release_level =
            block.heading_level().is_some_and(|level| current.is_some_and(|release| level <= release.level));
        if census.level < LINE_LEVEL && hides_a_release(block) {
            selection.doubtful.push(index);
        }
        let verdict = match candidate {
            Some(candidate) if introduces_a_series(candidate, upcoming.peek().copied(), blocks) => Verdict::Closing,
            Some(candidate) if current.is_some_and(|release| restates(candidate, release)) => Verdict::Section,
            Some(candidate) => census.judge(candidate, candidate.level <= section_level, has_numbered_release),
            None if is_at_release_level && starts_with_one_of(block.text(), CLOSING_HEADINGS) => Verdict::Closing,
            None if is_at_release_level && starts_like_a_version(block.text()) => {
                if blocks.get(index + 1).is_some_and(Block::is_item) { Verdict::Doubtful } else { Verdict::Closing }
            }
            None => Verdict::Section,
        };
        if verdict == Verdict::Doubtful {
            selection.doubtful.push(index);
        }
        if verdict == Verdict::Section || (verdict == Verdict::Doubtful && !is_at_release_level) {
            section_level = section_level.min(block.heading_level().unwrap_or(INDENTED_LEVEL));
            continue;
        }
        current = candidate.filter(|_| verdict == Verdict::Release);
        has_numbered_release |= current.is_some_and(|release| !release.title.version.is_unreleased());
        section_level = INDENTED_LEVEL;
        selection.boundaries.push(Boundary { block: index, title: current.map(|release| release.title.clone()) });
    }
    selection
}

#[derive(PartialEq, Clone, Copy)]
enum Verdict {
    Release,
    Section,
    /// Ends the release above it and starts none.
    Closing,
    Doubtful,
}

fn level_of(block: &Block) -> Option<u8> {
    let is_line =
        block.kind == BlockKind::Paragraph && block.text().len() <= title::MAX_LENGTH && !block.text().contains('\n');
    block.heading_level().or(is_line.then_some(if block.is_indented { INDENTED_LEVEL } else { LINE_LEVEL }))
}

fn candidates(blocks: &[Block]) -> Vec<Candidate> {
    let is_stamp =
        |block: &&Block| block.kind == BlockKind::Paragraph && !block.is_indented && is_commit_stamp(block.text());
    let is_commit_log = blocks.iter().filter(is_stamp).nth(COMMIT_LOG_STAMPS - 1).is_some();
    let candidate = |(block, content): (usize, &Block)| {
        let level = level_of(content)?;
        let title = title::parse(content.text())?;
        let is_possible = match level {
            INDENTED_LEVEL => {
                !is_commit_log && title.remarks == 0 && (title.name.is_empty() || title.date.is_some() || block <= 2)
            }
            LINE_LEVEL => {
                title.stands_alone()
                    && !(is_commit_log && (title.form == Form::Bare || is_commit_stamp(content.text())))
            }
            _ => true,
        };
        is_possible.then_some(Candidate { block, level, title })
    };
    blocks.iter().enumerate().filter_map(candidate).collect()
}

/// `commit 1a2b…`, or `2024-03-05  Jo Doe  <jo@example.org>`.
fn is_commit_stamp(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    (line.starts_with("commit ") && line.len() >= 47)
        || (line.contains('>')
            && line.contains('@')
            && line.contains(|c: char| c.is_ascii_digit())
            && !starts_like_a_version(line))
}

impl<'a> Census<'a> {
    fn of(candidates: &'a [Candidate]) -> Self {
        let numbered = || candidates.iter().filter(|c| c.title.form == Form::Numbered);
        let has_numbered = numbered().any(|c| c.title.name.is_empty() || c.title.date.is_some())
            || numbered().filter(|c| c.title.is_announced).count() > 1;
        let mut forms: BTreeMap<(u8, &str), Tally> = BTreeMap::new();
        for Candidate { block, level, title } in candidates {
            let is_dated = title.date.is_some();
            let tally = forms.entry((*level, &title.name)).or_default();
            tally.count += 1;
            tally.dated += usize::from(is_dated);
            tally.score += match title.form {
                Form::Unreleased | Form::Pending => 0,
                Form::Bare if has_numbered || (*level >= LINE_LEVEL && !is_dated) => 0,
                // "Go 1.21 is required" must not win a file that has no release heading.
                _ if !is_dated && !title.name.is_empty() && *block > 2 && (title.runs_on && title.remarks > 0) => 0,
                _ if !is_dated && !title.name.is_empty() => 3 + usize::from(*level < LINE_LEVEL),
                _ => {
                    4 + 4 * usize::from(is_dated)
                        + 2 * usize::from(title.remarks == 0)
                        + 2 * usize::from(*level < LINE_LEVEL)
                }
            };
        }
        let is_only_a_mention = |form: &(u8, &str), tally: &Tally| {
            let opens_the_file =
                candidates.iter().take(2).any(|c| (c.level, c.title.name.as_str()) == *form && c.block <= 2);
            tally.score <= 4 && !opens_the_file
        };
        let main = forms
            .iter()
            .rev()
            .filter(|(form, tally)| tally.score > 0 && !is_only_a_mention(form, tally))
            .max_by_key(|(_, tally)| tally.score);
        let (level, name) = main.map_or((0, ""), |(form, _)| *form);
        Self { forms, level, name, has_numbered }
    }

    fn judge(&self, candidate: &Candidate, is_outside_sections: bool, follows_a_release: bool) -> Verdict {
        let Candidate { level, title, block } = candidate;
        let alike = self.forms[&(*level, title.name.as_str())];
        let (is_line, is_dated) = (*level >= LINE_LEVEL, title.date.is_some());
        let has_known_name = title.name.is_empty() || title.name == self.name;
        let is_main_level = *level == self.level;
        let is_release = match title.form {
            // A line that says "Unreleased" under a heading is that release's date.
            Form::Unreleased => !follows_a_release || is_main_level && !is_line,
            Form::Pending => !follows_a_release && (*level <= self.level || (is_outside_sections && !is_line)),
            Form::Bare if alike.score == 0 && !is_dated => false,
            Form::Bare => {
                is_main_level && (!self.has_numbered || (!is_line && title.version.text.len() <= 4 && is_dated))
            }
            Form::Numbered if self.level == 0 || (*level == INDENTED_LEVEL && !is_main_level && !is_dated) => false,
            // "v1 changelog" points to where an older series is kept.
            Form::Numbered if title.is_page_title && !is_dated && !title.version.text.contains('.') => false,
            Form::Numbered if is_main_level && has_known_name => true,
            Form::Numbered if is_line && has_known_name => is_dated || (title.remarks == 0 && alike.count >= 2),
            Form::Numbered if is_line && is_dated => alike.dated >= 2 || (is_main_level && title.remarks == 0),
            Form::Numbered if is_line => {
                is_main_level
                    && title.is_announced
                    && title.remarks == 0
                    && (alike.count >= 2 || words(&title.name).count() == 1)
            }
            Form::Numbered if has_known_name => {
                is_dated
                    || (title.remarks == 0 && (is_outside_sections || alike.count >= 3))
                    || (*level < self.level && !title.runs_on)
            }
            Form::Numbered if is_dated => words(&title.name).count() <= 4,
            // A project that was renamed, or that began to put its name in its headings.
            Form::Numbered => {
                is_main_level
                    && title.remarks == 0
                    && words(&title.name).count() <= 2
                    && (alike.count >= 2 || self.is_like_the_name(&title.name))
            }
        };
        let looks_like_one =
            title.form == Form::Numbered && !is_line && *block > 0 && !title.is_page_title && title.stands_alone();
        match is_release {
            true => Verdict::Release,
            false if looks_like_one && (has_known_name || is_main_level) && self.level != 0 => Verdict::Doubtful,
            false => Verdict::Section,
        }
    }

    fn is_like_the_name(&self, name: &str) -> bool {
        words(name).any(|word| words(self.name).any(|known| known == word))
    }
}

/// `# 1.2` above `## 1.2.1`, or a page that is titled "Foo 1.2 release notes".
fn introduces_a_series(candidate: &Candidate, next: Option<&Candidate>, blocks: &[Block]) -> bool {
    let Some(next) = next.filter(|next| next.title.form == Form::Numbered && candidate.title.date.is_none()) else {
        return false;
    };
    let (own, following) = (&candidate.title.version.text, &next.title.version.text);
    let is_within = following.strip_prefix(own.as_str()).is_some_and(|rest| rest.starts_with('.') || rest.is_empty());
    let has_no_entries = !blocks[candidate.block..next.block].iter().any(Block::is_item);
    let is_above = candidate.level < next.level && next.level < LINE_LEVEL && own != following;
    is_within
        && own.matches('.').count() <= 1
        && has_no_entries
        && (is_above || (candidate.title.is_page_title && candidate.block == 0))
}

/// "Release notes for 1.2.0" under the heading of 1.2.0, or a date on the line below it.
fn restates(candidate: &Candidate, release: &Candidate) -> bool {
    let title = &candidate.title;
    let is_below = candidate.level > release.level;
    let is_worded_otherwise = title.is_page_title && !release.title.is_page_title;
    let is_date_line = candidate.block == release.block + 1
        && is_below
        && (title.form == Form::Bare || title.version.is_calendar() && !release.title.version.is_calendar());
    let is_same = title.version.sort_key == release.title.version.sort_key;
    is_date_line || (is_same && (is_below || is_worded_otherwise))
}

/// `1.x`, `v2.3.*`: a series, or a release whose number cannot be read.
fn starts_like_a_version(text: &str) -> bool {
    text.len() <= title::MAX_LENGTH
        && title::dotted_number(text, 0).is_some_and(|range| {
            words(&text[..range.start])
                .all(|word| word.eq_ignore_ascii_case("v") || word.eq_ignore_ascii_case("version"))
        })
}

/// A dated version heading within a list item or code is no release, but often a slip of indentation or a lost fence.
fn hides_a_release(block: &Block) -> bool {
    let is_dated_title = |text: &str| {
        title::parse(text)
            .is_some_and(|title| title.form == Form::Numbered && title.name.is_empty() && title.date.is_some())
    };
    match block.kind {
        BlockKind::Verbatim => block.text().lines().any(|line| line.starts_with('#') && is_dated_title(line)),
        _ => block.children.iter().any(|child| child.heading_level().is_some() && is_dated_title(child.text())),
    }
}
