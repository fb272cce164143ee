//! Markdown, through a CommonMark parser.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::FinderRev;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Block, BlockKind, Outline, Rich, Target, markdown_repair, plain};
use crate::error::Result;
use crate::model::Warning;
use crate::parse::limits::{MAX_NESTING, too_deep};
use crate::parse::text::{LineNumbers, is_one_of, lines, words};

/// Anything else in angle brackets is text, such as `Vec<T>` or `<name>`.
const HTML_TAGS: &[&str] = &[
    "a", "b", "blockquote", "br", "code", "del", "details", "div", "em", "hr", "i", "img", "ins", "kbd", "li", "p",
    "pre", "s", "samp", "small", "span", "strong", "sub", "summary", "sup", "table", "td", "th", "tr", "tt", "u", "ul",
];

pub fn read(text: &str) -> Result<Outline<'_>> {
    let source = markdown_repair::repair(text);
    let blocks = read_blocks(&source, true)?;
    let last_code = blocks.last().filter(|block| block.kind == BlockKind::Verbatim).map(|block| block.range.clone());
    let Some((start, fence)) =
        last_code.and_then(|range| Some((range.start, markdown_repair::runaway_fence(&source[range])?)))
    else {
        return Ok(Outline { source, blocks, warnings: Vec::new() });
    };
    let warning = Warning::at(
        LineNumbers::of(&source).at(start),
        "this code block is never closed; what follows is read as text",
    );
    let source = [&source[..start], source[start + fence.len()..].trim_start_matches(|c| c != '\n')].concat();
    let source = markdown_repair::repair(&source).into_owned();
    Ok(Outline { blocks: read_blocks(&source, true)?, source: source.into(), warnings: vec![warning] })
}

fn read_blocks(source: &str, rescues_credits: bool) -> Result<Vec<Block>> {
    let mut reader = Reader { source, rescues_credits, ..Reader::default() };
    for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS).into_offset_iter()
    {
        reader.take(event, range)?;
    }
    reader.close_leaf()?;
    Ok(reader.blocks)
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    rescues_credits: bool,
    blocks: Vec<Block>,
    open_items: Vec<Block>,
    leaf: Option<Block>,
    /// Where each open link or emphasis starts in the leaf's text.
    inline_starts: Vec<usize>,
    link_urls: Vec<String>,
    /// Inside an image, or a table that is no part of an item.
    skipped_depth: usize,
    is_indented_code: bool,
    /// Its rows are read as list items.
    is_in_table_of_notes: bool,
}

