//! A value made ready for people to read: its text, its width, and its links. Only an http(s) address ever becomes one.

use itertools::Itertools;
use serde::Serialize;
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

    /// A span for each item of a list.
    pub fn items(&self) -> Vec<Span<'_>> {
        let hrefs = self.links.iter().map(Option::as_deref).chain(std::iter::repeat(None));
        let items = self.text.split(LIST_SEPARATOR).zip(hrefs).filter(|(text, _)| !text.is_empty());
        items.map(|(text, href)| Span { text, href: href.or(is_link(text).then_some(text)) }).collect()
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

/// A piece of a text, which may be a link.
#[derive(Serialize)]
pub struct Span<'a> {
    pub text: &'a str,
    pub href: Option<&'a str>,
}

/// The text, with each address in it as a link to itself.
pub fn with_addresses(text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    let mut taken = 0;
    for (start, _) in text.match_indices("http") {
        if start < taken || text[..start].ends_with(char::is_alphanumeric) {
            continue;
        }
        if let Some(address) = address_at_start(&text[start..]) {
            spans.extend((taken < start).then(|| Span { text: &text[taken..start], href: None }));
            spans.push(Span { text: address, href: Some(address) });
            taken = start + address.len();
        }
    }
    spans.extend((taken < text.len()).then(|| Span { text: &text[taken..], href: None }));
    spans
}

/// Up to a space, and without the punctuation of the sentence round it.
fn address_at_start(text: &str) -> Option<&str> {
    if !(text.starts_with("http://") || text.starts_with("https://")) {
        return None;
    }
    let mut depth = 0;
    let end = text.find(|character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || !character.is_ascii_graphic() && !character.is_alphanumeric() || "<>\"`\\|".contains(character)
    });
    let address = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', ']', '*']);
    is_link(address).then_some(address)
}

/// The row's own `link` goes to the reference that it ends in, else to the only one, else it stands last.
pub fn with_link<'a>(mut spans: Vec<Span<'a>>, link: &'a str) -> Vec<Span<'a>> {
    if is_link(link) && spans.iter().all(|span| span.href != Some(link)) {
        let last_step = link.trim_end_matches('/').rsplit(['/', '=']).next().unwrap_or_default();
        let is_named = |span: &Span| {
            let key = span.text.rsplit(['#', '!']).next().unwrap_or_default();
            // A commit is listed by the start of its hash.
            last_step == key || key.len() >= 7 && last_step.starts_with(key)
        };
        match spans.iter().position(is_named).or((spans.len() == 1).then_some(0)) {
            Some(at) => spans[at].href = Some(link),
            None => spans.push(Span { text: "link", href: Some(link) }),
        }
    }
    spans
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

    fn links<'a>(spans: &[Span<'a>]) -> Vec<&'a str> {
        spans.iter().filter(|span| span.href.is_some()).map(|span| span.text).collect()
    }

    #[test]
    fn an_address_ends_before_the_punctuation_round_it() {
        let text = "See (https://a.example/x_(y)), <http://b.example>. https://c.example/z。 javascript:go() xhttp://d http://";
        let spans = with_addresses(text);
        assert_eq!(links(&spans), ["https://a.example/x_(y)", "http://b.example", "https://c.example/z"]);
        assert_eq!(spans.iter().map(|span| span.text).collect::<String>(), text);
    }

    #[test]
    fn a_link_goes_to_its_own_reference() {
        for (list, link, expected) in [
            ("#1; #12; #2", "https://example.org/pull/12", vec!["#12"]),
            ("#1; abcdef1", "https://example.org/commit/abcdef1234", vec!["abcdef1"]),
            ("KT-1", "https://example.org/other", vec!["KT-1"]),
            ("#1; #2", "https://example.org/pull/12", vec!["link"]),
            ("#2", "javascript:go(2)", vec![]),
        ] {
            assert_eq!(links(&with_link(Cell::new(&list.into()).items(), link)), expected);
        }
    }
}
