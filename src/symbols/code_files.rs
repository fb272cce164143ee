//! Which of the user's files are code or configuration.

use std::path::Path;

use ignore::{DirEntry, WalkBuilder, WalkParallel};

/// Folders of other people's code, of installed packages and of version control.
const SKIPPED_FOLDERS: &[&str] = &[
    "node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty", "bower_components",
    "site-packages", "__pycache__", "venv", ".venv", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".terraform",
    ".yarn", ".git", ".hg", ".svn", ".jj",
];
/// Documentation, lock files, and what a bundler made.
const SKIPPED_ENDINGS: &[&str] = &[
    ".md", ".md.gotmpl", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc", ".rdoc", ".lock", "-lock.json",
    "-lock.yaml", "go.sum", ".min.js", ".min.css", ".js.map", ".css.map",
];
/// Prose with no extension, or with `.txt`.
const SKIPPED_NAMES: &[&str] =
    &["readme", "changelog", "changes", "history", "news", "release-notes", "license", "copying", "notice", "authors"];

/// Unlike ripgrep, it takes hidden files: `.env`, `.github` and the like are where much configuration is.
pub fn walk(path: &Path) -> WalkParallel {
    // Ignore files from above count only as far up as the checkout goes: a `*` in the home folder's hides nothing.
    let is_in_checkout = path.canonicalize().is_ok_and(|real| real.ancestors().any(|up| up.join(".git").exists()));
    WalkBuilder::new(path)
        .hidden(false)
        .require_git(is_in_checkout)
        .parents(is_in_checkout)
        .git_global(false)
        .add_custom_ignore_filename(".rgignore")
        .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry))
        .build_parallel()
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
    if entry.file_type().is_some_and(|kind| kind.is_dir()) {
        return SKIPPED_FOLDERS.contains(&name.as_str());
    }
    SKIPPED_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || SKIPPED_NAMES.contains(&name.trim_end_matches(".txt"))
}

/// Links, pipes and devices are read only where the user names one, as in `<(helm template .)`.
pub fn has_content(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file()) || (entry.depth() == 0 && !entry.path().is_dir())
}

/// A pipe has no extension to go by.
pub fn may_be_yaml(entry: &DirEntry) -> bool {
    entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}
