//! Notices list items under a release that ended in no entry, which is a sure sign of a misread.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Body, clutter};
use crate::model::{Release, Warning};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{Pattern, excerpt, lines, words};

const BULLETS: &[&str] = &["- ", "* ", "+ ", "• "];
/// A shorter line is as likely to be an option or a value.
const MIN_NOTE_WORDS: usize = 3;
/// HTML's, closed or not, and reStructuredText's `..` with the lines that are indented under it.
static COMMENT: Pattern = Pattern::new(r"(?s:<!--.*?(?:-->|\z))|(?m:^[ \t]*\.\.(?::?[^:\n])*:?$(?:\n(?:[ \t].*)?$)*)");

/// `release` was filled from `blocks`, which stand at `range` in the source.
pub fn unread_list(body: &Body, release: &Release, blocks: &[Block], range: Range<usize>) -> Option<Warning> {
    // Beside real items, a list in a code block is an example.
    let (start, text, reason) = if blocks.iter().any(Block::is_item) {
        let is_empty =
            release.entries.is_empty() && release.dependency_changes.is_empty() && release.contributors.is_empty();
        let item = blocks.iter().find(|block| is_empty && links_to_a_file(block))?;
        (item.range.start, item.first_leaf().text(), "only links to another file")
    } else {
        let (start, text) = hidden_item(body, release, blocks, range)?;
        (start, text, "stands in code, a directive or an open comment")
    };
    let message =
        format!("the list item `{}` {reason}, so it is no entry of version {}", excerpt(text), release.version.text);
    Some(Warning::at(body.line_at(start), message))
}

fn links_to_a_file(block: &Block) -> bool {
    let mut urls = block.first_leaf().rich.links.iter().filter_map(|link| link.url());
    block.is_item() && clutter::is_navigation(block) && urls.any(|url| !url.starts_with('#'))
}

/// The first line with a bullet and a sentence that is in no paragraph, comment or entry: its offset and its text.
fn hidden_item<'a>(
    body: &Body<'a>,
    release: &Release,
    blocks: &[Block],
    range: Range<usize>,
) -> Option<(usize, &'a str)> {
    let text = body.source.get(range.start..range.end.min(body.source.len()))?;
    let items = Vec::from_iter(lines(text).filter_map(|line| {
        let note = BULLETS.iter().find_map(|bullet| line.content().strip_prefix(bullet))?;
        (words(note).count() >= MIN_NOTE_WORDS && !note.starts_with('-')).then(|| (range.start + line.end(), note))
    }));
    if items.is_empty() || is_an_example(text) {
        return None;
    }
    // Templates keep sample items in comments. One that is never closed hides real notes.
    let comments = COMMENT.find_iter(text).filter(|it| !it.as_str().starts_with('<') || it.as_str().ends_with("-->"));
    let comments = comments.map(|it| range.start + it.start()..range.start + it.end());
    let prose = blocks.iter().filter(|block| block.kind != BlockKind::Verbatim).map(|block| block.range.clone());
    let spans = comments.chain(prose).map(|it| body.line_at(it.start)..=body.line_at(it.end.saturating_sub(1)));
    let entries = release.entries.iter().map(|it| it.line..=it.line + it.raw.matches('\n').count() as u32);
    let explained: FxHashSet<u32> = spans.chain(entries).flatten().collect();
    items.into_iter().find(|&(offset, _)| !explained.contains(&body.line_at(offset)))
}

/// Diffs and YAML have lines that start with a dash too.
fn is_an_example(text: &str) -> bool {
    let has_line = |start: &str| lines(text).any(|line| line.content().starts_with(start));
    (has_line("- ") && has_line("+ "))
        || lines(text).any(|line| ["yaml", "yml", "diff"].iter().any(|language| line.content().ends_with(language)))
}
