//! Reads files out of commits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::cache::CachedCopy;
use super::command::Git;
use super::{Progress, too_large};
use crate::error::Result;
use crate::sources::folder;
use crate::sources::read::unpack;

/// The blob id of each file, by its path.
pub type Tree = BTreeMap<String, String>;
/// The contents of blobs, by their ids.
pub type Blobs = FxHashMap<String, Vec<u8>>;

pub struct Reader<'a> {
    pub git: &'a Git,
    /// Only a cached copy may fetch the blobs that it lacks.
    pub copy: Option<&'a CachedCopy<'a>>,
    pub max_size: u64,
    pub progress: Progress<'a>,
}

impl Reader<'_> {
    /// The files of a commit that are in `folder` and pass `is_wanted`, with their paths from there. No links.
    pub fn tree(&self, commit: &str, folder: Option<&str>, is_wanted: impl Fn(&str) -> bool) -> Result<Tree> {
        let mut arguments = vec!["-r", "-z", "--full-tree", commit, "--"];
        arguments.extend(folder);
        let listing = self.git.list_tree(&arguments)?;
        let files = listing.split('\0').filter(|line| line.starts_with("100")).filter_map(|line| {
            let (details, path) = line.split_once('\t')?;
            let path = folder.map_or(Some(path), |folder| path.strip_prefix(folder)?.strip_prefix('/'))?;
            is_wanted(path).then(|| (path.to_owned(), details.rsplit(' ').next().unwrap_or_default().to_owned()))
        });
        Ok(files.collect())
    }

    /// The changelog files of the package in `folder`, and not those of packages below it.
    pub fn notes(&self, commit: &str, folder: Option<&str>) -> Result<Tree> {
        let is_candidate =
            |path: &str| folder::may_hold_notes(Path::new(path)) && folder::is_own_notes(Path::new(path));
        let mut tree = self.tree(commit, folder, is_candidate)?;
        let paths: Vec<PathBuf> = tree.keys().map(PathBuf::from).collect();
        // The choice looks into a few files. A first round only learns which, so that they come in one request.
        let id_of = |path: &Path| tree.get(path.to_str()?).map(String::as_str);
        let asked = RefCell::new(Vec::new());
        folder::choose_notes(&paths, |path| {
            asked.borrow_mut().extend(id_of(path));
            None
        });
        let blobs = self.blobs(asked.take())?;
        let chosen = folder::choose_notes(&paths, |path| blobs.get(id_of(path)?).cloned());
        let in_repository = |path: String| folder.map_or(path.clone(), |folder| format!("{folder}/{path}"));
        let files = chosen.iter().filter_map(|path| tree.remove_entry(path.to_str()?));
        Ok(files.map(|(path, id)| (in_repository(path), id)).collect())
    }

    /// Leaves out those that the repository lacks and cannot get.
    pub fn blobs<'i>(&self, ids: impl IntoIterator<Item = &'i str>) -> Result<Blobs> {
        let mut ids: Vec<&str> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        let mut blobs = self.present_blobs(&ids)?;
        ids.retain(|&id| !blobs.contains_key(id));
        if let Some(copy) = self.copy.filter(|_| !ids.is_empty()) {
            copy.add_blobs(&ids, self.progress)?;
            blobs.extend(self.present_blobs(&ids)?);
        }
        Ok(blobs)
    }

    fn present_blobs(&self, ids: &[&str]) -> Result<Blobs> {
        if ids.is_empty() {
            return Ok(Blobs::default());
        }
        self.git
            .stream(&["cat-file", "--batch", "--buffer"], &(ids.join("\n") + "\n"), |output| self.parse_blobs(output))
    }

    fn parse_blobs(&self, output: &mut dyn BufRead) -> Result<Blobs> {
        let (mut blobs, mut header) = (Blobs::default(), String::new());
        while output.read_line(&mut header)? > 0 {
            // `ID blob LENGTH`, or `ID missing`.
            if let Some((id, Ok(length))) =
                header.trim_end().split_once(" blob ").map(|(id, length)| (id, length.parse::<u64>()))
            {
                if length > self.max_size {
                    return Err(too_large("a changelog in it is", self.max_size));
                }
                let mut bytes = Vec::new();
                output.take(length).read_to_end(&mut bytes)?;
                output.skip_until(b'\n')?;
                blobs.insert(id.to_owned(), unpack(bytes, self.max_size)?);
            }
            header.clear();
        }
        Ok(blobs)
    }
}
