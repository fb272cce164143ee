//! Reads the user's code once, and says where it first has each symbol.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkParallel, WalkState};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::json;

use super::scan::{Match, Matches, Scanner};
use super::shape::Breadth;
use crate::error::{Error, Result};
use crate::sources::folder::walker;

/// What `include/uses.sql` reads: where the code at `path` first has each symbol, and what could not be read.
///
/// `named` has a symbol once for each entry that names it.
pub fn uses_as_json(path: &Path, named: &[String]) -> Result<String> {
    if !path.exists() {
        return Err(Error::usage("no such file or folder; give the path of your code").at(path.display()));
    }
    let entry_counts = named.iter().map(String::as_str).counts_with_hasher(FxBuildHasher);
    let symbols: Vec<&str> = entry_counts.keys().copied().collect();
    let found = search(path, &Scanner::new(&symbols));
    let uses = found.first.iter().map(|(&index, (file, first))| {
        let symbol = symbols[index];
        let used_at = format!("{}:{}", file.strip_prefix(".").unwrap_or(file).display(), first.line);
        let breadth = Breadth::of(symbol, entry_counts[symbol]).name();
        (symbol, json!({"used_at": used_at, "is_mention": first.is_mention, "breadth": breadth}))
    });
    Ok(json!({"symbols": BTreeMap::from_iter(uses), "files": found.files, "unreadable": found.unreadable}).to_string())
}

/// What the threads have found so far.
#[derive(Default)]
struct Found {
    /// By symbol. A use goes before a mention, and then the order of paths decides.
    first: FxHashMap<usize, (PathBuf, Match)>,
    /// How many files had text.
    files: usize,
    /// The files and folders that could not be read, each with its cause.
    unreadable: BTreeSet<String>,
}

impl Found {
    fn add(&mut self, file: &Path, matches: Matches) {
        self.files += 1;
        for (symbol, new) in matches {
            let is_earlier = |(other, old): &(PathBuf, Match)| (new.is_mention, file) < (old.is_mention, other);
            if self.first.get(&symbol).is_none_or(is_earlier) {
                self.first.insert(symbol, (file.to_owned(), new));
            }
        }
    }
}

fn search(path: &Path, scanner: &Scanner) -> Found {
    let shared = Mutex::new(Found::default());
    let found = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    walk(path).run(|| {
        let mut buffer = Vec::new();
        Box::new(move |entry| {
            match entry {
                Ok(entry) if has_content(&entry) => {
                    match File::open(entry.path()).and_then(|file| scanner.scan(file, may_be_yaml(&entry), &mut buffer))
                    {
                        Ok(Some(matches)) => found().add(entry.path(), matches),
                        Ok(None) => {}
                        Err(error) => found().unreadable.extend([format!("{}: {error}", entry.path().display())]),
                    }
                }
                Err(error) if error.is_io() => found().unreadable.extend([error.to_string()]),
                // A faulty line in an ignore file hides nothing.
                _ => {}
            }
            WalkState::Continue
        })
    });
    shared.into_inner().unwrap_or_else(PoisonError::into_inner)
}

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
fn walk(path: &Path) -> WalkParallel {
    walker(path)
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
fn has_content(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file()) || (entry.depth() == 0 && !entry.path().is_dir())
}

/// A pipe has no extension to go by.
fn may_be_yaml(entry: &DirEntry) -> bool {
    entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}
