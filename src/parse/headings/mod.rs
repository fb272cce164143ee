//! Decides which of an outline's headings are releases.
//!
//! One heading proves little: `### Python 3.8` and `## lamp 1.2` have the same shape. So each block that reads as a
//! `title` is only a `candidate`. The candidates together show the file's usual `Style`, and the `rules` then judge
//! each one against that style and against the release that it stands in.

mod candidate;
mod rules;

use regex::Regex;

use self::candidate::{Candidate, Level, Style};
use self::rules::{Case, Verdict};
use super::outline::{Block, BlockKind};
use super::text::{excerpt, starts_with_one_of};
use super::title::{self, Form, Title};
use super::version_text::matched_version;
use super::vocabulary::CLOSING_HEADINGS;
use crate::version::Version;

const HIDDEN_RELEASE: &str =
    "a version heading stands inside this list item or code block, so it was not taken as a release";

/// A block where one release ends, and another may begin.
pub struct Boundary {
    pub block: usize,
    pub title: Option<Title>,
    /// The block is a section's heading, with which an earlier release goes on.
    pub resumes: bool,
}

#[derive(Default)]
pub struct Headings {
    pub boundaries: Vec<Boundary>,
    /// A message for each block that looks like a release's heading and was not taken as one, with its offset.
    pub doubts: Vec<(usize, String)>,
}

impl Headings {
    /// The headings and lone lines that match the user's own pattern.
    pub fn by_pattern(blocks: &[Block], pattern: &Regex) -> Self {
        let boundary = |(index, block): (usize, &Block)| {
            Level::of(block)?;
            let (version, written) = matched_version(pattern, block.text())?;
            // With a plain version in its place, the rest gives the date and the status as usual.
            let rest = format!("1.0 {} {}", &block.text()[..written.start], &block.text()[written.end..]);
            let rest = title::parse(&rest).unwrap_or_else(|| Title::new(Version::unreleased(), Form::Numbered));
            let title = Title { version, package: String::new(), ..rest };
            Some(Boundary { block: index, title: Some(title), resumes: false })
        };
        Self { boundaries: blocks.iter().enumerate().filter_map(boundary).collect(), doubts: Vec::new() }
    }

    /// `file_version` is the version in the file's name.
    pub fn by_convention(blocks: &[Block], file_version: Option<&Version>) -> Self {
        let candidates = candidate::all(blocks);
        let style = Style::of(&candidates, file_version);
        let (mut walk, mut upcoming) = (Walk::default(), candidates.iter().peekable());
        for (index, block) in blocks.iter().enumerate() {
            if style.is_marked() && hides_a_release(block) {
                walk.headings.doubts.push((block.range.start, HIDDEN_RELEASE.to_owned()));
            }
            let Some(candidate) = upcoming.next_if(|candidate| candidate.block == index) else {
                walk.take_other(index, blocks);
                continue;
            };
            let case = Case { candidate, next: upcoming.peek().copied(), walk: &walk, style: &style, blocks };
            match case.verdict() {
                (Verdict::Release, _) => walk.start(index, Some(candidate)),
                (Verdict::EndOfRelease, _) => {
                    walk.start(index, None);
                    // The sections under the title of a series tell of its first release.
                    let title = &candidate.title;
                    let has_a_release = title.form == Form::Numbered && style.has_dated_title_for(&title.version);
                    walk.host = has_a_release.then_some((candidate, Level::Heading(u8::MAX)));
                }
                (Verdict::Refused, reason) if case.looks_like_a_release() => walk.doubt(index, block, reason),
                (Verdict::Refused | Verdict::Section, _) => walk.enter_section(block),
            }
        }
        walk.headings
    }

    pub fn titles(&self) -> impl Iterator<Item = &Title> {
        self.boundaries.iter().filter_map(|boundary| boundary.title.as_ref())
    }
}

/// What is known while the blocks are read from top to bottom.
#[derive(Default)]
struct Walk<'a> {
    headings: Headings,
    /// The release that is being read.
    release: Option<&'a Candidate>,
    follows_a_release: bool,
    /// The level of the outermost section heading since the release's own.
    section_level: Option<Level>,
    /// The release within one of whose sections this one stands, and the level of that section.
    host: Option<(&'a Candidate, Level)>,
}

impl<'a> Walk<'a> {
    fn take_other(&mut self, index: usize, blocks: &[Block]) {
        let block = &blocks[index];
        let is_at_release_level = self.is_at_release_level(block);
        if is_at_release_level && title::starts_like_a_version(block.text()) {
            match blocks.get(index + 1).is_some_and(Block::is_item) {
                true => self.doubt(index, block, "its version cannot be read"),
                false => self.start(index, None),
            }
        } else if is_at_release_level && starts_with_one_of(block.text(), CLOSING_HEADINGS) {
            self.start(index, None);
        } else {
            let ends_the_section = |&(host, section): &(&Candidate, Level)| {
                Level::of(block).is_some_and(|level| host.level < level && level <= section)
            };
            if let Some((host, _)) = self.host.filter(ends_the_section) {
                (self.release, self.host) = (self.release.and(Some(host)), None);
                let title = Some(host.title.clone());
                self.headings.boundaries.push(Boundary { block: index, title, resumes: true });
            }
            self.enter_section(block);
        }
    }

    /// At a release's level the heading also ends that release, so that its entries are given to no other.
    fn doubt(&mut self, index: usize, block: &Block, reason: &str) {
        let message = format!(
            "`{}` looks like a release but was not taken as one, since {reason}; --version-pattern can say which are",
            excerpt(block.text())
        );
        self.headings.doubts.push((block.range.start, message));
        if self.is_at_release_level(block) { self.start(index, None) } else { self.enter_section(block) }
    }

    fn start(&mut self, index: usize, release: Option<&'a Candidate>) {
        let is_above_it = |&(host, section): &(&Candidate, Level)| {
            release.is_some_and(|own| host.level < section && section < own.level && !own.level.is_line())
        };
        self.host = self.host.filter(is_above_it).or(self.release.zip(self.section_level).filter(is_above_it));
        (self.release, self.section_level) = (release, None);
        self.follows_a_release |= release.is_some_and(|release| !release.title.version.is_unreleased());
        let title = release.map(|release| release.title.clone());
        self.headings.boundaries.push(Boundary { block: index, title, resumes: false });
    }

    fn enter_section(&mut self, block: &Block) {
        self.section_level = self.section_level.into_iter().chain(block.heading_level().map(Level::Heading)).min();
    }

    fn is_at_release_level(&self, block: &Block) -> bool {
        block.heading_level().zip(self.release).is_some_and(|(level, release)| Level::Heading(level) <= release.level)
    }
}

/// A dated version heading within a list item or code is no release, but often a slip of indentation or a lost fence.
fn hides_a_release(block: &Block) -> bool {
    let is_dated_title = |text: &str| {
        title::parse(text).is_some_and(|title| title.form == Form::Numbered && !title.is_named() && title.is_dated())
    };
    match block.kind {
        BlockKind::Verbatim => block.text().lines().any(|line| line.starts_with('#') && is_dated_title(line)),
        _ => block.children.iter().any(|child| child.heading_level().is_some() && is_dated_title(child.text())),
    }
}

#[cfg(test)]
mod tests;
