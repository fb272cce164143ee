//! Finds a date in a heading. Nothing is guessed: day and month are settled by the file's other dates or not at all.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::NaiveDate;
use itertools::Itertools;
use regex::Match;
use rustc_hash::FxHashMap;

use super::text::{Pattern, is_number, is_one_of, words};
use super::vocabulary::{MONTHS, WEEKDAYS};
use crate::version::is_year;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WrittenDate {
    Exact(NaiveDate),
    /// All numbers, with its reading as day-month-year, month-day-year and year-month-day.
    Numeric([Option<NaiveDate>; 3]),
    /// Partial or impossible.
    Unreadable,
    /// `2031-xx-xx` or `YYYY-MM-DD`.
    Placeholder,
}

impl WrittenDate {
    pub fn is_a_day(self) -> bool {
        matches!(self, Self::Exact(_) | Self::Numeric(_))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct FoundDate {
    pub range: Range<usize>,
    pub text: String,
    pub date: WrittenDate,
}

/// Which of the three numeric readings a date of the file rules out.
#[derive(Default)]
pub struct DayMonthOrder([bool; 3]);

impl DayMonthOrder {
    pub fn of(dates: impl Iterator<Item = WrittenDate>) -> Self {
        Self(dates.fold([false; 3], |is_out, date| match date {
            WrittenDate::Numeric(readings) => std::array::from_fn(|order| is_out[order] || readings[order].is_none()),
            _ => is_out,
        }))
    }

    /// The date, or why there is none.
    pub fn settle(&self, date: WrittenDate) -> Result<NaiveDate, &'static str> {
        let only = |readings: [Option<NaiveDate>; 3], is_out: [bool; 3]| {
            readings.into_iter().zip(is_out).filter_map(|(day, is_out)| day.filter(|_| !is_out)).all_equal_value().ok()
        };
        match date {
            WrittenDate::Exact(date) => Ok(date),
            WrittenDate::Numeric(readings) => (only(readings, [false; 3]).or(only(readings, self.0)))
                .ok_or("could be day or month first, and no other date in the file says which; write it as YYYY-MM-DD"),
            _ => Err("is partial or impossible; write it as YYYY-MM-DD"),
        }
    }
}

/// Clock times first, so that their digits are not taken for a day. Dotted numbers stay whole.
static FIELDS: Pattern = Pattern::new(
    r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:\.[0-9]+)?(?: ?[+-][0-9]{2}:?[0-9]{2})?|[0-9]+(?:\.[0-9]+)*(?:st|nd|rd|th|er)?|[A-Za-zÀ-ÿА-я]+|\?+",
);

/// Gives the date at the start of the fields, and how many it takes.
type Reader = fn(&str, &[Match]) -> Option<(usize, WrittenDate)>;
const READERS: [Reader; 5] = [in_numbers, in_words, dotted, in_words_with_short_year, partial];

/// The first whole date in `text`, else the first partial one.
pub fn find(text: &str) -> Option<FoundDate> {
    // Most lines have no date, and are spared the search.
    let has_a_year = text
        .as_bytes()
        .windows(4)
        .any(|four| matches!(four, [b'1' | b'2', b'9' | b'0' | b'1', b'0'..=b'9', b'0'..=b'9']));
    let has_fields = text.matches(['-', '/', '–', '_', '‐']).nth(1).is_some() || text.contains(". ");
    if !has_a_year && !has_fields && !has_a_short_year(text) {
        return None;
    }
    let fields: Vec<Match> = FIELDS.find_iter(text).collect();
    let starts = || (0..fields.len()).filter(|&at| starts_a_word(text, fields[at].start()));
    let with = |reader: Reader| {
        starts().find_map(|at| reader(text, &fields[at..]).map(|(count, date)| (at, at + count, date)))
    };
    let (first, end, date) = READERS.into_iter().find_map(with)?;
    let weekday = first.checked_sub(1).filter(|&at| is_one_of(fields[at].as_str(), WEEKDAYS));
    let time = fields.get(end).filter(|field| field.as_str().contains(':')).map(|_| end);
    let range = fields[weekday.unwrap_or(first)].start()..fields[time.unwrap_or(end - 1)].end();
    Some(FoundDate { text: text[range.clone()].to_owned(), range, date })
}

