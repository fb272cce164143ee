//! `package-lock.json` and `npm-shrinkwrap.json`.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::syntax::{NODE_DEPENDENCY_KEYS, broken, check_format, split_name};
use crate::error::Result;
use crate::packages::package::{Ecosystem, Package};

const NEWEST_FORMAT: u32 = 3;
const MODULES: &str = "node_modules/";

pub fn read(text: &str) -> Result<Vec<Package>> {
    let file: Value = serde_json::from_str(text).map_err(broken)?;
    let Some(format) = file.get("lockfileVersion") else {
        // So it was before npm 5.
        return Some(nested(&file)).filter(|it| !it.is_empty()).ok_or_else(|| broken("it has no `lockfileVersion`"));
    };
    check_format(&format.to_string(), NEWEST_FORMAT)?;
    Ok(file["packages"].as_object().map_or_else(|| nested(&file), by_path))
}

/// Formats 2 and 3 list packages by the folder that they are installed in.
fn by_path(entries: &Map<String, Value>) -> Vec<Package> {
    let mut direct = HashSet::new();
    for (folder, own) in entries.iter().filter(|(path, _)| !path.contains(MODULES)) {
        let lists = NODE_DEPENDENCY_KEYS.iter().chain(&["peerDependencies"]).filter_map(|key| own[key].as_object());
        direct.extend(lists.flat_map(Map::keys).filter_map(|name| resolve(entries, folder, name)));
    }
    let package = |(path, entry): (&String, &Value)| {
        let (_, folder_name) = path.rsplit_once(MODULES).filter(|_| entry["link"] != true)?;
        // Only an alias has a `name`.
        let name = entry["name"].as_str().unwrap_or(folder_name);
        let is_direct = entries.contains_key("").then(|| direct.contains(path));
        let package = Package::new(Ecosystem::Npm, name, entry["version"].as_str().unwrap_or_default(), is_direct);
        // One from git may have no version. Any other without one is an optional package that was left out.
        Some(package.with_source(entry["resolved"].as_str().unwrap_or_default())).filter(|it| !it.version.is_empty())
    };
    entries.iter().filter_map(package).collect()
}

/// The copy of `name` that Node.js finds from `folder`: the nearest on the way up.
fn resolve(entries: &Map<String, Value>, folder: &str, name: &str) -> Option<String> {
    let own = format!("{folder}/");
    let above = own.rmatch_indices('/').map(|(at, _)| &own[..=at]).chain([""]);
    above.map(|folder| format!("{folder}{MODULES}{name}")).find(|path| entries.contains_key(path))
}

/// Format 1 nests packages as their folders are nested, and does not say which the project asks for.
fn nested(parent: &Value) -> Vec<Package> {
    let mut packages = Vec::new();
    for (name, entry) in parent["dependencies"].as_object().into_iter().flatten() {
        if let Some(written) = entry["version"].as_str().filter(|version| !version.starts_with("file:")) {
            let (name, version) = written.strip_prefix("npm:").and_then(split_name).unwrap_or((name, written));
            // One from an archive or from git has that address in place of a version.
            let file_start = format!("/{}-", name.rsplit('/').next().unwrap_or(name));
            let in_archive = version.rsplit_once(&file_start).and_then(|(_, rest)| rest.strip_suffix(".tgz"));
            let package = Package::new(Ecosystem::Npm, name, in_archive.unwrap_or(version), None);
            packages.push(package.with_source(entry["resolved"].as_str().unwrap_or_default()).with_source(version));
        }
        packages.extend(nested(entry));
    }
    packages
}
