//! Finds the notes that their names and folders do not give away: behind a link, deep in the documentation, in a
//! README, and in migration guides.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::choice::{is_guide, slashed};
use super::home::{above_documentation, is_in_documentation, is_own_notes};
use super::names::{COLLECTIONS, FileName, squeezed};
use super::{Choice, NO_RELEASE, Notes, Tree};
use crate::decode::decode;
use crate::parse::product_of_guide;
use crate::version::name_key;

/// In bytes. A larger file does more than say where the notes are.
const MAX_POINTER_SIZE: u64 = 4 << 10;

/// A changelog that lists no release gives way to the files that it names. That reads a symbolic link in git, an
/// include in any markup and a line of prose alike.
pub fn follow_pointers(choice: &mut Choice, tree: &Tree) {
    let pointer = |file: &Notes| Some((file.path.clone(), file.home.clone(), targets_of(&file.path, tree)?));
    let pointers: Vec<_> =
        choice.notes.iter().filter(|file| file.name.version().is_none()).filter_map(pointer).collect();
    let paths: FxHashSet<&PathBuf> = pointers.iter().map(|(path, ..)| path).collect();
    choice.pass_over("it only points to other files", |file| paths.contains(&file.path));
    for (_, home, targets) in &pointers {
        // The root of a monorepo may point to the changelog of each package.
        if !targets.iter().map(|target| target.parent()).all_equal() {
            continue;
        }
        for target in targets {
            match choice.notes.iter_mut().find(|file| file.path == *target) {
                Some(file) if file.home.starts_with(home) => file.home.clone_from(home),
                Some(_) => {}
                None => choice.notes.push(Notes::new(target, home)),
            }
        }
    }
}

/// None unless it lists no release and names files that do.
fn targets_of(path: &Path, tree: &Tree) -> Option<Vec<PathBuf>> {
    let text = decode(&(tree.read)(path, MAX_POINTER_SIZE)?, None).ok()?.0.into_owned();
    let words =
        text.split(|c: char| !c.is_alphanumeric() && !"./-_".contains(c)).map(|word| word.trim_end_matches('.'));
    let resolve = |word: &str| {
        // A link to the forge has the path after the name of a branch.
        let from_the_top = word.split_once("/blob/").and_then(|(_, rest)| Some(rest.split_once('/')?.1));
        let from_the_top = from_the_top.unwrap_or(word.trim_start_matches('/'));
        let readings = [path.with_file_name(word), from_the_top.into()].map(|it| without_dots(&it));
        readings.into_iter().find(|target| target != path && tree.lists_releases(target))
    };
    let may_be_a_path = |word: &&str| word.contains(['.', '/']) || FileName::new(word).is_changelog();
    let targets = words.filter(may_be_a_path).unique().filter_map(resolve).sorted().dedup().collect_vec();
    (!targets.is_empty() && !tree.lists_releases(path)).then_some(targets)
}

/// Only those `..` stay that lead out of where the path starts.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components().filter(|&component| component != Component::CurDir) {
        if component == Component::ParentDir && plain.file_name().is_some() {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

/// A project with no other notes takes those of the one folder of its documentation that has any, or else its README.
pub fn look_further(choice: &mut Choice, tree: &Tree, paths: &[&Path]) {
    let top = Path::new("");
    let is_front_page = |path: &&Path| {
        ["readme", "index"].contains(&FileName::of(path).stem()) && path.iter().count() <= 2 && is_own_notes(path)
    };
    let front_pages = paths.iter().copied().filter(is_front_page).collect_vec();
    // `/usr/share` is no project, although its `doc` has changelogs.
    let is_a_project = tree.is_repository || !front_pages.is_empty();
    if !is_a_project || choice.notes.iter().any(|file| file.home == top) {
        return;
    }
    let mut deep: Vec<&mut Notes> = choice.notes.iter_mut().filter(|file| is_in_documentation(&file.path)).collect();
    if !deep.is_empty() && deep.iter().all(|file| file.home == deep[0].home) {
        return deep.iter_mut().for_each(|file| file.home.clear());
    }
    let page = front_pages.into_iter().find(|path| has_a_section_of_notes(path, tree));
    choice.notes.extend(page.map(|path| Notes::new(path, top)));
}

/// Whether all of a page's releases follow a heading such as "Release history", and the first does so closely.
fn has_a_section_of_notes(path: &Path, tree: &Tree) -> bool {
    const MAX_LINES_OF_INTRODUCTION: usize = 12;
    let is_heading =
        |line: &str| COLLECTIONS.contains(&squeezed(line.trim_matches(|c: char| !c.is_alphabetic())).as_str());
    let text = tree.text(path).unwrap_or_default();
    let headings: Vec<usize> = text.lines().zip(1..).filter(|(line, _)| is_heading(line)).map(|(_, at)| at).collect();
    let is_introduced =
        |first: &usize| headings.iter().any(|&at| (at..=at + MAX_LINES_OF_INTRODUCTION).contains(first));
    !headings.is_empty() && matches!(&tree.lines_of_releases(path)[..], [first, _, ..] if is_introduced(first))
}

/// A guide adds to the notes of the project that it lies in.
pub fn add_guides(choice: &mut Choice, tree: &Tree, guides: &[&Path]) {
    let homes: FxHashSet<PathBuf> = choice.notes.iter().map(|file| file.home.clone()).chain([PathBuf::new()]).collect();
    for &path in guides {
        let folder = path.ancestors().skip(1).find(|folder| !is_guide(folder)).map(Path::to_owned);
        let above = [folder, above_documentation(path), above_docc_catalog(path, tree.name)];
        let home = above.into_iter().flatten().find(|home| homes.contains(home));
        let guide = Notes::new(path, home.as_deref().unwrap_or(path));
        let project = name_key(&guide.home.file_name().map_or(tree.name.into(), |name| name.to_string_lossy()));
        let is_foreign = |product: String| !project.contains(&product) && !product.contains(&project);
        let rule = match home {
            None => "it is the guide of a package that has no notes",
            _ if guide.is_last_resort() => "it is a translation, or a post",
            _ if product_of_guide(&slashed(path)).is_some_and(is_foreign) => "it is another product's guide",
            _ if !tree.lists_releases(path) => NO_RELEASE,
            _ => {
                choice.notes.push(guide);
                continue;
            }
        };
        choice.passed_over.push((path.to_owned(), rule));
    }
}

/// A Swift package keeps its documentation among its code, as in `Sources/Lamp/Documentation.docc`. The folder of a
/// module with another name than the project's is as far up as this goes.
fn above_docc_catalog(path: &Path, project: &str) -> Option<PathBuf> {
    let catalog = path.ancestors().find(|folder| folder.extension().is_some_and(|it| it == "docc"))?;
    let of_code = ["Source", "Sources", project].map(name_key);
    let holds_code =
        |folder: &&Path| folder.file_name().is_some_and(|it| of_code.contains(&name_key(&it.to_string_lossy())));
    catalog.ancestors().skip(1).find(|folder| !holds_code(folder)).map(Path::to_owned)
}
