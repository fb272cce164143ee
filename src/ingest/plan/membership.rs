//! Which project a source belongs to: the name that it suggests, and whether a stored project of that name is the
//! same. A repository is known by its history, and a file by what it says.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::past::Past;
use super::{Member, ProjectUpdate};
use crate::error::Result;
use crate::ingest::discover::{Input, Inputs, Options};
use crate::ingest::load::{Content, Known, Package};
use crate::model::snapshot::Snapshot;
use crate::model::{Claim, Origin};
use crate::sources::Locator;
use crate::sources::git::{self, Address};
use crate::store::{StoredSource, Writer};

pub struct Name {
    pub text: String,
    /// Taken from a folder, a repository or a tag, which an unrelated project may share.
    pub is_inferred: bool,
}

/// `row` is what the store has of this package of this input. `fallback` is for a source that has no name of its own.
pub fn name_of(
    input: &Input,
    content: &Content,
    package: &Package,
    row: Option<&StoredSource>,
    fallback: Option<&str>,
) -> Option<Name> {
    let given = input.options.project.as_deref().map(str::trim);
    let around = input.home.as_ref().map(|home| home.name.as_str());
    let certain = |text: &str| Name { text: text.to_owned(), is_inferred: false };
    // `jq-1.7` in the repository `jq` is a tag of the project itself.
    let own = package
        .name
        .as_deref()
        .filter(|own| ![given, around].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(own)));
    // As a Debian changelog does.
    let declared = package.name.as_deref().filter(|_| content.role == Origin::Changelog && package.key.is_none());
    let name = match (given, own, declared) {
        (Some(given), Some(own), None) if content.packages.len() > 1 => certain(&format!("{given}/{own}")),
        (Some(name), ..) | (None, _, Some(name)) => certain(name),
        (None, own, None) => Name { text: own.or(around).or(fallback)?.to_owned(), is_inferred: true },
    };
    // The name may be another only by circumstance: a second package has joined the source, or a folder was renamed.
    // The package then stays where it is, or its history would be stored twice.
    let may_drift = input.locator != Locator::Stdin && (name.is_inferred || package.key.is_some());
    let stored = row.and_then(|row| row.project.as_ref()).filter(|_| may_drift);
    Some(stored.map_or(name, |(_, stored)| certain(stored)))
}

/// The stored source that has the package's history under another address. One that has moved gets the new address, and
/// any other is a second clone.
///
/// Forks share a first commit too, so one that the same run names, or that has gone its own way, is another repository.
pub fn same_repository<'a>(
    store: &Writer,
    known: &'a Known,
    inputs: &Inputs,
    input: &Input,
    snapshot: &Snapshot,
) -> Result<Option<&'a StoredSource>> {
    let (Some(root), identity) = (snapshot.root_commit(), input.options.identity()) else { return Ok(None) };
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
        let has_moved = is_gone || (is_url(&row.locator) && is_url(&input.locator));
        is_continued.then_some((row, has_moved))
    };
    let found =
        known.all().filter(is_related).filter_map(continued).min_by_key(|(row, has_moved)| (!has_moved, row.id));
    if let Some((row, true)) = found {
        store.rename_source(&row.locator, &input.locator, input.home_place())?;
    }
    Ok(found.map(|(row, _)| row))
}

impl ProjectUpdate {
    /// Why the package may not join the project, if there is a reason.
    pub fn objection(
        &self,
        inputs: &Inputs,
        input: &Input,
        package: &Package,
        is_name_inferred: bool,
    ) -> Option<String> {
        let name = &self.name;
        let scheme = self.sources.iter().find_map(|source| Some(source.latest_claims().first()?.scheme));
        if let Some((scheme, own)) = scheme.zip(package.claims.first()).filter(|(it, own)| !it.orders_like(own.scheme))
        {
            let (scheme, own) = (scheme.name(), own.scheme.name());
            return Some(format!(
                "project `{name}` has {scheme} versions and this source has {own} ones; give it a project of its own with --project"
            ));
        }
        let is_known =
            self.homes.contains(input.home_place()?) || self.members.iter().any(|it| it.locator == input.locator);
        if is_known || !is_name_inferred || self.members.is_empty() {
            return None;
        }
        let conflict = self.other_entries(input, package).or_else(|| self.other_history(inputs, input, package))?;
        Some(format!(
            "project `{name}` has {conflict}; give --project {name} if this is the same project, or another name if not"
        ))
    }

    /// The members' claims that have written notes, by their versions' sort keys, each with the digest of its text.
    fn texts(&self, is_wanted: impl Fn(&Member) -> bool) -> HashMap<&String, Vec<(i64, &Member)>> {
        let members = self.members.iter().zip(&self.sources).filter(|(member, _)| is_wanted(member));
        let texts = members.flat_map(|(member, source)| {
            let claims = source.claims.iter().chain(source.latest_claims()).filter(has_notes);
            claims.map(move |claim| (&claim.version.sort_key, (claim.text_digest, member)))
        });
        texts.into_group_map()
    }

    /// A checkout and its release pages word one version differently, so only sources of one kind are compared.
    fn other_entries(&self, input: &Input, package: &Package) -> Option<String> {
        let texts = self.texts(|member| {
            member.home.is_some() && member.locator.is_same_kind(&input.locator) && !input.locator.is_git()
        });
        package.claims.iter().filter(has_notes).find_map(|claim| {
            let others = texts.get(&claim.version.sort_key)?;
            let (_, other) =
                others.first().filter(|_| others.iter().all(|(digest, _)| *digest != claim.text_digest))?;
            let home = other.home.as_deref().filter(|home| !home.is_empty()).unwrap_or(".");
            Some(format!("other entries for {}, from {home}", claim.version.text))
        })
    }

    /// Repositories, and the checkouts that files lie in, are unrelated if they start with different commits.
    fn other_history(&self, inputs: &Inputs, input: &Input, package: &Package) -> Option<String> {
        // A copy of a changelog may lie in any checkout.
        let texts = self.texts(|member| !member.locator.is_git() || !input.locator.is_git());
        let is_a_copy = |claim: &Claim| {
            texts.get(&claim.version.sort_key).is_some_and(|texts| texts.iter().any(|(it, _)| *it == claim.text_digest))
        };
        if package.claims.iter().any(is_a_copy) {
            return None;
        }
        let root_around = |locator: &Locator, home: Option<&str>| {
            git::root_commit_around(&inputs.locate(locator.file().and(home)?.as_ref())?)
        };
        let own = package.snapshot.as_ref().and_then(Snapshot::root_commit).map(str::to_owned);
        let own = own.or_else(|| root_around(&input.locator, input.home_place()))?;
        let mut unrelated = None;
        for member in self.members.iter().unique_by(|member| &member.home) {
            let read = member.read.as_ref().and_then(|read| read.root_commit.clone());
            let root = read.or_else(|| member.row.as_ref()?.root_commit.clone());
            match root.or_else(|| root_around(&member.locator, member.home.as_deref())) {
                Some(root) if root == own => return None,
                root => unrelated = unrelated.or(root.map(|_| &member.locator)),
            }
        }
        Some(format!("another history, from {}", unrelated?))
    }
}

fn has_notes(claim: &&Claim) -> bool {
    claim.entry_count > 0 && claim.is_released() && claim.origin != Origin::Guide
}
