//! What the user named as a source: how to reach it, and what the store knows it by.

use std::path::{Path, PathBuf};

use super::Options;
use crate::config::{Config, Source};
use crate::error::{Error, Result};
use crate::packages::LockKind;
use crate::secrets;
use crate::sources::git::{Address, Selection};
use crate::sources::paths::{expand_home, real_folder, real_path, relative_to};
use crate::sources::remote::Remote;
use crate::sources::{Locator, folder};

/// One argument, or one item of a `from` list.
pub struct Spec {
    /// A file here may still turn out to be a folder or a lock file.
    pub(super) access: Access,
    pub(super) options: Options,
    /// The folder of the `relhist.toml` that lists it.
    pub(super) base: Option<PathBuf>,
    /// It was written as a relative path.
    pub(super) is_relative: bool,
}

impl Spec {
    pub fn new(written: &Path, mut options: Options, base: Option<&Path>) -> Result<Self> {
        let text = written.to_str().unwrap_or_default();
        let access = match Address::parse(text, base) {
            Some(address) => Access::Git(address?),
            None if text == "-" => Access::Stdin,
            None => {
                let file = || Access::File(base.unwrap_or(Path::new("")).join(expand_home(written)));
                Remote::parse(text).transpose()?.map_or_else(file, Access::Remote)
            }
        };
        if !matches!(access, Access::Git(_)) {
            options.selection = Selection::default();
        }
        options.validate()?;
        let is_relative = expand_home(text.strip_prefix("git:").map_or(written, Path::new)).is_relative();
        Ok(Self { access, options, base: base.map(Path::to_owned), is_relative })
    }

    pub fn all(written: &[impl AsRef<Path>], options: &Options, base: Option<&Path>) -> Result<Vec<Self>> {
        written.iter().map(|written| Self::new(written.as_ref(), options.clone(), base)).collect()
    }

    /// `flags` fill in what a source does not set; their `project` picks the sources to take.
    pub fn all_of(config: &Config, flags: &Source) -> Result<Vec<Self>> {
        let lower = |project: &Option<String>| project.as_deref().map(str::to_ascii_lowercase);
        let is_picked = |source: &Source| flags.project.is_none() || lower(&source.project) == lower(&flags.project);
        let mut specs = Vec::new();
        for (line, source) in config.sources.iter().filter(|(_, source)| is_picked(source)) {
            let own = Options::given(source, flags)
                .and_then(|options| Self::all(&source.from, &options, Some(config.folder())));
            let own = own.and_then(|own| Self::check_selection(&own, source).map(|()| own));
            specs.extend(own.map_err(|error| Error::failed(error.message).on_line(*line).at(config.path.display()))?);
        }
        if specs.is_empty() {
            let which =
                flags.project.as_ref().map(|project| format!(" with project = \"{project}\"")).unwrap_or_default();
            return Err(Error::failed(format!("there is no [[source]]{which} in it")).at(config.path.display()));
        }
        Ok(specs)
    }

    /// Refuses a part of a repository that none of these would use.
    pub fn check_selection(specs: &[Self], given: &Source) -> Result<()> {
        let has_repository = specs.iter().any(|spec| matches!(spec.access, Access::Git(_)));
        if (given.path.is_some() || given.tag_prefix.is_some()) && !has_repository {
            return Err(Error::usage(
                "--path and --tag-prefix choose part of a repository; name one as git:PATH or git:URL",
            ));
        }
        Ok(())
    }

    /// The path and the kind, if it names a lock file. `--input-format` says that it is a changelog whatever its name.
    pub fn lock_file(&self) -> Option<(&Path, LockKind)> {
        let Access::File(path) = &self.access else { return None };
        Some((path, LockKind::of(path).filter(|_| self.options.input_format.is_none())?))
    }

    /// Absolute, so that it means the same from any folder; but relative to `relhist.toml` if it was
    /// written so, so that the two can move together.
    pub(super) fn stored_path(&self, real: &Path) -> PathBuf {
        match &self.base {
            Some(base) if self.is_relative => relative_to(real, &real_folder(base)),
            _ => real.to_owned(),
        }
    }

    pub fn locator(&self) -> Locator {
        self.input(self.access.clone(), None).locator
    }

