//! Finds the release notes in a folder or a git tree, and the folder that names their project.

mod choice;
mod elsewhere;
mod home;
mod names;

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rustc_hash::FxHashSet;

pub use self::choice::{choose, choose_own, is_guide, is_likely_notes, slashed};
pub use self::elsewhere::without_dots;
pub use self::home::{home_of, is_a_main_page, is_in_documentation, is_own_notes, may_lead_to_notes};
use self::names::{FileName, VENDORED};
use super::read;
use crate::decode::decode;
use crate::error::Error;
use crate::parse::{self, Options};

pub const NO_RELEASE: &str = "it lists no release";
/// A file is opened here only to see whether it holds releases, and a larger one is taken not to.
const MAX_SIZE_TO_OPEN: u64 = 64 << 20;

/// A folder on disk or in a commit. Paths start at its top.
pub struct Tree<'a> {
    pub name: &'a str,
    pub is_repository: bool,
    /// Gives a file's bytes, unless there is no such file or it has more bytes than the number says.
    pub read: &'a dyn Fn(&Path, u64) -> Option<Vec<u8>>,
}

impl Tree<'_> {
    fn text(&self, path: &Path) -> Option<String> {
        Some(decode(&(self.read)(path, MAX_SIZE_TO_OPEN)?, None).ok()?.0.into_owned())
    }

    fn lists_releases(&self, path: &Path) -> bool {
        !self.lines_of_releases(path).is_empty()
    }

    /// Where the releases start that have a number and entries.
    fn lines_of_releases(&self, path: &Path) -> Vec<usize> {
        let options = Options { file_name: &name_for_parser(path), ..Options::default() };
        let parsed = self.text(path).and_then(|text| parse::parse(&text, &options).ok());
        let releases = parsed.iter().flat_map(|parsed| &parsed.documents).flat_map(|document| &document.releases);
        let releases = releases.filter(|release| !release.entries.is_empty() && !release.version.is_unreleased());
        releases.map(|release| release.line as usize).collect()
    }
}

#[derive(Default)]
pub struct Choice {
    /// In order of path.
    pub notes: Vec<Notes>,
    /// The files that looked like notes, each with the reason against it.
    pub passed_over: Vec<(PathBuf, &'static str)>,
}

impl Choice {
    fn pass_over(&mut self, rule: &'static str, holds: impl Fn(&Notes) -> bool) {
        self.passed_over.extend(self.notes.extract_if(.., |file| holds(file)).map(|file| (file.path, rule)));
    }
}

pub struct Notes {
    pub path: PathBuf,
    /// The folder of its project, from the tree's top.
    pub home: PathBuf,
    name: FileName,
    /// How many files beside it are named in the same way, each for a release.
    alike: usize,
}

impl Notes {
    fn new(path: &Path, home: &Path) -> Self {
        Self { path: path.to_owned(), home: home.to_owned(), name: FileName::of(path), alike: 0 }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The notes, and then the parts of the folder that could not be read.
pub fn find_notes(folder: &Path) -> (Vec<Notes>, Vec<Error>) {
    search(folder, |tree, paths| choose(tree, paths.iter().map(PathBuf::as_path)).notes)
}

/// The files in a project's folder that look like notes and are not stored, each with the reason.
pub fn passed_over(folder: &Path, is_stored: impl Fn(&Path) -> bool) -> Vec<(PathBuf, &'static str)> {
    let (mut files, _) = search(folder, |tree, paths| {
        let Choice { notes, mut passed_over } = choose_own(tree, paths.iter().map(PathBuf::as_path));
        for Notes { path, .. } in notes.into_iter().filter(|file| !is_stored(&file.path)) {
            let rule = if tree.lists_releases(&path) { "it was not ingested into this project" } else { NO_RELEASE };
            passed_over.push((path, rule));
        }
        passed_over
    });
    files.retain(|(path, _)| !is_stored(path));
    files
}

/// Gives `choose` the paths that may hold notes. Also returns what could not be read.
fn search<T>(folder: &Path, choose: impl FnOnce(&Tree, &[PathBuf]) -> T) -> (T, Vec<Error>) {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let walk = walker(folder)
        .filter_entry(|entry| entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy()))
        .build();
    let (mut paths, mut errors) = (Vec::new(), Vec::new());
    for entry in walk {
        match entry {
            Ok(entry) => {
                let is_file = || entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file();
                let relative = entry.path().strip_prefix(folder).ok().filter(|path| may_hold_notes(path) && is_file());
                paths.extend(relative.map(Path::to_owned));
            }
            Err(error) => errors.push(Error::failed(format!("cannot be searched: {error}"))),
        }
    }
    // What a file points to is read only if the search found it too, and so never outside the folder.
    let found: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
    let tree = Tree {
        name: &real.file_name().unwrap_or_default().to_string_lossy(),
        is_repository: real.join(".git").exists(),
        read: &|path, max_size| read::file(&folder.join(found.get(path)?), max_size).ok(),
    };
    (choose(&tree, &paths), errors)
}

/// Walks over hidden files too, and over none that the project's ignore files name.
pub fn walker(path: &Path) -> WalkBuilder {
    // Ignore files from above count only as far up as the checkout goes: a `*` in the home folder's hides nothing.
    let is_in_checkout = path.canonicalize().is_ok_and(|real| real.ancestors().any(|up| up.join(".git").exists()));
    let mut builder = WalkBuilder::new(path);
    builder.hidden(false).require_git(is_in_checkout).parents(is_in_checkout).git_global(false);
    builder
}

/// A site's page has its folder's name, as `change-log/index.md` does.
pub fn is_named_as_a_changelog(path: &Path) -> bool {
    let name = FileName::of(path);
    name.is_changelog() || (name.stem() == "index" && path.parent().is_some_and(|it| FileName::of(it).is_changelog()))
}

/// A file's own name. A guide's folder may be all that says what it is, so then that stays.
pub fn name_for_parser(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().as_ref();
    let with_folder = Path::new(path.parent().and_then(Path::file_name).unwrap_or_default()).join::<&Path>(name);
    slashed(if is_guide(path) { &with_folder } else { name })
}

/// Whether a path could be chosen, which also depends on the files round it.
pub fn may_hold_notes(path: &Path) -> bool {
    let name = FileName::of(path);
    let is_template = path.iter().any(|part| part == ".github") && !name.as_str().starts_with("change");
    name.may_be_notes() && !is_template && !path.iter().any(|part| is_skipped(&part.to_string_lossy()))
}

fn is_skipped(name: &str) -> bool {
    (name.starts_with('.') && name != ".github") || VENDORED.contains(&name)
}

#[cfg(test)]
mod tests;
