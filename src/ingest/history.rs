//! Takes one project through plan and apply. Every command that changes a store's history does it here.

use super::apply::{self, Part, Work};
use super::load::{Kept, digest_of};
use super::plan::{self, Plan, Policy, VersionPlan, Witness};
use super::reporter::Reporter;
use super::settings;
use super::update::{Member, Parsed, ProjectUpdate};
use crate::error::Result;
use crate::reconcile::history as git;
use crate::reconcile::{self, Enricher, Settings};
use crate::store::{Project, Writer};

/// A store's open transaction, with what its projects' updates share.
pub struct History {
    pub store: Writer,
    pub kept: Kept,
    settings: Settings,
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

impl History {
    pub fn new(store: Writer) -> Result<Self> {
        let settings = settings::kept(&store)?;
        Ok(Self { store, kept: Kept::default(), settings, has_new_settings: false, has_written: false })
    }

    /// Whether the project's rows were made with other rules or settings than today's.
    pub fn is_outdated(&self, project: &Project) -> bool {
        project.enrichment_digest != Some(self.enrichment_digest(&project.name))
    }

    fn enrichment_digest(&self, project: &str) -> i64 {
        digest_of((reconcile::REVISION, &self.settings.people, self.settings.corrections_of(project)))
    }

    pub fn update(&mut self, mut update: ProjectUpdate, mode: Mode, reporter: &mut Reporter) -> Result<()> {
        let stored_versions =
            update.stored.as_ref().map_or(Ok(Vec::new()), |project| self.store.versions_of(project))?;
        let evidence =
            update.repository_source().and_then(|place| self.parsed(&mut update, place, reporter).evidence.take());
        let (git, url) = evidence.map(|evidence| (evidence.history, evidence.url)).unzip();
        let repository = update.given_repository().or(url.flatten());
        // What git or the user says may bear on any entry.
        let rewrites_all = mode.distrusts_rows
            || update.has_repository_update()
            || update.stored.as_ref().is_none_or(|stored| self.is_outdated(stored) || stored.repository != repository);

        let project = plan::Project {
            sources: std::mem::take(&mut update.sources),
            versions: stored_versions.iter().map(|stored| stored.row.clone()).collect(),
            tags: git.iter().flat_map(git::History::tags).cloned().collect(),
        };
        let plan = plan::plan(project, Policy { run_id: self.store.run_id(), prunes: mode.prunes, rewrites_all });
        let parts = plan.versions.iter().map(|version| self.parts_of(version, &plan, &mut update, reporter)).collect();
        update.parsed.clear();

        let work = Work {
            update: &update,
            plan: &plan,
            stored_versions,
            enricher: Enricher::new(&update.name, plan.scheme, &self.settings, git.as_ref(), repository.as_deref()),
            enrichment_digest: self.enrichment_digest(&update.name),
            rewrites_all,
            distrusts_rows: mode.distrusts_rows,
        };
        self.has_written = true;
        apply::apply(&mut self.store, &work, parts, reporter)
    }

    /// The releases that give a version its entries. None if it keeps those that it has.
    fn parts_of(
        &mut self,
        version: &VersionPlan,
        plan: &Plan,
        update: &mut ProjectUpdate,
        reporter: &Reporter,
    ) -> Option<Vec<Part>> {
        let part = |&witness: &Witness| {
            let claim = &plan.sources[witness.source].claims[witness.claim];
            let releases = &mut self.parsed(update, (witness.source, claim.snapshot_id), reporter).releases;
            Some(Part { release: releases.remove(&claim.version.text)?, witness })
        };
        version.needs_entries.then(|| version.witnesses.iter().map(part).collect())?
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
                Ok(kept) => kept.and_then(|kept| kept.package).map(Parsed::from).unwrap_or_default(),
                Err(error) => {
                    reporter.mention(&locator.to_string(), format!("its entries stay as they are: {error}"));
                    Parsed::default()
                }
            }
        })
    }

    /// Drops what nothing needs any more.
    pub fn finish(mut self) -> Result<Writer> {
        if self.has_written {
            self.store.drop_unused_snapshots()?;
            self.store.drop_unused_people()?;
            self.store.mark_bots(|name| self.settings.is_bot(name))?;
        }
        Ok(self.store)
    }
}
