//! Reads a repository with the `git` program. The user's own repositories are never changed.

mod address;
mod cache;
mod changed_code;
mod changelogs;
mod command;
mod excerpt;
mod log;
mod network;
pub mod notes;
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
pub use self::cache::{cache_folder, updated_at};
use self::changelogs::Changelogs;
use self::command::Git;
use self::refs::{Refs, Upstream};
pub use self::revision::file_at;
pub use self::selection::Selection;
use self::trees::Reader;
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
    let package = package::find(&reader, refs.head.as_deref(), address.name(), selection)?;
    // Reading afresh is the cure for kept bytes that are damaged.
    let previous = previous().and_then(|bytes| Snapshot::from_bytes(&bytes).ok());
    let (mut snapshot, mut missing) = take_snapshot(&reader, refs, package, selection, previous.as_ref())?;
    if let Some(previous) = &previous {
        snapshot.keep_deleted_tags_of(previous);
    }
    missing.extend(git.lacks_trees().then(|| "the tree of a release".to_owned()));
    let bytes = Snapshot { url: upstream.url, ..snapshot }.to_bytes()?;
    let lacking =
        missing.first().map(|file| format!("{file} is not in this partial clone, so its notes were not read"));
    // Without an etag, the next run looks again for what was missing.
    let etag = missing.is_empty().then_some(new_etag);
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
        let package = package::find(&reader, refs.head.as_deref(), address.name(), selection)?;
        let tags = tags::choose(&refs.tags, &package, &[], Scheme::Semantic).tags;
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

/// Also gives the changelog files that could not be read.
fn take_snapshot(
    reader: &Reader,
    mut refs: Refs,
    package: Package,
    selection: &Selection,
    previous: Option<&Snapshot>,
) -> Result<(Snapshot, Vec<String>)> {
    let git = reader.git;
    let by_name = tags::choose(&refs.tags, &package, &[], Scheme::Semantic);
    let known = known_keys(selection);
    let bounds = known.first().zip(known.last()).filter(|_| selection.only_between);
    let is_wanted = |tag: &Tag| {
        bounds.is_none_or(|(low, high)| (low..=high).contains(&&tag.version.in_scheme(Scheme::Semantic).sort_key))
    };
    let wanted: Vec<&Tag> = by_name.tags.iter().filter(|tag| is_wanted(tag)).collect();
    let stretch = bounds.map(|_| revisions_between(git, &wanted)).transpose()?;
    let head = refs.head.clone().filter(|_| bounds.is_none());
    let outline = Snapshot { package: package.clone(), head, tags: refs.tags.clone(), ..Snapshot::default() };

    let folder = package.folder.as_deref();
    // Packages that are released together often have only the root's notes.
    let may_share_notes = selection.package.is_some() && by_name.is_shared;
    thread::scope(|scope| {
        let log = scope.spawn(|| log::read(reader, outline, stretch, previous));
        let gather = |folder| match &refs.head {
            Some(head) => changelogs::gather(reader, head, folder, &package, &refs.tags, is_wanted),
            None => Ok(Changelogs::default()),
        };
        let mut found = gather(folder)?;
        if found.files.is_empty() && found.missing.is_empty() {
            match folder {
                Some(_) if may_share_notes => found = gather(None)?,
                // A workspace often keeps its main package, and with it the notes, in a folder of its own name.
                None if package.name == package.repository && package.tag_prefix.is_none() => {
                    found = gather(Some(&package.repository))?;
                }
                _ => {}
            }
        }
        refs.add_dates(git)?;
        Ok((Snapshot { tags: refs.tags, files: found.files, ..finish(log)? }, found.missing))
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
