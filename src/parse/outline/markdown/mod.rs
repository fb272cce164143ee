//! Markdown. The events of a CommonMark parser become blocks.

mod repair;

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

use self::repair::without_tags;
use super::rst::push_code_or_role;
use super::{Block, BlockKind, Outline, Rich, Target, Titles, plain, signs};
use crate::error::Result;
use crate::model::Warning;
use crate::parse::limits::{check_markup, check_nesting};
use crate::parse::text::{LineNumbers, has_word, lines};

/// In bytes. The parser's tree takes up to thirty times the text's size, and that of so much stays in the cache.
const WINDOW: usize = 1 << 16;

pub fn read(text: &str, titles: Titles) -> Result<Outline<'static>> {
    let mut source = repair::repair(text, titles);
    let (mut blocks, mut warning) = (read_in_windows(&source, WINDOW)?, None);
    if let Some(code) = blocks.last().filter(|block| block.kind == BlockKind::Verbatim).map(|it| it.range.clone())
        && repair::is_runaway_code(&source[code.clone()], titles)
    {
        let message = "this code block is never closed; what follows is read as text";
        warning = Some(Warning::at(LineNumbers::of(&source).at(code.start), message));
        let after_the_fence = source[code.start..].trim_start_matches(|c| c != '\n');
        source = repair::repair(&[&source[..code.start], after_the_fence].concat(), titles);
        blocks = read_in_windows(&source, WINDOW)?;
    }
    Ok(Outline { source: source.into(), blocks, warning })
}

fn read_in_windows(source: &str, usual_length: usize) -> Result<Vec<Block>> {
    let is_cut = source.len() > usual_length;
    let targets = if is_cut && source.contains("]:") { link_targets(source) } else { LinkTargets::default() };
    let (mut blocks, mut start, mut length) = (Vec::new(), 0, usual_length);
    loop {
        let least = source.ceil_char_boundary(start + length);
        let window = start..source[least..].find('\n').map_or(source.len(), |at| least + at + 1);
        check_markup(source, window.clone())?;
        let reader = Reader { source, rescues_credits: true, ..Reader::default() };
        let (mut found, last_start) = reader.read(window.clone(), &targets)?;
        if window.end == source.len() {
            blocks.append(&mut found);
            return Ok(blocks);
        }
        // The last block may go on past the window, so the next window starts with it.
        let next = source[..last_start].rfind('\n').map_or(0, |at| at + 1);
        length = if next > start { usual_length } else { window.len() * 2 };
        found.retain(|block| block.range.end <= next);
        blocks.append(&mut found);
        start = next;
    }
}

/// The `[label]: url` lines of the whole text, since a link and its target may be in different windows.
fn link_targets(source: &str) -> LinkTargets<'_> {
    let mut targets = LinkTargets::default();
    let candidates = lines(source).filter_map(|line| line.text.trim_start().strip_prefix('[')?.split_once(']'));
    for (label, rest) in candidates {
        if let Some(url) = rest.strip_prefix(':').and_then(|rest| rest.split_whitespace().next()) {
            targets.entry(label.to_lowercase()).or_insert(url.trim_matches(['<', '>']));
        }
    }
    targets
}

/// The rows of a table are notes if its header has a word of each list.
const COLUMNS_OF_NOTES: [&[&str]; 2] =
    [&["commit", "pr", "issue", "ticket"], &["description", "summary", "change", "title"]];
/// So joined, the cells of commit, type and description read like `abc1234: fix: text`.
const CELL_JOINT: &str = ": ";

/// URLs by their label in lower case.
type LinkTargets<'a> = FxHashMap<String, &'a str>;

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    rescues_credits: bool,
    blocks: Vec<Block>,
    /// The open list items, the outermost first.
    items: Vec<Block>,
    leaf: Option<Block>,
    /// Where each open link, image or emphasis starts in the leaf's text, and each quote among its siblings.
    starts: Vec<usize>,
    link_url: String,
    /// What the rows of the open table become. A table within an item is only text.
    row_kind: Option<BlockKind>,
}

