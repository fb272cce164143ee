//! Reads a repository with the `git` program. The user's own repositories are never changed.

mod address;
mod cache;
mod changed_code;
mod changelogs;
mod command;
mod excerpt;
mod log;
mod moves;
mod network;
mod package;
mod refs;
mod revision;
mod selection;
mod signatures;
mod trees;

use std::thread;

pub use self::address::{Address, Refresh};
use self::address::{Place, Remote};
use self::cache::CachedCopy;
pub use self::cache::cache_folder;
use self::changelogs::{MISSING, Search};
use self::command::Git;
use self::refs::{Refs, Upstream};
pub use self::revision::file_at;
pub use self::selection::Selection;
use self::trees::{Reader, Tree};
use crate::error::{Error, Result};
use crate::forge::web_url;
use crate::model::snapshot::{self, Package, Snapshot};
use crate::reconcile::tags::{self, Tag};
use crate::sources::remote::Fetched;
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
    cache::repairing(address, progress, || fetch_once(address, selection, etag, previous, max_size, progress))
}

fn fetch_once(
    address: &Address,
    selection: &Selection,
    etag: Option<&str>,
    previous: &dyn Fn() -> Option<Vec<u8>>,
    max_size: u64,
    progress: Progress,
) -> Result<Fetched> {
    let (git, copy, upstream) = match &address.0 {
        Place::Folder(folder) => {
            let git = Git::at(folder);
            refs::check_folder(&git, folder)?;
            let upstream = Upstream::read(&git, selection)?;
            (git, None, upstream)
        }
        Place::Remote(remote) => {
            let copy = CachedCopy::of(remote, &address.name())?;
            refresh(&copy, remote, address, selection, max_size, progress)?;
            (copy.git.clone(), Some(copy), Upstream { url: web_url(&remote.url), warning: None })
        }
    };
    let refs = Refs::read(&git, selection)?;
    let state =
        format!("{}{}{selection:?}{:?}{}", snapshot::FORMAT, snapshot::LOG_REVISION, upstream.url, refs.listing);
    let new_etag = blake3::hash(state.as_bytes()).to_hex().to_string();
    if etag == Some(&new_etag) {
        return Ok(Fetched::Unchanged);
    }
    if refs.head.is_none() && refs.tags.is_empty() {
        return Err(Error::failed("the repository has no commits, or its HEAD names a branch that does not exist"));
    }

    progress("reading commits");
    let reader = Reader { git: &git, copy: copy.as_ref(), max_size, progress };
    let head = reader.tree(refs.head.as_deref())?;
    let package = package::find(&reader, &head, address, upstream.url.as_deref(), selection)?;
    // Reading afresh is the cure for kept bytes that are damaged.
    let previous = previous().and_then(|bytes| Snapshot::from_bytes(&bytes).ok());
    let mut snapshot = take_snapshot(&reader, refs, &head, package, selection, previous.as_ref())?;
    if let Some(previous) = &previous {
        snapshot.keep_deleted_tags_of(previous);
    }
    let missing = snapshot.passed_over.iter().find(|file| file.rule == MISSING).map(|file| file.path.as_str());
    let lacking = missing.or(git.lacks_trees().then_some("the tree of HEAD"));
    let lacking = lacking.map(|file| format!("{file} is not in this partial clone, so its notes were not read"));
    let bytes = Snapshot { url: upstream.url, ..snapshot }.to_bytes()?;
    // Without an etag, the next run looks again for what was missing.
    let etag = lacking.is_none().then_some(new_etag);
    let warnings: Vec<String> = upstream.warning.into_iter().chain(lacking).collect();
    Ok(Fetched::Changed { bytes, etag, is_partial: !warnings.is_empty(), warnings })
}

