//! `uv.lock` and `poetry.lock`.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use super::syntax::{check_format, from_toml};
use crate::error::Result;
use crate::packages::package::{Ecosystem, Package};

const NEWEST_UV_FORMAT: u32 = 1;
const NEWEST_POETRY_FORMAT: u32 = 2;
/// The keys of a uv source that lead to the project's own folders.
const LOCAL_SOURCES: [&str; 3] = ["virtual", "editable", "directory"];

#[derive(Deserialize)]
struct File<Entry> {
    #[serde(default = "Vec::new")]
    package: Vec<Entry>,
}

#[derive(Deserialize)]
struct UvHeader {
    version: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct UvEntry {
    name: String,
    version: Option<String>,
    #[serde(default)]
    source: BTreeMap<String, String>,
    #[serde(default)]
    dependencies: Vec<UvDependency>,
    #[serde(default)]
    optional_dependencies: BTreeMap<String, Vec<UvDependency>>,
    #[serde(default)]
    dev_dependencies: BTreeMap<String, Vec<UvDependency>>,
}

#[derive(Deserialize)]
struct UvDependency {
    name: String,
    /// Written only where the file has several of that name.
    version: Option<String>,
}

pub fn read_uv(text: &str) -> Result<Vec<Package>> {
    check_format(&from_toml::<UvHeader>(text)?.version.to_string(), NEWEST_UV_FORMAT)?;
    let (own, others): (Vec<_>, Vec<_>) = (from_toml::<File<UvEntry>>(text)?.package.into_iter())
        .partition(|entry| LOCAL_SOURCES.iter().any(|&key| entry.source.contains_key(key)));
    let mut direct = HashSet::new();
    for entry in &own {
        let groups = entry.optional_dependencies.values().chain(entry.dev_dependencies.values());
        let dependencies = groups.flatten().chain(&entry.dependencies);
        direct.extend(dependencies.map(|dependency| (&dependency.name, dependency.version.as_ref())));
    }
    let package = |entry: &UvEntry| {
        let version = entry.version.as_ref()?;
        let is_direct = [None, Some(version)].iter().any(|&version| direct.contains(&(&entry.name, version)));
        let package =
            Package::new(Ecosystem::Python.normalize(&entry.name), version, (!own.is_empty()).then_some(is_direct));
        Some(match entry.source.get("git") {
            Some(address) => package.with_source(&format!("git+{address}")),
            None => package,
        })
    };
    Ok(others.iter().filter_map(package).collect())
}

#[derive(Deserialize)]
struct PoetryHeader {
    metadata: PoetryMetadata,
}

#[derive(Deserialize)]
struct PoetryMetadata {
    #[serde(rename = "lock-version")]
    format: Option<String>,
}

#[derive(Deserialize)]
struct PoetryEntry {
    name: String,
    version: String,
    #[serde(default)]
    source: BTreeMap<String, String>,
}

pub fn read_poetry(text: &str) -> Result<Vec<Package>> {
    check_format(from_toml::<PoetryHeader>(text)?.metadata.format.as_deref().unwrap_or("1"), NEWEST_POETRY_FORMAT)?;
    let package = |mut entry: PoetryEntry| {
        let package = Package::new(Ecosystem::Python.normalize(&entry.name), &entry.version, None);
        match entry.source.remove("type").as_deref() {
            Some("directory") => None,
            Some("git") => {
                let commit = entry.source.remove("resolved_reference");
                Some(Package { commit, repository: entry.source.remove("url"), ..package })
            }
            _ => Some(package),
        }
    };
    Ok(from_toml::<File<PoetryEntry>>(text)?.package.into_iter().filter_map(package).collect())
}
