//! The lock files that are a list of `[[package]]` tables: those of Cargo, uv and Poetry.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{broken, check_format, check_not_cut_off, cut_off};
use crate::error::Result;
use crate::packages::{Ecosystem, Package};

const NEWEST_CARGO_FORMAT: u32 = 4;
const NEWEST_UV_FORMAT: u32 = 1;
const NEWEST_POETRY_FORMAT: u32 = 2;
/// The keys of a uv source that lead to the project's own folders.
const LOCAL_SOURCES: [&str; 3] = ["virtual", "editable", "directory"];

/// Read apart from the rest, whose shape a newer format may change.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
    metadata: Option<Value>,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    package: Vec<Entry>,
    /// Cargo's oldest files have one of the workspace's packages here.
    root: Option<Entry>,
    /// What uv has for a script, or for a workspace whose root is no package.
    #[serde(default)]
    manifest: Value,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    version: Option<String>,
    #[serde(flatten)]
    rest: Value,
}

pub fn read_cargo(text: &str) -> Result<Vec<Package>> {
    check_format(&parse::<Header>(text)?.version.unwrap_or(1).to_string(), NEWEST_CARGO_FORMAT)?;
    let file: File = parse(text)?;
    if file.package.last().or(file.root.as_ref()).is_none_or(|last| last.version.is_none()) {
        return Err(cut_off("it ends before a package's version"));
    }
    packages(&file, Ecosystem::Cargo, |source| source.as_str().map(str::to_owned))
}

pub fn read_uv(text: &str) -> Result<Vec<Package>> {
    let format = parse::<Header>(text)?.version.ok_or_else(|| broken("it has no `version`").on_line(1))?;
    check_format(&format.to_string(), NEWEST_UV_FORMAT)?;
    packages(&parse(text)?, Ecosystem::Python, |source| match source["git"].as_str() {
        _ if LOCAL_SOURCES.iter().any(|key| source.get(key).is_some()) => None,
        Some(url) => Some(format!("git+{url}")),
        None => Some(source["url"].as_str().unwrap_or_default().to_owned()),
    })
}

/// `address_of` takes a package's `source`, and gives None for the project's own packages.
fn packages(file: &File, ecosystem: Ecosystem, address_of: fn(&Value) -> Option<String>) -> Result<Vec<Package>> {
    let mut direct: HashSet<_> = needs(&file.manifest, &["requirements", "dependency-groups"]).collect();
    let mut needed = Vec::new();
    for entry in file.package.iter().chain(&file.root) {
        let own = || needs(&entry.rest, &["dependencies", "optional-dependencies", "dev-dependencies"]);
        needed.extend(own().map(|(name, _)| name).filter(|name| file.root.iter().all(|root| root.name != *name)));
        direct.extend(own().filter(|_| address_of(&entry.rest["source"]).is_none()));
    }
    check_not_cut_off(file.package.iter().map(|entry| &*entry.name), needed.into_iter())?;
    let package = |Entry { name, version, rest }: &Entry| {
        let is_direct = [None, version.as_deref()].iter().any(|&version| direct.contains(&(name, version)));
        let is_direct = (!direct.is_empty()).then_some(is_direct);
        let package = Package::new(ecosystem, name, version.as_deref().unwrap_or_default(), is_direct);
        Some(package.with_source(&address_of(&rest["source"])?))
    };
    Ok(file.package.iter().filter_map(package).collect())
}

/// The names in these lists, or groups of lists. A version is written only where the file has several of that name.
fn needs<'a>(owner: &'a Value, keys: &'a [&str]) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
    let groups = |list: &'a Value| list.as_object().into_iter().flat_map(|groups| groups.values()).chain([list]);
    let listed = keys.iter().flat_map(move |key| groups(&owner[key])).filter_map(Value::as_array).flatten();
    listed.filter_map(|need| match need.as_str().map(|text| text.split(' ')) {
        Some(mut words) => Some((words.next()?, words.next())),
        None => Some((need["name"].as_str()?, need["version"].as_str())),
    })
}

pub fn read_poetry(text: &str) -> Result<Vec<Package>> {
    // It stands last.
    let metadata = parse::<Header>(text)?.metadata.ok_or_else(|| cut_off("it has no `[metadata]`"))?;
    check_format(metadata["lock-version"].as_str().unwrap_or("1"), NEWEST_POETRY_FORMAT)?;
    let package = |Entry { name, version, rest }| {
        let package = Package::new(Ecosystem::Python, &name, &version.unwrap_or_default(), None);
        let source = |key: &str| rest["source"][key].as_str();
        // Before Poetry 1.1 the commit was the `reference`.
        match (source("type"), source("resolved_reference").or(source("reference"))) {
            (Some("directory"), _) => None,
            (Some("git"), Some(commit)) => Some(package.at_commit(source("url"), commit)),
            _ => Some(package.with_source(source("url").unwrap_or_default())),
        }
    };
    Ok(parse::<File>(text)?.package.into_iter().filter_map(package).collect())
}

fn parse<T: DeserializeOwned + Send>(text: &str) -> Result<T> {
    crate::sources::toml::parse(text).map_err(|mut error| {
        error.message = broken(&error.message).message;
        error
    })
}
