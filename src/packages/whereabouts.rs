//! Where a package's notes may be: in its own files, in its repository, or where the user says.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::address::{RepositoryLink, inner_folder};
use super::installed::{Installed, Metadata};
use super::lock::Lock;
use super::{Ecosystem, Package};
use crate::error::Result;
use crate::parse::vocabulary::TEXT_EXTENSIONS;
use crate::sources::git::{self, Refresh, Selection};
use crate::sources::{folder, read};

/// Extensions of text files that also end the names of repositories, as in `lamp.org` and `lamp.rest`.
const ENDS_OF_NAMES: &[&str] = &["org", "rest", "text"];

/// A `[[package]]` table of `relhist.toml`. Each key that is set replaces the package's own metadata.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub name: String,
    /// A source, written as for `ingest`, or the address of a repository.
    pub from: Option<String>,
    /// The package's folder in its repository.
    pub path: Option<String>,
    #[serde(alias = "tag_prefix")]
    pub tag_prefix: Option<String>,
}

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
        let given = self.overrides.iter().find(|given| package.ecosystem.normalize(&given.name) == package.name);
        let Override { from, path, tag_prefix, .. } = given.cloned().unwrap_or_default();
        if let Some(from) = from {
            return Whereabouts {
                shipped: Vec::new(),
                home: Home::Configured(as_source(&from)),
                folder: path,
                tag_prefix,
            };
        }
        let Metadata { repository, folder, files } = self.installed.metadata(package).unwrap_or_default();
        let link = package.repository.as_ref().or(repository.as_ref()).map(|written| RepositoryLink::parse(written));
        let folder = folder.map_or_else(|| link.clone().flatten()?.folder, |folder| inner_folder(&folder));
        let unknown = |why: &str| Home::Unknown(format!("{why} name its repository in a [[package]] table"));
        let home = match link {
            Some(Some(link)) => Home::Declared(link.url),
            Some(None) => unknown("only https addresses are taken from a package;"),
            None if files.is_some() => unknown("it does not say where its source is;"),
            // A package for another platform is never installed.
            None => unknown(&format!("not installed; run `{}` or", self.lock.kind.install_command(&self.lock.path))),
        };
        // Go itself finds a module's versions by this rule.
        let of_go = folder.as_ref().map_or("v".to_owned(), |folder| format!("{folder}/v"));
        let tag_prefix = tag_prefix.or((package.ecosystem == Ecosystem::Go).then_some(of_go));
        let shipped = files.as_deref().map(shipped_notes).unwrap_or_default();
        Whereabouts { shipped, home, folder: path.or(folder), tag_prefix }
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
