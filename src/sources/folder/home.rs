//! Which folder is the project that a file of notes belongs to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::is_guide;
use super::names::*;
use crate::parse::text::has_a_digit;

pub struct Home {
    /// How many folder names, counted from the first, lead to it.
    pub depth: usize,
    /// The folder's name, with the scope above it if there is one.
    pub name: String,
}

/// The nearest folder above a file that is no part of the project's documentation.
pub fn home_of(folders: &[String], file_name: &str) -> Option<Home> {
    let depth = Some(depth_of(folders, &FileName::new(file_name))).filter(|&depth| depth > 0).unwrap_or(folders.len());
    let name = match &folders[..depth] {
        [.., scope, name] if scope.starts_with('@') => format!("{scope}/{name}"),
        names => names.last()?.clone(),
    };
    Some(Home { depth, name })
}

/// Whether a file, by its path from a project's root, is that project's and not a sub-package's.
pub fn is_own_notes(path: &Path) -> bool {
    depth_of(&folders_of(path), &FileName::of(path)) == 0
}

/// Whether a folder, by its path from a project's root, is one where projects keep their own notes, or lies above one.
pub fn may_lead_to_notes(folder: &Path) -> bool {
    let is_above = |name: &OsStr| ABOVE_DOCUMENTATION.contains(&squeezed(&name.to_string_lossy()).as_str());
    is_own_notes(&folder.join("1.0.md")) || folder.iter().all(is_above)
}

/// The folder above the documentation that a file lies in, however deep. None if it lies in none.
pub fn above_documentation(path: &Path) -> Option<PathBuf> {
    let folders = folders_of(path);
    let start = folders.iter().position(|name| DOCUMENTATION.contains(&squeezed(name).as_str()))?;
    Some(folders[..depth_of(&folders[..=start], &FileName::of(path))].iter().collect())
}

/// Whether it lies in that of the project at whose root its path starts.
pub fn is_in_documentation(path: &Path) -> bool {
    above_documentation(path).is_some_and(|folder| folder.as_os_str().is_empty())
}

/// Whether a file is a document at the root of a project or of its documentation, and no guide.
pub fn is_a_main_page(path: &Path) -> bool {
    let name = FileName::of(path);
    is_own_notes(path)
        && path.iter().count() <= 3
        && !name.extension().is_empty()
        && name.version().is_none()
        && !is_guide(path)
}

pub fn folders_of(path: &Path) -> Vec<String> {
    path.parent().into_iter().flatten().map(|name| name.to_string_lossy().into_owned()).collect()
}

/// How many of these folders are left without those of documentation at their end.
pub fn depth_of(folders: &[String], file: &FileName) -> usize {
    let names: Vec<String> = folders.iter().map(|name| squeezed(name)).collect();
    let is_in = |at: usize, lists: &[&[&str]]| lists.iter().any(|list| list.contains(&names[at].as_str()));
    let is_scoped = |at: usize| at > 0 && names[at - 1].starts_with('@');
    // `notes/1.2.md` is in a collection, but `notes/CHANGELOG.md` in a project of that name.
    let has_number = has_a_digit(file.as_str());
    let starts_documentation = |at: usize| {
        let is_collection = is_in(at, &[LIKELY_COLLECTIONS, ANNOUNCEMENTS]) && (has_number || !file.is_changelog());
        (is_in(at, &[DOCUMENTATION, COLLECTIONS]) || is_collection) && !is_scoped(at)
    };
    // Whatever a folder of versions is called, it is no project if it lies in the documentation.
    let is_folder_of_versions = |at: usize| {
        let is_in_documentation = at > 0 && is_in(at - 1, &[DOCUMENTATION, BELOW_DOCUMENTATION]);
        at + 1 == names.len() && is_in_documentation && file.is_only_a_version() && !file.is_changelog()
    };
    let may_be_within = |&at: &usize| {
        starts_documentation(at)
            || is_in(at, &[BELOW_DOCUMENTATION, LIKELY_COLLECTIONS, ANNOUNCEMENTS])
            || is_numbered_folder(&names[at])
            || is_folder_of_versions(at)
    };
    let Some(start) = (0..names.len()).rev().take_while(may_be_within).filter(|&at| starts_documentation(at)).last()
    else {
        return names.len();
    };
    start - (0..start).rev().take_while(|&at| is_in(at, &[ABOVE_DOCUMENTATION])).count()
}
