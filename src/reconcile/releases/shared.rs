//! Picks one package's entries out of the notes that all packages of a repository share.

use rustc_hash::FxHashMap;

use crate::model::snapshot::Snapshot;
use crate::model::{Entry, Release};

/// Drops the entries that are shown to be another package's, if the file at `path` is not the package's own.
pub fn keep_own_entries(releases: &mut [Release], path: &str, snapshot: &Snapshot) {
    let package = &snapshot.package;
    if !package.shares(path) {
        return;
    }
    // Whether each squashed pull request touched the package.
    let mut touches: FxHashMap<&str, bool> = FxHashMap::default();
    for commit in snapshot.commits.iter().filter(|commit| commit.parents.len() < 2) {
        let number = commit.subject.strip_suffix(')').and_then(|rest| rest.rsplit_once("(#"));
        number.into_iter().for_each(|(_, number)| *touches.entry(number).or_default() |= commit.is_in_folder);
    }
    let mut entries = releases.iter().flat_map(|release| &release.entries);
    let labels_are_packages = entries.any(|entry| label_of(entry).is_some_and(|label| package.is_named_in(label)));
    let is_own = |entry: &Entry| {
        let cited = entry.refs.iter().filter(|found| found.is_own).filter_map(|found| touches.get(found.key.as_str()));
        entry.section.iter().chain(&entry.component).chain([&entry.text]).any(|text| package.is_named_in(text))
            || cited.max().copied().unwrap_or(!labels_are_packages || label_of(entry).is_none())
    };
    for release in releases.iter_mut().filter(|release| !release.entries.is_empty()) {
        release.entries.retain(is_own);
        if release.entries.is_empty() {
            release.summary.clear();
        }
    }
}

/// Its component, or the code that it opens with.
fn label_of(entry: &Entry) -> Option<&str> {
    let code = || entry.raw.trim_start_matches(['-', '*', '+', ' ']).strip_prefix('`')?.split('`').next();
    entry.component.as_deref().or_else(code)
}
