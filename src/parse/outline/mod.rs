//! Markup readers. Each gives only an outline: headings, list items, paragraphs and code.

mod asciidoc;
mod indented;
mod inline;
mod markdown;
mod org;
mod plain;
mod rdoc;
mod rich;
mod rst;
mod signs;
mod titles;

use std::borrow::Cow;
use std::ops::Range;

pub use self::plain::read as read_plain;
pub use self::rich::{Link, Rich, Target};
pub use self::signs::rule_sign;
pub use self::titles::{Titles, is_dated_version};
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
