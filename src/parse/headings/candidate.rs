//! The blocks that read as a release's title, and the usual style that they show: at which level, under which name.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::parse::outline::{Block, BlockKind};
use crate::parse::text::{has_a_digit, words};
use crate::parse::title::{self, Form, Title};
use crate::version::Version;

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

/// So many titles of one level and name are a habit of the file, wherever they stand.
pub const HABIT: usize = 3;

/// Counts of the candidates that share a level and a name.
#[derive(Default, Clone, Copy)]
pub struct Peers {
    pub all: usize,
    pub dated: usize,
    /// Those that are likely releases whatever the file's style.
    pub likely: usize,
}

pub struct Style<'a> {
    peers: BTreeMap<(Level, &'a str), Peers>,
    /// The keys of the versions that stand in a heading.
    headed: FxHashSet<&'a str>,
    /// Those that some title dates.
    dated: FxHashSet<&'a str>,
    /// None if the file only mentions versions.
    pub level: Option<Level>,
    pub name: &'a str,
    /// The file has versions, so a lone date or number is none.
    pub has_versions: bool,
    file_version: Option<&'a Version>,
}

impl<'a> Style<'a> {
    /// The level and name with the most likely titles; of two such, the better dated and then the outer one.
    pub fn of(candidates: &'a [Candidate], file_version: Option<&'a Version>) -> Self {
        let has_versions = file_version.is_some_and(|version| !version.is_calendar()) || has_versions(candidates);
        let headings = candidates.iter().filter(|candidate| !candidate.level.is_line());
        let headed = headings.map(|heading| heading.title.version.sort_key.as_str()).collect();
        let dated = candidates.iter().map(|it| &it.title).filter(|title| title.is_dated());
        let dated = dated.map(|title| title.version.sort_key.as_str()).collect();
        let mut style =
            Self { headed, dated, peers: BTreeMap::new(), level: None, name: "", has_versions, file_version };
        for candidate in candidates {
            let peers = style.peers.entry(key(candidate)).or_default();
            peers.all += 1;
            peers.dated += usize::from(candidate.title.is_dated());
        }
        for (place, candidate) in candidates.iter().enumerate() {
            let is_likely = !candidates.get(place + 1).is_some_and(|next| is_series_above(candidate, next))
                && style.is_likely(candidate, candidate.parent.map(|place| &candidates[place]));
            style.peers.entry(key(candidate)).or_default().likely += usize::from(is_likely);
        }
        let likely = style.peers.iter().filter(|(_, peers)| peers.likely > 0);
        let usual = likely.min_by_key(|&(&(level, name), peers)| (Reverse((peers.likely, peers.dated)), level, name));
        if let Some((&(level, name), _)) = usual {
            (style.level, style.name) = (Some(level), name);
        }
        style
    }

    pub fn peers_of(&self, candidate: &Candidate) -> Peers {
        let peers: &BTreeMap<(Level, &str), Peers> = &self.peers;
        peers[&key(candidate)]
    }

    /// Whether the file's releases have headings, and not just lines.
    pub fn is_marked(&self) -> bool {
        !self.level.is_some_and(Level::is_line)
    }

    /// Whether the whole file is named for this release.
    pub fn is_file_version(&self, version: &Version) -> bool {
        self.file_version.is_some_and(|own| own.sort_key == version.sort_key)
    }

    pub fn has_heading_for(&self, version: &Version) -> bool {
        self.headed.contains(version.sort_key.as_str())
    }

    pub fn has_dated_title_for(&self, version: &Version) -> bool {
        self.dated.contains(version.sort_key.as_str())
    }

    pub fn shares_a_word_with(&self, name: &str) -> bool {
        words(name).any(|word| words(self.name).any(|known| known == word))
    }

    fn is_likely(&self, candidate: &Candidate, parent: Option<&Candidate>) -> bool {
        let title = &candidate.title;
        match title.form {
            Form::Unreleased | Form::Pending => false,
            Form::Bare => !self.has_versions && (title.is_dated() || !candidate.level.is_line()),
            Form::Numbered if title.is_dated() => true,
            Form::Numbered if parent.is_some_and(|parent| self.is_section_of(candidate, parent)) => false,
            Form::Numbered if !title.is_named() && (title.remarks == 0 || !candidate.level.is_line()) => true,
            Form::Numbered if self.is_another_products(candidate) => false,
            Form::Numbered if candidate.opens_the_file() => true,
            // "Go 1.21 is required" must not become the style of a file that has no release heading.
            Form::Numbered => !(title.runs_on && title.remarks > 0) && self.peers_of(candidate).all > 1,
        }
    }

    /// `### Python 3.8` under `## 1.2.0`. Under the one title of a whole page, a habit is the file's style instead.
    fn is_section_of(&self, candidate: &Candidate, parent: &Candidate) -> bool {
        let (own, outer) = (&candidate.title, &parent.title);
        let is_under_a_page_title = self.peers_of(parent).all == 1 && !outer.is_dated() && self.file_version.is_none();
        outer.form == Form::Numbered
            && (own.name != outer.name || own.remarks > 0)
            && !own.version.is_within(&outer.version)
            && !(is_under_a_page_title && self.peers_of(candidate).all >= if own.is_named() { HABIT } else { 1 })
    }

    /// "Python 3.8" in `1.2.0-notes.rst`.
    fn is_another_products(&self, candidate: &Candidate) -> bool {
        !candidate.title.is_page_title
            && self.peers_of(candidate).all < HABIT
            && self.file_version.is_some_and(|own| own.major() != candidate.title.version.major())
    }
}

/// "1.2 series" above "Release 1.2.0".
fn is_series_above(own: &Candidate, next: &Candidate) -> bool {
    let (series, release) = (&own.title.version, &next.title.version);
    let is_above = own.level < next.level && !next.level.is_line() && next.title.stands_alone();
    own.title.is_page_title && is_above && release.is_within(series) && release.text != series.text
}

fn key(candidate: &Candidate) -> (Level, &str) {
    (candidate.level, &candidate.title.name)
}

fn has_versions(candidates: &[Candidate]) -> bool {
    let numbered = || candidates.iter().filter(|candidate| candidate.title.form == Form::Numbered);
    let is_file_title = |candidate: &Candidate| candidate.block == 0 && candidate.title.version.text.contains('.');
    numbered().any(|candidate| !candidate.title.is_named() || candidate.title.is_dated() || is_file_title(candidate))
        || numbered().filter(|candidate| candidate.title.is_announced).count() > 1
}
