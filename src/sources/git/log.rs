//! Reads a repository's commits, or only those that an earlier snapshot lacks.

use std::io::BufRead;

use rustc_hash::FxHashSet;

use super::command::Git;
use super::excerpt::{Excerpt, co_authors};
use super::repository::Repository;
use super::signatures::{Mailmap, Signatures};
use super::too_large;
use crate::error::Result;
use crate::model::snapshot::{Commit, LOG_REVISION, Package, Snapshot};
use crate::parallel;
use crate::reconcile::is_alarming;
use crate::reconcile::tags::Tag;

/// A line each for the parents, the times and the author. Then the message, and a NUL.
const FORMAT: &str = "--format=%P%n%at %cd%n%an<%ae%n%B%x00";
/// About what a commit takes in a snapshot, besides its message.
const COMMIT_SIZE: usize = 100;

/// Adds the commits to a snapshot that has its package, HEAD and tags: those between the tags of `stretch`, or else all.
/// `previous` has an earlier whole history of the same package. Also gives the hashes of the new commits whose words
/// would raise a warning or show an initialization fix.
pub fn read(
    repository: &Repository,
    mut snapshot: Snapshot,
    stretch: Option<Vec<Tag>>,
    previous: Option<&Snapshot>,
) -> Result<(Snapshot, FxHashSet<String>)> {
    let (git, mailmap) = (&repository.git, Mailmap::read(repository)?);
    (snapshot.log_revision, snapshot.mailmap) = (LOG_REVISION, mailmap.id.clone());
    let previous = previous.filter(|previous| previous.mailmap == mailmap.id);
    if let Some(previous) = previous {
        (snapshot.commits, snapshot.signatures) = (previous.commits.clone(), previous.signatures.clone());
    }
    let revisions =
        stretch.map_or_else(|| Ok(revisions_since(previous, &snapshot)), |tags| revisions_between(git, &tags))?;

    let (known, package) = (snapshot.commits.len(), snapshot.package.clone());
    let arguments = ["rev-list", "--encoding=UTF-8", "--date=raw", FORMAT, "--ignore-missing", "--stdin"];
    let (touching, parsed) = parallel::join(
        || package.folder.as_ref().map(|_| touching(git, &revisions, &package)),
        || git.stream(&arguments, &revisions, |output| parse(output, &mut snapshot, &mailmap, repository.max_size)),
    );
    let alarming = parsed?;
    if let Some(touching) = touching.transpose()? {
        for commit in &mut snapshot.commits[known..] {
            commit.is_in_folder = touching.contains(&commit.hash);
        }
    }
    snapshot.tidy();
    Ok((snapshot, alarming))
}

/// The history of these tags, back to where the first and the last of them meet.
fn revisions_between(git: &Git, tags: &[Tag]) -> Result<String> {
    let mut revisions: String = tags.iter().map(|tag| format!("{}\n", tag.commit_hash)).collect();
    if let [first, .., last] = tags {
        let bases = git.text(&["merge-base", &first.commit_hash, &last.commit_hash])?;
        revisions.extend(bases.lines().map(|base| format!("^{base}^@\n")));
    }
    Ok(revisions)
}

/// A line for each commit to start from, and a `^HASH` line for each to stop at.
fn revisions_since(previous: Option<&Snapshot>, new: &Snapshot) -> String {
    let known: FxHashSet<&str> = previous.into_iter().flat_map(Snapshot::tips).collect();
    let starts = new.tips().filter(|tip| !known.contains(tip)).map(|tip| format!("{tip}\n"));
    starts.chain(known.iter().map(|tip| format!("^{tip}\n"))).collect()
}

/// The hashes of the commits, other than merges, that change a file in one of the package's folders, and of its
/// history at the root. Other packages may have had the root too, in histories that were merged with its own.
fn touching(git: &Git, revisions: &str, package: &Package) -> Result<FxHashSet<String>> {
    let mut arguments = vec!["rev-list", "--full-history", "--no-merges", "--ignore-missing", "--stdin", "--"];
    arguments.extend(package.folders());
    let mut hashes = git.bytes(&arguments, revisions)?;
    if let Some(commit) = &package.left_root_with {
        hashes.extend(git.bytes(&["rev-list", "--ignore-missing", "--stdin"], &format!("{commit}\n"))?);
    }
    Ok(String::from_utf8_lossy(&hashes).lines().map(str::to_owned).collect())
}

fn parse(
    output: &mut dyn BufRead,
    snapshot: &mut Snapshot,
    mailmap: &Mailmap,
    max_size: u64,
) -> Result<FxHashSet<String>> {
    let size_of = |commit: &Commit| {
        COMMIT_SIZE
            + [&commit.subject, &commit.body].into_iter().chain(&commit.warnings).map(String::len).sum::<usize>()
    };
    let mut size: usize = snapshot.commits.iter().map(size_of).sum();
    let mut signatures = Signatures::new(&mut snapshot.signatures, mailmap);
    // Git gives known commits again where the tip that led to them is gone.
    let known: FxHashSet<&str> = snapshot.commits.iter().map(|commit| commit.hash.as_str()).collect();
    let (mut new, mut parent_hashes, mut record) = (Vec::new(), Vec::new(), Vec::new());
    let mut alarming = FxHashSet::default();
    while output.read_until(0, &mut record)? > 0 {
        let found = commit(&String::from_utf8_lossy(&record), &mut signatures);
        if let Some((commit, parents)) = found.filter(|(commit, _)| !known.contains(commit.hash.as_str())) {
            size += size_of(&commit);
            // A merge has its title at the start of its body.
            let title = commit.body.lines().next().filter(|_| parents.contains(' ')).unwrap_or(&commit.subject);
            alarming.extend((!commit.warnings.is_empty() || is_alarming(title)).then(|| commit.hash.clone()));
            new.push(commit);
            parent_hashes.push(parents);
        }
        if size as u64 > max_size {
            return Err(too_large("its commits are", max_size));
        }
        record.clear();
    }

    let first_new = snapshot.commits.len();
    snapshot.commits.extend(new);
    let places = snapshot.places();
    let resolve = |hashes: &String| hashes.split(' ').filter_map(|hash| places.get(hash).copied()).collect();
    let parents: Vec<Vec<usize>> = parent_hashes.iter().map(resolve).collect();
    snapshot.commits[first_new..].iter_mut().zip(parents).for_each(|(commit, parents)| commit.parents = parents);
    Ok(alarming)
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
        is_upkeep: false,
    };
    Some((commit, parents.to_owned()))
}
