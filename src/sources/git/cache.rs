//! Fetches copies of remote repositories into the user's cache folder. They have commits and trees, and few blobs.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::Progress;
use super::address::{Refresh, Remote, name_in};
use super::command::{Git, cause, start};
use crate::error::{Error, ErrorKind, Result};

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
        fetch(&Git::in_cache(folder), &self.remote, wanted, self.progress)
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

/// Git reports its progress every second, so this much silence is a dead connection.
const SILENCE_LIMIT: Duration = Duration::from_mins(2);
const TIME_LIMIT: Duration = Duration::from_mins(30);
/// What would hand our tokens to a credential helper, or ask the user for a password.
const KEPT_FROM_PACKAGES: &[&str] =
    &["GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GIT_ASKPASS"];

/// Why a fetch failed.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    /// This machine cannot hold the copy, or cannot run git.
    Local,
    /// The repository's objects are named by another hash function than the copy's.
    OtherHash,
    Credentials,
    Passing,
    /// The URL, the network, or a damaged copy.
    Unknown,
}

/// Git's exit code is the same for all of them, so its words decide. The first row that fits counts.
const FAULTS: [(Fault, &[&str]); 4] = [
    (
        Fault::Local,
        &[
            "No space left", "Out of diskspace", "quota exceeded", "File too large", "signal 25",
            "Read-only file system",
        ],
    ),
    // A static server has no way to say so; its hashes are just not understood.
    (Fault::OtherHash, &["mismatched algorithms", "object format", "bad revision"]),
    (Fault::Credentials, &["askpass", "could not read Username", "Authentication failed"]),
    (Fault::Passing, &["timed out", "too slow", "early EOF", "reset by peer", "error: 429", "error: 5"]),
];

struct FailedFetch {
    fault: Fault,
    error: Error,
}

impl<E: Into<Error>> From<E> for FailedFetch {
    fn from(error: E) -> Self {
        Self { fault: Fault::Local, error: error.into() }
    }
}

enum Wanted<'a> {
    /// The commits and trees of these refspecs.
    History(&'a [&'a str]),
    /// Blobs, or trees with those below them.
    Objects(&'a [&'a str]),
}

/// Runs `git fetch` within a time limit.
fn fetch(git: &Git, remote: &Remote, wanted: Wanted, progress: Progress) -> Result<(), FailedFetch> {
    let (Wanted::History(lines) | Wanted::Objects(lines)) = wanted;
    let (mut child, stderr) = start(command(git, remote, &wanted).stdout(Stdio::null()), &(lines.join("\n") + "\n"))?;
    let (sender, receiver) = mpsc::channel();
    // Never joined: a helper that git started may keep the pipe open after git was killed.
    let mut pieces = BufReader::new(stderr).split(b'\r').map_while(Result::ok);
    thread::spawn(move || pieces.try_for_each(|piece| sender.send(String::from_utf8_lossy(&piece).into_owned())));

    let (started, mut heard, mut first_cause) = (Instant::now(), Instant::now(), None);
    loop {
        match receiver.recv_timeout(Duration::from_secs(1)) {
            Ok(piece) => {
                let piece = remote.hide_credentials(&piece);
                (heard, first_cause) = (Instant::now(), first_cause.or_else(|| cause(&piece)));
                if let Some(line) = piece.lines().next_back().filter(|line| line.contains('%')) {
                    progress(line.trim_start_matches("remote: ").replace(char::is_control, " ").trim());
                }
            }
            Err(RecvTimeoutError::Timeout) if child.try_wait()?.is_none() => {}
            Err(_) => break,
        }
        if heard.elapsed() > SILENCE_LIMIT || started.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            let seconds = started.elapsed().as_secs();
            let message = format!("gave up fetching after {seconds} s; try later, or clone it and give git:PATH");
            return Err(FailedFetch { fault: Fault::Passing, error: Error::try_later(message) });
        }
    }
    let status = child.wait()?;
    if status.success() { Ok(()) } else { Err(failure(&first_cause.unwrap_or_else(|| status.to_string()))) }
}

fn command(git: &Git, remote: &Remote, wanted: &Wanted) -> Command {
    let mut command = git.command();
    command.args(["fetch", "--stdin", "--progress", "--filter=blob:none", "--no-tags", "--no-write-fetch-head"]);
    command.arg("--no-recurse-submodules");
    // The remote is set for this one command. So no credentials are written to the cache or stand among the arguments,
    // and no other command can reach the network from there.
    let mut settings = vec![
        ("remote.origin.url", remote.secret_url.as_str()),
        ("remote.origin.promisor", "true"),
        ("remote.origin.partialCloneFilter", "blob:none"),
        // From a static server, each fetch would start `git fetch origin` for what it lacks, without end. Older gits
        // ignore GIT_NO_LAZY_FETCH, but refuse that command if `origin` is also a group. Ours names no remote.
        ("remotes.origin", "no fetch"),
        ("fetch.all", "false"),
        // Work that is left running in the background would outlive the lock on the cached copy.
        ("gc.autoDetach", "false"),
        ("maintenance.autoDetach", "false"),
    ];
    if let Wanted::Objects(_) = wanted {
        // A server that hears which commits the copy has may take it to have their blobs too.
        settings.push(("fetch.negotiationAlgorithm", "noop"));
        command.arg("--no-auto-gc");
    } else {
        command.args(["--prune", "--update-head-ok"]);
    }
    let users_count: usize = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    command.env("GIT_CONFIG_COUNT", (users_count + settings.len()).to_string());
    for (index, (key, value)) in (users_count..).zip(settings) {
        command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
    }
    // Killing git leaves its HTTP helper behind, so that one gets a limit of its own.
    command.env("GIT_HTTP_LOW_SPEED_LIMIT", "1").env("GIT_HTTP_LOW_SPEED_TIME", "60");

    if remote.is_from_package {
        for name in KEPT_FROM_PACKAGES {
            command.env_remove(name);
        }
    }
    if remote.is_from_package || !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        command.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
        command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
    }
    command
}

fn failure(cause: &str) -> FailedFetch {
    let row = FAULTS.iter().find(|(_, signs)| signs.iter().any(|sign| cause.contains(sign)));
    let fault = row.map_or(Fault::Unknown, |(fault, _)| *fault);
    let message = match fault {
        Fault::Local => format!("cannot be kept in the cache: {cause}; make room there, or set XDG_CACHE_HOME"),
        Fault::Credentials => "cannot be fetched: it does not exist, or needs credentials; \
                               check the URL, or set up a git credential helper"
            .to_owned(),
        Fault::Passing => format!("cannot be fetched: {cause}; try later"),
        _ => format!("cannot be fetched: {cause}; check the URL, the network and your access"),
    };
    let kind = if fault == Fault::Passing { ErrorKind::TryLater } else { ErrorKind::Failed };
    FailedFetch { fault, error: Error::new(kind, message) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_not_blamed_on_the_url() {
        for cause in ["write error: No space left on device", "sha1 file 'tmp_idx' write error. Out of diskspace"] {
            let message = failure(cause).error.message;
            assert!(message.contains("make room") && !message.contains("URL"), "{message}");
        }
    }
}