/// Whether a word of two digits follows another word or ends a bracket, as in `7 Mar 97` and `(05.03.25)`.
fn has_a_short_year(text: &str) -> bool {
    let is_pair = |word: &str| word.len() == 2 && is_number(word);
    let has_a_month = || words(text).any(|word| word.len() >= 3 && month(word).is_some());
    words(text).any(is_pair) && (text.contains('(') || has_a_month())
}

/// False inside a version such as `1.0rc1` or `1.0-nightly-2024-01-02`.
fn starts_a_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [.., before, b'-' | b'.' | b'+'] if before.is_ascii_alphabetic() => false,
        [.., before] => !before.is_ascii_alphanumeric(),
        [] => true,
    }
}

fn between<'a>(text: &'a str, fields: &[Match], index: usize) -> &'a str {
    &text[fields[index].end()..fields[index + 1].start()]
}

/// `2024-03-05`, `2024/3/5`, `2024年3月5日`, `05/03/2024`, `3/5/24`.
fn in_numbers(text: &str, fields: &[Match]) -> Option<(usize, WrittenDate)> {
    let [a, b, c, ..] = fields else { return None };
    let (first, second) = (between(text, fields, 0), between(text, fields, 1));
    let is_joined = (first == second && ["-", "/", "–", "‐", "_"].contains(&first))
        || [("年", "月"), ("년", "월")].contains(&(first.trim(), second.trim()))
        || (first == ". " && second == ". ");
    Some((3, is_joined.then(|| from_numbers([a, b, c].map(Match::as_str)))??))
}

/// `05.03.2024`, `2024.03.05` and `20240305`, which may also be versions. The last one wins, as the date follows.
fn dotted(text: &str, fields: &[Match]) -> Option<(usize, WrittenDate)> {
    let read = |field: &Match| match field.as_str().split('.').collect::<Vec<_>>()[..] {
        [a, b, c] if year(a).is_some() || year(c).is_some() => from_numbers([a, b, c]),
        // Only in brackets after a version is `05.03.25` no version itself.
        [a, b, c] if [a, b, c].map(str::len) == [2; 3] && follows_a_version(&text[..field.start()]) => {
            from_numbers([a, b, c])
        }
        [all] if all.len() == 8 && is_number(all) => {
            ymd(year(&all[..4])?, &all[4..6], &all[6..]).map(WrittenDate::Exact)
        }
        _ => None,
    };
    // In `0.4.0-20140110` it is the version's last part.
    let is_a_suffix = matches!(text.as_bytes()[..fields[0].start()], [.., b'0'..=b'9', b'-' | b'+' | b'_']);
    let date = read(&fields[0]).filter(|_| !is_a_suffix)?;
    fields[1..].iter().take(3).all(|later| read(later).is_none()).then_some((1, date))
}

fn follows_a_version(before: &str) -> bool {
    before.strip_suffix('(').is_some_and(|before| before.trim_end().ends_with(|c: char| c.is_ascii_digit()))
}

fn from_numbers([a, b, c]: [&str; 3]) -> Option<WrittenDate> {
    let is_short = |text: &str| is_number(text) && text.len() <= 2;
    if let Some(year) = year(a).filter(|_| is_short(b) && is_short(c)) {
        return Some(ymd(year, b, c).map_or(WrittenDate::Unreadable, WrittenDate::Exact));
    }
    if !is_short(a) || !is_short(b) {
        return None;
    }
    let last_year = year(c).or_else(|| short_year(c))?;
    let year_first = short_year(a).filter(|_| c.len() == 2).and_then(|year| ymd(year, b, c));
    let readings = [ymd(last_year, b, a), ymd(last_year, a, b), year_first];
    Some(if readings == [None; 3] { WrittenDate::Unreadable } else { WrittenDate::Numeric(readings) })
}

