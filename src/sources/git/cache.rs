//! The copies of remote repositories in the user's cache folder. They have commits and trees, and few blobs.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use super::command::Git;
use super::{Progress, network};
use crate::error::{Error, Result};
use crate::sources::git::address::{Address, Place, Refresh, Remote};

/// Where the copy keeps the remote's HEAD. Other branches are not fetched: a release is a tag.
const HEAD_BRANCH: &str = "refs/heads/default";
/// A file in the copy that each update writes.
const STAMP: &str = "relhist-updated";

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
            self.clone_or_fetch(progress)?;
            fs::write(self.folder.join(STAMP), "\n").map_err(|error| self.unwritable(&error))
        };
        self.remote.update.get_or_init(update).clone()
    }

    /// Fetches these blobs in one request, unless the network is not to be used.
    pub fn add_blobs(&self, ids: &[&str], progress: Progress) -> Result<()> {
        if self.remote.refresh == Refresh::Never {
            return Ok(());
        }
        let _lock = self.lock(progress)?;
        let arguments = ["--no-auto-gc", "--stdin", "origin"];
        network::fetch(&self.git, self.remote, &arguments, ids.join("\n") + "\n", progress)
    }

    fn clone_or_fetch(&self, progress: Progress) -> Result<()> {
        let head = format!("+HEAD:{HEAD_BRANCH}");
        let arguments = ["--prune", "--update-head-ok", "origin", &head, "+refs/tags/*:refs/tags/*"];
        if self.exists() {
            remove_stale_locks(&self.folder).map_err(|error| self.unwritable(&error))?;
            return network::fetch(&self.git, self.remote, &arguments, String::new(), progress);
        }
        // It gets its name only when it is whole, so a clone that was killed is never taken for a copy.
        let unfinished = self.folder.with_extension("part");
        let _ = fs::remove_dir_all(&unfinished);
        fs::create_dir_all(&unfinished).map_err(|error| self.unwritable(&error))?;
        let git = Git::in_cache(&unfinished);
        let cloned = (|| {
            git.text(&["init", "--bare", "--template="])?;
            git.text(&["symbolic-ref", "HEAD", HEAD_BRANCH])?;
            network::fetch(&git, self.remote, &arguments, String::new(), progress)?;
            git.text(&["pack-refs", "--all"])?;
            fs::rename(&unfinished, &self.folder).map_err(|error| self.unwritable(&error))
        })();
        cloned.inspect_err(|_| drop(fs::remove_dir_all(&unfinished)))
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
        Error::failed(format!(
            "cannot keep a copy in {folder}: {error}; set XDG_CACHE_HOME to a folder that you may write"
        ))
    }
}

/// When the cached copy of a URL last fetched its tags. None if there is no such copy.
pub fn updated_at(address: &Address) -> Option<SystemTime> {
    let Place::Remote(remote) = &address.0 else { return None };
    CachedCopy::of(remote, &address.name()).ok()?.folder.join(STAMP).metadata().ok()?.modified().ok()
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
