//! Reads files out of commits.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::repository::Repository;
use super::too_large;
use crate::error::Result;
use crate::sources::read::unpack;

/// The blob id of each file, by its path. The blob of a symbolic link holds the path that it leads to.
pub type Tree = BTreeMap<String, String>;
/// The contents of objects, by their ids.
pub type Objects = FxHashMap<String, Vec<u8>>;

impl Repository<'_> {
    /// Empty where there is no commit.
    pub fn tree(&self, commit: Option<&str>) -> Result<Tree> {
        let Some(commit) = commit else { return Ok(Tree::new()) };
        let listing = self.git.text(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let file = |line: &str| {
            let (details, path) = line.split_once('\t')?;
            Some((path.to_owned(), details.split_once(" blob ")?.1.to_owned()))
        };
        Ok(listing.split('\0').filter_map(file).collect())
    }

    /// A part of each commit's tree. `is_wanted` is asked once for each file, and for each folder with a `/` at its
    /// end. This takes one run of git for each level of folders, however many commits there are. None if a
    /// partial clone lacks some of it.
    pub fn parts_of_trees(&self, commits: &[&str], is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Option<Tree>>> {
        let (mut trees, mut answers) = (vec![Some(Tree::new()); commits.len()], FxHashMap::<String, bool>::default());
        let top = |(index, commit)| (index, String::new(), format!("{commit}^{{tree}}"));
        let mut level: Vec<(usize, String, String)> = commits.iter().enumerate().map(top).collect();
        let id_length = commits.first().map_or(0, |commit| commit.len() / 2);
        while !level.is_empty() {
            let objects = self.objects(&level.iter().map(|(.., id)| id.as_str()).unique().collect_vec())?;
            let (mut below, mut read) = (Vec::new(), FxHashMap::default());
            for (index, folder, id) in &level {
                let Some((object, tree)) = objects.get(id).zip(trees[*index].as_mut()) else {
                    trees[*index] = None;
                    continue;
                };
                let wanted: &Vec<(String, String)> = read.entry((folder, id)).or_insert_with(|| {
                    let entries = entries_of(object, id_length);
                    let entries = entries.map(|(name, id)| (format!("{folder}{name}"), id));
                    let mut is_wanted = |path: &String| *answers.entry(path.clone()).or_insert_with(|| is_wanted(path));
                    entries.filter(|(path, _)| is_wanted(path)).map(|(path, id)| (path, hex(id))).collect()
                });
                for (path, id) in wanted.iter().cloned() {
                    if path.ends_with('/') {
                        below.push((*index, path, id));
                    } else {
                        tree.insert(path, id);
                    }
                }
            }
            level = below;
        }
        Ok(trees)
    }

    /// Unpacked. Leaves out those that the repository lacks and cannot get.
    pub fn blobs<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Result<Objects> {
        let mut ids = ids.into_iter().unique().collect_vec();
        let mut blobs = self.objects(&ids)?;
        ids.retain(|&id| !blobs.contains_key(id));
        if let Some(copy) = &self.copy {
            copy.add_objects(&ids)?;
            blobs.extend(self.objects(&ids)?);
        }
        blobs.into_iter().map(|(id, bytes)| Ok((id, unpack(bytes, self.max_size)?))).collect()
    }

    /// Those that are there, by the names that they were asked for by.
    fn objects(&self, names: &[&str]) -> Result<Objects> {
        if names.is_empty() {
            return Ok(Objects::default());
        }
        let read = |output: &mut dyn BufRead| {
            let mut objects = Objects::default();
            for &name in names {
                // The length, or `NAME missing`.
                let mut header = String::new();
                output.read_line(&mut header)?;
                let Ok(length) = header.trim_end().parse::<u64>() else { continue };
                if length > self.max_size {
                    return Err(too_large("a changelog in it is", self.max_size));
                }
                output.take(length).read_to_end(objects.entry(name.to_owned()).or_default())?;
                output.skip_until(b'\n')?;
            }
            Ok(objects)
        };
        self.git.stream(&["cat-file", "--batch=%(objectsize)", "--buffer"], &(names.join("\n") + "\n"), read)
    }
}

/// The names and ids in a tree object, where each entry is `MODE NAME\0ID`. A folder's name gets a `/`.
fn entries_of(mut tree: &[u8], id_length: usize) -> impl Iterator<Item = (String, &[u8])> {
    let entries = std::iter::from_fn(move || {
        let header = String::from_utf8_lossy(tree.split_off(..memchr::memchr(0, tree)?)?);
        Some((header, &tree.split_off(..=id_length)?[1..]))
    });
    entries.filter_map(|(header, id)| match header.split_once(' ')? {
        ("40000", folder) => Some((format!("{folder}/"), id)),
        // A submodule's commit is in another repository.
        ("160000", _) => None,
        (_, file) => Some((file.to_owned(), id)),
    })
}

fn hex(id: &[u8]) -> String {
    id.iter().flat_map(|byte| [byte >> 4, byte & 15]).filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