    /// `found_in` is the folder of a file's project, where a search has shown that.
    pub(super) fn input(&self, access: Access, found_in: Option<&Path>) -> Input {
        let mut options = self.options.clone();
        let (locator, shown, home) = match &access {
            Access::Stdin | Access::Failed(_) => (Locator::Stdin, "standard input".to_owned(), None),
            Access::File(path) => {
                options.file_name = folder::name_for_parser(path);
                let locator = Locator::of_file(&self.stored_path(&real_path(path)));
                (locator, path.display().to_string(), self.home_of_file(path, found_in))
            }
            Access::Remote(remote) => {
                options.file_name = remote.path_segments().pop().unwrap_or_default();
                (Locator::parse(&remote.locator()), remote.locator(), home_of_remote(remote))
            }
            Access::Git(address) => {
                let local = address.path().map(|path| git_locator(&self.stored_path(path)));
                let locator = local.unwrap_or_else(|| Locator::parse(&address.locator()));
                let home = Home { place: locator.to_string(), name: address.name() };
                (locator, address.locator(), Some(home))
            }
        };
        let (was_found_in_folder, is_configured) = (found_in.is_some(), self.base.is_some());
        Input { access, locator, shown, options, home, was_found_in_folder, is_configured, is_followed: false }
    }

    fn home_of_file(&self, path: &Path, found_in: Option<&Path>) -> Option<Home> {
        let start = real_folder(found_in.or(path.parent())?);
        let names: Vec<String> = start.iter().skip(1).map(|name| name.to_string_lossy().into_owned()).collect();
        let home = folder::home_of(&names, &path.file_name()?.to_string_lossy())?;
        let place = self.stored_path(start.ancestors().nth(names.len() - home.depth)?);
        Some(Home { place: place.display().to_string(), name: home.name })
    }
}

#[derive(Clone)]
pub enum Access {
    Stdin,
    File(PathBuf),
    Remote(Remote),
    Git(Address),
    /// It could not even be listed.
    Failed(Error),
}

/// One source of a run.
pub struct Input {
    pub access: Access,
    pub locator: Locator,
    /// What messages call it.
    pub shown: String,
    pub options: Options,
    pub home: Option<Home>,
    pub was_found_in_folder: bool,
    pub is_configured: bool,
    /// It is the source of a package in a lock file.
    pub is_followed: bool,
}

/// The folder or repository that a source lies in.
pub struct Home {
    pub place: String,
    /// The project's name that it suggests.
    pub name: String,
}

impl Input {
    pub fn home_place(&self) -> Option<&str> {
        self.home.as_ref().map(|home| home.place.as_str())
    }

    /// What else the store may know it by: the absolute path if it is known relative to `relhist.toml`, and the
    /// reverse; or a URL with a token in its path, as older releases kept it.
    pub fn alias(&self, config_folder: &Path) -> Option<Locator> {
        let other = |own: &Path, real: PathBuf| if own.is_absolute() { relative_to(own, config_folder) } else { real };
        Some(match (&self.access, &self.locator) {
            (Access::File(path), Locator::File(own)) => Locator::of_file(&other(own, real_path(path))),
            (Access::Git(address), Locator::Git(own)) => git_locator(&other(own.as_ref(), address.path()?.to_owned())),
            (Access::Remote(Remote::Url(url, _)), Locator::Url(own)) => {
                Locator::Url(own.replacen(&secrets::clean_path(url.path()), url.path(), 1))
            }
            _ => return None,
        })
    }
}

fn home_of_remote(remote: &Remote) -> Option<Home> {
    let (locator, mut folders) = (remote.locator(), remote.path_segments());
    let around = folders.pop().and_then(|file_name| folder::home_of(&folders, &file_name));
    folders.truncate(around.as_ref().map_or(0, |home| home.depth));
    let host = locator.split('/').nth(2);
    let place = host.map_or_else(|| locator.to_lowercase(), |host| format!("https://{host}/{}", folders.join("/")));
    let name = remote.repository_name().or(around.map(|home| home.name))?;
    (!name.starts_with(secrets::MASK)).then_some(Home { place, name })
}

fn git_locator(path: &Path) -> Locator {
    Locator::Git(if path.as_os_str().is_empty() { ".".to_owned() } else { path.display().to_string() })
}
