//! `pnpm-lock.yaml`.

use std::collections::HashSet;

use yaml_rust2::Yaml;

use super::syntax::{NODE_DEPENDENCY_KEYS, broken, check_format, from_yaml, mapping, scalar, split_name};
use crate::error::Result;
use crate::packages::package::Package;

const NEWEST_FORMAT: u32 = 9;

pub fn read(text: &str) -> Result<Vec<Package>> {
    let file = from_yaml(text)?;
    let format = scalar(&file["lockfileVersion"]).ok_or_else(|| broken("it has no `lockfileVersion`"))?;
    check_format(&format, NEWEST_FORMAT)?;
    let direct = direct_keys(&file);
    let mut packages = Vec::new();
    for (key, entry) in mapping(&file["packages"]) {
        let (key, resolution) = (bare(&key), &entry["resolution"]);
        if resolution["type"].as_str() == Some("directory") {
            continue;
        }
        let (name, version) = match (entry["name"].as_str(), format.starts_with('5')) {
            (Some(name), _) => Some((name, "")),
            (None, true) => split_format_5(key),
            (None, false) => split_name(key),
        }
        .ok_or_else(|| broken(format_args!("the package `{key}` has no version")))?;
        // A package from git or from a URL has that address in its key, and its version in a field.
        let version = scalar(&entry["version"]).unwrap_or_else(|| version.to_owned());
        let mut package = Package::new(name, &version, Some(direct.contains(key)));
        package.commit = scalar(&resolution["commit"]).or_else(|| commit_of_archive(resolution["tarball"].as_str()?));
        package.repository = scalar(&resolution["repo"]);
        packages.push(package);
    }
    Ok(packages)
}

/// Every key that a dependency of one of the project's own packages can have, in any format.
fn direct_keys(file: &Yaml) -> HashSet<String> {
    // Before format 9, a project that is no workspace lists its dependencies at the top.
    let importers = mapping(&file["importers"]).map(|(_, importer)| importer).chain([file]);
    let dependencies = importers.flat_map(|importer| NODE_DEPENDENCY_KEYS.map(|key| &importer[key])).flat_map(mapping);
    let mut keys = HashSet::new();
    for (name, dependency) in dependencies {
        let Some(written) = scalar(&dependency["version"]).or_else(|| scalar(dependency)) else { continue };
        let version = bare(&written);
        // An alias has the whole key as its version.
        keys.extend([format!("{name}@{version}"), format!("{name}/{version}"), version.to_owned()]);
    }
    keys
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

/// pnpm takes a commit on GitHub as an archive, at an address that ends in `/tar.gz/COMMIT`.
fn commit_of_archive(address: &str) -> Option<String> {
    address.rsplit_once("/tar.gz/").map(|(_, commit)| commit.to_owned())
}
