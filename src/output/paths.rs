//! Where a path given to `-o` really leads.

use std::fs;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The end of a chain of symbolic links, which need not exist yet. It stops at an open descriptor.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path = folder_of(&path).join(target),
            _ => break,
        }
    }
    path
}

/// Whether the path stands for a file that the shell has opened, such as `/dev/fd/3`.
pub fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether the path leads to the store or to a file that SQLite keeps beside it, present or not.
pub fn belongs_to_store(path: &Path, store: &Path) -> bool {
    let target = resolve(path);
    [store.to_path_buf(), resolve(store)].iter().any(|store| {
        ["", "-journal", "-wal", "-shm"].iter().any(|suffix| {
            let mut name = store.clone().into_os_string();
            name.push(suffix);
            resolve(name.as_ref()) == target || is_same_file(name.as_ref(), path)
        })
    })
}

fn resolve(path: &Path) -> PathBuf {
    let path = follow_links(path);
    match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

/// Opens neither file: closing any descriptor of the store would release the locks that SQLite holds on it.
#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[cfg(not(unix))]
fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn the_store_is_known_under_every_name() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("a.db"), "").unwrap();
        fs::hard_link(at("a.db"), at("hard")).unwrap();
        for (target, link) in [("a.db", "soft"), ("a.db-journal", "dangling"), (".", "here"), ("loop", "loop")] {
            symlink(target, at(link)).unwrap();
        }
        for store in ["a.db", "soft"] {
            for name in ["a.db", "hard", "soft", "a.db-journal", "dangling", "here/a.db-journal"] {
                assert!(belongs_to_store(&at(name), &at(store)), "{name} for {store}");
            }
            for name in ["a.db.csv", "missing/a.db", "loop"] {
                assert!(!belongs_to_store(&at(name), &at(store)), "{name} for {store}");
            }
        }
    }
}
