//! Finds the blocks that belong to a list item though they are indented too little for the markup to say so.

use super::node::Node;
use super::{Body, items, prose};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::Line;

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
    let takes_items = ((is_deeper && (is_announced || column > 0)) || is_flattened)
        && !items::names_a_group(&item.own_words(), item.block);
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
    let is_announced = ends_in_a_colon(item.block.first_leaf()) || items::names_a_group(&item.own_words(), item.block);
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