impl Reader<'_> {
    /// The blocks of a stretch of the source, and the offset of the last outermost block or list item.
    fn read(mut self, window: Range<usize>, targets: &LinkTargets) -> Result<(Vec<Block>, usize)> {
        let target_of = |link: BrokenLink| {
            let url = if targets.is_empty() { None } else { targets.get(&link.reference.to_lowercase()) };
            url.map(|&url| (url.into(), "".into()))
        };
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
        let parser = Parser::new_with_broken_link_callback(&self.source[window.clone()], options, Some(target_of));
        let (mut depth, mut last_start) = (0, window.start);
        for (event, range) in parser.into_offset_iter() {
            let range = window.start + range.start..window.start + range.end;
            match event {
                Event::Start(Tag::List(_)) | Event::End(TagEnd::List(_)) => {}
                Event::Start(tag) => {
                    last_start = if depth == 0 { range.start } else { last_start };
                    depth += 1;
                    self.start(tag, range)?;
                }
                Event::End(tag) => {
                    depth -= 1;
                    self.end(tag, range)?;
                }
                Event::Text(text) | Event::Html(text) => self.rich(range).text.push_str(&text),
                Event::Code(code) => {
                    let before = &self.source[..range.start];
                    push_code_or_role(self.rich(range), before, &code);
                }
                Event::InlineHtml(html) => self.rich(range).text.push_str(&without_tags(&html)),
                Event::SoftBreak | Event::HardBreak => self.rich(range).text.push('\n'),
                Event::Rule => self.close_leaf(),
                _ => {}
            }
        }
        Ok((self.blocks, last_start))
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) -> Result<()> {
        match tag {
            Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::Strong => {
                let start = self.rich(range).text.len();
                self.starts.push(start);
                if let Tag::Link { dest_url, .. } = tag {
                    self.link_url = dest_url.into_string();
                }
            }
            Tag::BlockQuote(_) => {
                self.close_leaf();
                let start = self.siblings().len();
                self.starts.push(start);
            }
            Tag::Item => {
                self.close_leaf();
                check_nesting(self.items.len(), self.source, range.start)?;
                self.items.push(Block::item(range));
            }
            Tag::Table(_) if self.items.is_empty() => self.row_kind = Some(BlockKind::OtherRow),
            Tag::TableRow if let Some(kind) = self.row_kind => {
                self.items.push(Block { kind, is_table_row: true, ..Block::item(range.clone()) });
                self.open_leaf(BlockKind::Paragraph, range);
            }
            Tag::Heading { level, .. } => self.open_leaf(BlockKind::Heading(level as u8), range),
            Tag::CodeBlock(_) | Tag::Table(_) => self.open_leaf(BlockKind::Verbatim, range),
            Tag::Paragraph | Tag::HtmlBlock => self.open_leaf(BlockKind::Paragraph, range),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        let (written, is_in_table) = (&self.source[range.clone()], self.row_kind.is_some());
        match tag {
            TagEnd::Link | TagEnd::Image | TagEnd::Emphasis | TagEnd::Strong => self.end_span(tag, range),
            TagEnd::BlockQuote(_) => {
                let start = self.starts.pop().unwrap_or_default();
                join_callout(self.siblings(), start);
            }
            TagEnd::Item => self.close_item(),
            TagEnd::TableCell => {
                let (text, joint) = (&mut self.rich(range).text, if is_in_table { CELL_JOINT } else { " " });
                text.push_str(if text.trim().is_empty() || text.ends_with(joint) { "" } else { joint });
            }
            TagEnd::TableHead if is_in_table => {
                let header = self.leaf.take().map(|leaf| leaf.rich.text).unwrap_or_default();
                if COLUMNS_OF_NOTES.iter().all(|names| has_word(&header, names)) {
                    self.row_kind = Some(BlockKind::Item);
                }
            }
            TagEnd::TableRow if is_in_table => {
                let rich = self.rich(range);
                rich.truncate(rich.text.strip_suffix(CELL_JOINT).unwrap_or(&rich.text).len());
                self.close_item();
            }
            TagEnd::Table if is_in_table => self.row_kind = None,
            // A list that is indented so far that it reads as code.
            TagEnd::CodeBlock if self.items.is_empty() && signs::bullet(written.trim_start()).is_some() => {
                let start = self.source[..range.start].rfind('\n').map_or(0, |at| at + 1);
                self.blocks.extend(plain::read(self.source, start..range.end, Titles::None)?);
                self.leaf = None;
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                let (rich, is_code) = (self.rich(range), tag == TagEnd::CodeBlock);
                *rich = if is_code { Rich::verbatim(&rich.text) } else { Rich::plain(&without_tags(&rich.text)) };
                self.close_leaf();
            }
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Table => self.close_leaf(),
            _ => {}
        }
        Ok(())
    }

    fn end_span(&mut self, tag: TagEnd, range: Range<usize>) {
        let (start, written) = (self.starts.pop().unwrap_or(0), &self.source[range.clone()]);
        let url = (tag == TagEnd::Link).then(|| std::mem::take(&mut self.link_url));
        let rich = self.rich(range);
        if let Some(url) = url {
            rich.end_link(start, Target::Url(url));
        } else if tag == TagEnd::Image {
            rich.truncate(start);
        } else if start > 0 && written.starts_with("__") && written.bytes().all(|b| b == b'_' || b.is_ascii_lowercase())
        {
            // `__init__` is a name, though CommonMark reads it as bold.
            rich.text.replace_range(start.., written);
        } else {
            rich.end_emphasis(start, written.starts_with("**") || written.starts_with("__"));
        }
    }

    /// The text being written. An item in a tight list has no paragraph around it, so this may start one.
    fn rich(&mut self, range: Range<usize>) -> &mut Rich {
        let leaf = self.leaf.get_or_insert_with(|| Block::new(BlockKind::Paragraph, Rich::default(), range.clone()));
        leaf.range.end = leaf.range.end.max(range.end);
        // Enough for most notes, so that the text does not grow piece by piece.
        if leaf.rich.text.is_empty() {
            leaf.rich.text.reserve(self.items.last().map_or(0, |item| item.range.len().min(256)));
        }
        &mut leaf.rich
    }

    fn siblings(&mut self) -> &mut Vec<Block> {
        self.items.last_mut().map_or(&mut self.blocks, |item| &mut item.children)
    }

    fn close_item(&mut self) {
        self.close_leaf();
        let closed = self.items.pop();
        self.siblings().extend(closed);
    }

    fn open_leaf(&mut self, kind: BlockKind, range: Range<usize>) {
        self.close_leaf();
        self.leaf = Some(Block::new(kind, Rich::default(), range));
    }

    fn close_leaf(&mut self) {
        let Some(mut leaf) = self.leaf.take() else { return };
        let credit = self.rescue_credit(&mut leaf);
        // A heading with no name still ends the section above it.
        if !leaf.text().is_empty() || leaf.heading_level().is_some() {
            self.siblings().push(leaf);
        }
        self.siblings().extend(credit);
    }

    /// Generators append `([#1](url), [@a](url))` to a note even when it ends inside code or a comment.
    fn rescue_credit(&self, leaf: &mut Block) -> Option<Block> {
        let text = Some(&leaf.rich.text).filter(|text| self.rescues_credits && text.contains("]("))?;
        let cut = text.rfind("([#").filter(|&at| text[at..].contains("]("))?;
        let last_line =
            self.source[leaf.range.clone()].trim_end().trim_end_matches(['`', '\n', ' ']).rsplit('\n').next()?;
        let credit = last_line[last_line.rfind("([#")?..].replace('`', "");
        let reader = Reader { source: &credit, ..Reader::default() };
        let rescued =
            reader.read(0..credit.len(), &LinkTargets::default()).ok()?.0.pop().filter(|it| it.rich.links.len() > 1)?;
        leaf.rich.truncate(cut);
        Some(Block::new(BlockKind::Paragraph, rescued.rich, leaf.range.clone()))
    }
}

