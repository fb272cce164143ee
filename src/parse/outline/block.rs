//! The parts of an outline.

use std::ops::Range;

use super::rich::Rich;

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
