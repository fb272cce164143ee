//! A line under a release's heading that gives its date or status: `Released 2024-03-05`, `*2024-03-05*`, `Unreleased`.

use crate::parse::date::{self, WrittenDate};
use crate::parse::headings::{Status, title};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{is_one_of, starts_with_one_of, words};
use crate::parse::vocabulary::{
    DATE_LINE_WORDS, MENTION_WORDS, OWN_RELEASE_PHRASES, STATUS_WORDS, YANKED_WORDS, is_verb,
};

/// How many other words may stand beside a date, as a code name or a time zone does.
const FEW_WORDS: usize = 3;
/// In bytes, for a place and a date.
const MAX_SIGN_OFF_LENGTH: usize = 70;

pub struct DateLine {
    pub date: Option<(WrittenDate, String)>,
    pub status: Status,
    /// The block says nothing else, so it is neither an entry nor part of the summary.
    pub is_whole_block: bool,
}

impl DateLine {
    /// At a release's end, only a date with little else is that release's: `Released 2024-03-05`, `— Berlin, 2024-03-05`.
    pub fn closing(block: &Block, wants_a_date: bool) -> Option<Self> {
        let after_a_place = || {
            let text = Some(block.first_leaf().text()).filter(|text| text.len() <= MAX_SIGN_OFF_LENGTH)?;
            let (place, rest) = text.rsplit_once(", ").filter(|_| block.children.len() <= 1)?;
            let is_a_place = words(place).next().is_some_and(|it| it.starts_with(char::is_uppercase) && !is_verb(it));
            let found =
                date::find(rest).filter(|it| it.range.start == 0 && words(&rest[it.range.end..]).count() == 0)?;
            let date = Some((found.date, rest[found.range].to_owned()));
            is_a_place.then(|| Self { date, status: Status::default(), is_whole_block: true })
        };
        let line = Self::read(block, false, wants_a_date).filter(|_| block.kind == BlockKind::Paragraph);
        let line = line.or_else(|| after_a_place().filter(|_| wants_a_date))?;
        (line.is_whole_block && line.date.as_ref().is_some_and(|(date, _)| date.is_a_day())).then_some(line)
    }

    pub fn read(block: &Block, is_first: bool, wants_a_date: bool) -> Option<Self> {
        let text = block.first_leaf().text();
        let line = text.lines().next().filter(|line| line.len() <= title::MAX_LENGTH)?;
        let says = |part: &str, list: &[&str]| words(part).any(|word| is_one_of(word, list));
        if block.is_item() && !words(line).next().is_some_and(|word| is_one_of(word, DATE_LINE_WORDS)) {
            return None;
        }
        let found = wants_a_date.then(|| date::find(line)).flatten();
        let (before, after) =
            found.as_ref().map_or((line, ""), |found| (&line[..found.range.start], &line[found.range.end..]));
        let other_words = |part: &str| {
            words(part).filter(|word| !is_one_of(word, DATE_LINE_WORDS) && !is_one_of(word, STATUS_WORDS)).count()
        };
        let (lead, tail) = (other_words(before), other_words(after));
        let is_set_off = after.trim_start().starts_with(['-', '–', '—', '|', '(', '·']);
        let status = Status { is_trial: false, ..Status::in_text(line) };
        let is_date_line = match found {
            Some(_) if lead + tail == 0 => true,
            Some(_) if block.is_item() || says(before, MENTION_WORDS) => false,
            Some(_) if says(before, DATE_LINE_WORDS) => lead <= 2 * FEW_WORDS,
            Some(_) => is_first && lead == 0 && (tail <= FEW_WORDS || is_set_off),
            // "1.2.0 was yanked" is about another release.
            None if status.is_yanked
                && is_first
                && [YANKED_WORDS, OWN_RELEASE_PHRASES].iter().any(|starts| starts_with_one_of(line, starts)) =>
            {
                true
            }
            // "Not yet released" and "To be released" have words that no other date line has.
            None if status.is_pending
                && is_first
                && block.kind == BlockKind::Paragraph
                && lead <= 2
                && !line.ends_with(':') =>
            {
                true
            }
            None => {
                block.kind == BlockKind::Paragraph
                    && lead == 0
                    && !line.ends_with(':')
                    && (status.is_pending || says(line, &["released", "yanked"]))
            }
        };
        is_date_line.then(|| Self {
            date: found.map(|found| (found.date, line[found.range].to_owned())),
            status,
            is_whole_block: line.len() == text.len() && lead + tail <= FEW_WORDS && block.children.len() <= 1,
        })
    }
}
