//! Follows a package back through the folders that it has had.
//!
//! Only paths count, so that a clone without blobs gives the same answer.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::command::Git;
use crate::error::Result;
use crate::model::snapshot::Package;

/// Sets the package's former folders, and the commit with which it left the root.
pub fn follow(git: &Git, head: &str, package: &mut Package) -> Result<()> {
    let (mut tip, mut next) = (head.to_owned(), package.folder.clone());
    while let Some(folder) = next.take() {
        let touching = git.text(&["rev-list", &tip, "--", &folder])?;
        let Some(first) = touching.lines().last() else { break };
        match source_of(&git.text(&["diff-tree", "--no-commit-id", "-r", "-z", "--no-renames", first])?, &folder) {
            Some("") => package.left_root_with = Some(first.to_owned()),
            Some(former) => {
                package.former_folders.push(former.to_owned());
                (tip, next) = (format!("{first}^"), Some(former.to_owned()));
            }
            None => {}
        }
    }
    Ok(())
}

/// The folder that lost at least half of the files that a commit began `folder` with. The root is "".
fn source_of<'a>(diff: &'a str, folder: &str) -> Option<&'a str> {
    let (mut added, mut deleted) = (FxHashMap::default(), Vec::new());
    for (details, path) in diff.split('\0').tuples() {
        match details.split(' ').collect::<Vec<_>>()[..] {
            [.., id, "A"] => {
                added.extend(path.strip_prefix(folder).and_then(|rest| Some((rest.strip_prefix('/')?, id))))
            }
            [.., id, _, "D"] => deleted.push((path, id)),
            _ => {}
        }
    }
    // Where several packages move at once, their files may have the same names, and then the contents decide.
    let mut votes: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for (path, id) in deleted {
        let splits = path.match_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        for (source, new_id) in splits.chain([("", path)]).filter_map(|(source, rest)| Some((source, added.get(rest)?)))
        {
            let (by_content, by_name) = votes.entry(source).or_default();
            (*by_content, *by_name) = (*by_content + usize::from(*new_id == id), *by_name + 1);
        }
    }
    votes.retain(|_, (_, by_name)| *by_name * 2 >= added.len());
    votes.into_iter().min_by_key(|&(source, votes)| (Reverse(votes), source)).map(|(source, _)| source)
}
