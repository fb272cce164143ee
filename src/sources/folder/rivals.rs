//! Where a project has the same releases twice, keeps the better notes.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::home::folders_of;
use super::names::{is_language, squeezed};
use super::words::{ANNOUNCEMENTS, DOCUMENTATION};
use super::{Choice, Notes, Tree};
use crate::parse::is_debian;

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

pub fn keep_the_best(choice: &mut Choice, tree: &Tree) {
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
