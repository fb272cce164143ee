//! The blocks that read as a release's title.

use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::has_a_digit;
use crate::parse::title::{self, Form, Title};

/// With this many commit stamps a file is a commit log, whose indented lines are commit messages.
const COMMIT_LOG_STAMPS: usize = 3;
/// A title among this many first blocks may be that of the whole file.
const OPENING_BLOCKS: usize = 3;

/// How a title is set off, the outermost first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Heading(u8),
    /// A line of its own, with no markup.
    Line,
    /// Such a line where a file centres its titles.
    IndentedLine,
}

impl Level {
    pub fn of(block: &Block) -> Option<Self> {
        let text = block.text();
        match block.kind {
            BlockKind::Heading(level) => Some(Self::Heading(level)),
            BlockKind::Paragraph if text.len() <= title::MAX_LENGTH && !text.contains('\n') => {
                Some(if block.is_indented { Self::IndentedLine } else { Self::Line })
            }
            _ => None,
        }
    }

    pub fn is_line(self) -> bool {
        self >= Self::Line
    }
}

pub struct Candidate {
    pub block: usize,
    pub level: Level,
    pub title: Title,
    /// The place, among the candidates, of the nearest one at an outer level.
    pub parent: Option<usize>,
}

impl Candidate {
    pub fn opens_the_file(&self) -> bool {
        self.block < OPENING_BLOCKS
    }
}

pub fn all(blocks: &[Block]) -> Vec<Candidate> {
    let is_stamp = |block: &&Block| {
        let line = block.first_leaf();
        let is_unmarked = block.kind == BlockKind::Paragraph || line.text().starts_with("commit ");
        is_unmarked && !line.is_indented && is_commit_stamp(line.text())
    };
    let is_commit_log = blocks.iter().filter(is_stamp).nth(COMMIT_LOG_STAMPS - 1).is_some();
    let candidate = |(index, block): (usize, &Block)| {
        let (level, title) = (Level::of(block)?, title::parse(block.text())?);
        let is_a_sure_version = title.version.text.contains('.') || title.is_announced || title.is_dated();
        let is_possible = match level {
            Level::Heading(_) => true,
            // A table's row, in a file that is read as plain text.
            _ if block.text().starts_with('|') => false,
            // `package v1` is source code.
            Level::Line if title.is_named() && !is_a_sure_version => false,
            Level::Line => {
                title.stands_alone() && !(is_commit_log && (title.form == Form::Bare || is_commit_stamp(block.text())))
            }
            Level::IndentedLine => {
                let is_sure = !title.is_named() || title.is_dated() || title.is_page_title || index < OPENING_BLOCKS;
                !is_commit_log && title.remarks == 0 && is_sure
            }
        };
        is_possible.then_some(Candidate { block: index, level, title, parent: None })
    };
    let mut candidates: Vec<Candidate> = blocks.iter().enumerate().filter_map(candidate).collect();
    link_to_parents(&mut candidates, blocks);
    candidates
}

/// A release under a heading that is only a date also takes that date, unless that is another release's.
fn link_to_parents(candidates: &mut [Candidate], blocks: &[Block]) {
    let mut open: Vec<usize> = Vec::new();
    for place in 0..candidates.len() {
        let since = place.checked_sub(1).map_or(0, |previous| candidates[previous].block + 1);
        let headings = blocks[since..candidates[place].block].iter().filter_map(Block::heading_level);
        let outermost = headings.map(Level::Heading).fold(candidates[place].level, Level::min);
        open.retain(|&outer| candidates[outer].level < outermost);
        candidates[place].parent = open.last().copied();
        let day = match open[..] {
            [parent] if candidates[parent].title.form == Form::Bare => candidates[parent].title.date.clone(),
            _ => None,
        };
        let own = &mut candidates[place];
        if own.title.form == Form::Numbered && own.title.remarks == 0 && !own.level.is_line() && !own.title.is_dated() {
            own.title.date = day;
        }
        open.push(place);
    }
}

/// `commit 1a2b…`, or `2024-03-05  Jo Doe  <jo@example.org>`.
fn is_commit_stamp(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    let has_an_address = line.contains('>') && line.contains('@') && has_a_digit(line);
    (line.starts_with("commit ") && line.len() >= 47) || (has_an_address && !title::starts_like_a_version(line))
}
