//! Ingests the notes of each bump: the package's own changelog, else its repository, and then that one's release pages.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::coverage::{self, Coverage, Extent, Release};
use super::release_pages::ReleasePages;
use super::{Reviewer, Scratch};
use crate::error::{Error, Result};
use crate::ingest::{self, Event, Options, Request, Spec};
use crate::packages::{Bump, Home, Package, Step, Whereabouts};
use crate::sources::git::{Address, Refresh, Selection};
use crate::sources::remote::Remote;

const ADVICE: &str = "if its tags or notes are elsewhere, say where in a [[package]] table";

/// The search for the notes of a bump whose versions can be put in order.
pub struct Search<'a> {
    /// In the scratch store.
    project: String,
    /// The lower version first.
    ends: [&'a Package; 2],
    pub whereabouts: Whereabouts,
    /// The packages of one repository share its address, so that it is fetched once.
    pub repository: Option<Result<Address>>,
    pub releases: Vec<Release>,
    extent: Extent,
    failures: Vec<String>,
}

impl Search<'_> {
    pub fn options(&self) -> Options {
        Options::for_package(&self.project, self.ends[0].ecosystem)
    }
}

impl Reviewer<'_> {
    /// In the order of `bumps`.
    pub(super) fn gather_notes(&self, scratch: &Scratch, bumps: &[Bump]) -> Result<Vec<Extent>> {
        let refresh = if self.is_offline { Refresh::Never } else { Refresh::IfMissing };
        let (mut repositories, mut uses_of_name) = (BTreeMap::new(), HashMap::new());
        let start = |bump| {
            let ends = ordered_ends(bump)?;
            let (name, whereabouts) = (&bump.package().name, self.finder.find(bump.package()));
            let repository = repositories.entry(whereabouts.home.clone());
            let repository = repository.or_insert_with_key(|home| home.repository(self.config_folder, refresh)).clone();
            let project = match uses_of_name.entry(name.to_lowercase()).and_modify(|uses| *uses += 1).or_insert(1) {
                1 => name.clone(),
                uses => format!("{name} ({uses})"),
            };
            let (releases, extent, failures) = Default::default();
            Ok(Search { project, ends, whereabouts, repository, releases, extent, failures })
        };
        let mut searches: Vec<Result<Search, &str>> = bumps.iter().map(start).collect();

        self.ingest(scratch, &mut searches, |search| {
            // What was shipped is the text of that very release, so it outranks the repository's.
            let options = Options { priority: Some(1), ..search.options() };
            Vec::from_iter(search.whereabouts.shipped.iter().map(|file| Spec::new(file, options.clone(), None)))
        })?;
        // What a package ships may be no changelog at all, and its repository is read then anyway.
        searches.iter_mut().flatten().for_each(|search| search.failures.clear());
        self.ingest(scratch, &mut searches, |search| Some(self.home(search)))?;
        if let Some(mut pages) = ReleasePages::new(scratch.folder.path()).filter(|_| !self.is_offline) {
            self.ingest(scratch, &mut searches, |search| pages.source(search).transpose())?;
        }
        Ok(bumps.iter().zip(searches).map(|(bump, search)| conclude(bump, search)).collect())
    }

    /// Ingests what `sources_of` has for the searches that are not settled, in one run, and judges them anew.
    fn ingest<Sources: IntoIterator<Item = Result<Spec>>>(
        &self,
        scratch: &Scratch,
        searches: &mut [Result<Search, &str>],
        mut sources_of: impl FnMut(&Search) -> Sources,
    ) -> Result<()> {
        let (mut specs, mut by_project) = (Vec::new(), HashMap::new());
        for search in searches.iter_mut().flatten().filter(|search| !search.extent.is_certain()) {
            let earlier = specs.len();
            for source in sources_of(search) {
                match source {
                    Ok(spec) => specs.push(spec),
                    Err(error) => search.failures.push(error.message),
                }
            }
            if specs.len() > earlier {
                by_project.insert(search.project.clone(), search);
            }
        }
        let by_project = RefCell::new(by_project);
        let request = Request { specs, store: Some(&scratch.path), ..Request::default() };
        ingest::ingest(&request, &|event| match event {
            Event::Progress { source, .. } => (self.progress)(source),
            Event::Failure { source, project: Some(project), error } => {
                if let Some(search) = by_project.borrow_mut().get_mut(project) {
                    search.failures.push(format!("{source}: {error}"));
                }
            }
            _ => {}
        })?;
        for search in by_project.into_inner().into_values() {
            search.releases = scratch.releases(&search.project)?;
            let ends = search.ends.map(Package::release);
            search.extent = coverage::judge(&search.releases, ends, self.ecosystem.scheme());
        }
        Ok(())
    }

    fn home(&self, search: &Search) -> Result<Spec> {
        let home = &search.whereabouts.home;
        if matches!(home, Home::Configured(source) if self.is_offline && Remote::parse(source).is_some()) {
            return Err(Error::failed("its source is on the network; run without --offline"));
        }
        let selection = Selection { only_between: true, ..search.whereabouts.selection(&search.ends) };
        Spec::of_home(home, search.repository.clone(), Options { selection, ..search.options() }, self.config_folder)
    }
}

/// The error says why there are no notes to look for.
fn ordered_ends<'a>(bump: &Bump<'a>) -> Result<[&'a Package; 2], &'static str> {
    let ends = match (bump.from, bump.to) {
        (Some(from), Some(to)) if bump.step() == Step::Downgrade => [to, from],
        (Some(from), Some(to)) => [from, to],
        (None, _) => return Err("new here, so there is nothing to compare"),
        (_, None) => return Err("no longer used"),
    };
    match ends.map(Package::parsed) {
        [Some(low), Some(high)] if low.sort_key < high.sort_key => Ok(ends),
        [Some(_), Some(_)] => Err("the same release, built from other sources"),
        _ => Err("its versions cannot be put in order"),
    }
}

fn conclude(bump: &Bump, search: Result<Search, &str>) -> Extent {
    let mut extent = match search {
        Err(reason) => Extent { notes: vec![reason.to_owned()], ..Extent::default() },
        Ok(Search { project, mut extent, failures, .. }) => {
            match extent.coverage {
                Coverage::None if failures.is_empty() => extent.notes.push(ADVICE.to_owned()),
                Coverage::None => extent.notes.clear(),
                _ if bump.step() == Step::Downgrade => extent.notes.push("the counts are of what it undoes".to_owned()),
                _ => {}
            }
            extent.notes.extend(failures);
            Extent { project: Some(project).filter(|_| extent.coverage != Coverage::None), ..extent }
        }
    };
    if let (Some(from), Some(to)) = (bump.from, bump.to)
        && [from, to].iter().any(|end| end.commit.is_some() && end.named_commit().is_none())
    {
        let [from, to] = [from, to].map(|end| format!("{:.12}", end.commit.as_ref().unwrap_or(&end.version)));
        extent.coverage = extent.coverage.min(Coverage::Partial);
        extent.notes.push(format!("locked to a commit, which no notes describe; see `git log {from}..{to}`"));
    }
    extent
}
