//! Finds the entries among the blocks of one release.

mod clutter;
mod items;
mod prose;
mod reader;
mod section;
mod templates;
mod thanks;
mod unread;

pub use self::clutter::{is_navigation, is_pointer, says_nothing};
pub use self::prose::{details, is_long_code, set_boilerplate_aside};
use self::section::Section;
pub use self::unread::unread_list;
use super::credits::{self, Habits, Passage};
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
        Self { source, lines: LineNumbers::of(source), habits, is_by_changesets: templates::is_by_changesets(source) }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.at(offset)
    }

    /// Adds what `blocks` say to `release`.
    pub fn fill<'b>(&self, release: &mut Release, blocks: impl IntoIterator<Item = &'b Block>) {
        let blocks: Vec<&Block> = blocks.into_iter().collect();
        release.entries.reserve(blocks.iter().filter(|block| block.is_item()).count());
        reader::read(self, release, &blocks);
        templates::tidy_changesets(release, self.is_by_changesets);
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

/// A block with its credits read, which is what entries are made of.
pub struct Node<'a> {
    pub block: &'a Block,
    /// None for a list item, whose text is in its children.
    passage: Option<Passage>,
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn new(block: &'a Block, follows_text: bool, habits: &Habits) -> Self {
        let passage = (!matches!(block.kind, BlockKind::Item | BlockKind::OtherRow))
            .then(|| Passage::read(block, follows_text, habits));
        let children = block.children.iter().enumerate().map(|(index, child)| Self::new(child, index > 0, habits));
        Self { block, passage, children: children.collect() }
    }

    /// Where its last child ends in the source.
    pub fn end(&self) -> usize {
        self.children.last().unwrap_or(self).block.range.end
    }

    /// The node's own text, without that of its sub-bullets.
    fn own_passages(&self) -> impl Iterator<Item = &Passage> {
        self.passage.iter().chain(self.children.iter().filter_map(|child| child.passage.as_ref()))
    }

    pub fn sub_bullets(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.block.is_item())
    }

    pub fn has_credit(&self) -> bool {
        self.own_passages().any(|passage| passage.has_credit)
    }

    pub fn has_credit_anywhere(&self) -> bool {
        self.has_credit() || self.sub_bullets().any(Self::has_credit_anywhere)
    }

    /// Its own text has a reference and an author in brackets, which makes it a note by itself.
    pub fn has_byline(&self) -> bool {
        self.own_passages().any(|passage| passage.has_byline)
    }

    /// Ends in `(#1, @a)`, which generators put after a whole note, whatever lists and code it holds.
    pub fn ends_in_a_byline(&self) -> bool {
        self.passage.as_ref().is_some_and(|passage| passage.has_byline)
            || self.children.last().is_some_and(Self::ends_in_a_byline)
    }

    /// A paragraph such as "Contributed by Jo Doe in #12", which credits what stands above it.
    pub fn is_only_a_credit(&self) -> bool {
        self.passage.as_ref().is_some_and(|passage| passage.has_credit && passage.prose.is_empty())
    }

    pub fn has_words(&self) -> bool {
        self.own_passages().any(|passage| !passage.prose.is_empty()) || self.sub_bullets().any(Self::has_words)
    }

    /// A sub-bullet that tells of something, and does not only credit or thank somebody for its parent.
    pub fn is_a_note(&self) -> bool {
        self.block.is_item() && self.has_words() && !thanks::opens(self.block.first_leaf().text())
    }

    pub fn own_words(&self) -> String {
        self.own_passages().map(|passage| passage.prose.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Adds its text and its passages to those of an entry. `depth` is 0 for the item that starts the entry.
    pub fn append_to<'b>(&'b self, text: &mut String, passages: &mut Vec<&'b Passage>, depth: usize) {
        let own = self.passage.as_ref().map_or(&self.children[..], |_| std::slice::from_ref(self));
        for (index, node) in own.iter().enumerate() {
            let Some(passage) = &node.passage else {
                node.append_to(text, passages, depth + 1);
                continue;
            };
            if !text.is_empty() && !passage.prose.is_empty() {
                text.push('\n');
                if self.passage.is_none() && index == 0 && depth > 0 {
                    text.extend(std::iter::repeat_n("  ", depth - 1).chain(["- "]));
                }
            }
            text.push_str(&passage.prose);
            passages.push(passage);
        }
    }
}
