//! `Cargo.lock`.

use std::collections::HashSet;

use serde::Deserialize;

use super::syntax::{broken, check_format, from_toml};
use crate::error::Result;
use crate::packages::package::Package;

const NEWEST_FORMAT: u32 = 4;

/// Read apart from the rest, whose shape a newer format may change.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Deserialize)]
struct File {
    package: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    version: String,
    /// The workspace's own packages have none.
    source: Option<String>,
    /// Each is a name. Its version follows where the file has several of that name.
    #[serde(default)]
    dependencies: Vec<String>,
}

pub fn read(text: &str) -> Result<Vec<Package>> {
    check_format(&from_toml::<Header>(text)?.version.unwrap_or(1).to_string(), NEWEST_FORMAT)?;
    let entries = from_toml::<File>(text)?.package;
    let direct: HashSet<(&str, Option<&str>)> = (entries.iter().filter(|entry| entry.source.is_none()))
        .flat_map(|own| &own.dependencies)
        .map(|dependency| {
            let mut words = dependency.split(' ');
            (words.next().unwrap_or_default(), words.next())
        })
        .collect();
    // What is left of a file that was cut off is often good TOML, and the lost packages would look removed.
    let names: HashSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let mut needed = entries.iter().flat_map(|entry| &entry.dependencies).filter_map(|name| name.split(' ').next());
    if let Some(missing) = needed.find(|name| !names.contains(name)) {
        return Err(broken(format_args!("`{missing}` is needed but not listed; is the file cut off?")));
    }
    let package = |entry: &Entry| {
        let is_direct = [None, Some(entry.version.as_str())].iter().any(|&v| direct.contains(&(&entry.name, v)));
        Some(Package::new(&entry.name, &entry.version, Some(is_direct)).with_source(entry.source.as_ref()?))
    };
    Ok(entries.iter().filter_map(package).collect())
}
