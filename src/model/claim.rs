//! What sources say of versions, and what the store makes of that.

use std::fmt::{self, Display};

use chrono::NaiveDate;

use super::Origin;
use crate::named_enum::named_enum;
use crate::version::{Scheme, Stage, Version};

/// What one source says of one version: enough to rank it against other sources, and to see that it changed.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    /// Keyed by `scheme`, or by the project's scheme within a plan.
    pub version: Version,
    /// The scheme that the source's own order shows.
    pub scheme: Scheme,
    pub origin: Origin,
    /// None in a source that is one file.
    pub file: Option<NotesFile>,
    pub released_on: Option<NaiveDate>,
    pub is_yanked: bool,
    pub is_pending: bool,
    /// The source calls it a pre-release, although its number does not.
    pub is_marked_prerelease: bool,
    pub has_heading: bool,
    /// The source has no heading and was given `--release`, so other such sources may be further parts.
    pub is_fragment: bool,
    pub line: u32,
    pub entry_count: usize,
    /// One that says why there are no entries.
    pub has_summary: bool,
    /// Of all that the version's rows are made from, with lines counted from its heading.
    pub digest: i64,
    /// Of the entries' texts alone.
    pub text_digest: i64,
    /// The latest of the source's snapshots that holds the version. None for one that is not stored yet.
    pub snapshot_id: Option<i64>,
    /// The last run in which `digest` changed.
    pub changed_run_id: i64,
    /// The last run that found the version in the source.
    pub seen_run_id: i64,
}

/// One of the files in a repository.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NotesFile {
    pub path: String,
    /// None for a file of HEAD.
    pub tag: Option<String>,
}

impl Display for NotesFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.path)?;
        self.tag.iter().try_for_each(|tag| write!(formatter, " at {tag}"))
    }
}

impl Claim {
    pub fn has_notes(&self) -> bool {
        self.entry_count > 0 || self.has_summary
    }

    /// Where a line of it stands, for a message. `source` is the one that makes the claim.
    pub fn place_in(&self, source: &impl Display, line: u32) -> String {
        match &self.file {
            None => format!("{source}:{line}"),
            Some(NotesFile { path, tag: None }) => format!("{path}:{line}"),
            Some(NotesFile { path, tag: Some(tag) }) => format!("{path}:{line} at {tag}"),
        }
    }

    /// It stands in a file as an old tag has it.
    pub fn is_from_a_tag(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.tag.is_some())
    }

    /// Notes of what is still to come are no history: they go when they leave their source.
    pub fn is_released(&self) -> bool {
        !self.is_pending && !self.version.is_unreleased()
    }

    /// Gives `version` its key in this scheme, if the scheme can read it.
    pub fn rekey(&mut self, scheme: Scheme) {
        if let Some(version) = Version::parse(&self.version.text, scheme) {
            let stage =
                if self.is_marked_prerelease && !version.is_prerelease() { Stage::Early } else { version.stage };
            self.version = Version { text: std::mem::take(&mut self.version.text), stage, ..version };
        }
    }
}

/// A row of `versions`, apart from its ids and its content.
#[derive(Debug, Clone, PartialEq)]
pub struct VersionRow {
    pub version: Version,
    pub released_on: Option<(NaiveDate, DateSource)>,
    pub is_yanked: bool,
    pub is_pending: bool,
    /// The path of its notes in a repository.
    pub file: Option<String>,
    pub line: u32,
    /// For a pre-release with no notes of its own, the final release whose notes tell of its work.
    pub covered_by: Option<String>,
    /// The name of its git tag, and that tag's commit.
    pub tag: Option<(String, String)>,
    /// Of the claims that its content comes from.
    pub digest: i64,
}

impl VersionRow {
    pub fn date(&self) -> Option<NaiveDate> {
        self.released_on.map(|(date, _)| date)
    }

    pub fn is_released(&self) -> bool {
        !self.is_pending && !self.version.is_unreleased()
    }
}

named_enum!(DateSource { Changelog = "changelog", ReleasePage = "release", Tag = "tag", Commit = "commit" });
