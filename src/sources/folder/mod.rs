//! Finds the release notes in a folder or a git tree, and the folder that names their project.

mod choice;
mod home;
mod names;
mod rivals;
mod words;

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

pub use self::home::{home_of, is_own_notes};
use self::names::FileName;
pub use self::words::CHANGELOG_NAMES;
use self::words::VENDORED;
use super::read;
use crate::error::Error;

/// A file is opened here only to see whether it holds releases, and a larger one is taken not to.
const MAX_SIZE_TO_OPEN: u64 = 64 << 20;

/// The notes in order of path, then the parts of the folder that could not be read.
pub fn find_notes(folder: &Path) -> (Vec<PathBuf>, Vec<Error>) {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    // Ignore files from above count only as far up as the checkout goes: a `*` in the home folder's hides nothing.
    let is_in_checkout = real.ancestors().any(|up| up.join(".git").exists());
    let walk = WalkBuilder::new(folder)
        .require_git(is_in_checkout)
        .parents(is_in_checkout)
        .git_global(false)
        .filter_entry(|entry| entry.depth() == 0 || !VENDORED.iter().any(|name| entry.file_name() == *name))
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
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let chosen = choice::choose(&name, &paths, &|path| read::file(&folder.join(path), MAX_SIZE_TO_OPEN).ok());
    (chosen.iter().map(|path| folder.join(path)).collect(), errors)
}

/// The notes among the files of a tree. `paths` are relative to its root, and `read` is called for few of them.
pub fn choose_notes(paths: &[PathBuf], read: impl Fn(&Path) -> Option<Vec<u8>>) -> Vec<PathBuf> {
    choice::choose("", paths.iter().filter(|path| may_hold_notes(path)), &read)
}

pub fn is_named_as_a_changelog(path: &Path) -> bool {
    FileName::of(path).is_changelog()
}

/// Whether a path could be chosen, which also depends on the files round it.
pub fn may_hold_notes(path: &Path) -> bool {
    let is_skipped = |name: &str| name.starts_with('.') || VENDORED.contains(&name);
    FileName::of(path).may_be_notes() && !path.iter().any(|name| is_skipped(&name.to_string_lossy()))
}

#[cfg(test)]
mod tests;
