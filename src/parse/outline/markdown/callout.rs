//! Boxed remarks, such as GitHub's `> [!NOTE]` or a quote that starts with `**Warning**`.

use crate::parse::outline::{Block, BlockKind, Rich};

/// If the quote that gave `blocks[start..]` is a callout, makes one paragraph of its opening text. A title within it
/// would otherwise name a section for all that follows.
pub fn join(blocks: &mut Vec<Block>, start: usize) {
    let [first, second, ..] = &blocks[start..] else { return };
    let is_text = |block: &Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Heading(_));
    let is_titled = first.kind == BlockKind::Paragraph && first.rich.is_all_emphasized();
    if !(first.text().starts_with("[!") || is_titled) || !is_text(second) {
        return;
    }
    let end = start + blocks[start..].iter().take_while(|block| is_text(block)).count();
    let mut joined = Block::new(BlockKind::Paragraph, Rich::default(), first.range.start..blocks[end - 1].range.end);
    for block in blocks.drain(start..end) {
        joined.rich.text.push_str(if joined.rich.text.is_empty() { "" } else { "\n" });
        joined.rich.append(block.rich);
    }
    blocks.insert(start, joined);
}
