//! A value made ready for people to read, and the measuring of its text.

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::text::{LIST_SEPARATOR, has_short_items, is_link, shown};
use crate::error::Result;
use crate::value::{MATCH_END, MATCH_START, Row, Value};

/// A column up to this wide is never wrapped.
pub const SHORT: usize = 24;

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
        let text = shown(&value.text()).trim_end().lines().map(str::trim_end).join("\n");
        Self { width: text.lines().map(width).max().unwrap_or(0), text, number: value.number(), links: Vec::new() }
    }

    pub fn all_of(row: &Row) -> Vec<Self> {
        row.iter().map(Self::new).collect()
    }

    /// Takes rows until it has this many, or they fill this much memory.
    pub fn take(
        rows: impl Iterator<Item = Result<Row>>,
        most_rows: usize,
        most_bytes: usize,
    ) -> Result<Vec<Vec<Self>>> {
        let mut bytes = 0;
        let has_room = |cells: &Result<Vec<Self>>| {
            bytes += cells.iter().flatten().map(|cell| size_of::<Self>() + cell.text.len()).sum::<usize>();
            bytes < most_bytes
        };
        rows.map_ok(|row| Self::all_of(&row)).take(most_rows).take_while_inclusive(has_room).collect()
    }

    pub fn has_links(&self) -> bool {
        self.links.iter().any(Option::is_some)
    }
}

/// What a column holds. The long sorts stand in the order in which a tight table moves them under the row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    Short,
    Link,
    Prose,
    /// Short items joined by `; `.
    List,
}

impl Content {
    /// Of the cells that are not empty.
    pub fn of<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Self {
        let texts = || cells.clone().map(|cell| cell.text.as_str());
        let is_list = || texts().all(has_short_items) && texts().any(|text| text.contains(LIST_SEPARATOR));
        match cells.clone().map(|cell| cell.width).max() {
            None | Some(..=SHORT) => Self::Short,
            _ if texts().all(is_link) => Self::Link,
            _ if is_list() => Self::List,
            _ => Self::Prose,
        }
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
