//! Markup readers. Each gives only an outline: headings, list items, paragraphs and code.

mod asciidoc;
mod indented;
mod inline;
mod markdown;
mod plain;
mod rdoc;
mod rich;
mod rst;

use std::borrow::Cow;
use std::ops::Range;

use regex::Regex;

pub use self::plain::read_body as read_plain_body;
pub use self::rich::{Link, Rich, Target};
use super::Format;

use crate::error::Result;
use crate::model::Warning;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    /// Code, a table within an item, and other text that is part of an entry but never one by itself.
    Verbatim,
    /// A list item; its text is in its children.
    Item,
    /// Its children are rows, and the first of them is the header.
    Table,
    /// Its children are cells, which are paragraphs.
    Row,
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

    /// The block that holds an item's first words; any other block is its own.
    pub fn first_leaf(&self) -> &Self {
        self.children.first().map_or(self, Self::first_leaf)
    }
}

pub struct Outline<'a> {
    /// The text that was read, with the same lines as the file.
    pub source: Cow<'a, str>,
    pub blocks: Vec<Block>,
    pub warnings: Vec<Warning>,
}

/// `release_line` is the user's own pattern for lines that start a release.
pub fn read<'a>(text: &'a str, format: Format, release_line: Option<&Regex>) -> Result<Outline<'a>> {
    let blocks = match format {
        Format::Markdown => return markdown::read(text),
        Format::Rst => rst::read(text),
        Format::Asciidoc => asciidoc::read(text),
        Format::Rdoc => rdoc::read(text),
        _ => plain::read(text, release_line),
    }?;
    Ok(Outline { source: Cow::Borrowed(text), blocks, warnings: Vec::new() })
}
