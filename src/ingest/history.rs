//! Brings the store's versions in line with what their sources claim.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::content::{Content, Digested};
use super::cut_off::{self, ends_within, is_bare_heading, is_cut_short};
use super::matching::match_entries;
use super::regroup::regroup;
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::store::{Claim, Project, Standing, Writer};

/// A snapshot's releases for one package, by sort key.
type Releases = Rc<FxHashMap<String, Digested>>;

pub struct History {
    pub store: Writer,
    /// Projects whose changes must be worked out again.
    touched: BTreeMap<i64, Project>,
    /// The few snapshots that were parsed last, by id and package.
    parsed: Vec<((i64, Option<String>), Releases)>,
    /// Rewrites rows even where digests say that they are right.
    pub distrusts_rows: bool,
}

/// One source of one project, as it is now.
pub struct Source<'a> {
    pub project: &'a Project,
    pub id: i64,
    pub snapshot_id: i64,
    pub package: Option<&'a str>,
}

const MAX_PARSED: usize = 4;

impl History {
    pub fn new(store: Writer) -> Self {
        Self { store, touched: BTreeMap::new(), parsed: Vec::new(), distrusts_rows: false }
    }

    /// Records what a source says now. What it no longer says stays, unless it `prunes`.
    pub fn update(&mut self, source: &Source, mut releases: Vec<Digested>, prunes: bool) -> Result<Vec<Warning>> {
        let mut old: BTreeMap<String, Claim> =
            self.store.claims_of_source(source.id)?.into_iter().map(|claim| (claim.sort_key.clone(), claim)).collect();
        let warnings = if prunes { Vec::new() } else { self.withhold_cut_off(source, &mut releases, &old) };
        let mut keys = Vec::new();
        for release in &releases {
            let claim = claim_of(release, source, self.store.run_id(), old.remove(release.sort_key()).as_ref());
            self.store.put_claim(source.project.id, &claim)?;
            keys.push(claim.sort_key);
        }
        for (key, claim) in old {
            if prunes || claim.is_unreleased() {
                self.store.drop_claim(source.project.id, &claim)?;
            }
            // Also those that stay, since the source's priority may be another now.
            keys.push(key);
        }
        self.parsed.clear();
        self.remember((source.snapshot_id, source.package.map(str::to_owned)), releases);
        keys.iter().try_for_each(|key| self.settle(source.project, key))?;
        Ok(warnings)
    }

    /// Drops those claims of these sources that `is_dropped` picks.
    pub fn retract(
        &mut self,
        project: &Project,
        source_ids: &[i64],
        is_dropped: impl Fn(&Claim) -> bool,
    ) -> Result<()> {
        let mut claims = Vec::new();
        for &id in source_ids {
            claims.extend(self.store.claims_of_source(id)?.into_iter().filter(&is_dropped));
        }
        claims.iter().try_for_each(|claim| self.store.drop_claim(project.id, claim))?;
        claims.iter().try_for_each(|claim| self.settle(project, &claim.sort_key))
    }

    pub fn drop_sources(&mut self, project: &Project, source_ids: &[i64]) -> Result<()> {
        self.retract(project, source_ids, |_| true)?;
        self.touched.insert(project.id, project.clone());
        source_ids.iter().try_for_each(|&id| self.store.drop_source(id))
    }

    /// Works out the changes of every project that was touched, and drops what nothing needs any more.
    pub fn finish(mut self, drops_people: bool) -> Result<Writer> {
        self.parsed.clear();
        for project in self.touched.values() {
            regroup(&mut self.store, project)?;
            self.store.drop_project_without_sources(project.id)?;
        }
        if !self.touched.is_empty() || self.store.counts.sources_read > 0 {
            self.store.drop_unused_snapshots()?;
        }
        if drops_people {
            self.store.drop_unused_people()?;
        }
        Ok(self.store)
    }

    /// Takes out the releases that lost their end or all their entries, so that the stored ones stay.
    /// This is for a source that also changed elsewhere; one that was only cut off does not get this far.
    fn withhold_cut_off(
        &mut self,
        source: &Source,
        releases: &mut Vec<Digested>,
        old: &BTreeMap<String, Claim>,
    ) -> Vec<Warning> {
        let last_line = releases.iter().map(|digested| digested.release.line).max();
        let has_lost_versions =
            releases.iter().filter(|digested| old.contains_key(digested.sort_key())).count() < old.len();
        let mut warnings = Vec::new();
        for digested in std::mem::take(releases) {
            let release = &digested.release;
            let is_last = Some(release.line) == last_line;
            let ends_within =
                |claim: &Claim| ends_within(&self.store, &digested, source.snapshot_id, claim.snapshot_id);
            let is_cut = match old.get(digested.sort_key()) {
                None if !(is_last && has_lost_versions) => false,
                None => {
                    (is_bare_heading(&digested) && !releases.is_empty())
                        || old.values().max_by_key(|claim| claim.seen_run_id).is_some_and(ends_within)
                }
                Some(claim) if claim.digest == digested.digest || !(is_last || release.entries.is_empty()) => false,
                Some(claim) => (is_last && ends_within(claim)) || self.is_shorter_than_claimed(&digested, claim),
            };
            if is_cut && !release.version.is_unreleased() {
                warnings.push(cut_off::warning(release));
            } else {
                releases.push(digested);
            }
        }
        warnings
    }