/// If the quote that gave `blocks[start..]` is a boxed remark, such as `> [!NOTE]` or `> **Warning**`, makes one
/// paragraph of its opening text. A title within it would otherwise name a section for all that follows.
fn join_callout(blocks: &mut Vec<Block>, start: usize) {
    let is_text = |block: &&Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Heading(_));
    let end = start + blocks[start..].iter().take_while(is_text).count();
    let [first, .., last] = &blocks[start..end] else { return };
    if first.text().starts_with("[!") || (first.kind == BlockKind::Paragraph && first.rich.is_all_emphasized()) {
        let mut joined = Block::new(BlockKind::Paragraph, Rich::default(), first.range.start..last.range.end);
        blocks.drain(start..end).for_each(|block| joined.rich.push_paragraph(block.rich));
        blocks.insert(start, joined);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(blocks: &[Block]) -> String {
        let line = |block: &Block| {
            format!("{:?} {} {:?} [{}]", block.kind, block.range.start, block.rich, describe(&block.children))
        };
        blocks.iter().map(line).collect()
    }

    #[test]
    fn the_size_of_a_window_changes_nothing() {
        let release = "## 1.0\n\nSee [the guide].\n\n- One\n  more\n\n  - Inner\n- Two\n\n```\n# code\n\nend\n```\n\n\
                       | a | b |\n|---|---|\n| 1 | 2 |\n\n> Quoted\n>\n> - item\n\nTitle\n-----\n";
        let text = release.repeat(3) + "\n[The Guide]: https://example.org/guide\n";
        let outline = |length| describe(&read_in_windows(&text, length).unwrap());
        assert!(outline(text.len()).contains("example.org/guide"));
        for length in 1..100 {
            assert!(outline(length) == outline(text.len()), "{length}");
        }
    }
}
