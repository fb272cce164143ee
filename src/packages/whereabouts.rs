//! Where a package's notes may be: in its own files, in its repository, or where the user says.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::address::{RepositoryLink, inner_folder};
use super::installed::Installed;
use super::lock::Lock;
use super::overrides::Override;
use super::package::{Ecosystem, Package};
use crate::error::Result;
use crate::parse::vocabulary::TEXT_EXTENSIONS;
use crate::sources::git::{self, Refresh, Selection};
use crate::sources::{folder, read};

/// Extensions of text files that also end the names of repositories, as in `lamp.org` and `lamp.rest`.
const ENDS_OF_NAMES: &[&str] = &["org", "rest", "text"];

#[derive(Debug, Clone, PartialEq)]
pub struct Whereabouts {
    /// The changelogs and guides among the package's installed files.
    pub shipped: Vec<PathBuf>,
    pub home: Home,
    /// The package's folder in its repository.
    pub folder: Option<String>,
    pub tag_prefix: Option<String>,
}

/// Where the package's whole history is.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    /// The https address of a repository, as the package itself gives it.
    Declared(String),
    /// A source from `relhist.toml`, written as for `ingest`.
    Configured(String),
    /// Why it is not known, and what would help.
    Unknown(String),
}

impl Whereabouts {
    /// The part of the repository that is this package. `locked` are its versions in the lock files.
    pub fn selection(&self, locked: &[&Package]) -> Selection {
        let named_commit =
            |package: &&Package| Some((package.release().to_owned(), package.named_commit()?.to_owned()));
        Selection {
            path: self.folder.clone(),
            tag_prefix: self.tag_prefix.clone(),
            package: locked.first().map(|package| package.name.clone()),
            known_versions: locked.iter().map(|package| package.release().to_owned()).collect(),
            extra_tags: locked.iter().filter_map(named_commit).collect(),
            ..Selection::default()
        }
    }
}

impl Home {
    /// None if it is no git repository. `config_folder` is where a relative path starts.
    pub fn repository(&self, config_folder: &Path, refresh: Refresh) -> Option<Result<git::Address>> {
        match self {
            Self::Declared(url) => Some(git::Address::of_package(url, refresh)),
            Self::Configured(source) => {
                Some(git::Address::parse(source, Some(config_folder))?.map(|address| address.with_refresh(refresh)))
            }
            Self::Unknown(_) => None,
        }
    }
}

pub struct Finder<'a> {
    lock: &'a Lock,
    overrides: &'a [Override],
    installed: Installed,
}

impl<'a> Finder<'a> {
    pub fn new(lock: &'a Lock, overrides: &'a [Override]) -> Self {
        let installed = Installed::find(lock.kind.ecosystem(), lock.path.parent().unwrap_or(Path::new("")));
        Self { lock, overrides, installed }
    }

    pub fn find(&self, package: &Package) -> Whereabouts {
        let ecosystem = self.lock.kind.ecosystem();
        let mut found = self.as_declared(package);
        if let Some(given) = self.overrides.iter().find(|given| ecosystem.normalize(&given.name) == package.name) {
            if let Some(from) = &given.from {
                let home = Home::Configured(as_source(from));
                found = Whereabouts { shipped: Vec::new(), home, folder: None, tag_prefix: None };
            }
            found.folder = given.path.clone().or(found.folder);
            found.tag_prefix = given.tag_prefix.clone().or(found.tag_prefix);
        }
        found
    }

    fn as_declared(&self, package: &Package) -> Whereabouts {
        const OVERRIDE: &str = "name its repository in a [[package]] table";
        let installed = self.installed.metadata(package);
        let is_go = self.lock.kind.ecosystem() == Ecosystem::Go;
        let is_installed = installed.as_ref().is_some_and(|metadata| metadata.files.is_some());
        let metadata = installed.unwrap_or_default();
        let address =
            package.repository.as_ref().or(metadata.repository.as_ref()).map(|written| RepositoryLink::parse(written));
        let folder = match &metadata.folder {
            Some(folder) => inner_folder(folder),
            None => address.clone().flatten().and_then(|address| address.folder),
        };
        let home = match address {
            Some(Some(address)) => Home::Declared(address.url),
            Some(None) => Home::Unknown(format!("only https addresses are taken from a package; {OVERRIDE}")),
            None if is_installed => Home::Unknown(format!("it does not say where its source is; {OVERRIDE}")),
            // A package for another platform is never installed.
            None => Home::Unknown(format!(
                "not installed; run `{}` or {OVERRIDE}",
                self.lock.kind.install_command(&self.lock.path)
            )),
        };
        // Go itself finds a module's versions by this rule.
        let tag_prefix = is_go.then(|| folder.as_ref().map_or("v".to_owned(), |folder| format!("{folder}/v")));
        Whereabouts {
            shipped: metadata.files.as_deref().map(shipped_notes).unwrap_or_default(),
            home,
            folder,
            tag_prefix,
        }
    }
}

/// A bare address is a repository's, unless it ends in the name of a text file.
fn as_source(from: &str) -> String {
    let is_address = from.contains("://") || from.starts_with("git@");
    let name = from.rsplit('/').next().unwrap_or_default();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_text = extension == "json" || (TEXT_EXTENSIONS.contains(&extension) && !ENDS_OF_NAMES.contains(&extension));
    let is_file = is_text || (name.starts_with(char::is_uppercase) && folder::is_named_as_a_changelog(name.as_ref()));
    let has_kind = from.starts_with("git:") && !from.starts_with("git://");
    if is_address && !is_file && !has_kind { format!("git:{from}") } else { from.to_owned() }
}

/// Only plain files at the package's top count: a link could lead to any file of the user's.
fn shipped_notes(top: &Path) -> Vec<PathBuf> {
    let entries = top.read_dir().into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let names: BTreeSet<PathBuf> =
        files.map(|file| PathBuf::from(file.file_name())).filter(|name| folder::may_hold_notes(name)).collect();
    let read = |name: &Path, max_size| read::file(&top.join(names.get(name)?), max_size).ok();
    let choice =
        folder::choose(&folder::Tree { name: "", is_repository: true, read: &read }, names.iter().map(|it| &**it));
    choice.notes.iter().map(|notes| top.join(&notes.path)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_a_repositorys_unless_it_names_a_file() {
        for (name, is_repository) in
            [("lamp", true), ("lamp.org", true), ("lamp.rest", true), ("notes.md", false), ("NEWS.org", false)]
        {
            assert_eq!(
                as_source(&format!("https://example.org/acme/{name}")).starts_with("git:"),
                is_repository,
                "{name}"
            );
        }
    }
}
