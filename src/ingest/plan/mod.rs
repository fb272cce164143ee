//! The third stage of a run: says which project each source belongs to, and gathers all that the store and the run know
//! of that project, for `reconcile`.

mod membership;
mod past;

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::membership::{name_of, same_repository};
use self::past::{Past, State, end_as_before};
use super::discover::{Input, Options};
use super::load::{NewBytes, Package, Read};
use crate::error::Result;
use crate::model::snapshot::Snapshot;
use crate::model::{NotesFile, Release};
use crate::reconcile::releases::{self, Reading, Update};
use crate::sources::Locator;
use crate::store::{Project, StoredSource, Writer};
use crate::version::Scheme;

pub struct ProjectUpdate {
    pub name: String,
    /// None for a new project.
    pub stored: Option<Project>,
    pub members: Vec<Member>,
    /// One for each member.
    pub sources: Vec<releases::Source>,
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

/// One package of one snapshot.
#[derive(Default)]
pub struct Parsed {
    /// By their files and the text of their versions.
    pub releases: FxHashMap<(Option<NotesFile>, String), Release>,
    pub snapshot: Option<Snapshot>,
}

impl From<Package> for Parsed {
    fn from(Package { releases, claims, snapshot, .. }: Package) -> Self {
        Self {
            releases: claims.into_iter().map(|claim| (claim.file, claim.version.text)).zip(releases).collect(),
            snapshot,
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
            self.sources.push(releases::Source::new(locator.clone()));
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

    /// Takes one package of an input's new bytes.
    pub fn add(&mut self, store: &Writer, input: &Input, parsed: (Package, Read), prunes: bool) -> Result<()> {
        let (mut package, mut read) = parsed;
        let index = self.place_of(&input.locator, package.key.as_deref());
        let is_partial = read.bytes.as_ref().is_some_and(|bytes| bytes.answer.is_partial);
        let mut reading = Reading { claims: package.claims.clone(), is_partial, ..Reading::default() };
        let row = self.members[index].row.as_ref();
        // Where a repository only has further commits, and no file may be cut off, there is nothing to compare.
        let only_goes_on = |(previous_id, new): &(i64, Rc<NewBytes>)| {
            new.answer.builds_on == Some(*previous_id) && end_as_before(&package.claims, &self.sources[index].claims)
        };
        let compared = row.and_then(|row| row.snapshot_id).zip(read.bytes.clone()).filter(|pair| !only_goes_on(pair));
        if let Some((previous_id, new)) = compared {
            let mut past = Past::new(store, input.locator.is_git(), &self.sources[index].claims);
            let now = match &package.snapshot {
                Some(snapshot) => State::of_repository(snapshot, &input.options),
                None => read.last_line.map(|_| State::of(&new.snapshot, false)).unwrap_or_default(),
            };
            reading.texts = past.texts(now, &package.claims, read.last_line, Some(previous_id));
            if row.is_some_and(|row| row.options.as_ref() != Some(&new.snapshot.options)) {
                reading.texts.values_mut().for_each(|texts| texts.previous_id = None);
            }
            if let Some(now) = &mut package.snapshot
                && let Some(before) = &past.state(previous_id).snapshot
            {
                reading.has_left_a_work_branch = before.is_on_a_work_branch && !now.continues(before);
                reading.fills_in_the_past = before.is_outdated();
                if (is_partial || !prunes) && has_regained_tags(now, before) {
                    let (snapshot, digest, answer) =
                        (new.snapshot.with_bytes(&now.to_bytes()?), new.digest.clone(), new.answer.clone());
                    read.bytes = Some(Rc::new(NewBytes { snapshot, digest, answer }));
                }
            }
        }
        self.sources[index].update = Update::Read(reading);
        self.describe(index, input.options.clone(), input.home_place());
        self.note_parsed(index, None, package, read);
        Ok(())
    }

    fn note_parsed(&mut self, index: usize, snapshot_id: Option<i64>, package: Package, read: Read) {
        let root_commit = package.snapshot.as_ref().and_then(Snapshot::root_commit).map(str::to_owned);
        self.members[index].read = Some(Read { root_commit, ..read });
        self.parsed.insert((index, snapshot_id), package.into());
    }

    /// The members that stay, those of the highest priority first.
    fn ranked(&self) -> impl Iterator<Item = usize> {
        let staying = self.sources.iter().positions(|source| !matches!(source.update, Update::Removed));
        staying.sorted_by_key(|&index| {
            (Reverse(self.sources[index].priority), self.sources[index].is_gone, &self.sources[index].locator)
        })
    }

    /// The members that are repositories, each with its snapshot: those of the highest priority, then those read last.
    pub fn repositories(&self) -> Vec<(usize, Option<i64>)> {
        let with_snapshot = |index: usize| {
            let source = &self.sources[index];
            (index, source.snapshot_id.filter(|_| !matches!(source.update, Update::Read(_))))
        };
        let all = self.ranked().filter(|&index| self.sources[index].locator.is_git()).map(with_snapshot);
        all.sorted_by_key(|&(index, id)| (Reverse(self.sources[index].priority), id.map(Reverse))).collect()
    }

    /// What the user says that bare references link to.
    pub fn given_repository(&self) -> Option<String> {
        self.ranked().find_map(|index| self.members[index].options.repository.clone())
    }

    pub fn has_updates(&self) -> bool {
        self.sources.iter().any(|source| !matches!(source.update, Update::None))
    }
}

/// Gives `now` the tags that were deleted since `before`, since a release is history.
fn has_regained_tags(now: &mut Snapshot, before: &Snapshot) -> bool {
    let count = now.tags.len();
    now.keep_deleted_tags_of(before);
    now.tags.len() > count
}
