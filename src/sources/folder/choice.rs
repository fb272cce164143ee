//! Which of a tree's files are release notes. Where a project has the same releases twice, the better notes are kept.
//!
//! A name that says so is enough, and such a file gets a warning if it gives nothing. A file that only may hold notes
//! is read first, and passed over in silence if it has none.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::home::{depth_of, folders_of, is_in_documentation, is_own_notes};
use super::names::*;
use super::{Choice, NO_RELEASE, Notes, Tree, elsewhere};
use crate::parse::text::has_word;
use crate::parse::{self, is_debian};

/// So many files that are named alike make a folder of releases, whatever it is called.
const MIN_NAMED_ALIKE: usize = 2;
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

/// Chooses among `paths`, which are some or all of the tree's.
pub fn choose<'a>(tree: &Tree, paths: impl IntoIterator<Item = &'a Path>) -> Choice {
    let (guides, others): (Vec<&Path>, Vec<&Path>) = paths.into_iter().partition(|path| is_guide(path));
    let by_folder = others.iter().map(|&path| (path.parent(), (path, FileName::of(path)))).into_group_map();
    let mut choice = Choice::default();
    for (_, files) in by_folder.into_iter().sorted_by_key(|(folder, _)| *folder) {
        let place = Place::of(files[0].0, tree.name, tree.is_repository);
        let with_versions = files.iter().filter(|(_, name)| name.version().is_some());
        let alike = with_versions.counts_by(|(_, name)| name.prefix().to_owned());
        for (path, name) in files {
            let alike = alike.get(name.prefix()).copied().unwrap_or(0);
            let is_notes = match evidence(&name, &place, alike) {
                Evidence::Sure => true,
                Evidence::Possible => tree.lists_releases(path),
                Evidence::Weak => tree.text(path).is_some_and(|it| speaks_of_changes(&it)) && tree.lists_releases(path),
                Evidence::None => continue,
            };
            if is_notes {
                let below_the_top = &place.folders[1..];
                let home = below_the_top[..depth_of(below_the_top, &name)].iter().collect();
                choice.notes.push(Notes { path: path.to_owned(), home, name, alike });
            } else {
                choice.passed_over.push((path.to_owned(), NO_RELEASE));
            }
        }
    }
    elsewhere::follow_pointers(&mut choice, tree);
    keep_the_best(&mut choice, tree);
    elsewhere::look_further(&mut choice, tree, &others);
    elsewhere::add_guides(&mut choice, tree, &guides);
    choice.notes.sort_by(|a, b| (a.folder(), &a.path).cmp(&(b.folder(), &b.path)));
    choice
}

/// Chooses the notes of the project at the tree's top, and passes over those of the packages below it.
pub fn choose_own<'a>(tree: &Tree, paths: impl IntoIterator<Item = &'a Path>) -> Choice {
    const ANOTHER_PACKAGE: &str = "it is another package's";
    let (own, others): (Vec<&Path>, Vec<&Path>) =
        paths.into_iter().partition(|path| is_own_notes(path) || is_in_documentation(path) || is_guide(path));
    let mut choice = choose(tree, own);
    choice.pass_over(ANOTHER_PACKAGE, |file| !file.home.as_os_str().is_empty());
    let changelogs = others.into_iter().filter(|path| FileName::of(path).is_changelog());
    choice.passed_over.extend(changelogs.map(|path| (path.to_owned(), ANOTHER_PACKAGE)));
    choice
}

