//! What a package that is installed on this machine says of itself. Files are read, and nothing is run.

mod go;
mod node;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;

use super::address::{inner_folder, repository_among};
use super::{Ecosystem, Package, leading_numbers};
use crate::sources::toml;

/// Windows has no folder for the version of Python.
const PYTHON_SITES: [&str; 2] = ["lib/*/site-packages/*", "Lib/site-packages/*"];

/// Where RubyGems itself, rbenv, asdf and mise install for one user.
const GEM_HOMES: [&str; 5] = [
    ".gem/ruby/*",
    ".local/share/gem/ruby/*",
    ".rbenv/versions/*/lib/ruby/gems/*",
    ".asdf/installs/ruby/*/lib/ruby/gems/*",
    ".local/share/mise/installs/ruby/*/lib/ruby/gems/*",
];
/// A platform may follow the version.
static GEMSPEC_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(.+?)-(\d+\.[^-]+)(?:-.+)?\.gemspec$").unwrap());
/// An installed gemspec is Ruby code, but RubyGems wrote it, and always in this way.
static GEMSPEC_LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(homepage|github_repo|\w+_uri)(?:"(?:\.freeze)? ?=>| =) ?"([^"]*)""#).unwrap());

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
            Ecosystem::Cargo => crates(),
            Ecosystem::Npm => node::list(project),
            Ecosystem::Python => distributions(project),
            Ecosystem::Ruby => gems(project),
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
            Ecosystem::Cargo => of_crate(place()?),
            Ecosystem::Npm => node::metadata(place()?, &package.name),
            Ecosystem::Python => of_distribution(place()?),
            Ecosystem::Ruby => of_gem(place()?),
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

/// Those that Cargo has unpacked, in `CARGO_HOME/registry/src/REGISTRY/NAME-VERSION`.
fn crates() -> Vec<Listed> {
    let home = folders_in("CARGO_HOME").pop().or_else(|| in_home(".cargo"));
    let split = |folder: PathBuf| {
        // A name has no dot, so the version starts after the last hyphen before the first dot.
        let both = name_of(&folder);
        let hyphen = both[..both.find('.')?].rfind('-')?;
        Some((both[..hyphen].to_owned(), both[hyphen + 1..].to_owned(), folder))
    };
    home.iter().flat_map(|home| matching(home, "registry/src/*/*")).filter_map(split).collect()
}

fn of_crate(folder: &Path) -> Option<Metadata> {
    let manifest: Value = toml::parse(&text_of(&folder.join("Cargo.toml"))?).ok()?;
    let link = |key| Some((key, manifest["package"][key].as_str()?));
    let published_from = json_of(&folder.join(".cargo_vcs_info.json")).unwrap_or_default();
    Some(Metadata {
        repository: repository_among(["repository", "homepage"].into_iter().filter_map(link)),
        folder: published_from["path_in_vcs"].as_str().map(str::to_owned),
        files: Some(folder.to_owned()),
    })
}

/// Those in Python's environments, each with a folder `NAME-VERSION.dist-info`.
fn distributions(project: &Path) -> Vec<Listed> {
    let mut environments = [folders_in("VIRTUAL_ENV"), vec![project.join(".venv"), project.join("venv")]].concat();
    if project.join("poetry.lock").exists() {
        environments.extend(poetry_environments());
    }
    environments.extend(prefix_of("python3").into_iter().chain(in_home(".local")));
    let split = |folder: PathBuf| {
        let (name, version) = name_of(&folder).strip_suffix(".dist-info")?.rsplit_once('-')?;
        Some((name.to_owned(), version.to_owned(), folder))
    };
    let folders = environments.iter().flat_map(|environment| PYTHON_SITES.map(|site| matching(environment, site)));
    folders.flatten().filter_map(split).collect()
}

/// Poetry keeps those of all projects in its cache. A package says the same of itself in each.
fn poetry_environments() -> Vec<PathBuf> {
    let caches = folders_in("XDG_CACHE_HOME").into_iter().chain(in_home(".cache")).chain(in_home("Library/Caches"));
    let on_windows = folders_in("LOCALAPPDATA").into_iter().map(|folder| folder.join("pypoetry/Cache"));
    let caches = caches.map(|cache| cache.join("pypoetry")).chain(on_windows).chain(folders_in("POETRY_CACHE_DIR"));
    let folders = caches.map(|cache| cache.join("virtualenvs")).chain(folders_in("POETRY_VIRTUALENVS_PATH"));
    folders.flat_map(|folder| matching(&folder, "*")).collect()
}

fn of_distribution(folder: &Path) -> Option<Metadata> {
    let text = text_of(&folder.join("METADATA"))?;
    // The description follows the first empty line.
    let headers = text.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
    let repository = repository_among(headers.filter_map(|(key, value)| match key.to_lowercase().as_str() {
        "project-url" => value.split_once(','),
        "home-page" | "download-url" => Some((key, value)),
        _ => None,
    }));
    Some(Metadata { repository, folder: None, files: Some(folder.to_owned()) })
}

/// Each has `specifications/NAME-VERSION.gemspec`, and its files in `gems/NAME-VERSION`.
fn gems(project: &Path) -> Vec<Listed> {
    let bundles = [project.join("vendor/bundle"), project.join(".bundle")].into_iter().chain(folders_in("BUNDLE_PATH"));
    let mut homes: Vec<PathBuf> = bundles.flat_map(|bundle| matching(&bundle, "ruby/*")).collect();
    homes.extend(["GEM_HOME", "GEM_PATH"].into_iter().flat_map(folders_in));
    homes.extend(prefix_of("ruby").iter().flat_map(|prefix| matching(prefix, "lib/ruby/gems/*")));
    homes.extend(in_home("").iter().flat_map(|home| GEM_HOMES.map(|pattern| matching(home, pattern))).flatten());
    homes.extend(matching(Path::new("/var/lib/gems"), "*"));
    let split = |gemspec: PathBuf| {
        let (_, [name, version]) = GEMSPEC_NAME.captures(name_of(&gemspec))?.extract();
        Some((name.to_owned(), version.to_owned(), gemspec))
    };
    homes.iter().flat_map(|home| matching(home, "specifications/*")).filter_map(split).collect()
}

fn of_gem(gemspec: &Path) -> Option<Metadata> {
    let text = text_of(gemspec)?;
    let links = GEMSPEC_LINK.captures_iter(&text).map(|found| found.extract().1);
    Some(Metadata {
        repository: repository_among(links.map(|[label, link]| (label.trim_end_matches("_uri"), link))),
        folder: None,
        files: Some(gemspec.parent()?.with_file_name("gems").join(gemspec.file_stem()?)),
    })
}
