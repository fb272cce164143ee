//! Runs `git fetch` within a time limit.

use std::env;
use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::Progress;
use super::command::{Git, cause, start};
use crate::error::{Error, Result};
use crate::sources::git::address::Remote;

/// Git reports its progress every second, so this much silence is a dead connection.
const SILENCE_LIMIT: Duration = Duration::from_mins(2);
const TIME_LIMIT: Duration = Duration::from_mins(30);
/// What would hand our tokens to a credential helper, or ask the user for a password.
const KEPT_FROM_PACKAGES: &[&str] =
    &["GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GIT_ASKPASS"];
const PASSING_FAULTS: &[&str] = &["timed out", "too slow", "early EOF", "reset by peer", "error: 429", "error: 5"];

/// Fetches from `remote` without blobs, other than those whose ids are in `input`.
pub fn fetch(git: &Git, remote: &Remote, arguments: &[&str], input: String, progress: Progress) -> Result<()> {
    let mut child = start(command(git, remote).args(arguments).stdout(Stdio::null()))?;
    let (stdin, stderr) = (child.stdin.take(), child.stderr.take());
    let (sender, receiver) = mpsc::channel();
    // These are never joined: a helper that git started may keep the pipes open after git was killed.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    thread::spawn(move || {
        let pieces = stderr.into_iter().flat_map(|stderr| BufReader::new(stderr).split(b'\r'));
        pieces.map_while(Result::ok).try_for_each(|piece| sender.send(String::from_utf8_lossy(&piece).into_owned()))
    });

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
            return Err(Error::try_later(format!(
                "gave up fetching after {seconds} s; try later, or clone it and give git:PATH"
            )));
        }
    }
    let status = child.wait()?;
    if status.success() { Ok(()) } else { Err(failure(&first_cause.unwrap_or_else(|| status.to_string()))) }
}

fn command(git: &Git, remote: &Remote) -> Command {
    let mut command = git.command();
    // The remote is set for this one command. So no credentials are written to the cache or stand among the arguments,
    // and no other command can reach the network from there.
    let settings = [
        ("remote.origin.url", remote.secret_url.as_str()),
        ("remote.origin.promisor", "true"),
        ("remote.origin.partialCloneFilter", "blob:none"),
        // Work that is left running in the background would outlive the lock on the cached copy.
        ("gc.autoDetach", "false"),
        ("maintenance.autoDetach", "false"),
    ];
    let users_count: usize = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    for (index, (key, value)) in (users_count..).zip(settings) {
        command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
    }
    command.env("GIT_CONFIG_COUNT", (users_count + settings.len()).to_string());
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
    command.args(["fetch", "--progress", "--filter=blob:none", "--no-tags", "--no-write-fetch-head"]);
    command.arg("--no-recurse-submodules");
    command
}

fn failure(cause: &str) -> Error {
    if cause.contains("askpass") || cause.contains("could not read Username") || cause.contains("Authentication failed")
    {
        Error::failed(
            "cannot be fetched: it does not exist, or needs credentials; check the URL, or set up a git credential helper",
        )
    } else if PASSING_FAULTS.iter().any(|fault| cause.contains(fault)) {
        Error::try_later(format!("cannot be fetched: {cause}; try later"))
    } else {
        Error::failed(format!("cannot be fetched: {cause}; check the URL, the network and your access"))
    }
}
