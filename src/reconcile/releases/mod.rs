//! Which releases a project has, and which witness tells of each.
//!
//! An ingest, a reparse, a dry run and `remove` all go through [`plan`]. It works out what each source claims
//! (`claims`) and which tags are releases, and makes each version from the best of those (`versions`).

mod claims;
mod dates;
mod shared;
mod untagged;
mod versions;
mod witnesses;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

pub use self::claims::{CUT_OFF_ADVICE, Texts};
pub use self::shared::keep_own_entries;
use super::history::History;
use super::tags;
use crate::model::snapshot::Snapshot;
use crate::model::{Claim, NotesFile, Origin, Reason, Reasons, VersionRow};
use crate::sources::Locator;
use crate::version::{Scheme, Version};

/// A project as it is stored, with what this run has learned about each source.
#[derive(Debug, Clone, Default)]
pub struct Project {
    pub sources: Vec<Source>,
    pub versions: Vec<VersionRow>,
}

/// The project's git history.
pub struct Repository {
    /// An index into the sources.
    pub source: usize,
    pub snapshot: Snapshot,
}

impl Repository {
    /// Of two clones the one that is further on tells the history, and the other adds the tags that it lacks.
    pub fn join(self, other: Self) -> Self {
        let is_stale = other.snapshot.continues(&self.snapshot) && !self.snapshot.continues(&other.snapshot);
        let (mut best, other) = if is_stale { (other, self) } else { (self, other) };
        best.snapshot.keep_deleted_tags_of(&other.snapshot);
        best
    }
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

