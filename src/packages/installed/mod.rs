//! What a package that is installed on this machine says of itself. Files are read, and nothing is run.

mod cargo;
mod go;
mod node;
mod python;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::address::Address;
use super::package::{Ecosystem, Package, leading_numbers};

#[derive(Debug, Default)]
pub struct Metadata {
    /// As the package writes it.
    pub repository: Option<String>,
    /// The package's folder in that repository.
    pub folder: Option<String>,
    /// The folder of the package's own files, which may hold a changelog.
    pub files: Option<PathBuf>,
}

/// For each name, its installed versions and their folders.
type Index = HashMap<String, Vec<(String, PathBuf)>>;

pub struct Installed {
    ecosystem: Ecosystem,
    index: Index,
}

impl Installed {
    /// `project` is the folder of the lock file.
    pub fn find(ecosystem: Ecosystem, project: &Path) -> Self {
        let found = match ecosystem {
            Ecosystem::Cargo => cargo::list(),
            Ecosystem::Npm => node::list(project),
            Ecosystem::Python => python::list(project),
            Ecosystem::Go | Ecosystem::Ruby | Ecosystem::Php => Vec::new(),
        };
        let mut index = Index::new();
        for (name, version, folder) in found {
            index.entry(ecosystem.normalize(&name)).or_default().push((version, folder));
        }
        Self { ecosystem, index }
    }

    /// Of the locked version if that is installed, and else of another, since a repository seldom moves.
    pub fn metadata(&self, package: &Package) -> Option<Metadata> {
        let read = match self.ecosystem {
            Ecosystem::Cargo => cargo::metadata,
            Ecosystem::Npm => node::metadata,
            Ecosystem::Python => python::metadata,
            Ecosystem::Go => return Some(go::metadata(package)),
            Ecosystem::Ruby | Ecosystem::Php => return None,
        };
        let nearness = |version: &str| (version == package.version, leading_numbers(version));
        let (_, folder) = self.index.get(&package.name)?.iter().max_by_key(|(version, _)| nearness(version))?;
        read(folder)
    }
}

/// What is in a folder, in order of name, with each name. A folder that cannot be read has nothing installed.
fn children(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> =
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path()))).collect();
    children.sort();
    children
}

fn text_of(path: &Path) -> Option<String> {
    let bytes = fs::read(Some(path).filter(|path| path.is_file())?).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn json_of(path: &Path) -> Option<serde_json::Value> {
    serde_json::from_str(&text_of(path)?).ok()
}

fn folder_from_env(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// A home page stands in for a repository only where it is one.
fn is_on_a_forge(page: &str) -> bool {
    Address::parse(page).is_some_and(|address| address.is_on_a_forge())
}
