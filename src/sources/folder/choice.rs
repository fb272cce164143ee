//! Which of a tree's files are release notes.
//!
//! A name that says so is enough, and such a file gets a warning if it gives nothing. A file that only may hold notes
//! is read first, and passed over in silence if it has none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::home::{depth_of, folders_of};
use super::names::{FileName, is_numbered_folder, squeezed};
use super::rivals::{self, Notes, Read};
use super::words::*;
use crate::parse::{self, Options};

/// So many files that are named alike make a folder of releases, whatever it is called.
const FILES_OF_A_HABIT: usize = 2;
const OPENING_LINES: usize = 12;

/// What a folder's name says about the files in it.
#[derive(Clone, Copy, PartialEq)]
enum Folder {
    /// A collection that the user named.
    Named,
    Collection,
    LikelyCollection,
    Samples,
    Other,
}

enum Evidence {
    Sure,
    /// Taken if it holds a release with entries.
    Possible,
    /// The same, if its first lines also speak of changes.
    Weak,
    None,
}

/// `root` is the name of the folder that the user gave, and `paths` are relative to it.
pub fn choose<'a>(root: &str, paths: impl IntoIterator<Item = &'a PathBuf>, read: Read) -> Vec<PathBuf> {
    let mut by_folder = BTreeMap::<&Path, Vec<(&Path, FileName)>>::new();
    for path in paths {
        by_folder.entry(path.parent().unwrap_or(path)).or_default().push((path, FileName::of(path)));
    }
    let mut found = Vec::new();
    for files in by_folder.into_values() {
        let folders = [vec![root.to_owned()], folders_of(files[0].0)].concat();
        let kind = Folder::of(&folders);
        let mut alike = BTreeMap::<String, usize>::new();
        for (_, name) in files.iter().filter(|(_, name)| name.version().is_some()) {
            *alike.entry(name.prefix().to_owned()).or_default() += 1;
        }
        for (path, name) in files {
            let alike = alike.get(name.prefix()).copied().unwrap_or(0);
            let is_notes = match evidence(&name, kind, alike, &folders) {
                Evidence::Sure => true,
                Evidence::Possible => text_of(path, read).is_some_and(|text| holds_entries(path, &text)),
                Evidence::Weak => {
                    text_of(path, read).is_some_and(|text| speaks_of_changes(&text) && holds_entries(path, &text))
                }
                Evidence::None => false,
            };
            if is_notes {
                let home = folders[1..depth_of(&folders, &name).max(1)].iter().collect();
                found.push(Notes { path, name, home, alike });
            }
        }
    }
    rivals::best_of(found, read)
}

impl Folder {
    /// `folders` starts with the one that the user named. One for a series or an archive is like the one above it.
    fn of(folders: &[String]) -> Self {
        let names: Vec<String> = folders.iter().map(|name| squeezed(name)).collect();
        let is_subfolder = |name: &str| is_numbered_folder(name) || ARCHIVE_WORDS.contains(&name);
        let own = names.iter().rposition(|name| !is_subfolder(name)).unwrap_or(0);
        let is_in = |list: &[&str]| names[own..].iter().any(|name| list.contains(&name.as_str()));
        if names[1..].iter().any(|name| SAMPLES.contains(&name.as_str())) && !is_in(COLLECTIONS) {
            Self::Samples
        } else if names.len() == 1 && is_in(COLLECTIONS) {
            Self::Named
        } else if is_in(COLLECTIONS) {
            Self::Collection
        } else if is_in(LIKELY_COLLECTIONS) {
            Self::LikelyCollection
        } else {
            Self::Other
        }
    }
}

/// `alike` counts the folder's files that have a version after the same words as this one.
fn evidence(name: &FileName, folder: Folder, alike: usize, folders: &[String]) -> Evidence {
    // The root of a repository has no name here, and nobody pointed at it as a folder of notes.
    let is_in_named_folder = matches!(folders, [root] if !root.is_empty());
    let has_version = name.version().is_some();
    let is_page_of_a_version =
        ["index", "readme"].contains(&name.stem()) && folders.last().is_some_and(|last| is_numbered_folder(last));
    let is_named_for_the_project =
        folders.iter().any(|own| squeezed(name.prefix()).trim_end_matches('v') == squeezed(own));
    match folder {
        _ if name.is_changelog() => Evidence::Sure,
        Folder::Samples => Evidence::None,
        _ if name.is_data_changelog() => Evidence::Sure,
        _ if name.extension() == "spec" || name.may_be_a_changelog() => Evidence::Possible,
        Folder::Collection if is_page_of_a_version => Evidence::Possible,
        _ if !name.is_text() || name.is_other_document() => Evidence::None,
        Folder::Named => Evidence::Sure,
        _ if name.is_fragment() => Evidence::None,
        Folder::Collection | Folder::LikelyCollection if name.is_only_a_version() => Evidence::Sure,
        Folder::Collection if has_version && alike >= FILES_OF_A_HABIT => Evidence::Sure,
        Folder::Collection => Evidence::Possible,
        Folder::LikelyCollection if alike >= FILES_OF_A_HABIT || is_named_for_the_project || is_in_named_folder => {
            Evidence::Possible
        }
        _ if !has_version || name.extension().is_empty() => Evidence::None,
        _ if is_in_named_folder && (name.is_only_a_version() || alike >= FILES_OF_A_HABIT) => Evidence::Possible,
        _ if alike >= FILES_OF_A_HABIT && (name.is_only_a_version() || is_named_for_the_project) => Evidence::Weak,
        _ => Evidence::None,
    }
}

fn text_of(path: &Path, read: Read) -> Option<String> {
    Some(String::from_utf8_lossy(&read(path)?).into_owned())
}

fn holds_entries(path: &Path, text: &str) -> bool {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let parsed = parse::parse(text, &Options { file_name: &file_name, ..Options::default() });
    let mut releases = parsed.iter().flat_map(|parsed| &parsed.documents).flat_map(|document| &document.releases);
    releases.any(|release| !release.entries.is_empty() && !release.version.is_unreleased())
}

/// Tells `shipped/1.2.md` from `specification/1.2.md` and `constraints/3.12.txt`.
fn speaks_of_changes(text: &str) -> bool {
    let opening = || text.lines().filter(|line| !line.trim().is_empty()).take(OPENING_LINES);
    let is_telling = |line: &str| parse::text::words(line).any(|word| parse::text::is_one_of(word, WORDS_OF_NOTES));
    opening().any(|line| is_telling(line) && (line.len() < 80 || line.starts_with(['-', '*'])))
}