    /// The claims that it will have, as far as that can be told before the tags and the scheme are known.
    fn coming_claims(&self, policy: Policy) -> Vec<&Claim> {
        let (earlier, readings) = match &self.update {
            Update::Read(reading) if policy.prunes => (&[][..], std::slice::from_ref(reading)),
            Update::Read(reading) => (&self.claims[..], std::slice::from_ref(reading)),
            Update::Reparsed(readings) => (&[][..], &readings[..]),
            Update::Removed => (&[][..], &[][..]),
            _ => (&self.claims[..], &[][..]),
        };
        let in_turn = earlier.iter().chain(readings.iter().flat_map(|reading| &reading.claims));
        BTreeMap::from_iter(in_turn.map(|claim| ((&claim.version.text, &claim.file), claim))).into_values().collect()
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
    /// The source does not list every release, so one that it lacks may still exist.
    pub is_partial: bool,
    /// The repository was last read on a work branch, and HEAD does not descend from that.
    pub has_left_a_work_branch: bool,
    /// An older relhist kept less of the source, so what this adds to stored releases is no news.
    pub fills_in_the_past: bool,
    /// By file, for those that were read before and could be cut off unnoticed.
    pub texts: BTreeMap<Option<NotesFile>, Texts>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub run_id: i64,
    /// Take the sources as they are, and delete what they no longer list.
    pub prunes: bool,
    /// Work out every version's entries again, also where its claims are the same.
    pub rewrites_all: bool,
}

pub struct Plan {
    pub scheme: Scheme,
    /// One for each of the project's sources.
    pub sources: Vec<SourcePlan>,
    /// In version order.
    pub versions: Vec<VersionPlan>,
    /// Indexes into the stored versions.
    pub removed: Vec<usize>,
    pub history: Option<History>,
    /// About the choice of tags.
    pub warning: Option<String>,
    /// Why the highest version may not be the latest release.
    pub doubt: Option<String>,
    /// Why tags and headings were taken or passed over.
    pub reasons: Vec<Reason>,
}

impl Plan {
    pub fn claim(&self, witness: Witness) -> &Claim {
        &self.sources[witness.source].claims[witness.claim]
    }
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
    /// An index into the sources: the one that tells of it.
    pub source: usize,
    /// The claims that give its entries: the best one or the parts of one release, and then any guides.
    pub witnesses: Vec<Witness>,
    /// The claims that lost. They may still know more of a pull request.
    pub outranked: Vec<Witness>,
    /// Where nobody wrote notes, what it brought.
    pub commits: Option<Commits>,
    /// An index into the history's tags.
    pub tag: Option<usize>,
    /// Its entries must be worked out and compared with the stored ones.
    pub needs_entries: bool,
    /// It was pending, and this run learns that it is out.
    pub is_just_released: bool,
    pub reasons: Reasons,
}

#[derive(Debug)]
pub struct Commits {
    /// Indexes into what the history has merged.
    pub merged: Vec<usize>,
    pub are_news: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Witness {
    /// Indexes into the sources, and into that one's planned claims.
    pub source: usize,
    pub claim: usize,
    /// What it adds is news, and not history that is filled in late.
    pub brings_news: bool,
}

pub fn plan(mut project: Project, repository: Option<Repository>, policy: Policy) -> Plan {
    let mut scheme = scheme_of(&project.sources, policy);
    let mut choice = tags::Choice::default();
    let tagged = repository.map(|Repository { source, snapshot }| {
        let claims = project.sources.iter().flat_map(|source| source.coming_claims(policy));
        let listed = claims.filter(|claim| claim.origin != Origin::Guide && !claim.is_from_a_tag());
        let listed = Vec::from_iter(listed.map(|claim| (&claim.version, claim.released_on)));
        let is_given = project.sources.iter().any(|source| source.scheme.is_some());
        choice = tags::choose(&snapshot, &listed, Some(scheme).filter(|&it| is_given || it != Scheme::Semantic));
        scheme = choice.scheme;
        let history = History::new(snapshot, std::mem::take(&mut choice.tags));
        Tagged { source, history, disowns_files: choice.disowns_changelog, is_in_doubt: choice.doubt.is_some() }
    });
    let tags::Choice { warning, doubt, mut reasons, .. } = choice;
    rekey(&mut project, scheme);
    let tags = tagged.as_ref().map_or(&[][..], |tagged| &tagged.history.tags);
    let sources = claims::plan(&project.sources, tags, policy);
    let (versions, removed) = versions::plan(&project, &sources, tagged.as_ref(), scheme, policy, &mut reasons);
    let (scheme, history) = (named_scheme(scheme, &versions), tagged.map(|tagged| tagged.history));
    Plan { scheme, sources, versions, removed, history, warning, doubt, reasons: reasons.0 }
}

/// A repository whose tags are chosen.
struct Tagged {
    source: usize,
    history: History,
    /// Its changelog is another package's.
    disowns_files: bool,
    /// Some of its releases may have tags that were left out.
    is_in_doubt: bool,
}

/// What the user says, else the scheme that most claims show. A file that shows nothing special has no vote.
fn scheme_of(sources: &[Source], policy: Policy) -> Scheme {
    let sources = || sources.iter().filter(|source| !matches!(source.update, Update::Removed));
    let given = sources().filter(|source| source.scheme.is_some());
    if let Some(source) = given.min_by_key(|source| (source.is_gone, Reverse(source.priority), &source.locator)) {
        return source.scheme.unwrap_or(Scheme::Semantic);
    }
    let votes = sources().flat_map(|source| source.coming_claims(policy)).map(|claim| claim.scheme);
    let votes =
        votes.filter(|scheme| !matches!(scheme, Scheme::Semantic | Scheme::Calendar)).sorted().dedup_with_count();
    votes.max().map_or(Scheme::Semantic, |(_, scheme)| scheme)
}

/// Gives every claim its key in the project's scheme. The stored versions keep theirs, to show what changes.
fn rekey(project: &mut Project, scheme: Scheme) {
    for source in &mut project.sources {
        let readings = match &mut source.update {
            Update::Read(reading) => std::slice::from_mut(reading),
            Update::Reparsed(readings) => readings,
            _ => &mut [],
        };
        let read = readings.iter_mut().flat_map(|reading| &mut reading.claims);
        source.claims.iter_mut().chain(read).for_each(|claim| claim.rekey(scheme));
    }
}

/// A project whose newest version is a date has calendar versions, whatever it began with. They sort alike.
fn named_scheme(scheme: Scheme, versions: &[VersionPlan]) -> Scheme {
    let newest = versions.iter().map(|planned| &planned.row.version).rfind(|version| !version.is_unreleased());
    if scheme == Scheme::Semantic && newest.is_some_and(Version::is_calendar) { Scheme::Calendar } else { scheme }
}

#[cfg(test)]
mod tests;
