//! Reads a repository with the `git` program. The user's own repositories are never changed.

mod address;
mod cache;
mod changelogs;
mod command;
mod excerpt;
mod log;
mod package;
mod paths;
mod repository;
mod revision;
mod signatures;
mod trees;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use self::address::{Address, Refresh};
pub use self::cache::cache_folder;
use self::changelogs::{MISSING, Search};
use self::command::is_complaint;
use self::repository::{Refs, Repository};
pub use self::revision::{file_at, root_commit_around};
use self::trees::Tree;
use super::remote::Fetched;
use crate::error::{Error, Result};
use crate::model::snapshot::{self, Snapshot};
use crate::parallel;
use crate::reconcile::tags::{self, Tag};
use crate::version::{Scheme, Version};

type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// Gives the bytes of a snapshot. Errors leave it to the caller to name the source.
///
/// `etag` and `previous` are what an earlier call gave. Its commits are not read again, and its deleted tags stay.
pub fn fetch(
    address: &Address,
    selection: &Selection,
    etag: Option<&str>,
    previous: &dyn Fn() -> Option<Vec<u8>>,
    max_size: u64,
    progress: Progress,
) -> Result<Fetched> {
    let repository = Repository::open(address, selection, max_size, progress)?;
    let read = || read(&repository, etag, previous, progress);
    let Some(copy) = &repository.copy else { return read() };
    copy.refresh(|| has_known_versions(&repository).unwrap_or(false)).map_err(|error| {
        if address.path().is_some() { error.at("the remote that has this clone's trees") } else { error }
    })?;
    match read() {
        Err(error) if is_complaint(&error) => copy.repair().and_then(|()| read()),
        outcome => outcome,
    }
}

fn has_known_versions(repository: &Repository) -> Result<bool> {
    let refs = Refs::read(repository)?;
    let package = package::find(repository, &repository.tree(refs.head.as_deref())?)?;
    let tags = tags::choose(&Snapshot { package, tags: refs.tags, ..Snapshot::default() }, &[], None).tags;
    let known = repository.selection.known_keys();
    Ok(!known.is_empty() && known.iter().all(|key| tags.iter().any(|tag| tag.version.sort_key == *key)))
}

fn read(
    repository: &Repository,
    etag: Option<&str>,
    previous: &dyn Fn() -> Option<Vec<u8>>,
    progress: Progress,
) -> Result<Fetched> {
    let (Repository { git, selection, url, .. }, refs) = (repository, Refs::read(repository)?);
    let state = format!("{}{}{selection:?}{url:?}{}", snapshot::FORMAT, snapshot::LOG_REVISION, refs.listing);
    let new_etag = blake3::hash(state.as_bytes()).to_hex().to_string();
    if etag == Some(&new_etag) {
        return Ok(Fetched::Unchanged);
    }
    if refs.head.is_none() && refs.tags.is_empty() {
        return Err(Error::failed("the repository has no commits, or its HEAD names a branch that does not exist"));
    }

    progress("reading commits");
    repository.borrow_trees()?;
    let (head, lacking) = match repository.tree(refs.head.as_deref()) {
        Err(error) if is_complaint(&error) && git.is_partial_clone() => (Tree::new(), Some("the tree of HEAD")),
        head => (head?, None),
    };
    // Reading afresh is the cure for kept bytes that are damaged.
    let previous = previous().and_then(|bytes| Snapshot::from_bytes(&bytes).ok());
    let mut snapshot = take_snapshot(repository, refs, &head, previous.as_ref())?;
    previous.iter().for_each(|previous| snapshot.keep_deleted_tags_of(previous));
    let is_a_sequel = previous.as_ref().is_some_and(|it| !it.is_outdated() && snapshot.continues(it));
    parallel::discard(previous);
    let lacking = snapshot.passed_over.iter().find(|file| file.rule == MISSING).map(|file| &*file.path).or(lacking);
    let lacking = lacking.map(|file| format!("{file} is not in this partial clone, so its notes were not read"));
    // Without an etag, the next run looks again for what was missing.
    let etag = lacking.is_none().then_some(new_etag);
    let warnings: Vec<String> = repository.warning.map(str::to_owned).into_iter().chain(lacking).collect();
    let bytes = snapshot.to_bytes()?;
    parallel::discard(snapshot);
    Ok(Fetched::Changed { bytes, etag, is_partial: !warnings.is_empty(), warnings, is_a_sequel })
}

