//! Puts text on a screen of some width, line by line and from left to right.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Look;
use super::wrap::wrap;
use crate::output::cell::width;
use crate::output::printable;
use crate::value::{MATCH_END, MATCH_START};

pub const PLAIN: Style = Style::new();
pub const NAME: Style = Style::new().bold();
pub const HEADING: Style = AnsiColor::Cyan.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const BAR: Style = AnsiColor::Cyan.on_default();
const HIGHLIGHT: Style = AnsiColor::Red.on_default().bold();

pub struct Pen {
    pub screen: usize,
    /// How far the current line is filled.
    pub filled: usize,
    colour: bool,
    text: String,
}

impl Pen {
    pub fn new(look: Look) -> Self {
        Self { screen: look.width.unwrap_or(usize::MAX), filled: 0, colour: look.colour, text: String::new() }
    }

    pub fn flush_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(std::mem::take(&mut self.text).as_bytes())
    }

    /// Padding comes only before text, so no line ends in spaces. Text that finds its place taken moves right.
    pub fn put(&mut self, start: usize, gap: usize, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let start = if self.filled == 0 { start } else { start.max(self.filled + gap) };
        self.text.extend(std::iter::repeat_n(' ', start - self.filled));
        self.filled = start + width(text);
        if !self.colour {
            return self.text.push_str(text);
        }
        let text = text.replace(MATCH_START, &HIGHLIGHT.to_string());
        let text = text.replace(MATCH_END, &format!("{HIGHLIGHT:#}{style}"));
        self.text.push_str(&format!("{style}{text}{style:#}"));
    }

    pub fn end_line(&mut self) {
        self.text.push('\n');
        self.filled = 0;
    }

    /// Each on a line of its own, moved left as far as it takes to stay on the screen.
    pub fn lines(&mut self, start: usize, lines: &[String], style: Style) {
        for text in lines {
            self.put(start.min(self.screen.saturating_sub(width(text))), 0, text, style);
            self.end_line();
        }
    }

    pub fn room_after(&self, indent: usize) -> usize {
        self.screen.saturating_sub(indent).max(1)
    }

    pub fn paragraph(&mut self, indent: usize, text: &str, style: Style) {
        self.lines(indent, &wrap(&printable(text), self.room_after(indent), self.screen), style);
    }

    /// `name: value`, with the value on the next line if it does not fit beside the name.
    pub fn labelled(&mut self, name: &str, start: usize, value_start: usize, value: &str) {
        let (label, lines) = (format!("{name}:"), wrap(value, self.room_after(value_start), self.screen));
        let fits = |first: &String| start + width(&label) < value_start && value_start + width(first) <= self.screen;
        match lines.first().is_some_and(fits) {
            true => self.put(start, 1, &label, NAME),
            false => self.paragraph(start, &label, NAME),
        }
        self.lines(value_start, &lines, PLAIN);
    }
}
