//! A value made ready for people to read, and the measuring of its text.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::text::shown;
use crate::value::{MATCH_END, MATCH_START, Row, Value};

pub struct Cell {
    /// Printable, with no space at the end of a line, and empty for NULL.
    pub text: String,
    /// Of the widest line.
    pub width: usize,
    pub number: Option<f64>,
    /// For a list of references, the address of each item that has one.
    pub links: Vec<Option<String>>,
}

impl Cell {
    fn new(value: &Value) -> Self {
        let text = shown(&value.text()).trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        Self { width: text.lines().map(width).max().unwrap_or(0), text, number: value.number(), links: Vec::new() }
    }

    pub fn all_of(row: &Row) -> Vec<Self> {
        row.iter().map(Self::new).collect()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

/// The columns that a line takes on a terminal.
pub fn width(line: &str) -> usize {
    if line.is_ascii() {
        return line.len();
    }
    line.graphemes(true).filter(|symbol| !symbol.starts_with([MATCH_START, MATCH_END])).map(str::width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_is_what_a_terminal_shows() {
        assert_eq!(["abc", "日本語", "e\u{301}", "👩\u{200d}💻", "\u{E000}é\u{E001}"].map(width), [3, 6, 1, 2, 1]);
        let cell = Cell::new(&"a \r\n\tb\x02\n\n".into());
        assert_eq!((cell.text.as_str(), cell.width), ("a\n b\\x02", 6));
    }
}
