//! Finds one package of a monorepo: its folder from its name, or its name from its folder.

use std::path::{Component, Path};

use super::trees::{Reader, Tree};
use crate::error::{Error, Result};
use crate::model::snapshot::Package;
use crate::sources::git::Selection;

const MANIFESTS: &[&str] = &["Cargo.toml", "package.json", "pyproject.toml"];
/// Folders whose manifests are copies or samples.
const NOT_PACKAGES: &[&str] = &["node_modules", "vendor", "fixtures", "__fixtures__", "testdata", "examples"];

pub fn find(reader: &Reader, head: Option<&str>, repository: String, selection: &Selection) -> Result<Package> {
    let given_folder = selection.path.as_deref().map(normalize).transpose()?.flatten();
    let (name, folder) = match (&selection.package, given_folder, head) {
        (Some(name), None, Some(head)) if selection.path.is_none() => (name.clone(), folder_of(reader, head, name)?),
        (Some(name), folder, _) => (name.clone(), folder),
        (None, Some(folder), Some(head)) => (name_of(reader, head, &folder)?, Some(folder)),
        (None, folder, _) => (repository.clone(), folder),
    };
    let (tag_prefix, known_versions) = (selection.tag_prefix.clone(), selection.known_versions.clone());
    Ok(Package { name, repository, folder, tag_prefix, known_versions })
}

/// As git spells the path. None for the root.
fn normalize(path: &str) -> Result<Option<String>> {
    let part = |component: Component| match component {
        Component::Normal(name) => Ok(name.to_string_lossy().into_owned()),
        _ => Err(Error::failed(format!(
            "--path takes a folder inside the repository, such as packages/core, not `{path}`"
        ))),
    };
    let parts = Path::new(path).components().filter(|&component| component != Component::CurDir).map(part);
    Ok(Some(parts.collect::<Result<Vec<_>>>()?.join("/")).filter(|path| !path.is_empty()))
}

fn name_of(reader: &Reader, head: &str, folder: &str) -> Result<String> {
    let mut files = reader.tree(head, Some(folder), |_| true)?;
    if files.is_empty() {
        return Err(Error::failed(format!(
            "HEAD has no folder `{folder}`; give --path from the top of the repository"
        )));
    }
    files.retain(|path, _| MANIFESTS.contains(&path.as_str()));
    let named = names(reader, &files)?.into_iter().next().map(|(_, name)| name);
    Ok(named.unwrap_or_else(|| last_part(folder).to_owned()))
}

/// None for the root, also where no manifest has this name.
fn folder_of(reader: &Reader, head: &str, name: &str) -> Result<Option<String>> {
    let is_manifest =
        |path: &str| MANIFESTS.contains(&last_part(path)) && !path.split('/').any(|part| NOT_PACKAGES.contains(&part));
    let manifests = reader.tree(head, None, is_manifest)?;
    if manifests.keys().all(|path| !path.contains('/')) {
        return Ok(None);
    }
    // Each manifest has to be fetched, so those in folders that are named like the package go first.
    let (likely, others): (Tree, Tree) = manifests.into_iter().partition(|(path, _)| {
        let (folder, name) = (squeezed(last_part(parent(path))), squeezed(last_part(name)));
        name.ends_with(&folder) || folder.ends_with(&name)
    });
    for manifests in [likely, others] {
        let found = names(reader, &manifests)?.into_iter().filter(|(_, found)| squeezed(found) == squeezed(name));
        // The root of a monorepo is often named after its main package.
        if let Some((path, _)) = found.min_by_key(|(path, _)| (!path.contains('/'), path.len())) {
            return Ok(Some(parent(path).to_owned()).filter(|folder| !folder.is_empty()));
        }
    }
    Ok(None)
}

/// Each manifest's path, with the name that it gives its package.
fn names<'t>(reader: &Reader, manifests: &'t Tree) -> Result<Vec<(&'t str, String)>> {
    let blobs = reader.blobs(manifests.values().map(String::as_str))?;
    Ok(manifests.iter().filter_map(|(path, id)| Some((path.as_str(), name_in(path, blobs.get(id)?)?))).collect())
}

fn name_in(path: &str, bytes: &[u8]) -> Option<String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let manifest: serde_json::Value = if path.ends_with(".json") {
        serde_json::from_str(&text).ok()?
    } else {
        crate::sources::toml::parse(&text).ok()?
    };
    let places = ["/name", "/package/name", "/project/name", "/tool/poetry/name"];
    places.iter().find_map(|place| manifest.pointer(place)?.as_str()).filter(|name| !name.is_empty()).map(str::to_owned)
}

fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', '.'], "")
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
