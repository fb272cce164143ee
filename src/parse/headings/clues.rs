//! What the markup readers ask about a line, to tell titles from text where no markup does.

use regex::Regex;

use super::title::{self, Form};
use crate::parse::date;
use crate::parse::outline::Clues;
use crate::parse::section_name::is_kind_label;
use crate::parse::text::{is_one_of, starts_with_one_of};
use crate::parse::vocabulary::SUBTITLES;

#[derive(Default)]
pub struct TitleClues<'a> {
    /// The user's own pattern for lines that start a release.
    pub pattern: Option<&'a Regex>,
}

impl Clues for TitleClues<'_> {
    fn has_version(&self, text: &str) -> bool {
        title::parse(text).is_some()
    }

    fn is_title(&self, line: &str) -> bool {
        match self.pattern {
            Some(pattern) => pattern.is_match(line),
            None => title::parse(line).is_some_and(|title| title.stands_alone()),
        }
    }

    fn is_only_a_version(&self, line: &str) -> bool {
        title::parse(line).is_some_and(|title| title.form == Form::Numbered && !title.is_named() && title.remarks == 0)
    }

    fn is_dated_version(&self, line: &str) -> bool {
        let is_no_sentence = |title: &title::Title| title.remarks == 0 || !(title.is_named() || title.runs_on);
        // Nearly every line is asked about, and the date alone rules most of them out.
        let has_digit = || line.bytes().any(|byte| byte.is_ascii_digit());
        let has_date = line.len() <= title::MAX_LENGTH && has_digit() && date::find(line).is_some();
        has_date
            && title::parse(line)
                .is_some_and(|title| title.form == Form::Numbered && title.is_dated() && is_no_sentence(&title))
    }

    fn is_title_after_a_bullet(&self, text: &str) -> bool {
        let is_no_entry = |title: title::Title| {
            let is_announced =
                starts_with_one_of(text, &["changes in ", "noteworthy changes "]) || text.contains(" Changes in ");
            !title.is_named() || (title.remarks == 0 && is_announced)
        };
        self.is_title(text) && title::parse(text).is_none_or(is_no_entry)
    }

    fn is_subtitle(&self, line: &str) -> bool {
        is_one_of(line, SUBTITLES)
    }

    fn is_section_name(&self, text: &str) -> bool {
        is_kind_label(text)
    }
}