impl Reader<'_> {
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
            Tag::Image { .. } => return self.skip(),
            Tag::Table(_) if self.open_items.is_empty() => {
                self.is_in_table_of_notes = lists_notes(&self.source[range]);
                return if self.is_in_table_of_notes { Ok(()) } else { self.skip() };
            }
            Tag::TableHead if self.is_in_table_of_notes => return self.skip(),
            Tag::TableRow if self.is_in_table_of_notes => return self.start(Tag::Item, range),
            Tag::Link { .. } | Tag::Emphasis | Tag::Strong => {
                if let Tag::Link { dest_url, .. } = tag {
                    self.link_urls.push(dest_url.into_string());
                }
                let start = self.rich(range).text.len();
                self.inline_starts.push(start);
                return Ok(());
            }
            Tag::Item => {
                self.close_leaf()?;
                if self.open_items.len() == MAX_NESTING {
                    return Err(too_deep(self.source, range.start));
                }
                self.open_items.push(Block::item(range));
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

    fn skip(&mut self) -> Result<()> {
        self.skipped_depth = 1;
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Result<()> {
        match tag {
            TagEnd::Link => {
                let (start, url) = (self.inline_starts.pop().unwrap_or(0), self.link_urls.pop().unwrap_or_default());
                self.rich(range).end_link(start, Target::Url(url));
            }
            TagEnd::Emphasis | TagEnd::Strong => self.end_emphasis(range),
            TagEnd::TableRow if self.is_in_table_of_notes => {
                if let Some(row) = &mut self.leaf {
                    row.rich.truncate(row.rich.text.trim_end_matches([':', ' ']).len());
                }
                self.end(TagEnd::Item, range)?;
            }
            TagEnd::Table if self.is_in_table_of_notes => self.is_in_table_of_notes = false,
            // So joined, a row of commit, type and description reads like `abc1234: fix: text`.
            TagEnd::TableCell => {
                let joint = if self.is_in_table_of_notes { ": " } else { " " };
                let text = &mut self.rich(range).text;
                text.push_str(if text.is_empty() || text.ends_with(joint) { "" } else { joint });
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
            TagEnd::Item => {
                self.close_leaf()?;
                if let Some(item) = self.open_items.pop() {
                    self.siblings().push(item);
                }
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
            leaf.rich.text.reserve(self.open_items.last().map_or(0, |item| item.range.len().min(256)));
        }
        &mut leaf.rich
    }

    fn siblings(&mut self) -> &mut Vec<Block> {
        self.open_items.last_mut().map_or(&mut self.blocks, |item| &mut item.children)
    }

    fn close_leaf(&mut self) -> Result<()> {
        let Some(mut leaf) = self.leaf.take() else { return Ok(()) };
        let is_indented_list = std::mem::take(&mut self.is_indented_code)
            && self.open_items.is_empty()
            && plain::bullet(leaf.text()).is_some();
        if is_indented_list {
            let start = self.source[..leaf.range.start].rfind('\n').map_or(0, |at| at + 1);
            self.blocks.extend(plain::read_body(self.source, start..leaf.range.end)?);
            return Ok(());
        }
        let credit = if self.rescues_credits { self.rescue_credit(&mut leaf)? } else { None };
        let kept = [leaf].into_iter().chain(credit).filter(|block| !block.text().is_empty());
        self.siblings().extend(kept);
        Ok(())
    }

    /// Generators append `([#1](url), [@a](url))` to a note even when it ends inside code or a comment.
    fn rescue_credit(&self, leaf: &mut Block) -> Result<Option<Block>> {
        static START: LazyLock<FinderRev> = LazyLock::new(|| FinderRev::new("([#"));
        let written = self.source[leaf.range.clone()].trim_end();
        let Some(cut) = START.rfind(&leaf.rich.text).filter(|&at| leaf.rich.text[at..].contains("](")) else {
            return Ok(None);
        };
        let last_line = lines(written.trim_end_matches(['`', '\n', ' '])).last().map_or("", |line| line.text);
        let Some(credit) = last_line.rfind("([#").map(|at| last_line[at..].replace('`', "")) else { return Ok(None) };
        let Some(rescued) = read_blocks(&credit, false)?.pop().filter(|block| block.rich.links.len() > 1) else {
            return Ok(None);
        };
        leaf.rich.truncate(cut);
        Ok(Some(Block::new(BlockKind::Paragraph, rescued.rich, leaf.range.clone())))
    }
}

/// A table of commits or pull requests with their descriptions, as opposed to one of downloads or options.
fn lists_notes(table: &str) -> bool {
    let has = |names: &[&str]| words(table.lines().next().unwrap_or_default()).any(|word| is_one_of(word, names));
    has(&["commit", "pr", "issue", "ticket"]) && has(&["description", "summary", "change", "title"])
}

/// Drops comments and the tags that only format text.
fn without_tags(mut html: &str) -> String {
    let mut text = String::new();
    while let Some(open) = html.find('<') {
        text.push_str(&html[..open]);
        html = &html[open..];
        let name = html[1..].trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        // `<A>` and `<U>` are type parameters.
        let is_tag = is_one_of(name, HTML_TAGS) && name.starts_with(char::is_lowercase);
        let closer = if html.starts_with("<!--") { "-->" } else { ">" };
        if is_tag || closer == "-->" {
            html = html.split_once(closer).map_or("", |(_, rest)| rest);
            text.push_str(if ["br", "li", "p", "td"].contains(&name) { " " } else { "" });
        } else {
            text.push('<');
            html = &html[1..];
        }
    }
    text + html
}
