//! Builds an outline from lines and their indentation, for every markup but Markdown.

use super::signs::{MAX_LABEL_LENGTH, is_labelled_list, starts_with_a_label};
use super::{Block, BlockKind, Rich};
use crate::error::Result;
use crate::parse::limits::check_nesting;
use crate::parse::text::{Line, has_a_digit};
use crate::parse::vocabulary::is_verb;

/// In a file with so many paragraphs of prose for each list without bullets, such lists are no habit.
const PARAGRAPHS_A_LIST: usize = 5;
/// In bytes. Nobody breaks a shorter line for lack of room.
const MIN_WRAPPED_LENGTH: usize = 45;
/// The lines after "It was tested on:" name things, and are no notes.
const OPEN_ENDINGS: &[&str] = &[" at:", " by:", " for:", " from:", " on:", " with:"];

pub struct Builder<'a> {
    source: &'a str,
    read_inline: Box<dyn Fn(&str) -> Rich + 'a>,
    blocks: Vec<Block>,
    /// Each with the column of its bullet.
    open_items: Vec<(usize, Block)>,
    leaf: Option<Leaf<'a>>,
    /// How many of these have been read, which shows the file's habit.
    labelled_lists: usize,
    hanging_lists: usize,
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
            hanging_lists: 0,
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
        self.follows_prose &= kind != BlockKind::Paragraph && !has_a_digit(text);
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
                let is_cut =
                    leaf.lines.last().is_some_and(|above| is_wrapped(above.text)) && content.len() > MAX_LABEL_LENGTH;
                indent > *column
                    || (!is_label && (indent == *column || is_cut || !content.starts_with(char::is_uppercase)))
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
        if may_be_a_list && let Some(notes) = self.notes_without_bullets(&leaf) {
            for paragraph in notes.into_iter().filter_map(|lines| leaf.block_of(lines, &self.read_inline)) {
                self.blocks.push(Block { children: vec![paragraph.clone()], ..Block::item(paragraph.range) });
            }
            return;
        }
        let is_prose = may_be_a_list && leaf.lines.len() > 1;
        self.follows_prose |= is_prose;
        self.prose_paragraphs += usize::from(is_prose);
        // Wrapped prose hardly starts each line with a capital, or several with a word such as "Fixed".
        // Where the last line has a full stop, though, a long one without it was wrapped.
        let may_lack_stops = leaf.lines.len() > 2 && !leaf.lines[leaf.lines.len() - 1].text.ends_with('.');
        let is_a_sentence = |own: &TextLine| own.is_capitalized() && (may_lack_stops || !is_wrapped(own.text));
        let (are_sentences, opens_with_a_verb) = (leaf.lines.iter().all(is_a_sentence), leaf.lines[0].has_a_verb());
        let starts_a_note =
            |own: &TextLine| are_sentences || (opens_with_a_verb && own.has_a_verb() && !leaf.is_deeper(own));
        for lines in leaf.lines.chunk_by(|_, next| !(may_be_a_list && starts_a_note(next))) {
            leaf.block_of(lines, &self.read_inline).into_iter().for_each(|block| self.add_block(block));
        }
    }

    /// The lines of each note, if the paragraph is a list that has labels or indentation in the place of bullets.
    fn notes_without_bullets<'b>(&mut self, leaf: &'b Leaf) -> Option<Vec<&'b [TextLine<'b>]>> {
        let is_a_habit = |lists: usize| lists * PARAGRAPHS_A_LIST > self.prose_paragraphs;
        let notes = Vec::from_iter(leaf.lines.chunk_by(|above, next| leaf.runs_on(above, next)));
        // Among paragraphs of prose, labelled lines are an example or a table.
        if !self.follows_prose {
            let is_labelled =
                is_labelled_list(leaf.lines.iter().filter(|own| !leaf.is_deeper(own)).map(|own| own.text));
            self.labelled_lists += usize::from(is_labelled);
            let has_a_note_a_line = leaf.indent == 0 && notes.len() > 1 && notes.len() == leaf.lines.len();
            if is_labelled || (has_a_note_a_line && is_a_habit(self.labelled_lists)) {
                return Some(notes);
            }
        }
        // Each note starts with a capital, and a long one goes on in lines that are set in further.
        let notes = Vec::from_iter(leaf.lines.chunk_by(|_, next| leaf.is_deeper(next)));
        let capitals = notes.iter().filter(|note| note[0].is_capitalized()).count();
        let completes_a_sentence =
            self.blocks.last().is_some_and(|above| OPEN_ENDINGS.iter().any(|ending| above.text().ends_with(ending)));
        let may_hang = leaf.indent > 0
            && !completes_a_sentence
            && capitals * 5 >= notes.len() * 4
            && notes.iter().all(|note| note.len() == 1 || note[0].text.len() > MIN_WRAPPED_LENGTH);
        let hangs = may_hang && notes.len() > 1 && notes.len() < leaf.lines.len();
        self.hanging_lists += usize::from(hangs);
        (hangs || (may_hang && is_a_habit(self.hanging_lists))).then_some(notes)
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

impl TextLine<'_> {
    fn is_capitalized(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    fn has_a_verb(&self) -> bool {
        self.is_capitalized() && self.text.split(' ').next().is_some_and(is_verb)
    }
}

impl Leaf<'_> {
    fn block_of(&self, lines: &[TextLine], read_inline: impl Fn(&str) -> Rich) -> Option<Block> {
        let text = lines.iter().map(|own| own.text).collect::<Vec<_>>().join("\n");
        let rich = if self.kind == BlockKind::Verbatim { Rich::verbatim(&text) } else { read_inline(&text) };
        let block = Block::new(self.kind, rich, lines[0].line.start..lines[lines.len() - 1].line.end());
        (!block.text().is_empty()).then_some(Block { is_indented: self.indent >= 4, ..block })
    }

    fn is_deeper(&self, own: &TextLine) -> bool {
        own.line.indent() > self.indent
    }

    /// In a list without bullets, whether `next` is more of the note in `above`.
    fn runs_on(&self, above: &TextLine, next: &TextLine) -> bool {
        let is_rest_of_a_sentence = is_wrapped(above.text) && !next.is_capitalized();
        !starts_with_a_label(next.text) && (self.is_deeper(next) || is_rest_of_a_sentence)
    }
}

fn is_wrapped(text: &str) -> bool {
    text.ends_with(',') || (text.len() > 60 && !text.ends_with(['.', ')', ']']))
}
