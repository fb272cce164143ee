//! Small helpers for words and lines.

use std::ops::Deref;
use std::sync::OnceLock;

use regex::Regex;

/// A regular expression that is compiled when it is first used.
pub struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self(source, OnceLock::new())
    }
}

impl Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| pattern(self.0))
    }
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Runs of letters and digits.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub fn letter_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty())
}

/// The text from each of its words on.
pub fn word_starts(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| &text[word.as_ptr().addr() - text.as_ptr().addr()..])
}

#[inline]
pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether one of its words is listed, in any case.
pub fn has_word(text: &str, list: &[&str]) -> bool {
    words(text).any(|word| is_one_of(word, list))
}

pub fn has_phrase(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

#[inline]
pub fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

pub fn starts_with_one_of(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| strip_prefix_any_case(text, prefix).is_some())
}

/// Like `starts_with_one_of`, but the phrase must end where a word does.
pub fn starts_with_phrase(text: &str, phrases: &[&str]) -> bool {
    phrases
        .iter()
        .filter_map(|phrase| strip_prefix_any_case(text, phrase))
        .any(|rest| !rest.starts_with(char::is_alphanumeric))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn has_a_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Appends `text` with each run of white space as one space.
pub fn push_collapsed(target: &mut String, text: &str) {
    let text = text.trim();
    // With no early exit, this looks at many bytes at a time.
    let pairs = text.as_bytes().iter().zip(text.as_bytes().get(1..).unwrap_or_default());
    let is_collapsed =
        pairs.fold(true, |so_far, (&a, &b)| so_far & (a != b'\n') & (a != b'\t') & ((a != b' ') | (b != b' ')));
    if is_collapsed {
        return target.push_str(text);
    }
    for (index, word) in text.split_ascii_whitespace().enumerate() {
        if index > 0 {
            target.push(' ');
        }
        target.push_str(word);
    }
}

pub fn collapsed(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    push_collapsed(&mut result, text);
    result
}

/// The start of a text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => collapsed(&text[..end]) + "…",
        None => collapsed(text),
    }
}

/// A line without its line break.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn content(self) -> &'a str {
        self.text.trim()
    }

    pub fn is_blank(self) -> bool {
        self.content().is_empty()
    }

    /// In columns, with tab stops every eight.
    pub fn indent(self) -> usize {
        let leading = self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
        leading.fold(0, |column, byte| if byte == b'\t' { column / 8 * 8 + 8 } else { column + 1 })
    }
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).map(move |end| {
        let line = Line { start, text: &text[start..end] };
        start = end + 1;
        line
    })
}

/// Finds the line number of a byte offset.
pub struct LineNumbers(Vec<usize>);

impl LineNumbers {
    pub fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn at(&self, offset: usize) -> u32 {
        1 + self.0.partition_point(|&line_break| line_break < offset) as u32
    }
}
