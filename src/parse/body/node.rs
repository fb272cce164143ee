//! A block with its credits read, which is what entries are made of.

use super::thanks;
use crate::parse::credits::{Habits, Passage};
use crate::parse::outline::{Block, BlockKind};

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
