//! Tables of commits or pull requests, whose rows are entries.

use super::outline::{Block, BlockKind, Rich};
use super::text::{is_one_of, words};

const REFERENCE_COLUMNS: &[&str] = &["commit", "pr", "issue", "ticket"];
const TEXT_COLUMNS: &[&str] = &["description", "summary", "change", "title"];

/// Puts a list item for each row in the place of a table of notes, and drops other tables, such as those of downloads.
pub fn rows_as_items(blocks: &mut Vec<Block>) {
    blocks.retain(|block| block.kind != BlockKind::Table || lists_notes(block));
    every_row_as_item(blocks);
}

pub fn every_row_as_item(blocks: &mut Vec<Block>) {
    for block in std::mem::take(blocks) {
        match block.kind {
            BlockKind::Table => blocks.extend(block.children.into_iter().skip(1).map(item_of)),
            _ => blocks.push(block),
        }
    }
}

fn lists_notes(table: &Block) -> bool {
    let header = || table.children.iter().take(1).flat_map(|row| &row.children).flat_map(|cell| words(cell.text()));
    [REFERENCE_COLUMNS, TEXT_COLUMNS].iter().all(|names| header().any(|word| is_one_of(word, names)))
}

/// So joined, a row of commit, type and description reads like `abc1234: fix: text`.
fn item_of(row: Block) -> Block {
    let mut text = Rich::default();
    for cell in row.children.into_iter().filter(|cell| !cell.text().is_empty()) {
        text.text.push_str(if text.text.is_empty() { "" } else { ": " });
        text.append(cell.rich);
    }
    let children = vec![Block::new(BlockKind::Paragraph, text, row.range.clone())];
    Block { children, is_table_row: true, ..Block::item(row.range) }
}
