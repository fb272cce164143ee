//! Reads the advisories of a run's packages before the store is locked, since they may have to be downloaded.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::Config;
use crate::error::Result;
use crate::ingest::Request;
use crate::ingest::discover::Inputs;
use crate::packages::Ecosystem;
use crate::sources::advisories::{Database, Reading};

/// What came of asking about one ecosystem's packages.
pub struct Advisories<'a> {
    pub ecosystem: Ecosystem,
    pub packages: BTreeSet<&'a str>,
    pub reading: Reading,
}

/// Of all that the lock files pin, direct or not, and of the packages that the sources are said to be published as.
pub fn advisories<'a>(request: &Request, inputs: &'a Inputs, progress: &dyn Fn(&str)) -> Result<Vec<Advisories<'a>>> {
    let mut by_ecosystem = BTreeMap::<Ecosystem, BTreeSet<&str>>::new();
    for lock_file in &inputs.lock_files {
        by_ecosystem.entry(lock_file.ecosystem).or_default().extend(lock_file.locked.iter().map(|it| it.name.as_str()));
    }
    for (ecosystem, package) in inputs.list.iter().flat_map(|input| &input.options.packages) {
        by_ecosystem.entry(*ecosystem).or_default().insert(package);
    }
    let read = |(ecosystem, packages)| {
        let database = Database::chosen(request.advisories, request.config.and_then(Config::advisories))?;
        Ok(Advisories { reading: database.read(ecosystem, &packages, false, progress)?, ecosystem, packages })
    };
    by_ecosystem.into_iter().map(read).collect()
}
