//! Where a project has the same releases twice, keeps the better notes.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::home::folders_of;
use super::names::{FileName, is_language, squeezed};
use super::words::{ANNOUNCEMENTS, DOCUMENTATION};
use crate::parse::is_debian;

pub type Read<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

pub struct Notes<'a> {
    pub path: &'a Path,
    pub name: FileName,
    /// The folder of its project.
    pub home: PathBuf,
    /// How many files beside it are named in the same way, each for a release.
    pub alike: usize,
}

impl Notes<'_> {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    /// Posts, translated pages, a packager's log and data files tell less than the project's own notes.
    fn is_last_resort(&self) -> bool {
        let folders: Vec<String> = folders_of(self.path).iter().map(|name| name.to_lowercase()).collect();
        let mut in_documentation = folders.iter().skip_while(|name| !DOCUMENTATION.contains(&name.as_str()));
        let is_post = self.alike > 0 && folders.iter().any(|name| ANNOUNCEMENTS.contains(&squeezed(name).as_str()));
        is_post
            || in_documentation.any(|name| is_language(name) && !name.starts_with("en"))
            || self.name.extension() == "spec"
            || (self.name.is_data_changelog() && self.name.as_str() != "changes.xml")
    }
}

/// In order of path.
pub fn best_of(mut notes: Vec<Notes>, read: Read) -> Vec<PathBuf> {
    notes.sort_by(|a, b| (a.folder(), a.path).cmp(&(b.folder(), b.path)));
    drop_upstream_beside_debian(&mut notes, read);
    drop_translations(&mut notes);
    drop_last_resorts(&mut notes);
    drop_second_files_of_a_release(&mut notes);
    notes.iter().map(|notes| notes.path.to_owned()).collect()
}

/// What lies beside a Debian changelog, or in folders below it, is upstream's history under other version numbers.
fn drop_upstream_beside_debian(notes: &mut Vec<Notes>, read: Read) {
    let folders: Vec<&[Notes]> = notes.chunk_by(|a, b| a.folder() == b.folder()).collect();
    let (mut kept, mut debian_folder) = (FxHashSet::default(), None::<&Path>);
    for (index, files) in folders.iter().enumerate() {
        let folder = files[0].folder();
        let is_below_debian = debian_folder.is_some_and(|above| folder.starts_with(above));
        let has_more_below = folders.get(index + 1).is_some_and(|next| next[0].folder().starts_with(folder));
        // A file is opened only where that decides something.
        let has_rivals = files.len() > 1 || is_below_debian || has_more_below;
        let named = |wanted: &str| files.iter().find(|file| file.name.as_str() == wanted);
        let reads_as_debian =
            |file: &&Notes| read(file.path).is_some_and(|bytes| is_debian(&String::from_utf8_lossy(&bytes)));
        match named("changelog.debian")
            .or_else(|| named("changelog").filter(|file| has_rivals && reads_as_debian(file)))
        {
            Some(debian) => {
                kept.insert(debian.path);
                debian_folder = if is_below_debian { debian_folder } else { Some(folder) };
            }
            None if is_below_debian => {}
            None => kept.extend(files.iter().filter(|file| file.name.as_str() != "news.debian").map(|file| file.path)),
        }
    }
    notes.retain(|file| kept.contains(file.path));
}

fn drop_translations(notes: &mut Vec<Notes>) {
    let all: FxHashSet<PathBuf> = notes.iter().map(|file| file.folder().join(file.name.as_str())).collect();
    notes.retain(|file| file.name.original().is_none_or(|original| !all.contains(&file.folder().join(original))));
}

fn drop_last_resorts(notes: &mut Vec<Notes>) {
    let served: FxHashSet<PathBuf> =
        notes.iter().filter(|file| !file.is_last_resort()).map(|file| file.home.clone()).collect();
    notes.retain(|file| !file.is_last_resort() || !file.home.ancestors().any(|home| served.contains(home)));
}

/// Of two files for one release, the one from the fuller collection is the project's chief record. Files whose names
/// have other words round the version, as those of two packages do, are no rivals.
fn drop_second_files_of_a_release(notes: &mut Vec<Notes>) {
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
    let dropped: FxHashSet<&Path> = best_first.into_iter().filter(is_second).map(|file| file.path).collect();
    notes.retain(|file| !dropped.contains(file.path));
}
