//! The open transaction, which takes one project at a time through `reconcile` and into the store. Every command that
//! changes a store's history does it here.

use std::path::Path;
use std::time::Duration;

use super::Reporter;
use crate::digest::digest_of;
use crate::error::{Error, Result};
use crate::ingest::Request;
use crate::ingest::load::Kept;
use crate::ingest::plan::{Member, Parsed, ProjectUpdate};
use crate::ingest::write::{self, Work, settings};
use crate::model::{Release, StoredEntry};
use crate::parallel;
use crate::reconcile::releases::{self, Plan, Policy, Repository, Witness};
use crate::reconcile::{self, Notes, Settings, Testimony};
use crate::sources::paths::file_id;
use crate::store::{self, Project, StoredDerived, StoredVersion, Writer};

/// A store's open transaction, with what its projects' updates share.
pub struct Updater {
    pub store: Writer,
    pub kept: Kept,
    pub settings: Settings,
    /// This run's `relhist.toml` has other people or corrections than it had.
    pub has_new_settings: bool,
    /// Some project was written, so people and kept bytes may be left over.
    has_written: bool,
}

/// How a project is to be updated.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub prunes: bool,
    /// Rewrites rows even where digests say that they are right, as `--reparse` does.
    pub distrusts_rows: bool,
}

/// A project's plan, with what the store has of it.
pub struct Planned {
    pub plan: Plan,
    pub stored_versions: Vec<StoredVersion>,
    /// The address that bare references link to.
    pub repository: Option<String>,
}

impl Updater {
    pub fn new(store: Writer) -> Result<Self> {
        let settings = settings::kept(&store)?;
        Ok(Self { store, kept: Kept::default(), settings, has_new_settings: false, has_written: false })
    }

    /// Whether the project's rows were made with other rules or settings than today's.
    pub fn is_outdated(&self, project: &Project) -> bool {
        project.rules_digest != Some(self.rules_digest(&project.name))
    }

    fn rules_digest(&self, project: &str) -> i64 {
        digest_of((
            reconcile::REVISION,
            &self.settings.people,
            &self.settings.topics,
            self.settings.corrections_of(project),
        ))
    }

    pub fn update(&mut self, mut update: ProjectUpdate, mode: Mode, reporter: &mut Reporter) -> Result<()> {
        let Some((planned, derived)) = self.plan(&mut update, mode, reporter)? else { return Ok(()) };
        // As after a mistyped --tag-prefix.
        let loses_tags = planned.stored_versions.iter().any(|stored| stored.row.tag.is_some()) && !mode.prunes;
        let of_git = update.members.iter().filter(|member| member.locator.is_git());
        let read = of_git.filter_map(|member| member.read.as_ref()).find(|read| read.bytes.is_some());
        if let Some((warning, read)) = planned.plan.warning.as_ref().filter(|_| loses_tags).zip(read) {
            let error = Error::failed(format!("{warning}; the stored releases stay, unless you give --prune"));
            reporter.fail(&read.shown, Some(&update.name), &error);
            return Ok(());
        }
        let (testimony, stored_entries) = self.testimony(&planned, &mut update, reporter)?;
        let listed = reconcile::list(&planned.plan, testimony, &update.name, &self.settings);
        let rules_digest = self.rules_digest(&update.name);
        self.has_written = true;
        let work = Work { update: &update, planned: &planned, listed: &listed, stored_entries, rules_digest, mode };
        write::project(&mut self.store, &work, derived, reporter)?;
        parallel::discard(listed.contents);
        parallel::discard(planned);
        self.store.index_new_entries()
    }

    /// None if what is kept of its repository is damaged: without the tags, a plan would drop releases.
    pub fn plan(
        &mut self,
        update: &mut ProjectUpdate,
        mode: Mode,
        reporter: &Reporter,
    ) -> Result<Option<(Planned, Option<StoredDerived>)>> {
        let stored_versions =
            update.stored.as_ref().map_or(Ok(Vec::new()), |project| self.store.versions_of(project))?;
        let mut clones = Vec::new();
        for place in update.repositories() {
            let Some(snapshot) = self.parsed(update, place, reporter).snapshot.take() else { return Ok(None) };
            clones.push(Repository { source: place.0, snapshot });
        }
        let git = clones.into_iter().reduce(Repository::join);
        let repository = update.given_repository().or_else(|| git.as_ref()?.snapshot.url.clone());
        let has_lost_git = git.is_none() && update.members.iter().any(|member| member.locator.is_git());
        let is_outdated = |stored: &Project| self.is_outdated(stored) || stored.repository != repository;
        let rewrites_all = mode.distrusts_rows || has_lost_git || update.stored.as_ref().is_none_or(is_outdated);
        let versions = stored_versions.iter().map(|stored| stored.row.clone()).collect();
        let project = releases::Project { sources: std::mem::take(&mut update.sources), versions };
        let policy = Policy { run_id: self.store.run_id(), prunes: mode.prunes, rewrites_all };
        // A history takes long to plan, which leaves time to read its rows.
        let stored = update.stored.as_ref().filter(|_| git.is_some());
        let read_stored = || stored.map(|stored| self.store.derived_of(stored.id)).transpose();
        let (plan, derived) = parallel::join(|| releases::plan(project, git, policy), read_stored);
        Ok(Some((Planned { plan, stored_versions, repository }, derived?)))
    }