pub fn is_guide(path: &Path) -> bool {
    parse::is_guide(&slashed(path))
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a path of a repository is worth reading for a release that is known from its tag.
pub fn is_likely_notes(path: &Path) -> bool {
    let evidence = evidence(&FileName::of(path), &Place::of(path, "", true), MIN_NAMED_ALIKE);
    matches!(evidence, Evidence::Sure | Evidence::Possible) && !is_guide(path)
}

/// The folder that a file lies in.
struct Place {
    /// The names that lead to it, from the tree's own on.
    folders: Vec<String>,
    kind: Folder,
    /// The user pointed at this very folder, and it is no repository.
    is_named: bool,
}

impl Place {
    fn of(file: &Path, tree_name: &str, is_repository: bool) -> Self {
        let mut folders = [vec![String::new()], folders_of(file)].concat();
        // What a repository is called says nothing about its files.
        let in_repository = is_repository.then(|| Folder::of(&folders));
        folders[0] = tree_name.to_owned();
        let kind = in_repository.unwrap_or_else(|| Folder::of(&folders));
        Self { is_named: !is_repository && folders.len() == 1, folders, kind }
    }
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
fn evidence(name: &FileName, place: &Place, alike: usize) -> Evidence {
    let Place { ref folders, kind, is_named: is_in_named_folder } = *place;
    let has_version = name.version().is_some();
    let is_page_of_a_version =
        ["index", "readme"].contains(&name.stem()) && folders.last().is_some_and(|last| is_numbered_folder(last));
    let is_named_for_the_project =
        folders.iter().any(|own| squeezed(name.prefix()).trim_end_matches('v') == squeezed(own));
    match kind {
        _ if name.is_changelog() => Evidence::Sure,
        Folder::Samples => Evidence::None,
        _ if name.is_data_changelog() => Evidence::Sure,
        _ if name.extension() == "spec" || name.may_be_a_changelog() => Evidence::Possible,
        Folder::Collection if is_page_of_a_version => Evidence::Possible,
        _ if !name.is_text() || name.is_other_document() => Evidence::None,
        Folder::Named => Evidence::Sure,
        _ if name.is_fragment() => Evidence::None,
        Folder::Collection | Folder::LikelyCollection if name.is_only_a_version() => Evidence::Sure,
        Folder::Collection if has_version && alike >= MIN_NAMED_ALIKE => Evidence::Sure,
        Folder::Collection => Evidence::Possible,
        Folder::LikelyCollection if alike >= MIN_NAMED_ALIKE || is_named_for_the_project || is_in_named_folder => {
            Evidence::Possible
        }
        _ if !has_version || name.extension().is_empty() => Evidence::None,
        _ if is_in_named_folder && (name.is_only_a_version() || alike >= MIN_NAMED_ALIKE) => Evidence::Possible,
        _ if alike >= MIN_NAMED_ALIKE && (name.is_only_a_version() || is_named_for_the_project) => Evidence::Weak,
        _ => Evidence::None,
    }
}

/// Tells `shipped/1.2.md` from `specification/1.2.md` and `constraints/3.12.txt`.
fn speaks_of_changes(text: &str) -> bool {
    let mut opening = text.lines().filter(|line| !line.trim().is_empty()).take(OPENING_LINES);
    opening.any(|line| has_word(line, WORDS_OF_NOTES) && (line.len() < 80 || line.starts_with(['-', '*'])))
}

impl Notes {
    /// Posts, translated pages, a packager's log and data files tell less than the project's own notes.
    pub(super) fn is_last_resort(&self) -> bool {
        let folders: Vec<String> = folders_of(&self.path).iter().map(|name| name.to_lowercase()).collect();
        let mut in_documentation = folders.iter().skip_while(|name| !DOCUMENTATION.contains(&name.as_str()));
        let is_post = self.alike > 0 && folders.iter().any(|name| ANNOUNCEMENTS.contains(&squeezed(name).as_str()));
        is_post
            || in_documentation.any(|name| is_language(name) && !name.starts_with("en"))
            || self.name.extension() == "spec"
            || (self.name.is_data_changelog() && self.name.as_str() != "changes.xml")
    }
}

fn keep_the_best(choice: &mut Choice, tree: &Tree) {
    choice.notes.sort_by(|a, b| (a.folder(), &a.path).cmp(&(b.folder(), &b.path)));
    let kept = without_upstream_beside_debian(&choice.notes, tree);
    choice.pass_over("a Debian changelog stands beside it", |file| !kept.contains(&file.path));

    let all: FxHashSet<PathBuf> = choice.notes.iter().map(|file| file.folder().join(file.name.as_str())).collect();
    let is_translated = |file: &Notes| file.name.original().is_some_and(|it| all.contains(&file.folder().join(it)));
    choice.pass_over("it is a translation", is_translated);

    let served: FxHashSet<PathBuf> =
        choice.notes.iter().filter(|file| !file.is_last_resort()).map(|file| file.home.clone()).collect();
    let is_spare = |file: &Notes| file.is_last_resort() && file.home.ancestors().any(|home| served.contains(home));
    choice.pass_over("the project has notes that tell more", is_spare);

    let seconds = second_files_of_releases(&choice.notes);
    choice.pass_over("a fuller collection has a file for its release", |file| seconds.contains(&file.path));
}

/// What lies beside a Debian changelog, or in folders below it, is upstream's history under other version numbers.
fn without_upstream_beside_debian(notes: &[Notes], tree: &Tree) -> FxHashSet<PathBuf> {
    let folders: Vec<&[Notes]> = notes.chunk_by(|a, b| a.folder() == b.folder()).collect();
    let (mut kept, mut debian_folder) = (FxHashSet::default(), None::<&Path>);
    for (index, files) in folders.iter().enumerate() {
        let folder = files[0].folder();
        let is_below_debian = debian_folder.is_some_and(|above| folder.starts_with(above));
        let has_more_below = folders.get(index + 1).is_some_and(|next| next[0].folder().starts_with(folder));
        // A file is opened only where that decides something.
        let has_rivals = files.len() > 1 || is_below_debian || has_more_below;
        let named = |wanted: &str| files.iter().find(|file| file.name.as_str() == wanted);
        let reads_as_debian = |file: &&Notes| tree.text(&file.path).is_some_and(|text| is_debian(&text));
        match named("changelog.debian")
            .or_else(|| named("changelog").filter(|file| has_rivals && reads_as_debian(file)))
        {
            Some(debian) => {
                kept.insert(debian.path.clone());
                debian_folder = if is_below_debian { debian_folder } else { Some(folder) };
            }
            None if is_below_debian => {}
            None => kept.extend(files.iter().map(|file| file.path.clone())),
        }
    }
    kept
}

/// Of two files for one release, the one from the fuller collection is the project's chief record. Files whose names
/// have other words round the version, as those of two packages do, are no rivals.
fn second_files_of_releases(notes: &[Notes]) -> FxHashSet<PathBuf> {
    let mut best_first: Vec<&Notes> = notes.iter().collect();
    best_first.sort_by_key(|file| (Reverse(file.alike), file.name.extension() == "txt"));
    let mut taken = FxHashSet::default();
    let is_second = |file: &&Notes| {
        let named = file.name.version().filter(|_| file.name.is_only_a_version());
        // `CHANGELOG-1.2.md` holds a whole series, and `1.2.md` only its first release.
        named.is_some_and(|named| {
            let numbers = named.version.text.matches('.').count();
            let series_prefix = if numbers < 2 { file.name.prefix().to_owned() } else { String::new() };
            !taken.insert((file.home.clone(), named.version.sort_key, series_prefix))
        })
    };
    best_first.into_iter().filter(is_second).map(|file| file.path.clone()).collect()
}
