//! Finds the entries among the blocks of one release.

mod advisory;
mod changesets;
mod clutter;
mod indentation;
mod items;
mod modules;
mod node;
mod prose;
mod reader;
mod section;
mod thanks;
mod unread;

pub use self::clutter::{is_navigation, is_pointer, says_nothing};
use self::node::Node;
pub use self::prose::{details, is_long_code, set_boilerplate_aside};
use self::section::Section;
pub use self::unread::unread_list;
use super::credits::{self, Habits};
use super::outline::{Block, BlockKind, rule_sign};
use super::text::{LineNumbers, collapsed};
use crate::model::{Entry, Release};

/// What all the releases of one text share.
pub struct Body<'a> {
    source: &'a str,
    lines: LineNumbers,
    habits: Habits,
    is_by_changesets: bool,
}

impl<'a> Body<'a> {
    pub fn new(source: &'a str, habits: Habits) -> Self {
        Self { source, lines: LineNumbers::of(source), habits, is_by_changesets: changesets::has_written(source) }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.at(offset)
    }

    /// Adds what `blocks` say to `release`.
    pub fn fill<'b>(&self, release: &mut Release, blocks: impl IntoIterator<Item = &'b Block>) {
        let blocks: Vec<&Block> = blocks.into_iter().collect();
        release.entries.reserve(blocks.iter().filter(|block| block.is_item()).count());
        reader::read(self, release, &blocks);
        changesets::tidy(release, self.is_by_changesets);
        // Kept, since a release that says so differs from one that nobody wrote notes for.
        if release.entries.is_empty() && release.summary.is_empty() {
            let mut texts = blocks.iter().map(|block| block.first_leaf().text());
            release.summary = texts.find(|text| clutter::denies_changes(text)).map(collapsed).unwrap_or_default();
        }
        release.entries.shrink_to_fit();
    }

    /// Reads all of `blocks` as one entry, for sources that say themselves where an entry starts and ends.
    pub fn entry_of<'b>(&self, blocks: impl IntoIterator<Item = &'b Block>) -> Option<Entry> {
        self.entry(&self.nodes(&Vec::from_iter(blocks)), &Section::default())
    }

    pub fn has_rule_between(&self, above: &Block, below: &Block) -> bool {
        let between = self.source.get(above.range.end..below.range.start).unwrap_or_default();
        between.lines().any(|line| matches!(rule_sign(line), Some('-' | '*' | '_'))) && !above.is_table_row
    }

    fn node<'b>(&self, block: &'b Block) -> Node<'b> {
        Node::new(block, false, &self.habits)
    }

    fn nodes<'b>(&self, blocks: &[&'b Block]) -> Vec<Node<'b>> {
        blocks.iter().map(|block| self.node(block)).collect()
    }

    /// One entry of all these nodes. None if they say nothing.
    fn entry(&self, nodes: &[Node], section: &Section) -> Option<Entry> {
        let (first, last) = (nodes.first()?.block, nodes.last()?);
        let (mut text, mut passages) = (String::new(), Vec::new());
        nodes.iter().enumerate().for_each(|(index, node)| node.append_to(&mut text, &mut passages, index.min(1)));
        // An entry such as "Fixes #12" is all credit, and still has to say something.
        if text.is_empty() {
            text = collapsed(first.first_leaf().text());
        }
        let mut entry = credits::entry(text, &passages, &self.habits);
        // A note that says "NONE" but names its pull request is still a change.
        let is_credited = !entry.text.is_empty() && entry.refs.iter().any(|found| found.is_own);
        let is_only_code = first.kind == BlockKind::Verbatim && nodes.len() == 1;
        if is_only_code || (!is_credited && clutter::says_nothing(&entry.text)) {
            return None;
        }
        let written = &self.source[first.range.start..last.end().max(first.range.start)];
        entry.raw = written.trim().to_owned();
        entry.line = self.line_at(first.range.start + (written.len() - written.trim_start().len()));
        section.place(&mut entry);
        Some(entry)
    }
}
