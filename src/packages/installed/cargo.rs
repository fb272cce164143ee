//! Crates that Cargo has unpacked, in `CARGO_HOME/registry/src/REGISTRY/NAME-VERSION`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Metadata, children, folder_from_env, is_on_a_forge, json_of, text_of};
use crate::sources::toml;

#[derive(Deserialize)]
struct Manifest {
    package: Links,
}

#[derive(Deserialize)]
struct Links {
    repository: Option<String>,
    homepage: Option<String>,
}

pub fn list() -> Vec<(String, String, PathBuf)> {
    let home = folder_from_env("CARGO_HOME").or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let registries = home.into_iter().flat_map(|home| children(&home.join("registry/src")));
    let split = |(folder_name, folder): (String, PathBuf)| {
        // A name has no dot, so the version starts after the last hyphen before the first dot.
        let hyphen = folder_name[..folder_name.find('.')?].rfind('-')?;
        Some((folder_name[..hyphen].to_owned(), folder_name[hyphen + 1..].to_owned(), folder))
    };
    registries.flat_map(|(_, registry)| children(&registry)).filter_map(split).collect()
}

pub fn metadata(folder: &Path) -> Option<Metadata> {
    let links = toml::parse::<Manifest>(&text_of(&folder.join("Cargo.toml"))?).ok()?.package;
    let published_from = json_of(&folder.join(".cargo_vcs_info.json")).unwrap_or_default();
    Some(Metadata {
        repository: links.repository.or(links.homepage.filter(|page| is_on_a_forge(page))),
        folder: published_from["path_in_vcs"].as_str().map(str::to_owned),
        files: Some(folder.to_owned()),
    })
}
