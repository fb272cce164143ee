//! A line under a release's heading that gives its date or status: `Released 2024-03-05`, `*2024-03-05*`, `Unreleased`.

use crate::parse::date::{self, FoundDate};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{has_word, is_one_of, words};
use crate::parse::title::{self, Status};
use crate::parse::vocabulary::*;

/// How many other words may stand beside a date, as a code name or a time zone does.
const FEW_WORDS: usize = 3;
/// In bytes, for a place and a date.
const MAX_SIGN_OFF_LENGTH: usize = 70;

pub struct DateLine {
    pub date: Option<FoundDate>,
    pub status: Status,
    /// The block says nothing else, so it is neither an entry nor part of the summary.
    pub is_whole_block: bool,
}

impl DateLine {
    /// At a release's end, only a date with little else is that release's: `Released 2024-03-05`, `— Berlin, 2024-03-05`.
    pub fn closing(block: &Block) -> Option<Self> {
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

    pub fn read(block: &Block, is_first: bool, wants_a_date: bool) -> Option<Self> {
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
