//! The releases that one source tells of, and what in it may have been misread.

use chrono::NaiveDate;

use super::Entry;
use crate::named_enum::named_enum;
use crate::parse::text::has_word;
use crate::version::{Scheme, Version};

const MAX_WORDS_OF_A_POINTER: usize = 20;
/// As in "No changes" and "First release".
const WHY_THERE_ARE_NO_ENTRIES: &[&str] =
    &["bump", "first", "identical", "initial", "no", "none", "nothing", "only", "same", "unchanged"];

/// The releases of one package in one source.
#[derive(Debug, Clone)]
pub struct Document {
    /// The name that the source itself gives, as a Debian stanza or a monorepo's tag does.
    pub package: Option<String>,
    pub scheme: Scheme,
    /// In the source's order, each version once.
    pub releases: Vec<Release>,
}

#[derive(Debug, Clone)]
pub struct Release {
    pub version: Version,
    pub released_on: Option<NaiveDate>,
    pub is_yanked: bool,
    /// It has a number, but is marked as not yet released.
    pub is_pending: bool,
    pub origin: Origin,
    /// False when the version comes from the file's name or `--release`.
    pub has_heading: bool,
    pub line: u32,
    pub summary: String,
    pub entries: Vec<Entry>,
    pub contributors: Vec<String>,
    pub dependency_changes: Vec<DependencyChange>,
}

impl Release {
    pub fn new(version: Version, line: u32) -> Self {
        Self {
            version,
            released_on: None,
            is_yanked: false,
            is_pending: false,
            origin: Origin::Changelog,
            has_heading: true,
            line,
            summary: String::new(),
            entries: Vec::new(),
            contributors: Vec::new(),
            dependency_changes: Vec::new(),
        }
    }

    /// A summary alone counts only if it says why there are no entries.
    pub fn has_notes(&self) -> bool {
        !self.entries.is_empty() || (has_word(&self.summary, WHY_THERE_ARE_NO_ENTRIES) && !self.points_elsewhere())
    }

    /// It opens with little more than "See https://…" or "See the old changelog".
    pub fn points_elsewhere(&self) -> bool {
        let words = || self.summary.split_whitespace();
        words().count() <= MAX_WORDS_OF_A_POINTER
            && words().any(|word| word.contains("://") || word.eq_ignore_ascii_case("see"))
    }

    pub fn add_to_summary(&mut self, paragraph: &str) {
        if !self.summary.is_empty() && !paragraph.is_empty() {
            self.summary.push_str("\n\n");
        }
        self.summary.push_str(paragraph);
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DependencyChange {
    pub module: String,
    pub action: DependencyAction,
    pub old_version: Option<String>,
    pub new_version: Option<String>,
}

named_enum!(DependencyAction { Added = "added", Changed = "changed", Removed = "removed" });

named_enum!(
    /// Who tells of a release, the best witness first. A migration guide only adds to what the others say.
    #[derive(Default)]
    Origin { #[default] Changelog = "changelog", ReleasePage = "release", Commits = "commits", Guide = "guide" }
);

/// Something in a source that may have been misread.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub line: Option<u32>,
    pub message: String,
}

impl Warning {
    pub fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub fn whole_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}
