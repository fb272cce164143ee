//! `Cargo.lock`.

use std::collections::HashSet;

use serde::Deserialize;

use super::syntax::{broken, check_format, check_not_cut_off, from_toml};
use crate::error::Result;
use crate::packages::package::{Ecosystem, Package};

const NEWEST_FORMAT: u32 = 4;

/// Read apart from the rest, whose shape a newer format may change.
#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Deserialize)]
struct File {
    /// The oldest files have one of the workspace's packages here.
    root: Option<Entry>,
    #[serde(default)]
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

impl Entry {
    fn needs(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.dependencies.iter().map(|text| text.split(' ')).filter_map(|mut words| Some((words.next()?, words.next())))
    }
}

pub fn read(text: &str) -> Result<Vec<Package>> {
    check_format(&from_toml::<Header>(text)?.version.unwrap_or(1).to_string(), NEWEST_FORMAT)?;
    let File { root, package: listed } = from_toml(text)?;
    let entries = || listed.iter().chain(&root);
    if entries().next().is_none() {
        return Err(broken("it lists no package; is the file cut off?"));
    }
    let needed = entries().flat_map(Entry::needs).map(|(name, _)| name);
    let needed = needed.filter(|name| root.as_ref().is_none_or(|root| root.name != *name));
    check_not_cut_off(listed.iter().map(|entry| &*entry.name), needed)?;

    let own: Vec<&Entry> = entries().filter(|entry| entry.source.is_none()).collect();
    let direct: HashSet<_> = own.iter().flat_map(|entry| entry.needs()).collect();
    let package = |entry: &Entry| {
        let is_direct = [None, Some(&*entry.version)].iter().any(|&version| direct.contains(&(&entry.name, version)));
        let package =
            Package::new(Ecosystem::Cargo, &entry.name, &entry.version, (!own.is_empty()).then_some(is_direct));
        Some(package.with_source(entry.source.as_ref()?))
    };
    Ok(listed.iter().filter_map(package).collect())
}
