//! Decides what a run does to one project. Pure: it reads no store, file or clock.
//!
//! An ingest, a reparse, a dry run and `remove` all go through [`plan`]. It first works out each source's claims
//! (`claims`, `cut_off`), and then makes each version from its best claims (`versions`). Once a version's entries
//! are at hand, `entries` says which stored ones they continue.

mod claims;
mod cut_off;
mod entries;
mod scheme;
mod versions;

pub use self::cut_off::{CUT_OFF_ADVICE, Texts};
pub use self::entries::{Wording, match_entries};
use crate::model::{Claim, VersionRow};
use crate::reconcile::tags::Tag;
use crate::sources::Locator;
use crate::version::Scheme;

/// A project as it is stored, with what this run has learned about each source.
#[derive(Debug, Clone, Default)]
pub struct Project {
    pub sources: Vec<Source>,
    pub versions: Vec<VersionRow>,
    pub tags: Vec<Tag>,
}

#[derive(Debug, Clone)]
pub struct Source {
    pub locator: Locator,
    pub priority: i64,
    /// What `--version-scheme` says.
    pub scheme: Option<Scheme>,
    pub is_gone: bool,
    /// Of the bytes that were last taken from it.
    pub snapshot_id: Option<i64>,
    pub claims: Vec<Claim>,
    pub update: Update,
}

impl Source {
    /// One that the project does not have yet.
    pub fn new(locator: Locator) -> Self {
        Self {
            locator,
            priority: 0,
            scheme: None,
            is_gone: false,
            snapshot_id: None,
            claims: Vec::new(),
            update: Update::None,
        }
    }

    /// What this run has read in it, else what is stored.
    pub fn latest_claims(&self) -> &[Claim] {
        match &self.update {
            Update::Read(reading) => &reading.claims,
            _ => &self.claims,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub enum Update {
    #[default]
    None,
    Read(Reading),
    /// Its kept snapshots were parsed again. The oldest comes first, and the source's own last.
    Reparsed(Vec<Reading>),
    /// It is no longer there. `was_sought` if the run looked where it was, and did not just happen to notice.
    Missing {
        was_sought: bool,
    },
    /// The user removes it.
    Removed,
}

/// What a source says in one snapshot.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    /// None for bytes that are not stored yet.
    pub snapshot_id: Option<i64>,
    pub claims: Vec<Claim>,
    /// It does not mean to list every release, so one that it lacks may still exist.
    pub is_partial: bool,
    /// None for a source that cannot be cut off unnoticed, or was never read before.
    pub texts: Option<Texts>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub run_id: i64,
    /// Take the sources as they are, and delete what they no longer list.
    pub prunes: bool,
    /// Work out every version's entries again, also where its claims are the same.
    pub rewrites_all: bool,
}

#[derive(Debug)]
pub struct Plan {
    pub scheme: Scheme,
    /// One for each of the project's sources.
    pub sources: Vec<SourcePlan>,
    /// In version order.
    pub versions: Vec<VersionPlan>,
    /// Indexes into the stored versions.
    pub removed: Vec<usize>,
}

#[derive(Debug)]
pub struct SourcePlan {
    pub fate: Fate,
    /// All that it claims after the run.
    pub claims: Vec<Claim>,
    /// Releases that look cut off, and are not taken.
    pub withheld: Vec<Claim>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    /// Nothing has happened to it.
    Untouched,
    /// What it says now is taken.
    Taken,
    /// It is only the start of what it was, so none of it is taken.
    CutOff,
    /// It is no longer there, and its history stays.
    Gone,
    Dropped,
}

#[derive(Debug)]
pub struct VersionPlan {
    /// An index into the stored versions. None for a new version.
    pub stored: Option<usize>,
    pub row: VersionRow,
    /// Where its entries come from: one claim, or several that are parts of one release.
    pub witnesses: Vec<Witness>,
    /// Its entries must be worked out and compared with the stored ones.
    pub needs_entries: bool,
    /// It was pending, and this run learns that it is out.
    pub is_just_released: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Witness {
    /// Indexes into the sources, and into that one's planned claims.
    pub source: usize,
    pub claim: usize,
    /// What it adds is news, and not history that is filled in late.
    pub brings_news: bool,
}

pub fn plan(mut project: Project, policy: Policy) -> Plan {
    let scheme = scheme::of(&project.sources, policy);
    scheme::rekey(&mut project, scheme);
    let sources = claims::plan(&project.sources, policy);
    let (versions, removed) = versions::plan(&project, &sources, scheme, policy);
    Plan { scheme: scheme::named(scheme, &versions), sources, versions, removed }
}

#[cfg(test)]
mod tests;
