//! Goes through the blocks of one release, and sorts them into entries, thanks, modules and summary.

use itertools::Itertools;

use super::section::{self, LABEL_LEVEL, Purpose, Sections};
use super::{Body, Node, clutter, items, prose, templates, thanks};
use crate::model::{Entry, Kind, Release};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::is_kind_label;
use crate::parse::text::collapsed;

struct Reader<'a> {
    body: &'a Body<'a>,
    release: &'a mut Release,
    sections: Sections,
    /// Paragraphs with no credit and no warning. They are the entries of a release that has no list, else its summary.
    paragraphs: Vec<Entry>,
    has_list: bool,
    /// The first of `paragraphs` in the current section. None once that section has had a list.
    section_start: Option<usize>,
}

pub fn read(body: &Body, release: &mut Release, mut blocks: &[&Block]) {
    let sections = Sections::default();
    let mut reader =
        Reader { body, release, sections, paragraphs: Vec::new(), has_list: false, section_start: Some(0) };
    let follows_a_blank =
        |block: &Block| body.source[..block.range.start].trim_end_matches([' ', '\t']).ends_with("\n\n");
    let is_tight = |block: &&Block| block.is_item() && !follows_a_blank(block);
    let mut was_tight = false;
    while let [block, rest @ ..] = blocks {
        if was_tight && block.is_item() && !is_tight(block) && rest.first().is_some_and(is_tight) {
            reader.sections.leave_breaking_label();
        }
        was_tight = is_tight(block);
        blocks = &blocks[reader.take(blocks)..];
    }
    reader.end_section();
    reader.place_paragraphs();
}

