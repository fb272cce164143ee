//! One source of a run: how to reach it, and what the store knows it by.

use std::path::{Path, PathBuf};

use super::Options;
use super::spec::Spec;
use crate::error::Error;
use crate::sources::git::Address;
use crate::sources::paths::{real_folder, real_path, relative_to};
use crate::sources::remote::Remote;
use crate::sources::{Locator, folder};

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

    /// Its other locator: the absolute one if it is known relative to `relhist.toml`, and the reverse.
    pub fn alias(&self, config_folder: &Path) -> Option<Locator> {
        let other = |own: &Path, real: PathBuf| if own.is_absolute() { relative_to(own, config_folder) } else { real };
        match (&self.access, &self.locator) {
            (Access::File(path), Locator::File(own)) => Some(Locator::of_file(&other(own, real_path(path)))),
            (Access::Git(address), Locator::Git(own)) => {
                Some(git_locator(&other(Path::new(own), real_folder(address.path()?))))
            }
            _ => None,
        }
    }
}

impl Spec {
    pub(super) fn input(&self, access: Access, locator: Locator, shown: String) -> Input {
        let (options, is_configured) = (self.options.clone(), self.base.is_some());
        Input {
            access,
            locator,
            shown,
            options,
            home: None,
            was_found_in_folder: false,
            is_configured,
            is_followed: false,
        }
    }

    pub(super) fn remote_input(&self, remote: &Remote) -> Input {
        let (shown, mut segments) = (remote.locator(), remote.path_segments());
        let mut input = self.input(Access::Remote(remote.clone()), Locator::parse(&shown), shown);
        input.options.file_name = segments.pop().unwrap_or_default();
        let around = folder::home_of(&segments, &input.options.file_name);
        segments.truncate(around.as_ref().map_or(0, |home| home.depth));
        let place = match &input.locator {
            Locator::Url(url) => {
                format!("https://{}/{}", url.split('/').nth(2).unwrap_or_default(), segments.join("/"))
            }
            other => other.to_string().to_lowercase(),
        };
        input.home = remote.repository_name().or(around.map(|home| home.name)).map(|name| Home { place, name });
        input
    }

    pub(super) fn git_input(&self, address: &Address) -> Input {
        let locator = match address.path() {
            Some(path) => git_locator(&self.stored_path(&real_folder(path))),
            None => Locator::parse(&address.locator()),
        };
        let mut input = self.input(Access::Git(address.clone()), locator, address.locator());
        input.home = Some(Home { place: input.locator.to_string(), name: address.name() });
        input
    }

    /// `path` is as the user would type it, from the current folder.
    /// `home` is its project's folder, where a search has shown that.
    pub(super) fn file_input(&self, path: &Path, home: Option<&Path>) -> Input {
        let home = real_folder(home.or(path.parent()).unwrap_or(path));
        let locator = Locator::of_file(&self.stored_path(&real_path(path)));
        let mut input = self.input(Access::File(path.to_owned()), locator, path.display().to_string());
        input.options.file_name = folder::name_for_parser(path);
        let folders: Vec<&Path> = home.ancestors().filter(|folder| folder.file_name().is_some()).collect();
        let names: Vec<String> = folders.iter().rev().map(|folder| name_of(folder)).collect();
        input.home = folder::home_of(&names, &name_of(path)).and_then(|home| {
            let place = self.stored_path(folders.get(names.len() - home.depth)?).display().to_string();
            Some(Home { place, name: home.name })
        });
        input
    }

    /// Absolute, so that it means the same from any folder; but relative to `relhist.toml` if it was
    /// written so, so that the two can move together.
    pub(super) fn stored_path(&self, real: &Path) -> PathBuf {
        match &self.base {
            Some(base) if self.is_relative => relative_to(real, &real_folder(base)),
            _ => real.to_owned(),
        }
    }
}

fn git_locator(path: &Path) -> Locator {
    Locator::Git(if path.as_os_str().is_empty() { ".".to_owned() } else { path.display().to_string() })
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
