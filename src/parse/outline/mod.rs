//! Markup readers. Each gives only an outline: headings, list items, paragraphs and code.

mod asciidoc;
mod indented;
mod inline;
mod markdown;
mod org;
mod plain;
mod rdoc;
mod rst;
mod signs;

use std::borrow::Cow;
use std::ops::Range;

pub use self::plain::read as read_plain;
pub use self::signs::{Titles, is_dated_version, is_only_a_version, rule_sign};
use super::Format;
use crate::error::Result;
use crate::model::Warning;

pub struct Outline<'a> {
    /// The text that was read, with the same lines as the file.
    pub source: Cow<'a, str>,
    pub blocks: Vec<Block>,
    pub warning: Option<Warning>,
}

pub fn read<'a>(text: &'a str, format: Format, titles: Titles) -> Result<Outline<'a>> {
    let blocks = match format {
        Format::Markdown | Format::Relnotes | Format::Github => return markdown::read(text, titles),
        Format::Rst => rst::read(text),
        Format::Asciidoc => asciidoc::read(text),
        Format::Rdoc => rdoc::read(text),
        Format::Org => org::read(text),
        Format::Text | Format::Debian | Format::Rpm | Format::Xml => plain::read(text, 0..text.len(), titles),
    }?;
    Ok(Outline { source: Cow::Borrowed(text), blocks, warning: None })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    /// Code, a table within an item, and other text that is part of an entry but never one by itself.
    Verbatim,
    /// A list item; its text is in its children.
    Item,
    /// Like an item, but in a table that lists no commits or pull requests, such as one of downloads.
    OtherRow,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: BlockKind,
    pub rich: Rich,
    /// Where it stands in `Outline::source`.
    pub range: Range<usize>,
    pub children: Vec<Block>,
    /// Set in by four columns or more, in a markup where that does not make it code.
    pub is_indented: bool,
    /// An item that was made of a table's row.
    pub is_table_row: bool,
}

impl Block {
    pub fn new(kind: BlockKind, rich: Rich, range: Range<usize>) -> Self {
        Self { kind, rich, range, children: Vec::new(), is_indented: false, is_table_row: false }
    }

    /// Most items have one child, and a vector would make room for four.
    pub fn item(range: Range<usize>) -> Self {
        Self { children: Vec::with_capacity(1), ..Self::new(BlockKind::Item, Rich::default(), range) }
    }

    pub fn text(&self) -> &str {
        self.rich.text.trim()
    }

    pub fn is_item(&self) -> bool {
        self.kind == BlockKind::Item
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.kind {
            BlockKind::Heading(level) => Some(level),
            _ => None,
        }
    }

    /// Adds this block and all those within it, in reading order.
    pub fn flatten_into<'a>(&'a self, all: &mut Vec<&'a Self>) {
        all.push(self);
        self.children.iter().for_each(|child| child.flatten_into(all));
    }

    /// The block that holds an item's first words; any other block is its own.
    pub fn first_leaf(&self) -> &Self {
        self.children.first().map_or(self, Self::first_leaf)
    }
}

/// A block's words without their markup, and what the markup said about them.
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
