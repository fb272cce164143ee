//! One release's title and the blocks under it, and how they become a release.

use std::ops::Range;

use crate::model::Release;
use crate::parse::Reading;
use crate::parse::body::{Body, says_nothing, unread_list};
use crate::parse::date::{self, DayMonthOrder, FoundDate, WrittenDate};
use crate::parse::headings::Boundary;
use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{has_word, is_one_of, words};
use crate::parse::title::{self, Form, Status, Title};
use crate::parse::vocabulary::*;
use crate::version::{Stage, Version};

/// How many paragraphs under a heading may hold its date.
const DATE_REACH: usize = 3;

/// The stretch of a file that tells of one release.
pub struct Chapter {
    pub title: Title,
    /// None when the version comes from the file's name, `--release` or a heading further up.
    heading: Option<Block>,
    blocks: Vec<Block>,
    /// Where its notes stand in the source, with whatever the markup's reader left out of `blocks`.
    range: Range<usize>,
}

/// The blocks above the first boundary, and the chapters. Each owns its blocks, so that they are freed as it is read.
pub fn split(mut blocks: Vec<Block>, boundaries: Vec<Boundary>) -> (Vec<Block>, Vec<Chapter>) {
    let has_releases = boundaries.iter().any(|boundary| boundary.title.is_some());
    let (mut chapters, mut end) = (Vec::new(), usize::MAX);
    for Boundary { block: start, title, resumes } in boundaries.into_iter().rev().filter(|_| has_releases) {
        let next_end = blocks[start].range.start;
        let under = blocks.split_off(start + usize::from(!resumes));
        let heading = blocks.pop_if(|_| !resumes);
        chapters.extend(title.map(|title| Chapter::new(title, heading, under, end)));
        end = next_end;
        if blocks.len() * 2 < blocks.capacity() {
            blocks.shrink_to_fit();
        }
    }
    chapters.reverse();
    (blocks, chapters)
}

/// `2031-xx-xx` is a day still to come, unless a later release of the series has a date: then it was forgotten.
pub fn mark_placeholders_pending(chapters: &mut [Chapter]) {
    let has_a_day = |title: &&Title| title.date.as_ref().is_some_and(|found| found.date.is_a_day());
    let mut released =
        Vec::from_iter(chapters.iter().map(|it| &it.title).filter(has_a_day).map(|it| it.version.clone()));
    released.sort_by(|a, b| a.sort_key.cmp(&b.sort_key));
    let mut follows_a_date = false;
    for chapter in chapters {
        let Title { version, date: Some(found), status, .. } = &mut chapter.title else { continue };
        let next = released.get(released.partition_point(|other| other.sort_key <= version.sort_key));
        let is_overtaken = next.is_some_and(|next| follows_a_date || next.series == version.series);
        status.is_pending |= found.date == WrittenDate::Placeholder && !is_overtaken;
        follows_a_date |= found.date.is_a_day();
    }
}

impl Chapter {
    fn new(title: Title, heading: Option<Block>, blocks: Vec<Block>, end: usize) -> Self {
        let start = heading.as_ref().map(|it| it.range.end).or(blocks.first().map(|it| it.range.start));
        let range = start.unwrap_or(0).min(end)..end;
        let mut chapter = Self { title, heading, blocks, range };
        chapter.take_date_line();
        chapter
    }

    pub fn without_heading(version: Version, blocks: Vec<Block>) -> Self {
        let end = blocks.last().map_or(0, |last| last.range.end);
        Self::new(Title::new(version, Form::Numbered), None, blocks, end)
    }

    /// An answer such as "Service unavailable 2.4.1" has a version, and nothing else of a changelog.
    pub fn is_a_passing_mention(&self) -> bool {
        let is_named = self.title.is_named() && !self.title.is_announced;
        let has_no_notes = match self.heading.as_ref().and_then(Block::heading_level) {
            Some(_) => is_named && self.blocks.is_empty(),
            None => self.blocks.is_empty() || (is_named && !self.blocks.iter().any(Block::is_item)),
        };
        has_no_notes && !self.title.is_dated()
    }

    /// Whether it is no sign of a misread if the release has no entry.
    pub fn may_be_empty(&self) -> bool {
        let says_so = |block: &Block| !block.first_leaf().text().is_empty() && says_nothing(block.first_leaf().text());
        let Title { status, version, .. } = &self.title;
        self.heading.is_none() || status.is_pending || version.is_unreleased() || self.blocks.iter().any(says_so)
    }

