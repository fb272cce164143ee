//! Goes through the blocks of one release, and sorts them into entries, thanks, modules and summary.

use super::node::Node;
use super::section::{self, Purpose, Sections};
use super::{Body, advisory, clutter, indentation, items, modules, prose, thanks};
use crate::model::{Entry, Release};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::is_kind_label;
use crate::parse::text::collapsed;

pub struct ReleaseReader<'a> {
    body: &'a Body<'a>,
    release: &'a mut Release,
    sections: Sections,
    /// Paragraphs with no credit and no warning. They are the entries of a release that has no list, else its summary.
    paragraphs: Vec<Entry>,
    has_list: bool,
    /// The first of `paragraphs` in the current section. None once that section has had a list.
    section_start: Option<usize>,
}

impl<'a> ReleaseReader<'a> {
    pub fn new(body: &'a Body<'a>, release: &'a mut Release) -> Self {
        let sections = Sections::default();
        Self { body, release, sections, paragraphs: Vec::new(), has_list: false, section_start: Some(0) }
    }

    pub fn read(mut self, mut blocks: &[&Block]) {
        let mut was_tight = false;
        while let [block, rest @ ..] = blocks {
            let is_tight = |block: &Block| block.is_item() && !self.body.follows_a_blank_line(block);
            let starts_another_list =
                was_tight && block.is_item() && !is_tight(block) && rest.first().is_some_and(|next| is_tight(next));
            was_tight = is_tight(block);
            if starts_another_list {
                self.sections.leave_breaking_label();
            }
            blocks = &blocks[self.take(blocks)..];
        }
        self.end_section();
        self.place_paragraphs();
    }

    /// Reads from the start of `blocks`, and says how many it took. So do the other `take` functions.
    fn take(&mut self, blocks: &[&Block]) -> usize {
        let block = blocks[0];
        match (block.kind, self.sections.purpose()) {
            (BlockKind::Heading(level), _) => self.take_heading(level, blocks),
            (BlockKind::Paragraph, Purpose::Sponsors) if is_kind_label(block.text()) => self.take_paragraph(blocks),
            (_, Purpose::Sponsors) => 1,
            (BlockKind::Item, _) => self.take_item(blocks),
            (BlockKind::Paragraph, Purpose::Notes | Purpose::Thanks) => self.take_paragraph(blocks),
            _ => 1,
        }
    }

    fn take_heading(&mut self, level: u8, blocks: &[&Block]) -> usize {
        // Paragraphs above a subsection only introduce it.
        if self.sections.is_ended_by(level) {
            self.end_section();
        }
        self.section_start = Some(self.paragraphs.len());
        self.sections.enter_heading(level, blocks[0].text());
        if let Some((entry, taken)) = advisory::read(self.body, blocks, &self.sections) {
            return self.add_listed(Some(entry), taken);
        }
        let is_notes = self.sections.purpose() == Purpose::Notes;
        let Some(taken) = prose::titled_change(self.body, blocks, &self.sections).filter(|_| is_notes) else {
            return 1;
        };
        self.sections.leave_heading(level);
        let nodes = self.body.nodes(blocks[..taken].iter().copied());
        let is_prose = !nodes.iter().any(Node::has_credit);
        self.add_listed(self.body.entry(&nodes, &self.sections).map(|entry| Entry { is_prose, ..entry }), taken)
    }

    /// Adds an entry that stands for itself as a list item does.
    fn add_listed(&mut self, entry: Option<Entry>, taken: usize) -> usize {
        self.release.entries.extend(entry);
        self.has_list = true;
        taken
    }

    fn take_item(&mut self, blocks: &[&Block]) -> usize {
        let (block, following) = (blocks[0], &blocks[1..]);
        if clutter::is_navigation(block) {
            return 1;
        }
        (self.has_list, self.section_start) = (true, None);
        if let Some(change) = modules::read(block, &self.sections) {
            self.release.dependency_changes.extend(change);
            return 1;
        }
        if let Some(names) = thanks::in_item(block, self.sections.purpose()) {
            self.release.contributors.extend(names);
            return 1;
        }
        if block.is_table_row {
            self.sections.enter_table()
        } else {
            self.sections.note_list()
        }
        let mut item = Node::new(block, &self.body.habits);
        let mut rest = indentation::rest_of_note(self.body, &item, following);
        if !rest.is_empty() {
            rest.insert(0, item);
            return self.add_listed(self.body.entry(&rest, &self.sections), rest.len());
        }
        let sub_bullets = indentation::shallow_sub_bullets(self.body, &item, following);
        item.children.extend(self.body.nodes(following[..sub_bullets].iter().copied()));
        items::read(self.body, item, &mut self.sections, &mut self.release.entries);
        1 + sub_bullets
    }

