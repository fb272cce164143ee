//! Ingests the notes of each bump: the package's own changelog, else its repository, and then that one's release pages.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::Value;
use tempfile::NamedTempFile;

use super::coverage::{self, Coverage, Extent, Release};
use super::{Reviewer, Scratch};
use crate::error::{Error, Result};
use crate::ingest::{self, Event, Options, Request, Spec};
use crate::packages::{Bump, Home, Package, Step, Whereabouts};
use crate::sources::git::{Address, Refresh, Selection};
use crate::sources::remote::{Client, Fetched, Remote};

const ADVICE: &str = "if its tags or notes are elsewhere, say where in a [[package]] table";

/// The search for the notes of a bump whose versions can be put in order.
struct Search<'a> {
    /// In the scratch store.
    project: String,
    /// The lower version first.
    ends: [&'a Package; 2],
    whereabouts: Whereabouts,
    /// The packages of one repository share its address, so that it is fetched once.
    repository: Option<Result<Address>>,
    releases: Vec<Release>,
    extent: Extent,
    failures: Vec<String>,
}

impl Search<'_> {
    fn options(&self) -> Options {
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

/// Release pages on GitHub: fetched once for a repository, and shared out to its packages.
struct ReleasePages<'a> {
    client: Client,
    /// Where each package's share is written.
    folder: &'a Path,
    by_repository: HashMap<String, Result<Vec<Value>>>,
}

impl<'a> ReleasePages<'a> {
    /// None without a token, since the limit for requests is then soon met.
    fn new(folder: &'a Path) -> Option<Self> {
        let client = Client::default();
        client.has_github_token().then(|| Self { client, folder, by_repository: HashMap::new() })
    }

    /// A file with the pages of this package's tags, each under its bare version.
    fn source(&mut self, search: &Search) -> Result<Option<Spec>> {
        let Search { repository: Some(Ok(repository)), releases, whereabouts, .. } = search else { return Ok(None) };
        let locator = repository.locator();
        let Some(name) = locator.strip_prefix("git:https://github.com/") else { return Ok(None) };
        let pages = self.by_repository.entry(name.to_owned()).or_insert_with(|| fetch_pages(&self.client, name));
        let pages = pages.as_ref().map_err(|error| error.clone().at("its release pages were not read"))?;
        let by_tag: HashMap<&str, &str> =
            releases.iter().filter_map(|release| Some((release.tag.as_deref()?, release.version.as_str()))).collect();
        // If git could not say which tags are the package's, only the user's prefix or the root's plain tags are safe.
        let prefix = whereabouts.tag_prefix.as_deref().or(whereabouts.folder.is_none().then_some(""));
        let own = |page: &Value| {
            let tag = page["tag_name"].as_str()?;
            let version = match by_tag.get(tag) {
                Some(version) => version,
                None => tag.strip_prefix(prefix.filter(|_| by_tag.is_empty())?)?.trim_start_matches('v'),
            };
            let mut page = version.starts_with(|c: char| c.is_ascii_digit()).then(|| page.clone())?;
            page["tag_name"] = version.into();
            Some(page)
        };
        let own: Vec<Value> = pages.iter().filter_map(own).collect();
        if own.is_empty() {
            return Ok(None);
        }
        let (_, file) = NamedTempFile::new_in(self.folder)?.keep().map_err(|failure| failure.error)?;
        std::fs::write(&file, Value::from(own).to_string())?;
        Spec::new(&file, Options { input_format: Some("github".to_owned()), ..search.options() }, None).map(Some)
    }
}

fn fetch_pages(client: &Client, repository: &str) -> Result<Vec<Value>> {
    let mut pages = Vec::new();
    if let Some(Ok(remote)) = Remote::parse(&format!("github:{repository}"))
        && let Fetched::Changed { bytes, .. } = client.fetch(&remote, None, Options::default().max_size())?
    {
        for list in serde_json::Deserializer::from_slice(&bytes).into_iter::<Vec<Value>>() {
            pages.extend(list.map_err(|error| Error::failed(format!("not a list of releases: {error}")))?);
        }
    }
    Ok(pages)
}
