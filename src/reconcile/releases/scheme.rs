//! How a project's versions are ordered.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Policy, Project, Source, Update, VersionPlan};
use crate::version::{Scheme, Version};

/// What the user says, else the scheme that most claims show. A file that shows nothing special has no vote.
pub fn of(sources: &[Source], policy: Policy) -> Scheme {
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
pub fn rekey(project: &mut Project, scheme: Scheme) {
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
pub fn named(scheme: Scheme, versions: &[VersionPlan]) -> Scheme {
    let newest = versions.iter().map(|planned| &planned.row.version).rfind(|version| !version.is_unreleased());
    if scheme == Scheme::Semantic && newest.is_some_and(Version::is_calendar) { Scheme::Calendar } else { scheme }
}
