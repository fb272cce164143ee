//! One line of the table, filled from left to right.

use anstyle::{AnsiColor, Style};

use crate::output::cell::width;
use crate::value::{MATCH_END, MATCH_START};

pub const PLAIN: Style = Style::new();
pub const NAME: Style = Style::new().bold();
pub const HEADING: Style = AnsiColor::Cyan.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const BAR: Style = AnsiColor::Cyan.on_default();
const HIGHLIGHT: Style = AnsiColor::Red.on_default().bold();

pub struct Line {
    text: String,
    end: usize,
    colour: bool,
}

impl Line {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), end: 0, colour }
    }

    /// Padding comes only before text, so no line ends in spaces. Text that finds its place taken moves right.
    pub fn put(&mut self, start: usize, gap: usize, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let start = if self.is_empty() { start } else { start.max(self.end + gap) };
        self.text.extend(std::iter::repeat_n(' ', start - self.end));
        self.end = start + width(text);
        if !self.colour {
            return self.text.push_str(text);
        }
        let text = text.replace(MATCH_START, &HIGHLIGHT.to_string());
        let text = text.replace(MATCH_END, &format!("{HIGHLIGHT:#}{style}"));
        self.text.push_str(&format!("{style}{text}{style:#}"));
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn end_in(self, page: &mut String) {
        page.push_str(&self.text);
        page.push('\n');
    }
}
