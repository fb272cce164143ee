//! Turns the CommonMark parser's events into blocks.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

use super::callout;
use super::html::without_tags;
use crate::error::Result;
use crate::parse::limits::{MAX_NESTING, too_deep};
use crate::parse::outline::{Block, BlockKind, Rich, Target, plain, signs};
use crate::parse::text::lines;

/// URLs by their label in lower case.
pub type LinkTargets<'a> = FxHashMap<String, &'a str>;

/// The blocks of a stretch of `source`, and the offset of the last outermost block or list item.
pub fn read(source: &str, window: Range<usize>, targets: &LinkTargets) -> Result<(Vec<Block>, usize)> {
    Reader { source, rescues_credits: true, ..Reader::default() }.read(window, targets)
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    rescues_credits: bool,
    blocks: Vec<Block>,
    /// List items, or a table and its row, the outermost first.
    parents: Vec<Block>,
    leaf: Option<Block>,
    /// Where each open link or emphasis starts in the leaf's text.
    inline_starts: Vec<usize>,
    link_urls: Vec<String>,
    /// How many tags are open within an image, whose words are left out.
    skipped_depth: usize,
    is_indented_code: bool,
    /// For each open block quote, how many siblings stood before it.
    quote_starts: Vec<usize>,
}

impl Reader<'_> {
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
                Event::Start(_) if depth == 0 => (depth, last_start) = (1, range.start),
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
            self.take(event, range)?;
        }
        self.close_leaf()?;
        Ok((self.blocks, last_start))
    }

    fn take(&mut self, event: Event, range: Range<usize>) -> Result<()> {
        if self.skipped_depth > 0 {
            match event {
                Event::Start(_) => self.skipped_depth += 1,
                Event::End(_) => self.skipped_depth -= 1,
                _ => {}
            }
            return Ok(());
        }
        match event {
            Event::Start(tag) => self.start(tag, range)?,
            Event::End(tag) => self.end(tag, range)?,
            Event::Text(text) | Event::Html(text) => self.rich(range).text.push_str(&text),
            Event::Code(code) => self.rich(range).push_code(&code),
            Event::InlineHtml(html) => self.rich(range).text.push_str(&without_tags(&html)),
            Event::SoftBreak | Event::HardBreak => self.rich(range).text.push('\n'),
            Event::Rule => self.close_leaf()?,
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) -> Result<()> {
        let kind = match tag {
            Tag::Image { .. } => {
                self.skipped_depth = 1;
                return Ok(());
            }
            Tag::Table(_) if self.parents.is_empty() => return self.open(BlockKind::Table, range),
            Tag::TableHead | Tag::TableRow if self.is_in_table() => return self.open(BlockKind::Row, range),
            Tag::TableCell if self.is_in_table() => BlockKind::Paragraph,
            Tag::Item => return self.open(BlockKind::Item, range),
            Tag::BlockQuote(_) => {
                self.close_leaf()?;
                let start = self.siblings().len();
                self.quote_starts.push(start);
                return Ok(());
            }
            Tag::Link { .. } | Tag::Emphasis | Tag::Strong => {
                if let Tag::Link { dest_url, .. } = tag {
                    self.link_urls.push(dest_url.into_string());
                }
                let start = self.rich(range).text.len();
                self.inline_starts.push(start);
                return Ok(());
            }
            Tag::Heading { level, .. } => BlockKind::Heading(level as u8),
            Tag::CodeBlock(_) | Tag::Table(_) => BlockKind::Verbatim,
            Tag::Paragraph | Tag::HtmlBlock => BlockKind::Paragraph,
            _ => return Ok(()),
        };
        self.close_leaf()?;
        self.is_indented_code = matches!(tag, Tag::CodeBlock(CodeBlockKind::Indented));
        self.leaf = Some(Block::new(kind, Rich::default(), range));
        Ok(())
    }

    fn open(&mut self, kind: BlockKind, range: Range<usize>) -> Result<()> {
        self.close_leaf()?;
        if self.parents.len() == MAX_NESTING {
            return Err(too_deep(self.source, range.start));
        }
        self.parents.push(Block { kind, ..Block::item(range) });
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        self.close_leaf()?;
        let closed = self.parents.pop();
        self.siblings().extend(closed);
        Ok(())
    }

    fn is_in_table(&self) -> bool {
        self.parents.first().is_some_and(|block| block.kind == BlockKind::Table)
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        match tag {
            TagEnd::Link => {
                let (start, url) = (self.inline_starts.pop().unwrap_or(0), self.link_urls.pop().unwrap_or_default());
                self.rich(range).end_link(start, Target::Url(url));
            }
            TagEnd::Emphasis | TagEnd::Strong => self.end_emphasis(range),
            // An empty cell is kept, so that the others stay in their columns.
            TagEnd::TableCell if self.is_in_table() => {
                let cell = self.leaf.take();
                self.siblings().extend(cell);
            }
            TagEnd::TableHead | TagEnd::TableRow | TagEnd::Table if self.is_in_table() => self.close()?,
            TagEnd::TableCell => {
                let text = &mut self.rich(range).text;
                text.push_str(if text.is_empty() || text.ends_with(' ') { "" } else { " " });
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                let rich = self.rich(range);
                *rich = if tag == TagEnd::CodeBlock {
                    Rich::verbatim(&rich.text)
                } else {
                    Rich::plain(&without_tags(&rich.text))
                };
                self.close_leaf()?;
            }
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Table => self.close_leaf()?,
            TagEnd::Item => self.close()?,
            TagEnd::BlockQuote(_) => {
                let start = self.quote_starts.pop().unwrap_or_default();
                callout::join(self.siblings(), start);
            }
            _ => {}
        }
        Ok(())
    }

    fn end_emphasis(&mut self, range: Range<usize>) {
        let (start, written) = (self.inline_starts.pop().unwrap_or(0), &self.source[range.clone()]);
        let rich = self.rich(range);
        // `__init__` is a name, though CommonMark reads it as bold.
        let is_name =
            start > 0 && written.starts_with("__") && written.bytes().all(|b| b == b'_' || b.is_ascii_lowercase());
        if is_name {
            rich.text.truncate(start);
            rich.text.push_str(written);
        } else {
            rich.end_emphasis(start);
            rich.has_bold |= written.starts_with("**") || written.starts_with("__");
        }
    }

    /// The text being written. An item in a tight list has no paragraph around it, so this may start one.
    fn rich(&mut self, range: Range<usize>) -> &mut Rich {
        let leaf = self.leaf.get_or_insert_with(|| Block::new(BlockKind::Paragraph, Rich::default(), range.clone()));
        leaf.range.end = leaf.range.end.max(range.end);
        // Enough for most notes, so that the text does not grow piece by piece.
        if leaf.rich.text.is_empty() {
            leaf.rich.text.reserve(self.parents.last().map_or(0, |item| item.range.len().min(256)));
        }
        &mut leaf.rich
    }

    fn siblings(&mut self) -> &mut Vec<Block> {
        self.parents.last_mut().map_or(&mut self.blocks, |item| &mut item.children)
    }

    fn close_leaf(&mut self) -> Result<()> {
        let Some(mut leaf) = self.leaf.take() else { return Ok(()) };
        let is_indented_list = std::mem::take(&mut self.is_indented_code)
            && self.parents.is_empty()
            && signs::bullet(leaf.text()).is_some();
        if is_indented_list {
            let start = self.source[..leaf.range.start].rfind('\n').map_or(0, |at| at + 1);
            self.blocks.extend(plain::read_body(self.source, start..leaf.range.end)?);
            return Ok(());
        }
        let credit = if self.rescues_credits { self.rescue_credit(&mut leaf)? } else { None };
        // A heading with no name still ends the section above it.
        let is_kept = |block: &Block| !block.text().is_empty() || block.heading_level().is_some();
        let kept = [leaf].into_iter().chain(credit).filter(is_kept);
        self.siblings().extend(kept);
        Ok(())
    }

    /// Generators append `([#1](url), [@a](url))` to a note even when it ends inside code or a comment.
    fn rescue_credit(&self, leaf: &mut Block) -> Result<Option<Block>> {
        let (text, written) = (&leaf.rich.text, self.source[leaf.range.clone()].trim_end());
        let unread_link = text.contains("](").then(|| text.rfind("([#")).flatten();
        let Some(cut) = unread_link.filter(|&at| text[at..].contains("](")) else { return Ok(None) };
        let last_line = lines(written.trim_end_matches(['`', '\n', ' '])).last().map_or("", |line| line.text);
        let Some(credit) = last_line.rfind("([#").map(|at| last_line[at..].replace('`', "")) else { return Ok(None) };
        let reader = Reader { source: &credit, ..Reader::default() };
        let (mut blocks, _) = reader.read(0..credit.len(), &LinkTargets::default())?;
        let Some(rescued) = blocks.pop().filter(|block| block.rich.links.len() > 1) else {
            return Ok(None);
        };
        leaf.rich.truncate(cut);
        Ok(Some(Block::new(BlockKind::Paragraph, rescued.rich, leaf.range.clone())))
    }
}
