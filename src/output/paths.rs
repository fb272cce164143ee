//! Where a path given to `-o` really leads.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sources::paths::real_folder;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The end of a chain of symbolic links, which need not exist yet. It stops at an open descriptor.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path = path.with_file_name(target),
            _ => break,
        }
    }
    path
}

/// Whether the path stands for a file that the shell has opened, such as `/dev/fd/3`.
pub fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    real_folder(&follow_links(one)) == real_folder(&follow_links(other)) || is_hard_link(one, other)
}

/// Opens neither file: closing any descriptor of the store would release the locks that SQLite holds on it.
#[cfg(unix)]
fn is_hard_link(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[cfg(not(unix))]
fn is_hard_link(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}
