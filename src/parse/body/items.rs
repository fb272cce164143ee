//! Decides what belongs to a list item, also where it is indented too little for the markup to say so, and whether
//! the item is one entry or a group of them.

use super::section::{MAX_NAME_LENGTH, PARENT_LEVEL, Section};
use super::{Body, Node, clutter, prose};
use crate::model::Entry;
use crate::parse::outline::{Block, BlockKind};
use crate::parse::section_name::is_kind_label;
use crate::parse::text::{Line, starts_with_phrase, words};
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
fn names_a_group(text: &str, item: &Block) -> bool {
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

/// No note has more blocks, which keeps the search for its end linear.
const MAX_NOTE_BLOCKS: usize = 60;
/// In columns. Any markup reads a deeper item as a sub-bullet by itself, if it is one.
const MAX_SHALLOW_INDENT: usize = 2;

/// The blocks at the start of `following` that are the rest of one note, up to the credit that ends it.
pub fn rest_of_note<'b>(body: &Body, item: &Node, following: &[&'b Block]) -> Vec<Node<'b>> {
    let (Some(next), false) = (following.first(), item.has_credit_anywhere()) else { return Vec::new() };
    let column = indent(body, item.block);
    let is_deeper = indent(body, next) > column;
    // A generator that indents all lines of its notes alike leaves sub-bullets at the depth of their parent.
    let is_flattened = column > 0 && (!next.is_item() || item.block.children.last().is_some_and(ends_in_a_colon));
    let is_announced = item.block.children.iter().any(ends_in_a_colon);
    let takes_items =
        ((is_deeper && (is_announced || column > 0)) || is_flattened) && !names_a_group(&item.own_words(), item.block);
    let belongs = |block: &&&Block| match block.kind {
        BlockKind::Item => takes_items && indent(body, block) >= column + usize::from(is_deeper),
        kind => matches!(kind, BlockKind::Paragraph | BlockKind::Verbatim),
    };
    let mut nodes = Vec::new();
    for block in following.iter().take(MAX_NOTE_BLOCKS).take_while(belongs) {
        let node = body.node(block);
        let is_last = node.ends_in_a_byline() || prose::credits_what_is_above(&node);
        nodes.push(node);
        if is_last {
            return nodes;
        }
    }
    Vec::new()
}

/// How many items at the start of `following` are sub-bullets that stand only a column or so deeper than `item`.
pub fn shallow_sub_bullets(body: &Body, item: &Node, following: &[&Block]) -> usize {
    if item.has_byline() || item.ends_in_a_byline() || item.sub_bullets().next().is_some() {
        return 0;
    }
    let column = indent(body, item.block);
    let is_deeper =
        |block: &&&Block| block.is_item() && (column + 1..=column + MAX_SHALLOW_INDENT).contains(&indent(body, block));
    let count = following.iter().take_while(is_deeper).count();
    if count == 0 {
        return 0;
    }
    let is_announced = ends_in_a_colon(item.block.first_leaf()) || names_a_group(&item.own_words(), item.block);
    // Otherwise, a lone item that is a column off is a slip, and so are items after a finished sentence.
    let list_goes_on = following.get(count).is_some_and(|next| next.is_item() && indent(body, next) == column);
    let is_finished = item.block.first_leaf().text().ends_with('.');
    if is_announced || (count > 1 && list_goes_on && !is_finished) { count } else { 0 }
}

fn ends_in_a_colon(block: &Block) -> bool {
    block.text().ends_with([':', '：'])
}

/// Of the line that the block starts in.
fn indent(body: &Body, block: &Block) -> usize {
    let written = &body.source[block.range.clone()];
    let first_sign = block.range.end - written.trim_start().len();
    let start = body.source[..first_sign].rfind('\n').map_or(0, |line_break| line_break + 1);
    Line { start, text: &body.source[start..first_sign] }.indent()
}
