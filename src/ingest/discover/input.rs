//! One source of a run: how to reach it, and what the store knows it by.

use std::path::{Path, PathBuf};

use super::Options;
use super::spec::Spec;
use crate::error::Error;
use crate::secrets;
use crate::sources::git::Address;
use crate::sources::paths::{real_folder, real_path, relative_to};
use crate::sources::remote::Remote;
use crate::sources::{Locator, folder};

#[derive(Clone)]
pub enum Access {
    Stdin,
    File(PathBuf),
    Remote(Remote),
    Git(Address),
    /// It could not even be listed.
    Failed(Error),
}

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

impl Spec {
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
