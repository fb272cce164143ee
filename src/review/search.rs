//! Finds the notes of one bump: in the package's own changelog, else in its repository, with its release pages.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use super::cache::{self, Cache};
use super::coverage::Coverage;
use super::findings::Findings;
use super::release_pages::ReleasePages;
use crate::error::{Error, Result};
use crate::ingest::{self, Event, Options, Request, Spec};
use crate::model::Origin;
use crate::packages::{Bump, Ecosystem, Home, Package, Step, Whereabouts};
use crate::sources::git::{self, Refresh, Selection};
use crate::sources::read;
use crate::sources::remote::{Client, Remote};

pub struct Settings<'a> {
    pub ecosystem: Ecosystem,
    pub is_offline: bool,
    /// What the paths of `[[package]]` tables are relative to.
    pub config_folder: &'a Path,
}

/// What all workers share.
pub struct Search<'a> {
    settings: &'a Settings<'a>,
    client: Client,
    cache: Option<Cache>,
}

/// What the packages of one home share, so that it is fetched once.
pub struct Visit<'a> {
    search: &'a Search<'a>,
    home: &'a Home,
    repository: Option<Result<git::Address>>,
    release_pages: OnceCell<Result<ReleasePages>>,
}

impl<'a> Search<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, client: Client::from_env(), cache: Cache::open() }
    }

    pub fn visit(&'a self, home: &'a Home) -> Visit<'a> {
        let refresh = if self.settings.is_offline { Refresh::Never } else { Refresh::IfMissing };
        let repository = home.repository(self.settings.config_folder, refresh);
        Visit { search: self, home, repository, release_pages: OnceCell::new() }
    }
}

