//! What sources say of versions, and what the store makes of that.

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

impl Claim {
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
    pub line: u32,
    /// The name of its git tag, and that tag's commit.
    pub tag: Option<(String, String)>,
    /// Of the claims that its content comes from.
    pub digest: i64,
}

named_enum!(DateSource { Changelog = "changelog", ReleasePage = "release", Tag = "tag" });
