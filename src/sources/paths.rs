//! The paths by which the store knows files.

use std::path::{Component, Path, PathBuf};

/// A deleted folder must keep the locator that it had, so links are resolved in as much of the path as exists.
pub fn real_folder(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let resolve = |existing: &Path| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}

/// Resolves links in the folders but not in the name, since a linked file belongs to the folder it is linked from.
pub fn real_path(path: &Path) -> PathBuf {
    real_folder(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default())
}

/// No shell expands the `~` in `git:~/lamp` or in `relhist.toml`.
pub fn expand_home(written: &Path) -> PathBuf {
    written.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(written.to_owned(), |(rest, home)| home.join(rest))
}

pub fn relative_to(path: &Path, base: &Path) -> PathBuf {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}

pub fn is_within(path: &Path, folder: &Path) -> bool {
    path.strip_prefix(folder).is_ok_and(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
}

/// Tells a file from one that takes its place. It opens neither, which would release SQLite's locks on a store.
pub fn file_id(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return path.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata));
    // Elsewhere an open file cannot be replaced.
    #[cfg(not(unix))]
    path.exists().then_some(0)
}