impl Visit<'_> {
    /// Whatever goes wrong is a note on the package, and no failure of the review.
    pub fn findings(&self, bump: &Bump, whereabouts: &Whereabouts) -> Findings {
        let (Some(from), Some(to)) = (bump.from, bump.to) else {
            let reason = if bump.to.is_some() { "new here, so there is nothing to compare" } else { "no longer used" };
            return Findings::none(reason);
        };
        let is_downgrade = bump.step() == Step::Downgrade;
        let ends = if is_downgrade { [to, from] } else { [from, to] };
        let mut findings = match ends.map(Package::parsed) {
            [Some(low), Some(high)] if low.sort_key < high.sort_key => self.search(ends, whereabouts),
            [Some(_), Some(_)] => Findings::none("the same release, built from other sources"),
            _ => Findings::none("its versions cannot be put in order"),
        };
        if ends.iter().any(|end| end.commit.is_some() && end.named_commit().is_none()) {
            let [from, to] = [from, to].map(|end| format!("{:.12}", end.commit.as_ref().unwrap_or(&end.version)));
            findings.coverage = findings.coverage.min(Coverage::Partial);
            findings.notes.push(format!("locked to a commit, which no notes describe; see `git log {from}..{to}`"));
        }
        if is_downgrade && findings.coverage != Coverage::None {
            findings.notes.push("the counts are of what the downgrade undoes".to_owned());
        }
        findings
    }

    fn search(&self, ends: [&Package; 2], whereabouts: &Whereabouts) -> Findings {
        let bump = format!("{} {ends:?}", self.search.settings.ecosystem.name());
        let cache = self.search.cache.as_ref();
        let bytes = whereabouts.shipped.as_ref().and_then(|file| read::file(file, Options::default().max_size()).ok());
        let digest = bytes.map(|bytes| blake3::hash(&bytes).to_string());
        let of_shipped = digest.as_ref().map(|digest| {
            let read_it = || (read(self.shipped(ends, whereabouts), ends).unwrap_or_default(), true);
            cache::get_or_make(cache, &format!("shipped {bump}"), || digest.clone(), read_it)
        });
        let of_shipped = match of_shipped {
            Some(findings) if findings.is_certain() => return findings,
            // One that has nothing of the bump may be of another version, or no changelog at all.
            other => other.filter(|findings| findings.coverage != Coverage::None),
        };

        // Only a fetched copy has a time of its last change. The user's own files and checkouts are read each time.
        let fetched_at = || git::updated_at(self.repository.as_ref()?.as_ref().ok()?);
        let state = || format!("{whereabouts:?} {digest:?} {:?} {}", fetched_at(), self.github().is_some());
        cache::get_or_make(cache, &bump, state, || {
            let (findings, has_failed) = self.search_home(ends, whereabouts, of_shipped);
            let is_final = findings.is_certain() && !has_failed && fetched_at().is_some();
            (findings, is_final)
        })
    }

    /// Also says whether a source has failed.
    fn search_home(
        &self,
        ends: [&Package; 2],
        whereabouts: &Whereabouts,
        of_shipped: Option<Findings>,
    ) -> (Findings, bool) {
        let shipped = || self.shipped(ends, whereabouts).filter(|_| of_shipped.is_some()).into_iter();
        let (mut findings, has_home) = match read(shipped().chain([self.home_source(ends, whereabouts)]), ends) {
            Ok(findings) => (findings, true),
            Err(error) => (of_shipped.clone().unwrap_or_default().with_note(error.message), false),
        };

        let has_bare_commits = findings.releases.iter().any(|it| it.is_new() && it.has_only(Origin::Commits));
        if let Some(remote) = self.github().filter(|_| has_bare_commits || findings.coverage != Coverage::Full) {
            let with_pages = || {
                let pages = self.release_pages.get_or_init(|| ReleasePages::fetch(&self.search.client, &remote));
                let pages = pages.as_ref().map_err(Error::clone)?;
                let Some(file) = pages.of_package(&findings.releases, whereabouts)? else { return Ok(None) };
                let options = Options { input_format: Some("github".to_owned()), ..self.options(ends) };
                let home = has_home.then(|| self.home_source(ends, whereabouts));
                read(shipped().chain(home).chain([Spec::new(file.path(), options, None)]), ends).map(Some)
            };
            match with_pages() {
                Ok(better) => findings = better.filter(|it| it.coverage > Coverage::None).unwrap_or(findings),
                Err(error) => return (findings.with_note(format!("its release pages were not read: {error}")), true),
            }
        }
        if has_home && findings.coverage == Coverage::None {
            findings = findings.with_note("if its tags or notes are elsewhere, say where in a [[package]] table");
        }
        (findings, !has_home)
    }

    fn options(&self, ends: [&Package; 2]) -> Options {
        Options::for_package(&ends[0].name, self.search.settings.ecosystem)
    }

    /// What was shipped is the text of that very release, so it outranks the repository's.
    fn shipped(&self, ends: [&Package; 2], whereabouts: &Whereabouts) -> Option<Result<Spec>> {
        let options = Options { priority: Some(1), ..self.options(ends) };
        whereabouts.shipped.as_ref().map(|file| Spec::new(file, options, None))
    }

    fn home_source(&self, ends: [&Package; 2], whereabouts: &Whereabouts) -> Result<Spec> {
        let Settings { is_offline, config_folder, .. } = *self.search.settings;
        let selection = Selection { only_between: true, ..whereabouts.selection(&ends) };
        if matches!(self.home, Home::Configured(source) if is_offline && Remote::parse(source).is_some()) {
            return Err(Error::failed("its source is on the network; run without --offline"));
        }
        Spec::of_home(self.home, self.repository.clone(), Options { selection, ..self.options(ends) }, config_folder)
    }

    /// The repository's release pages, if it is on GitHub and there is a token; without one, the limit is soon met.
    fn github(&self) -> Option<Remote> {
        let locator = self.repository.as_ref()?.as_ref().ok()?.locator();
        let repository = locator.strip_prefix("git:https://github.com/")?.trim_end_matches(".git");
        let may_ask = !self.search.settings.is_offline && self.search.client.has_github_token();
        Remote::parse(&format!("github:{repository}"))?.ok().filter(|_| may_ask)
    }
}

/// Reads the sources as one project, in memory. Fails if any of them does.
fn read(specs: impl IntoIterator<Item = Result<Spec>>, ends: [&Package; 2]) -> Result<Findings> {
    let request = Request { specs: specs.into_iter().collect::<Result<_>>()?, ..Request::default() };
    let failure = RefCell::new(None);
    let outcome = ingest::ingest(&request, &|event| {
        if let Event::Failure { source, error } = event {
            failure.replace(Some(error.clone().at(source)));
        }
    })?;
    match (failure.into_inner(), outcome.memory) {
        (None, Some(store)) => Findings::read(store, ends.map(Package::release)),
        (failure, _) => Err(failure.unwrap_or_else(|| Error::failed("no release was found"))),
    }
}