impl Reader<'_> {
    /// Reads from the start of `blocks`, and says how many it took. So do the other `take` functions.
    fn take(&mut self, blocks: &[&Block]) -> usize {
        let block = blocks[0];
        self.release.is_yanked |=
            block.heading_level().is_none() && clutter::withdraws_the_release(block.first_leaf().text());
        match (block.kind, self.sections.current().purpose) {
            (BlockKind::Heading(level), _) => self.take_heading(level, blocks),
            (BlockKind::Paragraph, Purpose::Sponsors) if is_kind_label(block.text()) => self.take_paragraph(blocks),
            (_, Purpose::Sponsors) => 1,
            (BlockKind::Item, _) => self.take_item(blocks),
            (BlockKind::Paragraph, Purpose::Notes | Purpose::Thanks) => self.take_paragraph(blocks),
            (BlockKind::OtherRow, _) if self.sections.current().warns() => self.add(&self.body.nodes(&blocks[..1])),
            _ => 1,
        }
    }

    fn take_heading(&mut self, level: u8, blocks: &[&Block]) -> usize {
        self.enter(level, blocks[0].text());
        let section = self.sections.current();
        if let Some((entry, taken)) = templates::advisory(self.body, blocks, section) {
            self.release.entries.push(entry);
            self.has_list = true;
            return taken;
        }
        let is_notes = section.purpose == Purpose::Notes;
        let Some(taken) = is_notes.then(|| prose::titled_change(self.body, blocks, section)).flatten() else {
            return 1;
        };
        self.sections.leave_heading(level);
        let nodes = self.body.nodes(&blocks[..taken]);
        let is_prose = !nodes.iter().any(Node::has_credit);
        self.release.entries.extend(self.entry(&nodes).map(|entry| Entry { is_prose, ..entry }));
        self.has_list = true;
        taken
    }

    fn entry(&self, nodes: &[Node]) -> Option<Entry> {
        self.body.entry(nodes, self.sections.current())
    }

    /// Adds one entry of these nodes, and says how many they are.
    fn add(&mut self, nodes: &[Node]) -> usize {
        self.release.entries.extend(self.entry(nodes));
        nodes.len()
    }

    fn take_item(&mut self, blocks: &[&Block]) -> usize {
        let (block, following) = (blocks[0], &blocks[1..]);
        let text = block.first_leaf().text();
        if clutter::is_navigation(block) {
            return 1;
        }
        let has_credit = || self.body.node(block).has_credit();
        let only_points =
            || (text.starts_with("See ") || text.starts_with("Please see ")) && !prose::warns(text) && !has_credit();
        if block.children.len() == 1 && (clutter::withdraws_the_release(text) || only_points()) {
            self.release.add_to_summary(&collapsed(text));
            return 1;
        }
        // A list of people leaves it to the paragraphs to tell what changed.
        self.has_list |= self.sections.current().purpose != Purpose::Thanks;
        self.section_start = None;
        if clutter::is_closed_issue(block, &self.sections.current().name) {
            return 1;
        }
        if let Some(change) = templates::module_change(block, self.sections.current()) {
            self.release.dependency_changes.extend(change);
            return 1;
        }
        if let Some(names) = thanks::in_item(block, self.sections.current().purpose) {
            self.release.contributors.extend(names);
            return 1;
        }
        self.has_list = true;
        self.sections.enter_item(block);
        let mut item = self.body.node(block);
        let at_the_margin = templates::changeset_under(self.body, &item, following, self.sections.current().level);
        let mut rest = at_the_margin.unwrap_or_else(|| items::rest_of_note(self.body, &item, following));
        if !rest.is_empty() {
            rest.insert(0, item);
            return self.add(&rest);
        }
        let sub_bullets = items::shallow_sub_bullets(self.body, &item, following);
        item.children.extend(self.body.nodes(&following[..sub_bullets]));
        items::read(self.body, item, self.sections.current(), &mut self.release.entries);
        1 + sub_bullets
    }

    fn take_paragraph(&mut self, blocks: &[&Block]) -> usize {
        let (block, next) = (blocks[0], blocks.get(1).copied());
        let node = self.body.node(block);
        let has_credit = node.has_credit();
        if (!has_credit || is_kind_label(&node.own_words()))
            && section::starts_a_section(block, next, self.sections.current())
        {
            self.enter(LABEL_LEVEL, &if has_credit { node.own_words() } else { block.text().to_owned() });
        } else if next.is_some_and(Block::is_item) && thanks::announces_a_list(block.text()) {
            self.enter(LABEL_LEVEL, "Thanks");
        } else if let Some(names) = thanks::in_paragraph(block, self.sections.current().purpose) {
            self.release.contributors.extend(names);
        } else if clutter::is_pointer(block.text()) && !block.rich.is_only_links() {
            self.release.add_to_summary(&collapsed(block.text()));
        } else if thanks::opens(block.text()) && !prose::tells_of_a_change(block.text()) {
            if node.has_words() {
                self.release.add_to_summary(&collapsed(block.text()));
            }
            let thanked = self.entry(&[node]).into_iter();
            self.release.contributors.extend(thanked.flat_map(|entry| [entry.authors, entry.reporters]).flatten());
        } else if has_credit {
            return self.add(&[node]);
        } else if let Some(taken) = prose::credited_paragraphs(self.body, blocks) {
            return self.add(&self.body.nodes(&blocks[..taken]));
        } else if !block.rich.is_only_links() {
            return self.take_prose(blocks);
        }
        1
    }

    fn take_prose(&mut self, blocks: &[&Block]) -> usize {
        let section = self.sections.current();
        let (note, following) = blocks.split_at(prose::length_of_note(self.body, blocks, section));
        let shown = Vec::from_iter(note.iter().copied().filter(|block| !prose::is_long_code(block)));
        let Some(entry) = self.entry(&self.body.nodes(&shown)) else { return note.len() };
        let entry = Entry { is_prose: true, ..entry };
        let paragraphs = note.iter().filter(|block| block.kind == BlockKind::Paragraph);
        let text = paragraphs.map(|block| collapsed(block.text())).join("\n");
        let next = following.first().copied().filter(|_| note.len() == 1);
        let warning = prose::warning_of_list(&text).filter(|_| next.is_some_and(Block::is_item));
        // Under "Breaking changes", the paragraph above the list only repeats the heading.
        let repeats_the_heading = section.is_breaking && self.section_start.is_some();
        let is_a_note = section.kind == Some(Kind::KnownIssue)
            || (!repeats_the_heading && prose::warns(&text))
            || (!section.explains && (prose::tells_of_a_change(&text) || note.iter().any(|block| block.is_item())));
        let only_withdraws =
            clutter::withdraws_the_release(&text) && entry.refs.iter().all(|it| !it.kind.is_advisory());
        let is_an_aside = only_withdraws || (section.explains && !is_a_note);
        if section.purpose != Purpose::Notes || prose::is_greeting(&text) || is_an_aside {
            self.release.add_to_summary(&entry.text);
        } else if is_a_note && warning.is_none() && !prose::introduces_a_list(&text, next) {
            self.release.entries.push(entry);
        } else {
            self.paragraphs.push(entry);
        }
        if let Some(sentence) = warning {
            self.enter(LABEL_LEVEL, sentence);
        }
        note.len()
    }

    fn enter(&mut self, level: u8, name: &str) {
        // Paragraphs above a subsection only introduce it.
        if level <= self.sections.current().level {
            self.end_section();
        }
        self.section_start = Some(self.paragraphs.len());
        self.sections.enter_heading(level, name);
    }

    /// Under "Breaking changes", "Fixed" or "Parser", paragraphs are the entries if no list is.
    fn end_section(&mut self) {
        let section = self.sections.current();
        if let Some(start) = self.section_start.filter(|_| section.names_a_kind() || section.is_topic()) {
            self.release.entries.extend(self.paragraphs.drain(start..));
        }
    }

    fn place_paragraphs(self) {
        let credited = || self.release.entries.iter().filter(|entry| !entry.is_prose);
        let names_somebody = credited().any(|entry| !entry.authors.is_empty() || !entry.reporters.is_empty());
        let are_most_credited = names_somebody && credited().count() > self.paragraphs.len();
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