    /// Also gives the stored entries of each planned version.
    pub fn testimony(
        &mut self,
        Planned { plan, stored_versions, repository }: &Planned,
        update: &mut ProjectUpdate,
        reporter: &Reporter,
    ) -> Result<(Testimony, Vec<Vec<StoredEntry>>)> {
        let (mut notes, mut stored_entries, mut outranked) = (Vec::new(), Vec::new(), Vec::new());
        for versions in plan.versions.chunk_by(|a, b| a.row.version.base_key() == b.row.version.base_key()) {
            for version in versions {
                let told = version.witnesses.iter().map(|&witness| self.release_of(witness, plan, update, reporter));
                let told: Option<Vec<Release>> = version.needs_entries.then(|| told.collect()).flatten();
                let id = version.stored.map(|index| stored_versions[index].id);
                let stored = id.map_or(Ok(Vec::new()), |id| self.store.entries_of(id, told.is_some()))?;
                let as_stored = || Notes::Stored(stored.iter().map(|old| old.entry.clone()).collect());
                notes.push(told.map_or_else(as_stored, Notes::Read));
                stored_entries.push(stored);
            }
            if versions.iter().any(|version| version.needs_entries) {
                let witnesses = versions.iter().flat_map(|version| &version.outranked);
                outranked.extend(witnesses.filter_map(|&witness| self.release_of(witness, plan, update, reporter)));
            }
        }
        update.parsed.clear();
        Ok((Testimony { versions: notes, outranked, repository: repository.clone() }, stored_entries))
    }

    /// None if its kept bytes cannot be read.
    fn release_of(
        &mut self,
        witness: Witness,
        plan: &Plan,
        update: &mut ProjectUpdate,
        reporter: &Reporter,
    ) -> Option<Release> {
        let claim = plan.claim(witness);
        let releases = &mut self.parsed(update, (witness.source, claim.snapshot_id), reporter).releases;
        let release = releases.remove(&(claim.file.clone(), claim.version.text.clone()))?;
        Some(Release { version: claim.version.clone(), ..release })
    }

    /// What a member says in a snapshot. Where this run has not parsed that, it comes from the kept bytes.
    fn parsed<'a>(
        &mut self,
        update: &'a mut ProjectUpdate,
        (index, snapshot_id): (usize, Option<i64>),
        reporter: &Reporter,
    ) -> &'a mut Parsed {
        let Member { locator, key, .. } = &update.members[index];
        update.parsed.entry((index, snapshot_id)).or_insert_with(|| {
            match snapshot_id.map(|id| self.kept.take(&self.store, id, locator, key.as_deref())).transpose() {
                Ok(kept) => kept.map(|(package, _)| package.into()).unwrap_or_default(),
                Err(error) => {
                    reporter.mention(&locator.to_string(), format!("its entries stay as they are: {error}"));
                    Parsed::default()
                }
            }
        })
    }

    /// Drops what nothing needs any more, and settles what concerns the people of all projects.
    pub fn finish(mut self) -> Result<Writer> {
        if self.has_written {
            self.store.drop_unused_snapshots()?;
            self.store.share_handles()?;
            self.store.drop_unused_people()?;
            self.store.name_people()?;
            self.store.mark_bots(|name, works_like_one| self.settings.is_bot(name, works_like_one))?;
        }
        if self.has_written || self.has_new_settings {
            self.store.replace_affiliations(&self.settings.organisations)?;
        }
        Ok(self.store)
    }
}

/// A run's hold on the store, taken when it is first needed, so that a run that stores nothing makes no store.
pub struct Transaction<'a> {
    pub request: &'a Request<'a>,
    wait: Duration,
    pub updater: Option<Updater>,
    /// The file that this run has made, and that nothing has been stored in.
    pub new_file: Option<&'a Path>,
}

impl<'a> Transaction<'a> {
    pub fn new(request: &'a Request, wait: Duration) -> Self {
        Self { request, wait, updater: None, new_file: None }
    }

    pub fn has_begun(&self) -> bool {
        self.updater.is_some()
    }

    pub fn updater(&mut self) -> Result<&mut Updater> {
        let updater = self.updater.take().map_or_else(|| self.begin(), Ok)?;
        Ok(self.updater.insert(updater))
    }

    fn begin(&mut self) -> Result<Updater> {
        let path = self.request.store.filter(|path| !self.request.is_dry_run || path.exists());
        let (mut store, is_new) = match path {
            Some(path) => lock(path, self.wait)?,
            None => (Writer::begin(store::open_in_memory()?)?, false),
        };
        self.new_file = path.filter(|_| is_new && store.run_id() == 0);
        store.start_run()?;
        store.defer_indexes()?;
        let config = self.request.store.zip(self.request.config);
        let has_new_settings = config.map_or(Ok(false), |(path, config)| settings::keep(&store, path, config))?;
        Ok(Updater { has_new_settings, ..Updater::new(store)? })
    }
}

/// Also says whether there was no such file. A first run that stores nothing deletes its file while others wait for
/// it, and those then start again with a new one.
fn lock(path: &Path, wait: Duration) -> Result<(Writer, bool)> {
    loop {
        let is_new = !path.exists();
        let db = store::open_writer(path, wait);
        let opened = file_id(path);
        let store = db.and_then(Writer::begin);
        if file_id(path) == opened && (opened.is_some() || is_new && store.is_err()) {
            return Ok((store?, is_new));
        }
    }
}