/// `March 5th, 2024`, `5 de marzo de 2024`, `2024-Mar-05`, `Tue Mar 5 12:00:00 IST 2024`.
fn in_words(text: &str, fields: &[Match]) -> Option<(usize, WrittenDate)> {
    let is_time = |at: usize| fields[at].as_str().contains(':');
    let is_zone = |at: usize| is_time(at - 1) && year(fields[at].as_str()).is_none();
    let is_filler = |at: usize| is_time(at) || is_zone(at) || is_one_of(fields[at].as_str(), &["of", "de", "the"]);
    let [a, b, c] = (0..fields.len().min(7)).filter(|&at| at == 0 || !is_filler(at)).next_array()?;
    // The 1 of "Release Candidate 1 (March 2024)" is no day.
    if between(text, fields, a).contains(['(', '[']) {
        return None;
    }
    [(c, a, b), (c, b, a), (a, b, c)].into_iter().find_map(|(y, m, d)| {
        let day = fields[d].as_str().trim_end_matches(char::is_alphabetic);
        let (year, month) = (year(fields[y].as_str())?, month(fields[m].as_str())?);
        let day: u32 = day.parse().ok().filter(|_| day.len() <= 2)?;
        Some((c + 1, NaiveDate::from_ymd_opt(year, month, day).map_or(WrittenDate::Unreadable, WrittenDate::Exact)))
    })
}

/// `7 Mar 97`, `07-Mar-97`, `March 7th, '97`. The year comes last, as nobody writes it first in this form.
fn in_words_with_short_year(text: &str, fields: &[Match]) -> Option<(usize, WrittenDate)> {
    let [a, b, c, ..] = fields else { return None };
    let is_joined = (0..2).all(|at| between(text, fields, at).chars().all(|c| " ,.-/'’".contains(c)));
    let (month, day) = month(a.as_str()).map(|month| (month, b)).or_else(|| Some((month(b.as_str())?, a)))?;
    let day = day.as_str().trim_end_matches(char::is_alphabetic).parse().ok().filter(|_| is_joined)?;
    Some((3, WrittenDate::Exact(NaiveDate::from_ymd_opt(short_year(c.as_str())?, month, day)?)))
}

/// `June 2021`, `2021-06`, `2021-xx-xx`.
fn partial(text: &str, fields: &[Match]) -> Option<(usize, WrittenDate)> {
    let [a, b, ..] = fields else { return None };
    if year(b.as_str()).is_some() && month(a.as_str()).is_some() {
        return Some((2, WrittenDate::Unreadable));
    }
    let is_blank = |field: &Match| {
        field.as_str().contains('?') || is_one_of(field.as_str(), &["x", "xx", "xxx", "xxxx", "yyyy", "mm", "dd", "nn"])
    };
    let is_part_of_a_date = |field: &Match| is_blank(field) || (field.as_str().len() <= 4 && is_number(field.as_str()));
    let is_joined = |at: usize| ["-", "/"].contains(&between(text, fields, at - 1));
    let count = 1 + (1..fields.len().min(3)).take_while(|&at| is_part_of_a_date(&fields[at]) && is_joined(at)).count();
    let is_date = (year(a.as_str()).is_some() && count > 1 && b.as_str().len() <= 2) || (is_blank(a) && count == 3);
    let date = if fields[..count].iter().any(is_blank) { WrittenDate::Placeholder } else { WrittenDate::Unreadable };
    is_date.then_some((count, date))
}

fn ymd(year: i32, month: &str, day: &str) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year, month.parse().ok()?, day.parse().ok()?)
}

pub fn year(text: &str) -> Option<i32> {
    text.parse().ok().filter(|_| text.len() == 4 && is_year(text))
}

/// As POSIX reads two digits: 69 to 99 are of the last century.
fn short_year(text: &str) -> Option<i32> {
    text.parse().ok().filter(|_| text.len() == 2).map(|year: i32| year + if year < 69 { 2000 } else { 1900 })
}

fn month(word: &str) -> Option<u32> {
    static NUMBERS: LazyLock<FxHashMap<&str, u32>> = LazyLock::new(|| {
        (1..).zip(MONTHS).flat_map(|(number, names)| names.split(' ').map(move |name| (name, number))).collect()
    });
    NUMBERS.get(word.to_lowercase().as_str()).copied()
}