fn take_snapshot(
    repository: &Repository,
    mut refs: Refs,
    head: &Tree,
    previous: Option<&Snapshot>,
) -> Result<Snapshot> {
    let Repository { git, selection, url, .. } = repository;
    let (mut package, known) = (package::find(repository, head)?, selection.known_keys());
    let bounds = known.first().zip(known.last()).filter(|_| selection.only_between);
    let is_wanted = |tag: &Tag| {
        bounds.is_none_or(|(low, high)| (low..=high).contains(&&tag.version.in_scheme(Scheme::Semantic).sort_key))
    };
    let tip = refs.head.clone().filter(|_| bounds.is_none());
    // Only a whole history that kept as much of each commit can be built on.
    let previous = previous.filter(|previous| previous.head.is_some() && tip.is_some() && !previous.is_outdated());
    if let Some(old) = previous.map(|previous| &previous.package).filter(|old| old.folder == package.folder) {
        (package.former_folders, package.left_root_with) = (old.former_folders.clone(), old.left_root_with.clone());
    } else if let Some(tip) = &tip {
        package::follow_moves(git, tip, &mut package)?;
    }
    let previous = previous.filter(|previous| previous.package == package);
    let outline = Snapshot { package: package.clone(), head: tip, tags: refs.tags.clone(), ..Snapshot::default() };
    let stretch = bounds.map(|_| tags::choose(&outline, &[], None).tags.into_iter().filter(is_wanted).collect());

    let (log, search) = parallel::join(
        || log::read(repository, outline, stretch, previous),
        || {
            refs.add_dates(git)?;
            Search::at_head(repository, &package, head, previous.filter(|previous| previous.tags == refs.tags))
        },
    );
    let (search, (log, alarming)) = (search?, log?);
    let mut snapshot = Snapshot { tags: refs.tags, url: url.clone(), ..log };
    let (findings, notes) =
        parallel::join(|| paths::look_up(git, &snapshot, &alarming), || search.finish(&snapshot, is_wanted));
    findings.into_iter().for_each(|finding| finding.add_to(&mut snapshot.commits));
    (snapshot.files, snapshot.passed_over) = notes?;
    snapshot.is_on_a_work_branch = refs.head.map_or(Ok(false), |head| repository::is_on_a_work_branch(git, &head))?;
    Ok(snapshot)
}

fn too_large(what: &str, max_size: u64) -> Error {
    Error::failed(format!("{what} larger than the limit of {max_size} bytes; raise it with --max-size"))
}

/// The part of a repository that is one project. The default is the whole of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The folder of one package in a monorepo.
    pub path: Option<String>,
    pub tag_prefix: Option<String>,
    /// The name under which the package is published, which leads to its folder and its tags.
    pub package: Option<String>,
    /// Versions that the package is known to have, as from a lock file.
    pub known_versions: Vec<String>,
    /// Only the history between the known versions is wanted.
    pub only_between: bool,
    /// Versions that have no tag, each with the start of its commit's hash, as Go's pseudo-versions give it.
    pub extra_tags: Vec<(String, String)>,
    /// What `--project` says. The project's tags and its folder may have that name.
    #[serde(skip)]
    pub project: Option<String>,
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        *self == Self::default()
    }

    /// The sort keys of the known versions, in order.
    fn known_keys(&self) -> Vec<String> {
        let versions = self.known_versions.iter().filter_map(|text| Version::parse(text, Scheme::Semantic));
        versions.map(|version| version.sort_key).sorted().collect()
    }
}
