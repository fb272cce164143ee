//! `composer.lock`. It does not say which packages the project asks for.

use serde::Deserialize;

use super::broken;
use crate::error::Result;
use crate::packages::{Ecosystem, Package};

#[derive(Deserialize)]
struct File {
    packages: Vec<Entry>,
    #[serde(rename = "packages-dev")]
    for_development: Option<Vec<Entry>>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    version: String,
    source: Option<Download>,
    dist: Option<Download>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Download {
    r#type: String,
    url: String,
    reference: Option<String>,
}

pub fn read(text: &str) -> Result<Vec<Package>> {
    let File { packages, for_development } = serde_json::from_str(text).map_err(broken)?;
    let package = |Entry { name, version, source, dist }| {
        let (source, dist) = (source.unwrap_or_default(), dist.unwrap_or_default());
        // Every package has a reference, but only a branch can move to another.
        let is_branch = version.starts_with("dev-") || version.ends_with("-dev");
        let commit = source.reference.or(dist.reference).filter(|_| is_branch);
        let repository = (source.r#type == "git").then_some(source.url);
        (dist.r#type != "path").then(|| Package {
            commit,
            repository,
            ..Package::new(Ecosystem::Php, &name, &version, None)
        })
    };
    Ok(packages.into_iter().chain(for_development.unwrap_or_default()).filter_map(package).collect())
}
