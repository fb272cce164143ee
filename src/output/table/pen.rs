//! Puts text on a screen of some width, line by line and from left to right.
//!
//! Only spaces and wide characters allow a break, so versions, dates and ids stay whole.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::WordSeparator;
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_segmentation::UnicodeSegmentation;

use super::Look;
use crate::output::cell::width;
use crate::output::printable;
use crate::output::text::{LIST_SEPARATOR, is_link};
use crate::value::{MATCH_END, MATCH_START};

pub const PLAIN: Style = Style::new();
pub const NAME: Style = Style::new().bold();
pub const HEADING: Style = AnsiColor::Cyan.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const BAR: Style = AnsiColor::Cyan.on_default();
const HIGHLIGHT: Style = AnsiColor::Red.on_default().bold();

const NEVER_STARTS_A_LINE: [char; 11] = ['、', '。', '，', '．', '：', '；', '！', '？', '）', '」', MATCH_END];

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

/// Lines of at most `room` columns, except that a longer word has a line to itself.
/// Only a word that is wider than the whole `screen`, and no URL, is cut up.
pub fn wrap(text: &str, room: usize, screen: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        if width(paragraph) <= room {
            lines.push(paragraph.to_string());
            continue;
        }
        let words: Vec<Word> = words(paragraph).flat_map(|word| cut_to(screen, word)).collect();
        let joined = |words: &[Word]| words.iter().flat_map(|word| [word.word, word.whitespace]).collect::<String>();
        let fitted =
            wrap_first_fit(&words, &[room as f64]).into_iter().map(|words| joined(words).trim_end().to_owned());
        lines.extend(fitted.filter(|line| !line.is_empty()));
    }
    carry_highlights(&mut lines);
    lines
}

/// The pieces of a line that stay whole.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    WordSeparator::AsciiSpace.find_words(line).flat_map(|word| {
        if word.is_ascii() || is_link(&word) {
            return vec![Word { width: width(&word), ..word }];
        }
        split(word, |before, after| (width(before) > 1 || width(after) > 1) && !after.starts_with(NEVER_STARTS_A_LINE))
    })
}

fn cut_to(screen: usize, word: Word<'_>) -> Vec<Word<'_>> {
    if word.width > screen && !word.contains("://") { split(word, |_, _| true) } else { vec![word] }
}

/// Measures the pieces anew, since the crate knows neither joined characters nor the marks of a highlight.
fn split<'a>(word: Word<'a>, breaks_between: impl Fn(&str, &str) -> bool) -> Vec<Word<'a>> {
    let piece = |text, whitespace| Word { word: text, whitespace, penalty: "", width: width(text) };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (before, (at, after)) in word.word.graphemes(true).zip(word.word.grapheme_indices(true).skip(1)) {
        if breaks_between(before, after) {
            pieces.push(piece(&word.word[start..at], ""));
            start = at;
        }
    }
    pieces.push(piece(&word.word[start..], word.whitespace));
    pieces
}

/// Reopens on each line a highlight that the line before left open.
fn carry_highlights(lines: &mut [String]) {
    let mut is_open = false;
    for line in lines.iter_mut().filter(|line| !line.is_empty()) {
        if is_open {
            line.insert(0, MATCH_START);
        }
        is_open = line.rfind(MATCH_START) > line.rfind(MATCH_END);
        if is_open {
            line.push(MATCH_END);
        }
    }
}

/// As many whole items as fit in `room`, then the number of the others.
pub fn clip_list(list: &str, room: usize) -> String {
    let total = list.split(LIST_SEPARATOR).count();
    if total == 1 || width(list) <= room {
        return list.to_string();
    }
    let ends = list.match_indices(LIST_SEPARATOR).map(|(end, _)| end);
    let clipped = ends.zip(1..).map(|(end, shown)| format!("{} … +{}", &list[..end], total - shown));
    clipped.take_while(|line| width(line) <= room).last().unwrap_or_else(|| format!("… +{total}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_stay_whole() {
        let lines = wrap("Fix CVE-2023-3955 in 1.28.0-alpha.1\n  - see #59020", 13, 80);
        assert_eq!(lines, ["Fix", "CVE-2023-3955", "in", "1.28.0-alpha.1", "  - see", "#59020"]);
    }

    #[test]
    fn only_a_word_wider_than_the_screen_is_cut() {
        assert_eq!(wrap("0123456789 https://example.org", 4, 8), ["0123", "4567", "89", "https://example.org"]);
    }

    #[test]
    fn wide_text_breaks_between_characters() {
        assert_eq!(wrap("修复了。v1.2.3的错误", 6, 80), ["修复", "了。", "v1.2.3", "的错误"]);
    }

    #[test]
    fn a_highlight_is_closed_on_every_line() {
        assert_eq!(wrap("a \u{E000}b c\u{E001} d", 3, 80), ["a \u{E000}b\u{E001}", "\u{E000}c\u{E001} d"]);
    }

    #[test]
    fn a_clipped_list_counts_what_it_leaves_out() {
        let clipped = [18, 17, 7, 6].map(|room| clip_list("#1; #2; #3; #4; #5", room));
        assert_eq!(clipped, ["#1; #2; #3; #4; #5", "#1; #2; #3 … +2", "#1 … +4", "… +5"]);
    }
}
