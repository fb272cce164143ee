//! Decides whether a list item is one entry or a group of them.

use super::node::Node;
use super::section::{MAX_NAME_LENGTH, PARENT_LEVEL, Section};
use super::{Body, clutter};
use crate::model::Entry;
use crate::parse::outline::Block;
use crate::parse::section_name::is_kind_label;
use crate::parse::text::{starts_with_phrase, words};
use crate::parse::vocabulary::{SENTENCE_WORDS, is_verb};

const MAX_LABEL_WORDS: usize = 3;
/// Chinese and Japanese have no spaces to count words by.
const MAX_LABEL_IDEOGRAPHS: usize = 12;

#[derive(PartialEq)]
enum Shape {
    /// The sub-bullets are details of the item.
    One,
    /// The item only names the section of its sub-bullets.
    Group,
    EntryAndGroup,
}

/// Adds the entries of a list item and its sub-bullets.
pub fn read(body: &Body, mut item: Node, section: &Section, entries: &mut Vec<Entry>) {
    let shape = shape(&item);
    let label = (shape == Shape::Group).then(|| item.own_words()).filter(|label| !label.is_empty());
    // Two bylines are two notes, however they are nested.
    let has_byline = item.has_byline();
    let is_apart = |child: &Node| child.is_a_note() && (shape != Shape::One || (has_byline && child.has_byline()));
    let subs: Vec<Node> = item.children.extract_if(.., |child| is_apart(child)).collect();
    if shape != Shape::Group {
        entries.extend(body.entry(&[item], section));
    }
    let group = label.map(|label| section.subsection(PARENT_LEVEL, &label));
    for sub in subs.into_iter().filter(|sub| !clutter::is_navigation(sub.block)) {
        read(body, sub, group.as_ref().unwrap_or(section), entries);
    }
}

fn shape(item: &Node) -> Shape {
    let subs = || item.children.iter().filter(|child| child.is_a_note());
    let (notes, credited) = (subs().count(), subs().filter(|sub| sub.has_credit_anywhere()).count());
    if notes == 0 || item.has_credit() {
        return if notes > 0 && credited == notes { Shape::EntryAndGroup } else { Shape::One };
    }
    let own_words = item.own_words();
    let is_label = names_a_group(&own_words, item.block);
    // As the name of a section, a long text would be cut.
    let is_prose = own_words.len() > MAX_NAME_LENGTH;
    let has_one_byline = credited == 1 || (is_prose && subs().filter(|sub| sub.ends_in_a_byline()).count() == 1);
    if has_one_byline && item.ends_in_a_byline() && (notes > 1 || !is_label) {
        Shape::One
    } else if is_label {
        Shape::Group
    } else if (credited > 1 && credited * 2 >= notes) || subs().filter(|sub| sub.has_byline()).count() > 1 {
        if own_words.ends_with(':') && !is_prose { Shape::Group } else { Shape::EntryAndGroup }
    } else {
        Shape::One
    }
}

/// `tf.lite`, `Bug Fixes:` or `**Parser**`, and not a short sentence such as "Add two flags:".
pub fn names_a_group(text: &str, item: &Block) -> bool {
    let rich = &item.first_leaf().rich;
    let count = text.split_whitespace().count();
    let starts_with_verb = count > 1 && words(text).next().is_some_and(is_verb);
    let names_changes = count <= MAX_LABEL_WORDS + 1 && starts_with_phrase(text, &["changes to", "changes in"]);
    let is_set_off = text.ends_with([':', '：']) || rich.is_all_emphasized();
    let is_short = count <= MAX_LABEL_WORDS + usize::from(is_set_off)
        && text.chars().filter(|c| !c.is_ascii()).count() <= MAX_LABEL_IDEOGRAPHS;
    let is_sentence = starts_with_verb
        || (text.ends_with(['.', '。', '!']) && !text.eq_ignore_ascii_case("misc."))
        || text.contains(": ")
        || text.split(' ').any(|word| SENTENCE_WORDS.contains(&word));
    text.is_empty() || (is_short && !is_sentence) || names_changes || rich.is_only_code() || is_kind_label(text)
}
