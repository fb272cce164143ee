//! Where no markup says that a line is a release's title, only its words can.

use regex::Regex;

use crate::parse::date;
use crate::parse::text::starts_with_one_of;
use crate::parse::title::{self, Form, Title};

/// Which lines of a text may start a release.
#[derive(Clone, Copy)]
pub enum Titles<'a> {
    Usual,
    /// The user's own pattern.
    Matching(&'a Regex),
    /// The text is the notes of one release.
    None,
}

impl Titles<'_> {
    pub fn is_title(self, line: &str) -> bool {
        match self {
            Self::Usual => title::parse(line).is_some_and(|title| title.stands_alone()),
            Self::Matching(pattern) => pattern.is_match(line),
            Self::None => false,
        }
    }

    /// Whether a bullet's text is a release's title, and not an entry that names some version.
    pub fn is_title_after_a_bullet(self, text: &str) -> bool {
        let is_announced =
            starts_with_one_of(text, &["changes in ", "noteworthy changes "]) || text.contains(" Changes in ");
        let is_no_entry = |title: Title| !title.is_named() || (title.remarks == 0 && is_announced);
        self.is_title(text) && title::parse(text).is_none_or(is_no_entry)
    }
}

pub fn is_only_a_version(line: &str) -> bool {
    title::parse(line).is_some_and(|title| title.form == Form::Numbered && !title.is_named() && title.remarks == 0)
}

pub fn is_dated_version(line: &str) -> bool {
    let is_no_sentence = |title: &Title| title.remarks == 0 || !(title.is_named() || title.runs_on);
    // Nearly every line is asked about, and the date alone rules most of them out.
    let has_date = line.len() <= title::MAX_LENGTH && date::find(line).is_some();
    has_date && title::parse(line).is_some_and(|it| it.form == Form::Numbered && it.is_dated() && is_no_sentence(&it))
}
