//! Runs the `git` program.
//!
//! Only plumbing commands are used, since the user's settings for logs, colours and sorting leave those alone.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread;

use crate::error::{Error, Result};
use crate::parallel;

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
pub struct Git {
    folder: PathBuf,
    is_cached_copy: bool,
    /// The objects of another repository, which git reads as this one's.
    borrowed: Option<PathBuf>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), is_cached_copy: false, borrowed: None }
    }

    pub fn in_cache(folder: &Path) -> Self {
        Self { is_cached_copy: true, ..Self::at(folder) }
    }

    pub fn borrowing(self, lender: Option<&Path>) -> Self {
        Self { borrowed: lender.map(|lender| lender.join("objects")), ..self }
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
        command.envs(self.borrowed.iter().map(|objects| ("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)));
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

    /// The id of the object that git knows by this name.
    pub fn id_of(&self, name: &str) -> Result<Option<String>> {
        let answer = self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        Ok(answer.lines().next().map(str::to_owned))
    }

    /// Lets `read` take the output as it comes. The command neither changes the repository nor uses the network.
    pub fn stream<T>(
        &self,
        arguments: &[&str],
        input: &str,
        read: impl FnOnce(&mut dyn BufRead) -> Result<T>,
    ) -> Result<T> {
        // Older gits ignore GIT_NO_LAZY_FETCH.
        let (mut child, mut stderr) =
            start(self.command().env("GIT_ALLOW_PROTOCOL", "").args(arguments).stdout(Stdio::piped()), input)?;
        let mut complaints = Vec::new();
        let (_, result) = parallel::join(
            || stderr.read_to_end(&mut complaints),
            || {
                let result = read(&mut BufReader::with_capacity(1 << 16, child.stdout.take().expect("a pipe")));
                result.inspect_err(|_| drop(child.kill()))
            },
        );
        let (status, cause) = (child.wait()?, cause(&String::from_utf8_lossy(&complaints)));
        // A command that only looks something up says "nothing found" with a silent 1.
        if result.is_err() || status.success() || (status.code() == Some(1) && cause.is_none()) {
            return result;
        }
        Err(Error::failed(format!("{COMPLAINT}{}", cause.unwrap_or_else(|| status.to_string()))))
    }
}

/// Whether git itself could not read the repository.
pub fn is_complaint(error: &Error) -> bool {
    error.message.starts_with(COMPLAINT)
}

/// Also gives its standard error.
pub fn start(command: &mut Command, input: &str) -> Result<(Child, ChildStderr)> {
    let mut child =
        command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::failed("the git program was not found; install git, or add its folder to PATH")
            }
            _ => Error::failed(format!("the git program cannot be started: {error}")),
        })?;
    let (mut stdin, stderr) = child.stdin.take().zip(child.stderr.take()).expect("two pipes");
    let input = input.to_owned();
    // Never joined: if git stops reading, its exit code says why.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    Ok((child, stderr))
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