    /// Looks just under the title, at the last item and at the closing line.
    fn take_date_line(&mut self) {
        let first =
            usize::from(self.heading.is_none() && self.blocks.first().is_some_and(|it| it.heading_level().is_some()));
        let paragraphs = self.blocks[first..].iter().take(DATE_REACH).take_while(|it| it.kind == BlockKind::Paragraph);
        let opening = 0..self.blocks.len().min(first + paragraphs.count() + 1);
        let wants_a_date = !self.title.is_dated() && !self.title.version.is_unreleased();
        let mut places = opening.chain(self.blocks.iter().rposition(Block::is_item));
        let found = places.find_map(|at| Some((at, DateLine::read(&self.blocks[at], at <= first, wants_a_date)?)));
        let closing =
            || DateLine::closing(self.blocks.last().filter(|_| wants_a_date)?).map(|it| (self.blocks.len() - 1, it));
        let Some((index, line)) = found.or_else(closing) else { return };
        self.title.status.is_yanked |= line.status.is_yanked;
        self.title.status.is_pending |= line.status.is_pending;
        self.title.date = self.title.date.take().or(line.date);
        if line.is_whole_block {
            let block = self.blocks.remove(index);
            if block.is_item() {
                self.range.start = block.range.end.min(self.range.end);
            }
            // The notes may be sub-bullets of the date.
            self.blocks.splice(index..index, block.children.into_iter().skip(1));
        }
    }

    pub fn release(&self, order: &DayMonthOrder, body: &Body, file: &mut Reading) -> Release {
        let Title { mut version, date, status, form, has_stray_year, .. } = self.title.clone();
        if status.is_trial && form == Form::Numbered && !version.is_prerelease() {
            version.stage = Stage::Early;
        }
        let line = self.heading.as_ref().map_or(1, |heading| body.line_at(heading.range.start));
        if date.is_none() && has_stray_year {
            file.warn(line, "the date in this heading cannot be read; write it as YYYY-MM-DD");
        }
        let mut release = Release {
            released_on: date.and_then(|date| file.day_of(&date, order, line)),
            is_yanked: status.is_yanked,
            is_pending: status.is_pending && !version.is_unreleased(),
            has_heading: self.heading.is_some(),
            ..Release::new(version, line)
        };
        body.fill(&mut release, &self.blocks);
        file.warnings.extend(unread_list(body, &release, &self.blocks, self.range.clone()));
        release
    }
}

/// How many other words may stand beside a date, as a code name or a time zone does.
const FEW_WORDS: usize = 3;
/// In bytes, for a place and a date.
const MAX_SIGN_OFF_LENGTH: usize = 70;

/// A line under a release's heading that gives its date or status: `Released 2024-03-05`, `*2024-03-05*`, `Unreleased`.
struct DateLine {
    date: Option<FoundDate>,
    status: Status,
    /// The block says nothing else, so it is neither an entry nor part of the summary.
    is_whole_block: bool,
}

impl DateLine {
    /// At a release's end, only a date with little else is that release's: `Released 2024-03-05`, `— Berlin, 2024-03-05`.
    fn closing(block: &Block) -> Option<Self> {
        let after_a_place = || {
            let text = Some(block.first_leaf().text()).filter(|text| text.len() <= MAX_SIGN_OFF_LENGTH)?;
            let (place, rest) = text.rsplit_once(", ").filter(|_| block.children.len() <= 1)?;
            let is_a_place = words(place).next().is_some_and(|it| it.starts_with(char::is_uppercase) && !is_verb(it));
            let date = date::find(rest).filter(|it| it.range.start == 0 && words(&rest[it.range.end..]).count() == 0);
            is_a_place.then(|| Self { date, status: Status::default(), is_whole_block: true })
        };
        let line = Self::read(block, false, true).filter(|_| block.kind == BlockKind::Paragraph).or_else(after_a_place);
        line.filter(|line| line.is_whole_block && line.date.as_ref().is_some_and(|found| found.date.is_a_day()))
    }

    fn read(block: &Block, is_first: bool, wants_a_date: bool) -> Option<Self> {
        let text = block.first_leaf().text();
        let line = text.lines().next().filter(|line| line.len() <= title::MAX_LENGTH)?;
        if block.is_item() && !words(line).next().is_some_and(|word| is_one_of(word, DATE_LINE_WORDS)) {
            return None;
        }
        let date = wants_a_date.then(|| date::find(line)).flatten();
        let (before, after) = date.as_ref().map_or((line, ""), |it| (&line[..it.range.start], &line[it.range.end..]));
        let is_other = |word: &&str| !is_one_of(word, DATE_LINE_WORDS) && !is_one_of(word, STATUS_WORDS);
        let [lead, tail] = [before, after].map(|part| words(part).filter(is_other).count());
        let is_set_off = after.trim_start().starts_with(['-', '–', '—', '|', '(', '·']);
        let status = Status::in_text(line);
        let is_date_line = match date {
            Some(_) if lead + tail == 0 => true,
            Some(_) if block.is_item() || has_word(before, MENTION_WORDS) => false,
            Some(_) if has_word(before, DATE_LINE_WORDS) => lead <= 2 * FEW_WORDS,
            Some(_) => is_first && lead == 0 && (tail <= FEW_WORDS || is_set_off),
            None if block.kind != BlockKind::Paragraph || line.ends_with(':') => false,
            // "Not yet released" and "To be released" have words that no other date line has.
            None if status.is_pending => lead <= if is_first { 2 } else { 0 },
            None => lead == 0 && has_word(line, &["released", "yanked"]),
        };
        let is_whole_block = line.len() == text.len() && lead + tail <= FEW_WORDS;
        is_date_line.then_some(Self { date, status, is_whole_block })
    }
}
