//! What a package that is installed on this machine says of itself. Files are read, and nothing is run.

mod cargo;
mod go;
mod links;
mod node;
mod python;
mod ruby;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;

use super::address::inner_folder;
use super::package::{Ecosystem, Package, leading_numbers};

#[derive(Debug, Default)]
pub struct Metadata {
    /// As the package writes it.
    pub repository: Option<String>,
    /// The package's folder in that repository.
    pub folder: Option<String>,
    /// The package's own files, which may hold a changelog. None if it is not installed.
    pub files: Option<PathBuf>,
}

/// A package's name, its version, and where its metadata is.
type Listed = (String, String, PathBuf);

pub struct Installed {
    /// The folder of the lock file.
    project: PathBuf,
    by_name: HashMap<String, Vec<(String, PathBuf)>>,
}

impl Installed {
    pub fn find(ecosystem: Ecosystem, project: &Path) -> Self {
        let listed = match ecosystem {
            Ecosystem::Cargo => cargo::list(),
            Ecosystem::Npm => node::list(project),
            Ecosystem::Python => python::list(project),
            Ecosystem::Ruby => ruby::list(project),
            Ecosystem::Go | Ecosystem::Php => Vec::new(),
        };
        let named = listed.into_iter().map(|(name, version, place)| (ecosystem.normalize(&name), (version, place)));
        Self { project: project.to_owned(), by_name: named.into_group_map() }
    }

    /// Of the locked version if that is installed, and else of another, since a repository seldom moves.
    pub fn metadata(&self, package: &Package) -> Option<Metadata> {
        let nearness = |(version, _): &&(String, PathBuf)| (*version == package.version, leading_numbers(version));
        // Of equals, the first is nearest to the project.
        let place = || self.by_name.get(&package.name)?.iter().rev().max_by_key(nearness).map(|(_, place)| place);
        match package.ecosystem {
            Ecosystem::Cargo => cargo::metadata(place()?),
            Ecosystem::Npm => node::metadata(place()?, &package.name),
            Ecosystem::Python => python::metadata(place()?),
            Ecosystem::Ruby => ruby::metadata(place()?),
            Ecosystem::Go => Some(go::metadata(package)),
            // The lock file has Composer's metadata, so a package need not be installed.
            Ecosystem::Php => {
                let folder = inner_folder(&package.name)?;
                let files = Some(self.project.join("vendor").join(folder)).filter(|files| files.is_dir());
                Some(Metadata { files, ..Metadata::default() })
            }
        }
    }
}

/// The paths below `base` that fit `pattern`, in which `*` stands for a whole name. What cannot be read has none.
fn matching(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let children = |folder: &PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths = pattern.split('/').fold(vec![base.to_owned()], |paths, name| match name {
        "*" => paths.iter().flat_map(children).collect(),
        _ => paths.iter().map(|path| path.join(name)).collect(),
    });
    paths.sort();
    paths
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn text_of(path: &Path) -> Option<String> {
    let bytes = fs::read(Some(path).filter(|path| path.is_file())?).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn json_of(path: &Path) -> Option<serde_json::Value> {
    serde_json::from_str(&text_of(path)?).ok()
}

/// The folders that an environment variable names.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).filter(|path| *path != Path::new("")).collect()
}

fn in_home(path: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(path))
}

/// The folder above the `bin` of the program that the user's shell would start.
fn prefix_of(program: &str) -> Option<PathBuf> {
    Some(folders_in("PATH").iter().find(|bin| bin.join(program).is_file())?.parent()?.to_owned())
}
