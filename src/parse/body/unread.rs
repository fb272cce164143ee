//! Notices list items under a release that ended in no entry, which is a sure sign of a misread.

use std::ops::Range;

use super::{Body, clutter};
use crate::model::{Release, Warning};
use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{Line, excerpt, lines, words};

const BULLETS: &[&str] = &["- ", "* ", "+ ", "• "];
/// A shorter line is as likely to be an option or a value.
const MIN_NOTE_WORDS: usize = 3;

/// `release` was filled from `blocks`, which stand at `range` in the source.
pub fn unread_list(body: &Body, release: &Release, blocks: &[Block], range: Range<usize>) -> Option<Warning> {
    // Beside real items, a list in a code block is an example.
    let (start, text, reason) = if blocks.iter().any(Block::is_item) {
        let item = blocks.iter().find(|block| is_empty(release) && links_to_a_file(block))?;
        (item.range.start, item.first_leaf().text(), "only links to another file")
    } else {
        let (line, text) = hidden_item(body, release, blocks, range)?;
        (line.start, text, "stands in code, a directive or an open comment")
    };
    let message =
        format!("the list item `{}` {reason}, so it is no entry of version {}", excerpt(text), release.version.text);
    Some(Warning::at(body.line_at(start), message))
}

fn is_empty(release: &Release) -> bool {
    release.entries.is_empty() && release.dependency_changes.is_empty() && release.contributors.is_empty()
}

fn links_to_a_file(block: &Block) -> bool {
    let mut urls = block.first_leaf().rich.links.iter().filter_map(|link| link.url());
    block.is_item() && clutter::is_navigation(block) && urls.any(|url| !url.starts_with('#'))
}

/// The first line with a bullet and a sentence that is in no paragraph and no entry, with its text.
fn hidden_item<'a>(
    body: &Body<'a>,
    release: &Release,
    blocks: &[Block],
    range: Range<usize>,
) -> Option<(Line<'a>, &'a str)> {
    let text = body.source.get(range.start..range.end.min(body.source.len()))?;
    if is_an_example(text) {
        return None;
    }
    let last_comment_end = text.rfind("-->");
    let mut comment = Comment::None;
    let visible = lines(text).filter(|line| !comment.holds(*line, last_comment_end));
    let mut items = visible.filter_map(|line| {
        let note = BULLETS.iter().find_map(|bullet| line.content().strip_prefix(bullet))?;
        let is_a_note = words(note).count() >= MIN_NOTE_WORDS && !note.starts_with('-');
        is_a_note.then_some((Line { start: range.start + line.start, ..line }, note))
    });
    items.find(|(line, _)| !is_in_prose(blocks, *line) && !is_in_an_entry(release, body.line_at(line.start)))
}

/// Diffs and YAML have lines that start with a dash too.
fn is_an_example(text: &str) -> bool {
    let has_line = |start: &str| lines(text).any(|line| line.content().starts_with(start));
    (has_line("- ") && has_line("+ "))
        || lines(text).any(|line| ["yaml", "yml", "diff"].iter().any(|language| line.content().ends_with(language)))
}

fn is_in_prose(blocks: &[Block], line: Line) -> bool {
    let above = &blocks[..blocks.partition_point(|block| block.range.start < line.end())];
    above.last().is_some_and(|block| block.kind != BlockKind::Verbatim && line.start < block.range.end)
}

fn is_in_an_entry(release: &Release, line: u32) -> bool {
    let above = &release.entries[..release.entries.partition_point(|entry| entry.line <= line)];
    above.last().is_some_and(|entry| (line - entry.line) as usize <= entry.raw.matches('\n').count())
}

/// Templates keep sample items in comments, which is no misread.
enum Comment {
    None,
    Html,
    /// reStructuredText's `..`, which lasts while lines are indented.
    Indented,
}

impl Comment {
    /// Takes the lines in order. An HTML comment that is never closed does not count, since it hides real notes.
    fn holds(&mut self, line: Line, last_comment_end: Option<usize>) -> bool {
        let content = line.content();
        let was_inside = match self {
            Self::None => false,
            Self::Html => true,
            Self::Indented => line.is_blank() || line.indent() > 0,
        };
        *self = match self {
            Self::Html if content.contains("-->") => Self::None,
            _ if was_inside => return true,
            _ if content.contains("<!--") && !content.contains("-->") && last_comment_end > Some(line.start) => {
                Self::Html
            }
            _ if content.starts_with("..") && !content.contains("::") => Self::Indented,
            _ => Self::None,
        };
        was_inside
    }
}
