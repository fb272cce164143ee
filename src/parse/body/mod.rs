//! Finds the entries among the blocks of one release.

mod advisory;
mod clutter;
mod items;
mod modules;
mod section;
mod thanks;

use self::items::Node;
use self::section::{Role, Sections};
use super::credits::Habits;
use super::outline::{Block, BlockKind};
use super::text::{LineNumbers, collapsed};
use crate::model::{Entry, Release};

/// What all the releases of one text share.
pub struct Body<'a> {
    source: &'a str,
    lines: LineNumbers,
    habits: Habits,
}

/// Goes through the blocks of one release.
struct ReleaseReader<'a> {
    body: &'a Body<'a>,
    release: &'a mut Release,
    sections: Sections,
    /// Paragraphs with no credit: entries if the release has no list, else its summary.
    prose: Vec<Entry>,
    has_list: bool,
}

impl<'a> Body<'a> {
    pub fn new(source: &'a str, habits: Habits) -> Self {
        Self { source, lines: LineNumbers::of(source), habits }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.at(offset)
    }

    pub fn fill<'b>(&self, release: &mut Release, blocks: impl IntoIterator<Item = &'b Block>) {
        let blocks: Vec<&Block> = blocks.into_iter().collect();
        let mut reader =
            ReleaseReader { body: self, release, sections: Sections::default(), prose: Vec::new(), has_list: false };
        let mut rest = &blocks[..];
        while !rest.is_empty() {
            rest = &rest[reader.take(rest)..];
        }
        reader.finish();
        release.entries.shrink_to_fit();
    }

    /// Reads all of `blocks` as one entry, for sources that say themselves where an entry starts and ends.
    pub fn entry_of(&self, blocks: &[Block]) -> Option<Entry> {
        self.entry(&blocks.iter().map(|block| Node::new(block, &self.habits)).collect::<Vec<_>>(), &Sections::default())
    }
}

impl ReleaseReader<'_> {
    /// Reads from the start of `blocks`, and says how many it took.
    fn take(&mut self, blocks: &[&Block]) -> usize {
        let block = blocks[0];
        if let Some(level) = block.heading_level() {
            self.sections.enter_heading(level, block.text());
            if let Some((entry, taken)) = advisory::read(self.body, blocks, &self.sections) {
                self.release.entries.push(entry);
                self.has_list = true;
                return taken;
            }
            return 1;
        }
        match (block.kind, self.sections.role()) {
            (_, Role::Downloads) if !block.is_item() || clutter::is_navigation(block) => {}
            (BlockKind::Item, _) => return self.take_item(blocks),
            (BlockKind::Paragraph, _) => self.take_paragraph(block, blocks.get(1).copied()),
            _ => {}
        }
        1
    }

    fn take_item(&mut self, blocks: &[&Block]) -> usize {
        let item = blocks[0];
        if clutter::is_navigation(item) {
            return 1;
        }
        self.has_list = true;
        if let Some(change) = modules::read(item, &self.sections) {
            self.release.dependency_changes.extend(change);
            return 1;
        }
        if let Some(names) = thanks::in_item(item, self.sections.role()) {
            self.release.contributors.extend(names);
            return 1;
        }
        let mut nodes = vec![Node::new(item, &self.body.habits)];
        if !nodes[0].has_credit_anywhere() {
            nodes.extend(self.unindented_rest(&blocks[1..]));
        }
        let taken = nodes.len();
        self.body.add_item(nodes, &mut self.sections, &mut self.release.entries);
        taken
    }

    /// The paragraphs after a list item that end in its credit, and so lost only their indentation.
    fn unindented_rest<'b>(&self, following: &[&'b Block]) -> Vec<Node<'b>> {
        let mut nodes = Vec::new();
        for block in
            following.iter().take_while(|block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Verbatim))
        {
            nodes.push(Node::new(block, &self.body.habits));
            if nodes[nodes.len() - 1].ends_a_note() {
                return nodes;
            }
        }
        Vec::new()
    }

    fn take_paragraph(&mut self, block: &Block, next: Option<&Block>) {
        let node = Node::new(block, &self.body.habits);
        if !node.has_credit() && section::is_label(block, next) {
            return self.sections.enter_label(block.text());
        }
        if next.is_some_and(Block::is_item) && thanks::announces_a_list(block.text()) {
            return self.sections.enter_label("Thanks");
        }
        if let Some(names) = thanks::in_paragraph(block, self.sections.role()) {
            return self.release.contributors.extend(names);
        }
        if block.rich.is_only_links() && !node.has_credit() {
            return;
        }
        let is_pointer = clutter::is_pointer(block.text());
        match (node.has_credit() && !is_pointer, self.body.entry(&[node], &self.sections)) {
            (true, Some(entry)) => self.release.entries.push(entry),
            (false, Some(entry)) if !is_pointer && self.sections.role() == Role::Notes => self.prose.push(entry),
            _ if clutter::says_nothing(block.text()) => {}
            _ => self.release.add_to_summary(&collapsed(block.text())),
        }
    }

    fn finish(self) {
        let has_credited_paragraphs =
            self.release.entries.iter().any(|entry| !entry.authors.is_empty() || !entry.reporters.is_empty());
        if self.has_list || has_credited_paragraphs && self.release.entries.len() > self.prose.len() {
            self.prose.iter().for_each(|paragraph| self.release.add_to_summary(&paragraph.text));
        } else {
            self.release.entries.extend(self.prose);
            self.release.entries.sort_by_key(|entry| entry.line);
        }
    }
}
