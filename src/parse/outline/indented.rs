//! Builds an outline from lines and their indentation, for every markup but Markdown.

use std::ops::Range;

use super::{Block, BlockKind, Rich};
use crate::error::Result;
use crate::parse::limits::{MAX_NESTING, too_deep};
use crate::parse::text::Line;

pub struct Builder<'a> {
    source: &'a str,
    read_inline: Box<dyn Fn(&str) -> Rich + 'a>,
    blocks: Vec<Block>,
    /// Each with the column of its bullet.
    open_items: Vec<(usize, Block)>,
    leaf: Option<Leaf<'a>>,
}

struct Leaf<'a> {
    kind: BlockKind,
    indent: usize,
    lines: Vec<(&'a str, Range<usize>)>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, read_inline: impl Fn(&str) -> Rich + 'a) -> Self {
        Self { source, read_inline: Box::new(read_inline), blocks: Vec::new(), open_items: Vec::new(), leaf: None }
    }

    pub fn heading(&mut self, level: u8, line: Line, title: &str) {
        self.standalone(BlockKind::Heading(level), line, title);
    }

    /// A top-level block of this line alone.
    pub fn standalone(&mut self, kind: BlockKind, line: Line, text: &str) {
        self.close_items_from(0);
        self.blocks.push(Block::new(kind, (self.read_inline)(text.trim()), line.start..line.end()));
    }

    pub fn item(&mut self, column: usize, line: Line<'a>, text: &'a str) -> Result<()> {
        // A bullet that is one column off is a slip, not a sub-list.
        self.close_items_from(column.saturating_sub(1));
        if self.open_items.len() == MAX_NESTING {
            return Err(too_deep(self.source, line.start));
        }
        self.open_items.push((column, Block::item(line.start..line.end())));
        self.add_line(BlockKind::Paragraph, line, text.trim());
        Ok(())
    }

    pub fn text(&mut self, line: Line<'a>) {
        let (indent, content) = (line.indent(), line.content());
        let is_label = content.ends_with(':') || (content.starts_with('[') && content.ends_with(']'));
        let continues = self.leaf.as_ref().is_some_and(|leaf| match self.open_items.last() {
            _ if leaf.kind != BlockKind::Paragraph => false,
            Some((column, _)) => {
                indent > *column || (!is_label && (indent == *column || !content.starts_with(char::is_uppercase)))
            }
            None => indent == leaf.indent || (indent > leaf.indent && !leaf.lines[0].0.ends_with(':')),
        });
        if !continues {
            self.close_items_from(indent);
        }
        self.add_line(BlockKind::Paragraph, line, content);
    }

    /// For markups where indentation means nothing: the line goes on with the open paragraph, or with
    /// the open item if it `is_attached`.
    pub fn continue_item(&mut self, line: Line<'a>, is_attached: bool) {
        if self.leaf.is_none() && !is_attached {
            self.close_items_from(0);
        }
        self.add_line(BlockKind::Paragraph, line, line.content());
    }

    /// A line of code, in the item that is open.
    pub fn verbatim(&mut self, line: Line<'a>) {
        if self.leaf.as_ref().is_some_and(|leaf| leaf.kind != BlockKind::Verbatim) {
            self.end_paragraph();
        }
        self.add_line(BlockKind::Verbatim, line, line.content());
    }

    pub fn end_paragraph(&mut self) {
        let Some(leaf) = self.leaf.take() else { return };
        let is_bare_list = leaf.kind == BlockKind::Paragraph && self.open_items.is_empty() && has_a_note_a_line(&leaf);
        for lines in leaf.lines.chunks(if is_bare_list { 1 } else { leaf.lines.len() }) {
            let text = lines.iter().map(|(text, _)| *text).collect::<Vec<_>>().join("\n");
            let rich = if leaf.kind == BlockKind::Verbatim { Rich::verbatim(&text) } else { (self.read_inline)(&text) };
            if !rich.text.trim().is_empty() {
                self.add_block(Block {
                    is_indented: leaf.indent >= 4,
                    ..Block::new(leaf.kind, rich, lines[0].1.start..lines[lines.len() - 1].1.end)
                });
            }
        }
    }

    /// Ends the paragraph, and the items whose bullets stand at or right of `column`.
    pub fn close_items_from(&mut self, column: usize) {
        self.end_paragraph();
        while let Some((_, item)) = self.open_items.pop_if(|(open, _)| *open >= column) {
            self.add_block(item);
        }
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.close_items_from(0);
        self.blocks
    }

    fn add_line(&mut self, kind: BlockKind, line: Line, text: &'a str) {
        let leaf = self.leaf.get_or_insert_with(|| Leaf { kind, indent: line.indent(), lines: Vec::new() });
        leaf.lines.push((text, line.start..line.end()));
    }

    fn add_block(&mut self, block: Block) {
        match self.open_items.last_mut() {
            Some((_, item)) => {
                item.range.end = block.range.end;
                item.children.push(block);
            }
            None => self.blocks.push(block),
        }
    }
}

/// Lines that each start a sentence are a list without bullets, not wrapped prose.
fn has_a_note_a_line(leaf: &Leaf) -> bool {
    let mut texts = leaf.lines.iter().map(|(text, _)| *text);
    let is_wrapped = |text: &str| text.ends_with(',') || (text.len() > 60 && !text.ends_with(['.', ')', ']']));
    texts.clone().all(|text| text.starts_with(char::is_uppercase)) && !texts.any(is_wrapped)
}
