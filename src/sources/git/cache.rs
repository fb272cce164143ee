//! The copies of remote repositories in the user's cache folder. They have commits and trees, and few blobs.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::Progress;
use super::address::{Address, Place, Refresh, Remote};
use super::command::{Git, is_complaint};
use super::network::{self, FailedFetch, Fault, Wanted};
use crate::error::{Error, Result};

/// Where the copy keeps the remote's HEAD. Other branches are not fetched: a release is a tag.
const HEAD_BRANCH: &str = "refs/heads/default";
const HISTORY: Wanted = Wanted::History(&["+HEAD:refs/heads/default", "+refs/tags/*:refs/tags/*"]);

pub struct CachedCopy<'a> {
    remote: &'a Remote,
    folder: PathBuf,
    pub git: Git,
}

impl<'a> CachedCopy<'a> {
    pub fn of(remote: &'a Remote, name: &str) -> Result<Self> {
        let name: String = name.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(40).collect();
        let digest = blake3::hash(remote.url.trim_end_matches(".git").as_bytes()).to_hex();
        let folder = cache_folder()?.join("git").join(format!("{name}-{}.git", &digest[..16]));
        Ok(Self { remote, git: Git::in_cache(&folder), folder })
    }

    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    pub fn update(&self, progress: Progress) -> Result<()> {
        let update = || {
            let _lock = self.lock(progress)?;
            if !self.exists() {
                return self.clone_anew(progress);
            }
            remove_stale_locks(&self.folder).map_err(|error| self.unwritable(&error))?;
            match network::fetch(&self.git, self.remote, HISTORY, progress) {
                // Only a new clone tells whether the copy or the server is at fault.
                Err(FailedFetch { fault: Fault::Unknown | Fault::OtherHash, .. }) => self.clone_anew(progress),
                fetched => fetched.map_err(|failure| failure.error),
            }
        };
        self.remote.update.get_or_init(update).clone()
    }

    /// Fetches these blobs in one request, unless the network is not to be used.
    pub fn add_blobs(&self, ids: &[&str], progress: Progress) -> Result<()> {
        if self.remote.refresh == Refresh::Never {
            return Ok(());
        }
        let _lock = self.lock(progress)?;
        network::fetch(&self.git, self.remote, Wanted::Blobs(ids), progress).map_err(|failure| failure.error)
    }

    /// The clone takes the copy's place only when it is whole, so one that fails or is killed spoils nothing.
    fn clone_anew(&self, progress: Progress) -> Result<()> {
        let unfinished = self.folder.with_extension("part");
        let clone = |hash: &str| {
            let _ = fs::remove_dir_all(&unfinished);
            fs::create_dir_all(&unfinished).map_err(|error| self.unwritable(&error))?;
            let git = Git::in_cache(&unfinished);
            git.text(&["init", "--bare", "--template=", "--object-format", hash])?;
            git.text(&["symbolic-ref", "HEAD", HEAD_BRANCH])?;
            network::fetch(&git, self.remote, HISTORY, progress)?;
            git.text(&["pack-refs", "--all"])?;
            let _ = fs::remove_dir_all(&self.folder);
            fs::rename(&unfinished, &self.folder).map_err(|error| FailedFetch::from(self.unwritable(&error)))
        };
        let cloned = match clone("sha1") {
            Err(FailedFetch { fault: Fault::OtherHash, .. }) => clone("sha256"),
            cloned => cloned,
        };
        let _ = fs::remove_dir_all(&unfinished);
        cloned.map_err(|failure| failure.error)
    }

    /// Lets one thread or process at a time write to the copy. The system frees the lock if its holder is killed.
    fn lock(&self, progress: Progress) -> Result<fs::File> {
        let open = || {
            self.folder.parent().map_or(Ok(()), fs::create_dir_all)?;
            let file = fs::File::create(self.folder.with_extension("lock"))?;
            if file.try_lock().is_err() {
                progress("waiting for another run that fetches it");
                file.lock()?;
            }
            Ok(file)
        };
        open().map_err(|error| self.unwritable(&error))
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        let folder = self.folder.display();
        Error::failed(format!("cannot keep a copy in {folder}: {error}; set XDG_CACHE_HOME to another folder"))
    }
}

/// Calls `read` once more on a new clone, if git cannot read the cached copy of a URL.
pub fn repairing<T>(address: &Address, progress: Progress, read: impl Fn() -> Result<T>) -> Result<T> {
    match (read(), &address.0) {
        (Err(error), Place::Remote(remote)) if is_complaint(&error) => {
            if remote.refresh == Refresh::Never {
                return Err(Error::failed("its cached copy is damaged; run once without --offline"));
            }
            let copy = CachedCopy::of(remote, &address.name())?;
            remote.repair.get_or_init(|| copy.lock(progress).and_then(|_lock| copy.clone_anew(progress))).clone()?;
            read()
        }
        (outcome, _) => outcome,
    }
}

pub fn cache_folder() -> Result<PathBuf> {
    let set = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA")).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.ok_or_else(|| Error::failed("there is no cache folder; set XDG_CACHE_HOME"))?.join("relhist"))
}

/// A git that was killed leaves its own lock files, which would stop every later fetch.
fn remove_stale_locks(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_stale_locks(&entry.path())?;
        } else if entry.path().extension().is_some_and(|extension| extension == "lock") {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
