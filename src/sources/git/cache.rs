//! The copies of remote repositories in the user's cache folder. They have commits and trees, and few blobs.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::Progress;
use super::address::{Refresh, Remote, name_in};
use super::command::Git;
use super::network::{self, FailedFetch, Fault, Wanted};
use crate::error::{Error, Result};

/// Where the copy keeps the remote's HEAD. Other branches are not fetched: a release is a tag.
const HEAD_BRANCH: &str = "refs/heads/default";
const HISTORY: Wanted = Wanted::History(&["+HEAD:refs/heads/default", "+refs/tags/*:refs/tags/*"]);

pub struct CachedCopy<'a> {
    pub folder: PathBuf,
    remote: Remote,
    refresh: Refresh,
    progress: Progress<'a>,
}

impl<'a> CachedCopy<'a> {
    pub fn of(remote: Remote, refresh: Refresh, progress: Progress<'a>) -> Result<Self> {
        let name = name_in(&remote.url).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "");
        let digest = blake3::hash(remote.url.trim_end_matches(".git").as_bytes()).to_hex();
        let folder = cache_folder()?.join("git").join(format!("{name:.40}-{digest:.16}.git"));
        Ok(Self { folder, remote, refresh, progress })
    }

    /// `suffices` says whether the copy has what is wanted already.
    pub fn refresh(&self, suffices: impl Fn() -> bool) -> Result<()> {
        match (self.refresh, self.folder.is_dir()) {
            (Refresh::Never, false) => Err(Error::failed("not fetched yet; run once without --offline")),
            (Refresh::Never, true) => Ok(()),
            (Refresh::IfMissing, true) if suffices() => Ok(()),
            _ => self.remote.update.get_or_init(|| self.update()).clone(),
        }
    }

    /// For a copy that git cannot read.
    pub fn repair(&self) -> Result<()> {
        if self.refresh == Refresh::Never {
            return Err(Error::failed("its cached copy is damaged; run once without --offline"));
        }
        self.remote.repair.get_or_init(|| self.lock().and_then(|_lock| self.clone_anew())).clone()
    }

    /// Fetches them in one request, unless the network is not to be used.
    pub fn add_objects(&self, ids: &[&str]) -> Result<()> {
        if ids.is_empty() || self.refresh == Refresh::Never {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.fetch(&self.folder, Wanted::Objects(ids)).map_err(|failure| failure.error)
    }

    fn update(&self) -> Result<()> {
        let _lock = self.lock()?;
        if !self.folder.is_dir() {
            return self.clone_anew();
        }
        // A git that was killed leaves its own lock files, which would stop every later fetch.
        let files = ignore::WalkBuilder::new(&self.folder).standard_filters(false).build().flatten();
        let mut locks = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "lock"));
        locks.try_for_each(|file| fs::remove_file(file.path())).map_err(|error| self.unwritable(&error))?;
        match self.fetch(&self.folder, HISTORY) {
            // Only a new clone tells whether the copy or the server is at fault.
            Err(FailedFetch { fault: Fault::Unknown | Fault::OtherHash, .. }) => self.clone_anew(),
            fetched => fetched.map_err(|failure| failure.error),
        }
    }

    fn fetch(&self, folder: &Path, wanted: Wanted) -> Result<(), FailedFetch> {
        network::fetch(&Git::in_cache(folder), &self.remote, wanted, self.progress)
    }

    /// The clone takes the copy's place only when it is whole, so one that fails or is killed spoils nothing.
    fn clone_anew(&self) -> Result<()> {
        let unfinished = self.folder.with_extension("part");
        let clone = |hash: &str| {
            let _ = fs::remove_dir_all(&unfinished);
            fs::create_dir_all(&unfinished).map_err(|error| self.unwritable(&error))?;
            let git = Git::in_cache(&unfinished);
            git.text(&["init", "--bare", "--template=", "--object-format", hash])?;
            git.text(&["symbolic-ref", "HEAD", HEAD_BRANCH])?;
            self.fetch(&unfinished, HISTORY)?;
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
    fn lock(&self) -> Result<fs::File> {
        let open = || {
            self.folder.parent().map_or(Ok(()), fs::create_dir_all)?;
            let file = fs::File::create(self.folder.with_extension("lock"))?;
            if file.try_lock().is_err() {
                (self.progress)("waiting for another run that fetches it");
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

pub fn cache_folder() -> Result<PathBuf> {
    let set = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA")).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.ok_or_else(|| Error::failed("there is no cache folder; set XDG_CACHE_HOME"))?.join("relhist"))
}
