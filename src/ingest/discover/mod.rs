//! The first stage of a run: turns what the user named into single sources, and groups those by project.

mod input;
mod lock_file;
mod options;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::input::{Access, Input, Spec};
use self::lock_file::Follower;
pub use self::lock_file::LockFile;
pub use self::options::Options;
use super::Request;
use super::load::Known;
use crate::error::{Error, Result};
use crate::sets::Sets;
use crate::sources::Locator;
use crate::sources::folder::{self, Notes};
use crate::sources::paths::real_folder;

#[derive(Default)]
pub struct Inputs {
    pub list: Vec<Input>,
    pub lock_files: Vec<LockFile>,
    pub folders: Vec<Folder>,
    locators: FxHashSet<Locator>,
    /// What relative locators are relative to, in a run from `relhist.toml`.
    base: Option<PathBuf>,
}

/// One that was named as a source.
pub struct Folder {
    /// As the user would type it.
    pub path: PathBuf,
    /// As the locators of its files start.
    pub stored_path: PathBuf,
    pub project: Option<String>,
    was_searched_in_full: bool,
}

pub fn discover(request: &Request) -> Result<Inputs> {
    let (specs, mut follower) = (&request.specs, Follower::new(request)?);
    let mut inputs = Inputs { base: specs.iter().find_map(|spec| spec.base.clone()), ..Inputs::default() };
    for spec in specs {
        match spec.lock_file() {
            Some((path, kind)) => follower.add(&mut inputs, spec, path, kind),
            None => inputs.add(spec),
        }
    }
    inputs.list = without_repeats(inputs.list);
    inputs.locators = inputs.list.iter().map(|input| input.locator.clone()).collect();
    Ok(inputs)
}

impl Inputs {
    pub fn has(&self, locator: &Locator) -> bool {
        self.locators.contains(locator)
    }

    pub fn are_configured(&self) -> bool {
        self.base.is_some()
    }

    /// Those that were searched in full.
    pub fn folders_around(&self, locator: &Locator) -> impl Iterator<Item = &Folder> {
        self.folders.iter().filter(move |folder| folder.was_searched_in_full && locator.is_within(&folder.stored_path))
    }

    /// False in any doubt.
    pub fn is_missing_file(&self, locator: &Locator) -> bool {
        locator.file().is_some_and(|file| self.is_missing(file))
    }

    pub fn is_missing(&self, path: &Path) -> bool {
        self.locate(path).is_some_and(|path| matches!(path.try_exists(), Ok(false)))
    }

    /// Where a path is that a locator has. Only a run from `relhist.toml` knows that of a relative one.
    pub fn locate(&self, path: &Path) -> Option<PathBuf> {
        if path.is_absolute() {
            Some(path.to_owned())
        } else {
            Some(Path::new(".").join(self.base.as_ref()?).join(path))
        }
    }

    fn add(&mut self, spec: &Spec) {
        match &spec.access {
            Access::File(path) if path.is_dir() => self.add_folder(spec, path),
            access => self.list.push(spec.input(access.clone(), None)),
        }
    }

    fn add_folder(&mut self, spec: &Spec, path: &Path) {
        let (files, mut errors) = folder::find_notes(path);
        let stored = spec.stored_path(&real_folder(path));
        if files.is_empty() && errors.is_empty() {
            let is_bare_repository = path.join("HEAD").is_file() && path.join("objects").is_dir();
            errors.push(Error::failed(if is_bare_repository {
                format!("a bare repository has no files to search; read it as git:{}", path.display())
            } else {
                "no file here is named like a changelog, outside ignored and vendored folders; name the file itself"
                    .into()
            }));
        }
        let (project, was_searched_in_full) = (spec.options.project.clone(), errors.is_empty());
        self.folders.push(Folder { path: path.to_owned(), stored_path: stored.clone(), project, was_searched_in_full });
        let found = |file: &Notes| spec.input(Access::File(path.join(&file.path)), Some(&path.join(&file.home)));
        let failed = |error| Input {
            locator: Locator::of_file(&stored),
            shown: path.display().to_string(),
            ..spec.input(Access::Failed(error), None)
        };
        self.list.extend(files.iter().map(found).chain(errors.into_iter().map(failed)));
    }
}

/// A source that is named twice is read once. URLs that differ only in a secret look alike once it is masked, so
/// from the second on they are numbered.
fn without_repeats(inputs: Vec<Input>) -> Vec<Input> {
    let (mut kept, mut lookalikes) = (Vec::<Input>::new(), FxHashMap::<_, Vec<usize>>::default());
    for mut input in inputs {
        let earlier = lookalikes.entry((input.locator.clone(), input.options.identity())).or_default();
        let is_repeated_by = |&index: &usize| match (&kept[index].access, &input.access) {
            (Access::Remote(earlier), Access::Remote(own)) => earlier.is_same_request(own),
            (_, access) => !matches!(access, Access::Failed(_)),
        };
        if earlier.iter().any(is_repeated_by) {
            continue;
        }
        if let (Locator::Url(url), 1..) = (&mut input.locator, earlier.len()) {
            *url += &format!("#{}", earlier.len() + 1);
            input.shown.clone_from(url);
        }
        earlier.push(kept.len());
        kept.push(input);
    }
    kept
}

/// Indexes into `inputs`. Two inputs share a batch if they are stored in one project, or are about to be. A project is
/// planned with all its sources at once, and only one batch of them is in memory at a time.
pub fn batches(inputs: &[Input], known: &Known) -> Vec<Vec<usize>> {
    let (mut sets, mut first_inputs) = (Sets::new(inputs.len()), FxHashMap::default());
    for (index, input) in inputs.iter().enumerate() {
        let stored = known.at(&input.locator).iter().filter_map(|row| Some(&row.project.as_ref()?.1));
        let expected = input.options.project.as_ref().or(input.home.as_ref().map(|home| &home.name));
        for name in stored.chain(expected) {
            sets.join(index, *first_inputs.entry(name.trim().to_ascii_lowercase()).or_insert(index));
        }
    }
    let mut batches = sets.into_groups();
    // A new source may turn out to name another batch's project. It can only add, so it goes first, and a release
    // that has moved to it is never pruned in between.
    batches.sort_by_key(|batch| batch.iter().any(|&index| !known.at(&inputs[index].locator).is_empty()));
    batches
}
