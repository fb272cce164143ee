//! A value made ready for the table, and the measuring of its text.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::output::text::{has_controls, is_number, plain, printable};
use crate::value::{MATCH_END, MATCH_START, Value};

// Controls, so that no printable text can hold them.
pub const HIGHLIGHT_ON: char = '\x02';
pub const HIGHLIGHT_OFF: char = '\x03';

pub struct Cell {
    /// Printable, with no space at the end of a line.
    pub text: String,
    /// Of the widest line.
    pub width: usize,
    pub is_number: bool,
    pub count: Option<i64>,
}

impl Cell {
    pub fn new(value: Value<'_>, highlights: bool) -> Self {
        let mut text = plain(value).into_owned();
        if has_controls(&text) {
            text = printable(&text.replace("\r\n", "\n")).into_owned();
        }
        if highlights {
            let own_mark = |character| match character {
                MATCH_START => HIGHLIGHT_ON,
                MATCH_END => HIGHLIGHT_OFF,
                _ => character,
            };
            text = text.chars().map(own_mark).collect();
        }
        if text.contains('\n') || text.ends_with(char::is_whitespace) {
            text = text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        }
        let count = if let Value::Integer(count) = value { Some(count) } else { None };
        Self { width: text.lines().map(width).max().unwrap_or(0), text, is_number: is_number(value), count }
    }
}

/// The columns that a line takes on a terminal.
pub fn width(line: &str) -> usize {
    if line.is_ascii() {
        return line.bytes().filter(|byte| !byte.is_ascii_control()).count();
    }
    line.graphemes(true).filter(|symbol| !symbol.starts_with([HIGHLIGHT_ON, HIGHLIGHT_OFF])).map(str::width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_is_what_a_terminal_shows() {
        assert_eq!(["abc", "日本語", "e\u{301}", "👩\u{200d}💻", "\x02é\x03"].map(width), [3, 6, 1, 2, 1]);
    }

    #[test]
    fn lines_are_tidied() {
        let cell = Cell::new(Value::Text("a \r\n\tb\x02\n\n"), true);
        assert_eq!((cell.text.as_str(), cell.width), ("a\n b\\x02", 6));
    }
}