fn refresh(
    copy: &CachedCopy,
    remote: &Remote,
    address: &Address,
    selection: &Selection,
    max_size: u64,
    progress: Progress,
) -> Result<()> {
    let has_known_versions = || {
        let (reader, refs) =
            (Reader { git: &copy.git, copy: Some(copy), max_size, progress }, Refs::read(&copy.git, selection)?);
        let head = reader.tree(refs.head.as_deref())?;
        let package = package::find(&reader, &head, address, web_url(&remote.url).as_deref(), selection)?;
        let outline = Snapshot { package, tags: refs.tags, ..Snapshot::default() };
        let tags = tags::choose(&outline, &[], None).tags;
        let known = known_keys(selection);
        Ok::<_, Error>(!known.is_empty() && known.iter().all(|key| tags.iter().any(|tag| tag.version.sort_key == *key)))
    };
    match remote.refresh {
        Refresh::Never if !copy.exists() => Err(Error::failed("not fetched yet; run once without --offline")),
        Refresh::Never => Ok(()),
        Refresh::IfMissing if copy.exists() && has_known_versions().unwrap_or(false) => Ok(()),
        Refresh::IfMissing | Refresh::Always => copy.update(progress),
    }
}

/// In version order.
fn known_keys(selection: &Selection) -> Vec<String> {
    let versions = selection.known_versions.iter().filter_map(|text| Version::parse(text, Scheme::Semantic));
    let mut keys: Vec<String> = versions.map(|version| version.sort_key).collect();
    keys.sort_unstable();
    keys
}

fn take_snapshot(
    reader: &Reader,
    mut refs: Refs,
    head: &Tree,
    mut package: Package,
    selection: &Selection,
    previous: Option<&Snapshot>,
) -> Result<Snapshot> {
    let known = known_keys(selection);
    let bounds = known.first().zip(known.last()).filter(|_| selection.only_between);
    let is_wanted = |tag: &Tag| {
        bounds.is_none_or(|(low, high)| (low..=high).contains(&&tag.version.in_scheme(Scheme::Semantic).sort_key))
    };
    let tip = refs.head.clone().filter(|_| bounds.is_none());
    let whole = previous.filter(|previous| previous.head.is_some() && tip.is_some() && !previous.is_outdated());
    match (whole.map(|previous| &previous.package).filter(|old| old.folder == package.folder), &tip) {
        (Some(old), _) => {
            (package.former_folders, package.left_root_at) = (old.former_folders.clone(), old.left_root_at)
        }
        (None, Some(tip)) => moves::follow(reader.git, tip, &mut package)?,
        (None, None) => {}
    }
    let outline = Snapshot { package: package.clone(), head: tip, tags: refs.tags.clone(), ..Snapshot::default() };
    let stretch = bounds.map(|_| {
        let tags = tags::choose(&outline, &[], None).tags;
        revisions_between(reader.git, &Vec::from_iter(tags.iter().filter(|tag| is_wanted(tag))))
    });
    let stretch = stretch.transpose()?;

    thread::scope(|scope| {
        let log = scope.spawn(|| log::read(reader, outline, stretch, previous));
        refs.add_dates(reader.git)?;
        let is_on_a_work_branch =
            refs.head.as_ref().map_or(Ok(false), |it| refs::is_on_a_work_branch(reader.git, it))?;
        let same_tags = whole.filter(|previous| previous.package == package && previous.tags == refs.tags);
        let mut search = Search::at_head(reader, &package, head, same_tags)?;
        let snapshot = Snapshot { tags: refs.tags, is_on_a_work_branch, ..finish(log)? };
        search.fill_gaps(&snapshot, is_wanted)?;
        Ok(search.finish(snapshot))
    })
}

/// The history of these tags, back to where all of them meet.
fn revisions_between(git: &Git, tags: &[&Tag]) -> Result<String> {
    let hashes: Vec<&str> = tags.iter().map(|tag| tag.commit_hash.as_str()).collect();
    let mut revisions: String = hashes.iter().map(|hash| format!("{hash}\n")).collect();
    if let [first, .., last] = hashes[..] {
        revisions.extend(git.text(&["merge-base", first, last])?.lines().map(|base| format!("^{base}^@\n")));
    }
    Ok(revisions)
}

fn finish<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn too_large(what: &str, max_size: u64) -> Error {
    Error::failed(format!("{what} larger than the limit of {max_size} bytes; raise it with --max-size"))
}
