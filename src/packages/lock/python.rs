//! `uv.lock` and `poetry.lock`.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

use super::syntax::{broken, check_format, check_not_cut_off, from_toml};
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
    #[serde(default)]
    manifest: UvManifest,
}

/// What a script, or a workspace whose root is no package, asks for.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct UvManifest {
    requirements: Vec<UvDependency>,
    dependency_groups: BTreeMap<String, Vec<UvDependency>>,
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

impl UvEntry {
    fn needs(&self) -> impl Iterator<Item = &UvDependency> {
        self.optional_dependencies.values().chain(self.dev_dependencies.values()).flatten().chain(&self.dependencies)
    }

    fn is_own(&self) -> bool {
        LOCAL_SOURCES.iter().any(|&key| self.source.contains_key(key))
    }
}

pub fn read_uv(text: &str) -> Result<Vec<Package>> {
    check_format(&from_toml::<UvHeader>(text)?.version.to_string(), NEWEST_UV_FORMAT)?;
    let File { package: entries, manifest } = from_toml::<File<UvEntry>>(text)?;
    let needed = entries.iter().flat_map(UvEntry::needs).map(|needed| &*needed.name);
    check_not_cut_off(entries.iter().map(|entry| &*entry.name), needed)?;

    let of_manifest = manifest.dependency_groups.values().flatten().chain(&manifest.requirements);
    let asked_for = entries.iter().filter(|entry| entry.is_own()).flat_map(UvEntry::needs).chain(of_manifest);
    let direct: HashSet<_> = asked_for.map(|needed| (&needed.name, needed.version.as_ref())).collect();
    let package = |entry: &UvEntry| {
        let is_direct = [None, entry.version.as_ref()].iter().any(|&version| direct.contains(&(&entry.name, version)));
        let (version, is_direct) =
            (entry.version.as_deref().unwrap_or_default(), (!direct.is_empty()).then_some(is_direct));
        let source = entry.source.get("git").map(|url| format!("git+{url}")).or(entry.source.get("url").cloned());
        Package::new(Ecosystem::Python, &entry.name, version, is_direct).with_source(&source.unwrap_or_default())
    };
    Ok(entries.iter().filter(|entry| !entry.is_own()).map(package).collect())
}

#[derive(Deserialize)]
struct PoetryHeader {
    metadata: Option<PoetryMetadata>,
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
    // It stands last.
    let metadata = from_toml::<PoetryHeader>(text)?.metadata;
    let metadata = metadata.ok_or_else(|| broken("it has no `[metadata]`; is the file cut off?"))?;
    check_format(metadata.format.as_deref().unwrap_or("1"), NEWEST_POETRY_FORMAT)?;
    let package = |entry: &PoetryEntry| {
        let package = Package::new(Ecosystem::Python, &entry.name, &entry.version, None);
        let source = |key: &str| entry.source.get(key).map(String::as_str);
        // Before Poetry 1.1 the commit was the `reference`.
        match (source("type"), source("resolved_reference").or(source("reference"))) {
            (Some("directory"), _) => None,
            (Some("git"), Some(commit)) => Some(package.at_commit(source("url"), commit)),
            _ => Some(package.with_source(source("url").unwrap_or_default())),
        }
    };
    Ok(from_toml::<File<PoetryEntry>>(text)?.package.iter().filter_map(package).collect())
}
