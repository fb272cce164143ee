//! A block's words without their markup, and what the markup said about them.

use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct Rich {
    /// Line breaks are kept.
    pub text: String,
    /// In order, not overlapping.
    pub links: Vec<Link>,
    /// In order, not overlapping.
    pub code: Vec<Range<usize>>,
    /// How many bytes at the start are bold or italic, as in `**scope:** text`.
    pub emphasized_start: usize,
    /// How many bytes in all are bold or italic.
    pub emphasized: usize,
    pub has_bold: bool,
}

#[derive(Debug, Clone)]
pub struct Link {
    pub range: Range<usize>,
    pub target: Target,
}

/// A URL, or what a role such as ``:issue:`12` `` says in its place.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Url(String),
    Issue,
    PullRequest,
    User,
}

impl Rich {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn verbatim(text: &str) -> Self {
        let mut rich = Self::default();
        rich.push_code(text);
        rich
    }

    pub fn push_code(&mut self, text: &str) {
        self.code.push(self.text.len()..self.text.len() + text.len());
        self.text.push_str(text);
    }

    pub fn push_link(&mut self, label: &str, target: Target) {
        let start = self.text.len();
        self.text.push_str(label);
        self.end_link(start, target);
    }

    pub fn push_paragraph(&mut self, other: Self) {
        self.text.push_str(if self.text.is_empty() { "" } else { "\n" });
        let start = self.text.len();
        let moved = |range: Range<usize>| start + range.start..start + range.end;
        self.links.extend(other.links.into_iter().map(|link| Link { range: moved(link.range), ..link }));
        self.code.extend(other.code.into_iter().map(moved));
        if start == 0 {
            self.emphasized_start = other.emphasized_start;
        }
        self.emphasized += other.emphasized;
        self.has_bold |= other.has_bold;
        self.text.push_str(&other.text);
    }

    /// Makes a link of the text from `start` on.
    pub fn end_link(&mut self, start: usize, target: Target) {
        if start < self.text.len() && self.links.last().is_none_or(|last| last.range.end <= start) {
            self.links.push(Link { range: start..self.text.len(), target });
        }
    }

    /// Notes that the text from `start` on is bold or italic.
    pub fn end_emphasis(&mut self, start: usize, is_bold: bool) {
        self.has_bold |= is_bold;
        self.emphasized += self.text.len() - start;
        if start == 0 {
            self.emphasized_start = self.text.len();
        }
    }

    pub fn is_all_emphasized(&self) -> bool {
        self.emphasized_start > 0 && !self.text[self.emphasized_start..].contains(char::is_alphanumeric)
    }

    pub fn is_only_links(&self) -> bool {
        self.has_no_words_outside(self.links.iter().map(|link| &link.range))
    }

    pub fn is_only_code(&self) -> bool {
        self.has_no_words_outside(self.code.iter())
    }

    fn has_no_words_outside<'a>(&self, spans: impl Iterator<Item = &'a Range<usize>> + Clone) -> bool {
        let starts = spans.clone().map(|span| span.start).chain([self.text.len()]);
        let ends = [0].into_iter().chain(spans.clone().map(|span| span.end));
        spans.count() > 0 && ends.zip(starts).all(|(from, to)| !self.text[from..to].contains(char::is_alphanumeric))
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.links.truncate(self.links.partition_point(|link| link.range.end <= length));
        self.code.truncate(self.code.partition_point(|code| code.start < length));
        if let Some(last) = self.code.last_mut() {
            last.end = last.end.min(length);
        }
        self.emphasized_start = self.emphasized_start.min(length);
    }
}

impl Link {
    pub fn url(&self) -> Option<&str> {
        match &self.target {
            Target::Url(url) => Some(url),
            _ => None,
        }
    }
}