    fn is_shorter_than_claimed(&mut self, digested: &Digested, claim: &Claim) -> bool {
        let is_cut = |stored: Releases| stored.get(&claim.sort_key).is_some_and(|whole| is_cut_short(digested, whole));
        // Kept bytes that cannot be read must not stop the file that replaces them.
        claim.entry_count >= digested.release.entries.len() as i64 && self.releases_of(claim).is_ok_and(is_cut)
    }

    /// Makes one version's rows those of its best claim.
    pub fn settle(&mut self, project: &Project, sort_key: &str) -> Result<()> {
        let claims = self.store.claims_on_version(project.id, sort_key)?;
        let stored = self.store.version(project.id, sort_key)?;
        let Some(best) = claims.first() else {
            self.touched.insert(project.id, project.clone());
            return stored.map_or(Ok(()), |(id, _)| self.store.drop_version(id));
        };
        let standing = Standing {
            source_id: best.source_id,
            released_on: claims.iter().find_map(|claim| claim.released_on.clone()),
            is_yanked: claims.iter().any(|claim| claim.is_yanked),
            line: best.line,
            digest: best.digest,
        };
        match &stored {
            Some((id, old)) if old.digest == standing.digest && !self.distrusts_rows => {
                if *old != standing {
                    self.store.restate_version(*id, old, &standing)?;
                }
                if old.released_on == standing.released_on {
                    return Ok(());
                }
            }
            _ => {
                let releases = self.releases_of(best)?;
                let outdated = || {
                    Error::failed(format!(
                        "{}: a version is no longer found in its kept source; run `relhist ingest --reparse`",
                        project.name
                    ))
                };
                self.write(project, stored.map(|(id, _)| id), releases.get(sort_key).ok_or_else(outdated)?, &standing)?;
            }
        }
        self.touched.entry(project.id).or_insert_with(|| project.clone());
        Ok(())
    }

    fn write(&mut self, project: &Project, id: Option<i64>, digested: &Digested, standing: &Standing) -> Result<()> {
        let (entries, digests) = (&digested.release.entries, &digested.entry_digests);
        let old = id.map_or(Ok(Vec::new()), |id| self.store.entries_of(id))?;
        let id = self.store.put_version(id, project.id, &digested.release, standing)?;
        let found = if old.is_empty() { vec![None; entries.len()] } else { match_entries(&old, entries, digests) };
        let mut is_kept = vec![false; old.len()];
        for (new, index) in found.iter().enumerate().filter_map(|(new, index)| Some((new, (*index)?))) {
            is_kept[index] = true;
            if old[index].digest != digests[new] || self.distrusts_rows {
                self.store.rewrite_entry(id, &old[index], &entries[new], digests[new])?;
            } else if old[index].line != entries[new].line {
                self.store.move_entry(old[index].id, entries[new].line)?;
            }
        }
        old.iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| !is_kept)
            .try_for_each(|(entry, _)| self.store.drop_entry(entry))?;
        let added = (0..entries.len()).filter(|&new| found[new].is_none()).map(|new| (&entries[new], digests[new]));
        self.store.add_entries(project.id, id, added)
    }

    fn releases_of(&mut self, claim: &Claim) -> Result<Releases> {
        let key = (claim.snapshot_id, claim.package.clone());
        match self.parsed.iter().position(|(parsed, _)| *parsed == key) {
            Some(place) => {
                self.parsed[place..].rotate_left(1);
                Ok(self.parsed[self.parsed.len() - 1].1.clone())
            }
            None => {
                let content = Content::from_snapshot(&self.store.snapshot(claim.snapshot_id)?)?;
                Ok(self.remember(key, content.into_releases(claim.package.as_deref())))
            }
        }
    }

    fn remember(&mut self, key: (i64, Option<String>), releases: Vec<Digested>) -> Releases {
        if self.parsed.len() == MAX_PARSED {
            self.parsed.remove(0);
        }
        let releases: Releases =
            Rc::new(releases.into_iter().map(|digested| (digested.sort_key().to_owned(), digested)).collect());
        self.parsed.push((key, releases.clone()));
        releases
    }
}

pub fn claim_of(digested: &Digested, source: &Source, run_id: i64, earlier: Option<&Claim>) -> Claim {
    let release = &digested.release;
    Claim {
        sort_key: digested.sort_key().to_owned(),
        source_id: source.id,
        snapshot_id: source.snapshot_id,
        released_on: release.released_on.map(|date| date.to_string()),
        is_yanked: release.is_yanked,
        has_heading: release.has_heading,
        line: release.line,
        entry_count: release.entries.len() as i64,
        digest: digested.digest,
        text_digest: digested.text_digest,
        changed_run_id: earlier
            .filter(|earlier| earlier.digest == digested.digest)
            .map_or(run_id, |earlier| earlier.changed_run_id),
        seen_run_id: run_id,
        package: source.package.map(str::to_owned),
        origin: None,
    }
}
