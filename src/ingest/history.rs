//! Takes one project through plan and apply. Every command that changes a store's history does it here.

use super::apply::{self, Part, Work};
use super::load::{Kept, digest_of};
use super::plan::{self, Plan, Policy};
use super::reporter::Reporter;
use super::settings;
use super::update::{Parsed, ProjectUpdate};
use crate::enrich::{self, Enricher, Settings};
use crate::error::Result;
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
        digest_of((enrich::REVISION, &self.settings.people, self.settings.corrections_of(project)))
    }

    pub fn update(&mut self, mut update: ProjectUpdate, mode: Mode, reporter: &mut Reporter) -> Result<()> {
        let stored_versions =
            update.stored.as_ref().map_or(Ok(Vec::new()), |project| self.store.versions_of(project))?;
        let is_outdated = update.stored.as_ref().is_none_or(|project| self.is_outdated(project));
        let project = plan::Project {
            sources: std::mem::take(&mut update.sources),
            versions: stored_versions.iter().map(|stored| stored.row.clone()).collect(),
            tags: Vec::new(),
        };
        let rewrites_all = is_outdated || mode.distrusts_rows;
        let plan = plan::plan(project, Policy { run_id: self.store.run_id(), prunes: mode.prunes, rewrites_all });
        let parts = self.parts_for(&plan, &mut update, reporter);
        update.parsed.clear();
        self.has_written = true;
        let enricher = Enricher::new(&update.name, plan.scheme, &self.settings);
        let enrichment_digest = self.enrichment_digest(&update.name);
        let work = Work {
            update: &update,
            plan: &plan,
            stored_versions,
            enricher,
            enrichment_digest,
            rewrites_all,
            distrusts_rows: mode.distrusts_rows,
        };
        apply::apply(&mut self.store, &work, parts, reporter)
    }

    /// For each planned version that needs entries, the releases that give them. Those that this run has not parsed
    /// come from the kept bytes, and if these cannot be read, the version keeps the entries that it has.
    fn parts_for(&mut self, plan: &Plan, update: &mut ProjectUpdate, reporter: &Reporter) -> Vec<Option<Vec<Part>>> {
        let mut part = |witness: &plan::Witness| {
            let (member, claim) =
                (&update.members[witness.source], &plan.sources[witness.source].claims[witness.claim]);
            let parsed = update.parsed.entry((witness.source, claim.snapshot_id)).or_insert_with(|| {
                let kept =
                    claim.snapshot_id.map(|id| self.kept.take(&self.store, id, &member.locator, member.key.as_deref()));
                let kept = kept.transpose().unwrap_or_else(|error| {
                    reporter.mention(&member.locator.to_string(), format!("its entries stay as they are: {error}"));
                    None
                });
                kept.and_then(|kept| kept.package).map(Parsed::from).unwrap_or_default()
            });
            Some(Part { release: parsed.releases.remove(&claim.version.text)?, witness: *witness })
        };
        let parts = |version: &plan::VersionPlan| match version.needs_entries {
            true => version.witnesses.iter().map(&mut part).collect(),
            false => None,
        };
        plan.versions.iter().map(parts).collect()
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