    fn take_paragraph(&mut self, blocks: &[&Block]) -> usize {
        let (block, next) = (blocks[0], blocks.get(1).copied());
        let node = Node::new(block, &self.body.habits);
        let has_credit = node.has_credit();
        if !has_credit && section::is_label(block, next, &self.sections) {
            self.enter_label(block.text());
        } else if next.is_some_and(Block::is_item) && thanks::announces_a_list(block.text()) {
            self.enter_label("Thanks");
        } else if let Some(names) = thanks::in_paragraph(block, self.sections.purpose()) {
            self.release.contributors.extend(names);
        } else if clutter::is_pointer(block.text()) && !block.rich.is_only_links() {
            self.release.add_to_summary(&collapsed(block.text()));
        } else if node.is_only_a_credit() && !prose::credits_what_is_above(&node) {
            let thanked = self.body.entry(&[node], &self.sections).into_iter();
            self.release.contributors.extend(thanked.flat_map(|entry| [entry.authors, entry.reporters]).flatten());
        } else if has_credit {
            self.release.entries.extend(self.body.entry(&[node], &self.sections));
        } else if let Some(taken) = prose::credited_paragraphs(self.body, blocks) {
            self.release
                .entries
                .extend(self.body.entry(&self.body.nodes(blocks[..taken].iter().copied()), &self.sections));
            return taken;
        } else if !block.rich.is_only_links() {
            self.add_paragraph(node, next);
            if let Some(sentence) = prose::announced_break(block.text()).filter(|_| next.is_some_and(Block::is_item)) {
                self.enter_label(sentence);
            }
        }
        1
    }

    fn add_paragraph(&mut self, node: Node, next: Option<&Block>) {
        let Some(entry) = self.body.entry(&[node], &self.sections) else { return };
        let entry = Entry { is_prose: true, ..entry };
        // Under "Breaking changes", the paragraph above the list only repeats the heading.
        let is_an_introduction = self.sections.is_breaking() && self.section_start.is_some();
        let is_a_warning = self.sections.is_about_known_issues() || (!is_an_introduction && prose::warns(&entry.text));
        if self.sections.purpose() != Purpose::Notes || prose::is_greeting(&entry.text) {
            self.release.add_to_summary(&entry.text);
        } else if is_a_warning && !prose::introduces_a_list(&entry.text, next) {
            self.release.entries.push(entry);
        } else {
            self.paragraphs.push(entry);
        }
    }

    fn enter_label(&mut self, name: &str) {
        if self.sections.is_ended_by(section::LABEL_LEVEL) {
            self.end_section();
        }
        self.section_start = Some(self.paragraphs.len());
        self.sections.enter_label(name);
    }

    /// Under "Breaking changes" or "Fixed", paragraphs are the entries if no list is.
    fn end_section(&mut self) {
        if let Some(start) = self.section_start.filter(|_| self.sections.names_a_kind()) {
            self.release.entries.extend(self.paragraphs.drain(start..));
        }
    }

    fn place_paragraphs(self) {
        let entries = &self.release.entries;
        let is_credited = |entry: &&Entry| !entry.is_prose;
        let names_somebody =
            entries.iter().filter(is_credited).any(|entry| !entry.authors.is_empty() || !entry.reporters.is_empty());
        let are_most_credited = names_somebody && entries.iter().filter(is_credited).count() > self.paragraphs.len();
        if self.has_list || are_most_credited {
            self.paragraphs.iter().for_each(|paragraph| self.release.add_to_summary(&paragraph.text));
        } else {
            self.release.entries.extend(self.paragraphs);
        }
        if !self.release.entries.is_sorted_by_key(|entry| entry.line) {
            self.release.entries.sort_by_key(|entry| entry.line);
        }
    }
}
