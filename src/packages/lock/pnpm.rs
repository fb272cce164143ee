//! `pnpm-lock.yaml`.

use std::collections::HashSet;

use yaml_rust2::Yaml;

use super::syntax::*;
use crate::error::Result;
use crate::packages::package::{Ecosystem, Package};

const NEWEST_FORMAT: u32 = 9;

pub fn read(text: &str) -> Result<Vec<Package>> {
    let file = from_yaml(text)?;
    let format = scalar(&file["lockfileVersion"]).ok_or_else(|| broken("it has no `lockfileVersion`"))?;
    check_format(&format, NEWEST_FORMAT)?;
    // Before format 9, a project that is no workspace lists its dependencies at the top.
    let importers = mapping(&file["importers"]).map(|(_, importer)| importer).chain([&file]);
    let asked_for: Vec<_> = importers.flat_map(needs).collect();
    // The key that a dependency has, in any format. An alias has the whole key as its version.
    let keys = |(name, version): &(String, String)| {
        [format!("{name}@{version}"), format!("{name}/{version}"), version.clone()]
    };
    let direct: HashSet<String> = asked_for.iter().flat_map(keys).collect();

    let mut packages = Vec::new();
    for (key, entry) in mapping(&file["packages"]) {
        let (key, resolution) = (bare(&key), &entry["resolution"]);
        if resolution["type"].as_str() == Some("directory") {
            continue;
        }
        let (name, version) = match (entry["name"].as_str(), format.starts_with('5')) {
            (Some(name), _) => Some((name, key)),
            (None, true) => split_format_5(key),
            (None, false) => split_name(key),
        }
        .ok_or_else(|| broken(format_args!("the package `{key}` has no version")))?;
        // A package from git or from a URL has that address in its key, and its version in a field.
        let version = scalar(&entry["version"]).unwrap_or_else(|| without_registry(version).to_owned());
        let package = Package::new(Ecosystem::Npm, name, &version, (!direct.is_empty()).then(|| direct.contains(key)));
        packages.push(match scalar(&resolution["commit"]) {
            Some(commit) => package.at_commit(resolution["repo"].as_str(), &commit),
            None => package.with_source(resolution["tarball"].as_str().unwrap_or_default()),
        });
    }

    let needed = mapping(&file["packages"]).flat_map(|(_, entry)| needs(entry)).chain(asked_for);
    let needed: Vec<_> = needed.filter(|(_, version)| version.starts_with(char::is_numeric)).collect();
    check_not_cut_off(packages.iter().map(|package| &*package.name), needed.iter().map(|(name, _)| &**name))?;
    // Format 9 has `settings` before its packages and `snapshots` after them, and may start with a document about pnpm.
    let lacks_its_end =
        format.starts_with('9') && !packages.is_empty() && has(&file, "settings") && !has(&file, "snapshots");
    if lacks_its_end || has(&file["importers"]["."], "configDependencies") {
        return Err(cut_off("it ends before the project's `snapshots`"));
    }
    Ok(packages)
}

fn has(mapping: &Yaml, key: &str) -> bool {
    !mapping[key].is_badvalue()
}

/// The name and the version of each dependency of a project or a package.
fn needs(owner: &Yaml) -> impl Iterator<Item = (String, String)> {
    NODE_DEPENDENCY_KEYS.into_iter().flat_map(|key| mapping(&owner[key])).filter_map(|(name, dependency)| {
        Some((name, bare(&scalar(&dependency["version"]).or_else(|| scalar(dependency))?).to_owned()))
    })
}

/// Without the older formats' leading `/`, and without the peers in brackets.
fn bare(key: &str) -> &str {
    key.trim_start_matches('/').split('(').next().unwrap_or_default()
}

/// `name/version`, with any peers after `_`.
fn split_format_5(key: &str) -> Option<(&str, &str)> {
    let (name, version) = key.rsplit_once('/')?;
    Some((name, version.split('_').next()?))
}

/// A version from a named registry is written `name:1.2.3`.
fn without_registry(version: &str) -> &str {
    version.split_once(':').map(|(_, rest)| rest).filter(|rest| rest.starts_with(char::is_numeric)).unwrap_or(version)
}
