//! Runs the `git` program.
//!
//! Only plumbing commands are used, since the user's settings for logs, colours and sorting leave those alone.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::error::{Error, Result};

/// Git sets these for its hooks, where they would point a command at another repository.
const INHERITED_LOCATIONS: &[&str] = &[
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_SHALLOW_FILE",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

const COMPLAINT: &str = "git says: ";

/// Git, at work in one folder.
#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    is_cached_copy: bool,
    lacks_trees: Arc<AtomicBool>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), is_cached_copy: false, lacks_trees: Arc::default() }
    }

    pub fn in_cache(folder: &Path) -> Self {
        Self { is_cached_copy: true, ..Self::at(folder) }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder);
        if self.is_cached_copy {
            // Otherwise git would take a damaged copy for a plain folder, and look for a repository above it.
            command.arg("--git-dir=.");
        }
        command.args(["--no-replace-objects", "--literal-pathspecs"]).env("LC_ALL", "C").env("GIT_FLUSH", "0");
        // A partial clone would start a fetch of its own for each object that it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1");
        for name in INHERITED_LOCATIONS {
            command.env_remove(name);
        }
        command
    }

    pub fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(arguments, "")?).into_owned())
    }

    pub fn bytes(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
        self.stream(arguments, input, |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }

    /// Whether this is a user's clone that may lack objects by design.
    pub fn is_partial_clone(&self) -> bool {
        let settings = || self.text(&["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"]);
        !self.is_cached_copy && settings().is_ok_and(|settings| !settings.is_empty())
    }

    /// The output of `ls-tree`. It is empty where a partial clone lacks the tree, which `lacks_trees` then tells.
    pub fn list_tree(&self, arguments: &[&str]) -> Result<String> {
        match self.text(&[&["ls-tree"], arguments].concat()) {
            Err(error) if is_complaint(&error) && self.is_partial_clone() => {
                self.lacks_trees.store(true, Ordering::Relaxed);
                Ok(String::new())
            }
            listing => listing,
        }
    }

    pub fn lacks_trees(&self) -> bool {
        self.lacks_trees.load(Ordering::Relaxed)
    }

    /// Lets `read` take the output as it comes. The command neither changes the repository nor uses the network.
    pub fn stream<T>(
        &self,
        arguments: &[&str],
        input: &str,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T>,
    ) -> Result<T> {
        let mut command = self.command();
        // Older gits ignore GIT_NO_LAZY_FETCH.
        command.env("GIT_ALLOW_PROTOCOL", "");
        command.args(["-c", "mailmap.file=", "-c", "mailmap.blob=HEAD:.mailmap"]).args(arguments);
        let mut child = start(command.stdout(Stdio::piped()))?;
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(Error::failed("git was started without its pipes"));
        };
        thread::scope(|scope| {
            // If git stops reading, its exit code says why.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            let complaints = scope.spawn(move || {
                let mut bytes = Vec::new();
                stderr.read_to_end(&mut bytes).map(|_| bytes)
            });
            let result = read(&mut BufReader::with_capacity(1 << 16, stdout));
            if result.is_err() {
                child.kill()?;
            }
            let status = child.wait()?;
            let complaints = complaints.join().ok().and_then(Result::ok).unwrap_or_default();
            // A command that only looks something up says "nothing found" with a silent 1.
            let found_nothing = status.code() == Some(1) && cause(&String::from_utf8_lossy(&complaints)).is_none();
            if result.is_err() || status.success() || found_nothing {
                return result;
            }
            let cause = cause(&String::from_utf8_lossy(&complaints)).unwrap_or_else(|| status.to_string());
            Err(Error::failed(format!("{COMPLAINT}{cause}")))
        })
    }
}

/// Whether git itself could not read the repository.
pub fn is_complaint(error: &Error) -> bool {
    error.message.starts_with(COMPLAINT)
}

pub fn start(command: &mut Command) -> Result<Child> {
    command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::failed("the git program was not found; install git, or add its folder to PATH")
        }
        _ => Error::failed(format!("the git program cannot be started: {error}")),
    })
}

/// The first line in which git, or ssh under it, says what went wrong.
pub fn cause(complaints: &str) -> Option<String> {
    let line = complaints.lines().find_map(|line| {
        let is_from_ssh =
            line.starts_with("ssh: ") || line.contains("Permission denied") || line.starts_with("Host key");
        line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")).or(is_from_ssh.then_some(line))
    })?;
    // A server may have written it.
    Some(line.trim().replace(char::is_control, " "))
}
