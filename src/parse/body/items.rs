//! Decides whether a list item is one entry or a group of them, and builds each.

use super::Body;
use super::clutter;
use super::section::{MAX_NAME_LENGTH, Sections};
use crate::model::Entry;
use crate::parse::credits::{self, Habits, Passage};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::is_kind_label;
use crate::parse::text::words;
use crate::parse::vocabulary::is_verb;

/// A block with its credits read.
pub struct Node<'a> {
    block: &'a Block,
    /// None for an item, whose text is in its children.
    passage: Option<Passage>,
    children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn new(block: &'a Block, habits: &Habits) -> Self {
        Self::placed(block, false, habits)
    }

    fn placed(block: &'a Block, follows_text: bool, habits: &Habits) -> Self {
        let passage = (!block.is_item()).then(|| credits::read_passage(block, follows_text, habits));
        let children = block.children.iter().enumerate().map(|(index, child)| Self::placed(child, index > 0, habits));
        Self { block, passage, children: children.collect() }
    }

    /// The passages of the node's own text, without that of its sub-bullets.
    fn own_passages(&self) -> impl Iterator<Item = &Passage> {
        self.passage.iter().chain(self.children.iter().filter_map(|child| child.passage.as_ref()))
    }

    pub fn has_credit(&self) -> bool {
        self.own_passages().any(|passage| passage.has_credit)
    }

    pub fn has_credit_anywhere(&self) -> bool {
        self.has_credit() || self.sub_bullets().any(Self::has_credit_anywhere)
    }

    /// Ends in `(#1, @a)`, which generators put after a whole note, whatever lists and code it holds.
    pub fn ends_a_note(&self) -> bool {
        self.passage.as_ref().is_some_and(|passage| passage.has_signature)
            || self.children.last().is_some_and(Self::ends_a_note)
    }

    fn sub_bullets(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.block.is_item())
    }

    fn has_words(&self) -> bool {
        self.own_passages().any(|passage| !passage.prose.is_empty()) || self.sub_bullets().any(Self::has_words)
    }

    fn own_words(&self) -> String {
        self.own_passages().map(|passage| passage.prose.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn shape(&self) -> Shape {
        let notes = self.sub_bullets().filter(|sub| sub.has_words()).count();
        if notes == 0 {
            return Shape::One;
        }
        let credited = self.sub_bullets().filter(|sub| sub.has_words() && sub.has_credit_anywhere()).count();
        let own_words = self.own_words();
        if self.has_credit() {
            return if credited == notes { Shape::EntryAndGroup } else { Shape::One };
        }
        // As the name of a section, a long text would be cut.
        let is_prose = own_words.len() > MAX_NAME_LENGTH;
        let is_signed_once =
            credited == 1 || (is_prose && self.sub_bullets().filter(|sub| sub.ends_a_note()).count() == 1);
        if is_signed_once && self.ends_a_note() && (notes > 1 || !is_label(&own_words, self.block)) {
            Shape::One
        } else if is_label(&own_words, self.block) {
            Shape::Group
        } else if credited > 1 && credited * 2 >= notes {
            if own_words.ends_with(':') && !is_prose { Shape::Group } else { Shape::EntryAndGroup }
        } else {
            Shape::One
        }
    }

    fn collect_parts<'b>(&'b self, depth: usize, parts: &mut Vec<credits::Part<'b>>) {
        parts.extend(self.passage.iter().map(|passage| credits::Part { passage, bullet_depth: 0 }));
        for (index, child) in self.children.iter().enumerate() {
            match &child.passage {
                Some(passage) => {
                    parts.push(credits::Part { passage, bullet_depth: if index == 0 { depth } else { 0 } })
                }
                None => child.collect_parts(depth + 1, parts),
            }
        }
    }
}

enum Shape {
    One,
    /// The item only names the section of its sub-bullets.
    Group,
    EntryAndGroup,
}

/// `tf.lite`, `Bug Fixes:` or `**Parser**`, and not a short sentence such as "Add two flags:".
fn is_label(text: &str, item: &Block) -> bool {
    let rich = &item.first_leaf().rich;
    let count = text.split_whitespace().count();
    let starts_with_verb = count > 1 && words(text).next().is_some_and(is_verb);
    let limit = if text.ends_with([':', '：']) || rich.is_all_emphasized() { 4 } else { 3 };
    let is_short = count <= limit && text.chars().filter(|c| !c.is_ascii()).count() <= 12;
    let is_sentence = starts_with_verb
        || text.ends_with(['.', '。', '!'])
        || text.contains(": ")
        || text.split(' ').any(|word| ["for", "the", "to", "in"].contains(&word));
    text.is_empty() || (is_short && !is_sentence) || rich.is_only_code() || is_kind_label(text)
}

impl Body<'_> {
    /// `nodes` is an item and the paragraphs that fell out of it.
    pub(super) fn add_item(&self, mut nodes: Vec<Node>, sections: &mut Sections, entries: &mut Vec<Entry>) {
        let shape = if nodes.len() > 1 { Shape::One } else { nodes[0].shape() };
        if matches!(shape, Shape::One) {
            return entries.extend(self.entry(&nodes, sections));
        }
        let label = nodes[0].own_words();
        let (subs, own): (Vec<Node>, Vec<Node>) = std::mem::take(&mut nodes[0].children)
            .into_iter()
            .partition(|child| child.block.is_item() && child.has_words());
        let is_group = matches!(shape, Shape::Group);
        if !is_group {
            nodes[0].children = own;
            entries.extend(self.entry(&nodes, sections));
        }
        let depth = sections.enter_parent(is_group.then_some(&label));
        for sub in subs.into_iter().filter(|sub| !clutter::is_navigation(sub.block)) {
            self.add_item(vec![sub], sections, entries);
        }
        sections.leave_parent(depth);
    }

    pub(super) fn entry(&self, nodes: &[Node], sections: &Sections) -> Option<Entry> {
        let mut parts = Vec::new();
        nodes.iter().enumerate().for_each(|(index, node)| node.collect_parts(index.min(1), &mut parts));
        let mut entry = credits::entry(&parts, &self.habits);
        let first = nodes.first()?.block;
        // A note that says "NONE" but names its pull request is still a change.
        let is_credited = !entry.text.is_empty() && entry.refs.iter().any(|found| found.is_own);
        if (clutter::says_nothing(&entry.text) && !is_credited)
            || (first.kind == BlockKind::Verbatim && nodes.len() == 1)
        {
            return None;
        }
        let last = nodes.last()?;
        let end = last.children.last().map_or(last.block.range.end, |child| child.block.range.end);
        let written = &self.source[first.range.start..end.max(first.range.start)];
        entry.raw = written.trim().to_owned();
        entry.line = self.line_at(first.range.start + (written.len() - written.trim_start().len()));
        sections.place(&mut entry);
        Some(entry)
    }
}
