//! Gathers what the store and a run know of one project: all that its plan needs, and its writing after that.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::discover::Input;
use super::load::{Evidence, NewBytes, Package, text_of};
use super::options::Options;
use super::plan::{self, Reading, Texts, Update};
use crate::error::Result;
use crate::model::{Claim, Origin, Release, Warning};
use crate::sources::Locator;
use crate::store::{Project, StoredSource, Writer};
use crate::version::Scheme;

pub struct ProjectUpdate {
    pub name: String,
    /// None for a new project.
    pub stored: Option<Project>,
    pub members: Vec<Member>,
    /// One for each member.
    pub sources: Vec<plan::Source>,
    /// What has been parsed so far, by member and snapshot.
    pub parsed: FxHashMap<(usize, Option<i64>), Parsed>,
    places: FxHashMap<(Locator, Option<String>), usize>,
    homes: FxHashSet<String>,
}

/// One of the project's sources.
pub struct Member {
    /// None for a new one.
    pub row: Option<StoredSource>,
    pub locator: Locator,
    pub key: Option<String>,
    pub home: Option<String>,
    pub options: Options,
    pub read: Option<Read>,
}

/// What is recorded of a source that this run has parsed.
pub struct Read {
    /// What messages call it.
    pub shown: String,
    pub format: &'static str,
    pub role: Origin,
    /// None after a reparse.
    pub bytes: Option<Rc<NewBytes>>,
    pub warnings: Vec<Warning>,
    /// A source with several packages counts as read only once.
    pub counts_as_read: bool,
}

/// One package of one snapshot.
#[derive(Default)]
pub struct Parsed {
    /// By the text of their versions.
    pub releases: FxHashMap<String, Release>,
    pub evidence: Option<Evidence>,
}

impl From<Package> for Parsed {
    fn from(package: Package) -> Self {
        Self {
            releases: package.releases.into_iter().map(|release| (release.version.text.clone(), release)).collect(),
            evidence: package.evidence,
        }
    }
}

impl ProjectUpdate {
    pub fn start(store: &Writer, name: &str) -> Result<Self> {
        let stored = store.project_named(name)?;
        let rows = stored.as_ref().map_or(Ok(Vec::new()), |project| store.sources_of(project.id))?;
        let name = stored.as_ref().map_or(name, |project| &project.name).to_owned();
        let (members, sources, parsed, places, homes) = Default::default();
        let mut update = Self { name, stored, members, sources, parsed, places, homes };
        for row in rows {
            let index = update.place_of(&row.locator, row.package.as_deref());
            update.describe(index, Options::of(&row).unwrap_or_default(), row.home.as_deref());
            let source = &mut update.sources[index];
            (source.is_gone, source.snapshot_id, source.claims) =
                (row.is_gone, row.snapshot_id, store.claims_of(row.id)?);
            update.members[index].row = Some(row);
        }
        Ok(update)
    }

    /// The index of this source among the members. A new one is added.
    pub fn place_of(&mut self, locator: &Locator, key: Option<&str>) -> usize {
        let key = key.map(str::to_owned);
        let index = *self.places.entry((locator.clone(), key.clone())).or_insert(self.members.len());
        if index == self.members.len() {
            let (locator, options) = (locator.clone(), Options::default());
            self.sources.push(plan::Source::new(locator.clone()));
            self.members.push(Member { row: None, locator, key, home: None, options, read: None });
        }
        index
    }

    pub fn describe(&mut self, index: usize, options: Options, home: Option<&str>) {
        self.sources[index].priority = options.priority.unwrap_or(0);
        self.sources[index].scheme = options.version_scheme.as_deref().and_then(Scheme::from_name);
        self.homes.extend(home.map(str::to_owned));
        (self.members[index].options, self.members[index].home) = (options, home.map(str::to_owned));
    }

    /// Takes one package of an input's new bytes. `last_line` is its content's.
    pub fn add(&mut self, store: &Writer, input: &Input, mut package: Package, read: Read, last_line: Option<u32>) {
        let index = self.place_of(&input.locator, package.key.as_deref());
        let claims = std::mem::take(&mut package.claims);
        let bytes = read.bytes.as_deref();
        let texts = bytes.zip(last_line).and_then(|(bytes, line)| self.texts(store, index, bytes, line, &claims));
        let is_partial = bytes.is_some_and(|bytes| bytes.answer.is_partial);
        self.sources[index].update = Update::Read(Reading { snapshot_id: None, claims, is_partial, texts });
        self.parsed.insert((index, None), package.into());
        self.describe(index, input.options.clone(), input.home_place());
        self.members[index].read = Some(read);
    }

