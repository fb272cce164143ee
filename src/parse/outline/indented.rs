//! Builds an outline from lines and their indentation, for every markup but Markdown.

use super::signs::{is_labelled_list, starts_with_a_label};
use super::{Block, BlockKind, Rich};
use crate::error::Result;
use crate::parse::limits::check_nesting;
use crate::parse::text::Line;

/// In a file with so many paragraphs of prose for each labelled list, lines without a label are no list.
const PARAGRAPHS_A_LIST: usize = 5;

pub struct Builder<'a> {
    source: &'a str,
    read_inline: Box<dyn Fn(&str) -> Rich + 'a>,
    blocks: Vec<Block>,
    /// Each with the column of its bullet.
    open_items: Vec<(usize, Block)>,
    leaf: Option<Leaf<'a>>,
    /// Lists with labels for bullets, and paragraphs of several lines, that have been read. They show the file's habit.
    labelled_lists: usize,
    prose_paragraphs: usize,
    /// A paragraph of several lines has been read since the last title.
    follows_prose: bool,
    last_heading_level: u8,
}

/// The paragraph or the code that is being read.
struct Leaf<'a> {
    kind: BlockKind,
    indent: usize,
    lines: Vec<TextLine<'a>>,
}

/// A line, and its words without the bullet.
struct TextLine<'a> {
    line: Line<'a>,
    text: &'a str,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, read_inline: impl Fn(&str) -> Rich + 'a) -> Self {
        Self {
            source,
            read_inline: Box::new(read_inline),
            blocks: Vec::new(),
            open_items: Vec::new(),
            leaf: None,
            labelled_lists: 0,
            prose_paragraphs: 0,
            follows_prose: false,
            last_heading_level: 0,
        }
    }

    pub fn heading(&mut self, level: u8, line: Line, title: &str) {
        self.last_heading_level = level;
        self.standalone(BlockKind::Heading(level), line, title);
    }

    /// Ends the sections of this level and deeper with a heading that has no name, if one is open.
    pub fn end_section(&mut self, level: u8, line: Line) {
        if self.last_heading_level >= level {
            self.heading(level, line, "");
            self.last_heading_level = level - 1;
        }
    }

    /// A top-level block of this line alone.
    pub fn standalone(&mut self, kind: BlockKind, line: Line, text: &str) {
        self.close_items_from(0);
        self.follows_prose &= kind != BlockKind::Paragraph && !text.contains(|c: char| c.is_ascii_digit());
        self.blocks.push(Block::new(kind, (self.read_inline)(text.trim()), line.start..line.end()));
    }

    pub fn item(&mut self, column: usize, line: Line<'a>, text: &'a str) -> Result<()> {
        // A bullet that is one column off is a slip, not a sub-list.
        self.close_items_from(column.saturating_sub(1));
        check_nesting(self.open_items.len(), self.source, line.start)?;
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
            None => indent == leaf.indent || (indent > leaf.indent && !leaf.lines[0].text.ends_with(':')),
        });
        if !continues {
            self.close_items_from(indent);
        }
        self.add_line(BlockKind::Paragraph, line, content);
    }

    /// For markups where indentation says little: the line goes on with the open paragraph, or else starts one in
    /// the items whose bullets stand left of `column`.
    pub fn continue_at(&mut self, line: Line<'a>, column: usize) {
        if self.leaf.is_none() {
            self.close_items_from(column);
        }
        self.add_line(BlockKind::Paragraph, line, line.content());
    }

    /// Whether a line at this column is set in under an open item.
    pub fn is_within_an_item(&self, column: usize) -> bool {
        self.open_items.first().is_some_and(|(bullet, _)| column > *bullet)
    }

    /// Ends the open item with a paragraph that the source has elsewhere, as in a directive's options.
    pub fn end_item_with(&mut self, paragraph: Block) {
        self.end_paragraph();
        if let Some((_, item)) = self.open_items.last_mut() {
            item.children.push(Block { range: item.range.end..item.range.end, ..paragraph });
        }
    }

    /// Starts a paragraph with words that follow some markup on their line.
    pub fn start_paragraph(&mut self, line: Line<'a>, words: &'a str) {
        self.end_paragraph();
        if !words.is_empty() {
            self.add_line(BlockKind::Paragraph, line, words);
        }
    }

    /// A line of code, in the item that is open.
    pub fn verbatim(&mut self, line: Line<'a>) {
        if self.leaf.as_ref().is_some_and(|leaf| leaf.kind != BlockKind::Verbatim) {
            self.end_paragraph();
        }
        self.add_line(BlockKind::Verbatim, line, line.content());
    }

    /// A whole block of code.
    pub fn code(&mut self, lines: impl Iterator<Item = Line<'a>>) {
        lines.for_each(|line| self.verbatim(line));
        self.end_paragraph();
    }

    pub fn end_paragraph(&mut self) {
        let Some(leaf) = self.leaf.take() else { return };
        let may_be_a_list = leaf.kind == BlockKind::Paragraph && self.open_items.is_empty();
        // Among paragraphs of prose, labelled lines are an example or a table.
        let may_have_labels = may_be_a_list && !self.follows_prose;
        let is_labelled = may_have_labels && is_labelled_list(leaf.outer_lines());
        self.labelled_lists += usize::from(is_labelled);
        let writes_a_note_a_line = self.labelled_lists * PARAGRAPHS_A_LIST > self.prose_paragraphs;
        if is_labelled || (may_have_labels && writes_a_note_a_line && leaf.indent == 0 && leaf.has_no_wrapped_line()) {
            for lines in leaf.lines.chunk_by(|above, next| leaf.runs_on(above, next)) {
                let paragraph = self.block_of(&leaf, lines);
                let item = paragraph.map(|own| Block { children: vec![own.clone()], ..Block::item(own.range) });
                self.blocks.extend(item);
            }
            return;
        }
        let is_prose = may_be_a_list && leaf.lines.len() > 1;
        self.follows_prose |= is_prose;
        self.prose_paragraphs += usize::from(is_prose);
        for lines in leaf.lines.chunks(if may_be_a_list && leaf.has_a_sentence_a_line() { 1 } else { leaf.lines.len() })
        {
            if let Some(block) = self.block_of(&leaf, lines) {
                self.add_block(block);
            }
        }
    }

    fn block_of(&self, leaf: &Leaf, lines: &[TextLine]) -> Option<Block> {
        let text = lines.iter().map(|own| own.text).collect::<Vec<_>>().join("\n");
        let rich = if leaf.kind == BlockKind::Verbatim { Rich::verbatim(&text) } else { (self.read_inline)(&text) };
        let block = Block::new(leaf.kind, rich, lines[0].line.start..lines[lines.len() - 1].line.end());
        (!block.text().is_empty()).then_some(Block { is_indented: leaf.indent >= 4, ..block })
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

    fn add_line(&mut self, kind: BlockKind, line: Line<'a>, text: &'a str) {
        let leaf = self.leaf.get_or_insert_with(|| Leaf { kind, indent: line.indent(), lines: Vec::new() });
        leaf.lines.push(TextLine { line, text });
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

impl Leaf<'_> {
    fn outer_lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(|own| own.line.indent() <= self.indent).map(|own| own.text)
    }

    /// In a list without bullets, whether `next` is more of the note in `above`.
    fn runs_on(&self, above: &TextLine, next: &TextLine) -> bool {
        let is_rest_of_a_sentence = is_wrapped(above.text) && !next.text.starts_with(char::is_uppercase);
        !starts_with_a_label(next.text) && (next.line.indent() > self.indent || is_rest_of_a_sentence)
    }

    fn has_no_wrapped_line(&self) -> bool {
        self.lines.len() > 1 && self.lines.windows(2).all(|pair| !self.runs_on(&pair[0], &pair[1]))
    }

    /// Lines that each start a sentence are a list without bullets, not wrapped prose.
    fn has_a_sentence_a_line(&self) -> bool {
        self.lines.iter().all(|own| own.text.starts_with(char::is_uppercase) && !is_wrapped(own.text))
    }
}

fn is_wrapped(text: &str) -> bool {
    text.ends_with(',') || (text.len() > 60 && !text.ends_with(['.', ')', ']']))
}
