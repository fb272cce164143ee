//! Whether a source belongs to a stored project. A repository is known by its history, and a file by what it says.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::reading::Past;
use super::{Member, ProjectUpdate};
use crate::ingest::discover::{Input, Inputs, Options};
use crate::ingest::load::{Known, Package};
use crate::model::snapshot::Snapshot;
use crate::model::{Claim, Origin};
use crate::sources::Locator;
use crate::sources::git::Address;
use crate::store::{StoredSource, Writer};

/// The stored source that is the same repository as a new one.
pub struct Predecessor<'a> {
    pub row: &'a StoredSource,
    /// The new source takes its place. Otherwise they are two clones.
    pub has_moved: bool,
}

/// Forks share a first commit too, so one that the same run names, or that has gone its own way, is another repository.
pub fn predecessor<'a>(
    store: &Writer,
    known: &'a Known,
    inputs: &Inputs,
    input: &Input,
    snapshot: &Snapshot,
) -> Option<Predecessor<'a>> {
    let (root, identity) = (snapshot.root_commit()?, input.options.identity());
    let is_related = |row: &&StoredSource| {
        row.root_commit.as_deref() == Some(root)
            && !inputs.has(&row.locator)
            && Options::of(row).is_some_and(|own| own.identity() == identity)
    };
    let is_url = |locator: &Locator| {
        Address::parse(&locator.to_string(), None).is_some_and(|own| own.is_ok_and(|own| own.path().is_none()))
    };
    let continued = |row: &'a StoredSource| {
        let Locator::Git(place) = &row.locator else { return None };
        let is_gone = !is_url(&row.locator) && inputs.is_missing(Path::new(place));
        let mut past = Past::new(store, true, &[]);
        let is_continued =
            is_gone || past.state(row.snapshot_id?).snapshot.as_ref().is_some_and(|before| snapshot.continues(before));
        is_continued
            .then_some(Predecessor { row, has_moved: is_gone || (is_url(&row.locator) && is_url(&input.locator)) })
    };
    known.all().filter(is_related).filter_map(continued).min_by_key(|found| (!found.has_moved, found.row.id))
}

impl ProjectUpdate {
    /// Why the package may not join the project, if there is a reason.
    pub fn objection(&self, input: &Input, package: &Package, is_name_inferred: bool) -> Option<String> {
        if let Some(other) =
            package.snapshot.as_ref().filter(|_| is_name_inferred).and_then(|own| self.unrelated_repository(own, input))
        {
            return Some(format!(
                "project `{0}` has another history, from {other}; give --project {0} if this is the same project, or another name if not",
                self.name
            ));
        }
        let first = package.claims.first()?;
        let scheme = self.sources.iter().find_map(|source| Some(source.latest_claims().first()?.scheme))?;
        if !scheme.orders_like(first.scheme) {
            return Some(format!(
                "project `{}` has {} versions and this source has {} ones; give it a project of its own with --project",
                self.name,
                scheme.name(),
                first.scheme.name()
            ));
        }
        input
            .home_place()
            .filter(|home| is_name_inferred && package.snapshot.is_none() && !self.homes.contains(*home))?;
        // A checkout and its repository's releases word one version differently, and are still one project.
        let rivals = self.members.iter().zip(&self.sources);
        let rivals = rivals.filter(|(member, _)| member.home.is_some() && member.locator.is_same_kind(&input.locator));
        let is_telling = |claim: &&Claim| claim.entry_count > 0 && claim.is_released() && claim.origin != Origin::Guide;
        let mut told: FxHashMap<&str, Vec<(i64, &Member)>> = FxHashMap::default();
        for (member, source) in rivals {
            for claim in source.claims.iter().chain(source.latest_claims()).filter(is_telling) {
                told.entry(&claim.version.sort_key).or_default().push((claim.text_digest, member));
            }
        }
        package.claims.iter().filter(is_telling).find_map(|claim| {
            let others = told.get(claim.version.sort_key.as_str())?;
            let (_, other) = others.first().filter(|_| others.iter().all(|(digest, _)| *digest != claim.text_digest))?;
            Some(format!(
                "project `{0}` has other entries for {1}, from {2}; give --project {0} if this is the same project, or another name if not",
                self.name,
                claim.version.text,
                other.home.as_deref().filter(|home| !home.is_empty()).unwrap_or("."),
            ))
        })
    }

    /// One of the project's repositories, if it has some and none starts with the same commit.
    fn unrelated_repository(&self, snapshot: &Snapshot, input: &Input) -> Option<&Locator> {
        let root_of = |member: &Member| {
            let read = member.read.as_ref().and_then(|read| read.root_commit.clone());
            read.or_else(|| member.row.as_ref()?.root_commit.clone())
        };
        let mut repositories = self.members.iter().filter(|member| root_of(member).is_some());
        let is_related =
            |member: &Member| member.locator == input.locator || root_of(member).as_deref() == snapshot.root_commit();
        let first = repositories.clone().next()?;
        (!repositories.any(is_related)).then_some(&first.locator)
    }
}