    /// What the plan needs to tell whether a stored source was cut off.
    fn texts(&self, store: &Writer, index: usize, bytes: &NewBytes, last_line: u32, claims: &[Claim]) -> Option<Texts> {
        let row = self.members[index].row.as_ref()?;
        let previous_id = row.snapshot_id.filter(|_| row.options.as_ref() == Some(&bytes.snapshot.options));
        let earlier = earlier_texts(store, row.snapshot_id, &self.sources[index].claims, claims, last_line);
        Some(Texts { now: text_of(&bytes.snapshot)?, last_line, earlier, previous_id })
    }

    /// Why the package may not join the project, if there is a reason.
    pub fn objection(&self, input: &Input, package: &Package, is_name_inferred: bool) -> Option<String> {
        let scheme = self.sources.iter().find_map(|source| Some(source.latest_claims().first()?.scheme))?;
        if !scheme.orders_like(package.scheme) {
            return Some(format!(
                "project `{}` has {} versions and this source has {} ones; give it a project of its own with --project",
                self.name,
                scheme.name(),
                package.scheme.name()
            ));
        }
        input.home_place().filter(|home| is_name_inferred && !self.homes.contains(*home))?;
        // A checkout and its repository's releases word one version differently, and are still one project.
        let rivals = self.members.iter().zip(&self.sources);
        let rivals = rivals.filter(|(member, _)| member.home.is_some() && member.locator.is_same_kind(&input.locator));
        let is_telling =
            |claim: &&Claim| claim.entry_count > 0 && claim.is_released() && claim.origin != Origin::Commits;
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

    /// The members that stay, those of the highest priority first.
    fn ranked(&self) -> Vec<usize> {
        let mut indexes: Vec<usize> =
            (0..self.sources.len()).filter(|&index| !matches!(self.sources[index].update, Update::Removed)).collect();
        indexes.sort_by_key(|&index| {
            (Reverse(self.sources[index].priority), self.sources[index].is_gone, &self.sources[index].locator)
        });
        indexes
    }

    /// The member whose git history is the project's, and its snapshot. Of several, that is the one read last.
    pub fn repository_source(&self) -> Option<(usize, Option<i64>)> {
        let snapshot_of = |index: usize| {
            let source = &self.sources[index];
            source.snapshot_id.filter(|_| !matches!(source.update, Update::Read(_)))
        };
        let repositories =
            self.ranked().into_iter().filter(|&index| matches!(self.sources[index].locator, Locator::Git(_)));
        let best = repositories
            .min_by_key(|&index| (Reverse(self.sources[index].priority), snapshot_of(index).map(Reverse)))?;
        Some((best, snapshot_of(best)))
    }

    pub fn has_repository_update(&self) -> bool {
        self.sources
            .iter()
            .any(|source| matches!(source.locator, Locator::Git(_)) && !matches!(source.update, Update::None))
    }

    /// What the user says that bare references link to.
    pub fn given_repository(&self) -> Option<String> {
        self.ranked().into_iter().find_map(|index| self.members[index].options.repository.clone())
    }

    pub fn has_updates(&self) -> bool {
        self.sources.iter().any(|source| !matches!(source.update, Update::None))
    }
}

/// The texts of the snapshot before, and of the one that the `stored` claim on the last release of `claims` is from.
pub fn earlier_texts(
    store: &Writer,
    previous_id: Option<i64>,
    stored: &[Claim],
    claims: &[Claim],
    last_line: u32,
) -> Vec<(i64, String)> {
    let last = claims.iter().find(|claim| claim.line == last_line);
    let on_last = last.and_then(|last| stored.iter().find(|claim| claim.version.sort_key == last.version.sort_key));
    let mut ids: Vec<i64> = previous_id.into_iter().chain(on_last.and_then(|claim| claim.snapshot_id)).collect();
    ids.dedup();
    ids.into_iter().filter_map(|id| Some((id, text_of(&store.snapshot(id).ok()?)?))).collect()
}
