//! Reads a repository's commits, or only those that an earlier snapshot lacks.

use std::io::BufRead;
use std::thread;

use rustc_hash::FxHashSet;

use super::command::Git;
use super::excerpt::{Excerpt, co_authors};
use super::signatures::{Mailmap, Signatures};
use super::trees::Reader;
use super::{changed_code, finish, too_large};
use crate::error::{Error, Result};
use crate::model::snapshot::{Commit, LOG_REVISION, Package, Snapshot};

/// A line each for the parents, the times and the author. Then the message, and a NUL.
const FORMAT: &str = "--format=%P%n%at %cd%n%an<%ae%n%B%x00";
/// About what a commit takes in a snapshot, besides its message.
const COMMIT_SIZE: usize = 100;

/// Adds the commits to a snapshot that has its package, HEAD and tags. `stretch` limits them, in git's notation.
pub fn read(
    reader: &Reader,
    mut snapshot: Snapshot,
    stretch: Option<String>,
    previous: Option<&Snapshot>,
) -> Result<Snapshot> {
    let mailmap = Mailmap::read(reader)?;
    (snapshot.log_revision, snapshot.mailmap) = (LOG_REVISION, mailmap.id.clone());
    let previous = previous.filter(|previous| can_build_on(previous, &snapshot));
    if let Some(previous) = previous {
        (snapshot.commits, snapshot.signatures) = (previous.commits.clone(), previous.signatures.clone());
    }
    let revisions = stretch.unwrap_or_else(|| revisions_since(previous, &snapshot));

    let known = snapshot.commits.len();
    let package = snapshot.package.clone();
    thread::scope(|scope| {
        let touching = package.folder.is_some().then(|| scope.spawn(|| touching(reader.git, &revisions, &package)));
        let arguments = ["rev-list", "--encoding=UTF-8", "--date=raw", FORMAT, "--ignore-missing", "--stdin"];
        reader.git.stream(&arguments, &revisions, |output| parse(output, &mut snapshot, &mailmap, reader.max_size))?;
        if let Some(touching) = touching.map(finish).transpose()? {
            for commit in &mut snapshot.commits[known..] {
                commit.is_in_folder =
                    touching.contains(&commit.hash) || Some(commit.committed_at) < package.left_root_at;
            }
        }
        Ok::<_, Error>(())
    })?;
    snapshot.tidy();
    changed_code::look_up(reader.git, &mut snapshot);
    Ok(snapshot)
}

/// Both have whole histories, and would keep the same of a commit.
fn can_build_on(previous: &Snapshot, new: &Snapshot) -> bool {
    previous.head.is_some()
        && new.head.is_some()
        && !previous.is_outdated()
        && (&previous.mailmap, &previous.package) == (&new.mailmap, &new.package)
}

/// A line for each commit to start from, and a `^HASH` line for each to stop at.
fn revisions_since(previous: Option<&Snapshot>, new: &Snapshot) -> String {
    let known: FxHashSet<&str> = previous.into_iter().flat_map(Snapshot::tips).collect();
    let starts = new.tips().filter(|tip| !known.contains(tip)).map(|tip| format!("{tip}\n"));
    starts.chain(known.iter().map(|tip| format!("^{tip}\n"))).collect()
}

/// The hashes of the commits, other than merges, that change a file in one of the package's folders.
fn touching(git: &Git, revisions: &str, package: &Package) -> Result<FxHashSet<String>> {
    let mut arguments = vec!["rev-list", "--full-history", "--no-merges", "--ignore-missing", "--stdin", "--"];
    arguments.extend(package.folders());
    Ok(String::from_utf8_lossy(&git.bytes(&arguments, revisions)?).lines().map(str::to_owned).collect())
}

fn parse(output: &mut dyn BufRead, snapshot: &mut Snapshot, mailmap: &Mailmap, max_size: u64) -> Result<()> {
    let size_of = |commit: &Commit| {
        COMMIT_SIZE
            + [&commit.subject, &commit.body].into_iter().chain(&commit.warnings).map(String::len).sum::<usize>()
    };
    let mut size: usize = snapshot.commits.iter().map(size_of).sum();
    let mut signatures = Signatures::new(&mut snapshot.signatures, mailmap);
    // Git gives known commits again where the tip that led to them is gone.
    let known: FxHashSet<&str> = snapshot.commits.iter().map(|commit| commit.hash.as_str()).collect();
    let (mut new, mut record) = (Vec::new(), Vec::new());
    while output.read_until(0, &mut record)? > 0 {
        let found = commit(&String::from_utf8_lossy(&record), &mut signatures);
        if let Some((commit, parents)) = found.filter(|(commit, _)| !known.contains(commit.hash.as_str())) {
            size += size_of(&commit);
            new.push((commit, parents));
        }
        if size as u64 > max_size {
            return Err(too_large("its commits are", max_size));
        }
        record.clear();
    }

    let (commits, parent_hashes): (Vec<Commit>, Vec<String>) = new.into_iter().unzip();
    let first_new = snapshot.commits.len();
    snapshot.commits.extend(commits);
    let places = snapshot.places();
    let resolve = |hashes: &String| hashes.split(' ').filter_map(|hash| places.get(hash).copied()).collect();
    let parents: Vec<Vec<usize>> = parent_hashes.iter().map(resolve).collect();
    snapshot.commits[first_new..].iter_mut().zip(parents).for_each(|(commit, parents)| commit.parents = parents);
    Ok(())
}

/// Also gives the hashes of its parents, which may not have been read yet.
fn commit(record: &str, signatures: &mut Signatures) -> Option<(Commit, String)> {
    let mut lines = record.trim_start().trim_end_matches('\0').strip_prefix("commit ")?.splitn(5, '\n');
    let (hash, parents, times, author) = (lines.next()?, lines.next()?, lines.next()?, lines.next()?);
    let mut times = times.split(' ').map(|number| number.parse::<i64>().unwrap_or(0));
    let (authored_at, committed_at, zone) = (times.next()?, times.next()?, times.next().unwrap_or(0));
    let message = lines.next().unwrap_or_default();
    let Excerpt { subject, body, warnings } = Excerpt::of(message, parents.contains(' '));
    let commit = Commit {
        hash: hash.to_owned(),
        parents: Vec::new(),
        author: signatures.index_of(author),
        authored_at,
        committed_at,
        zone: zone / 100 * 60 + zone % 100,
        is_in_folder: true,
        subject,
        body,
        warnings,
        co_authors: co_authors(message).map(|written| signatures.index_of(written)).collect(),
        changed_code: None,
    };
    Some((commit, parents.to_owned()))
}
