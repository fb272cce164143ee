//! Finds one package of a monorepo: its folder from its name, or its name from its folder.

use std::path::{Component, Path};

use super::trees::{Reader, Tree};
use crate::error::{Error, Result};
use crate::model::snapshot::Package;
use crate::sources::git::{Address, Selection};

const MANIFESTS: &[&str] = &["Cargo.toml", "package.json", "pyproject.toml"];
const NAME_FIELDS: &[&str] = &["/name", "/package/name", "/project/name", "/tool/poetry/name"];
const ADDRESS_FIELDS: &[&str] = &[
    "/repository",
    "/repository/url",
    "/package/repository",
    "/workspace/package/repository",
    "/tool/poetry/repository",
];
/// Folders whose manifests are copies or samples.
const NOT_PACKAGES: &[&str] = &["node_modules", "vendor", "fixtures", "__fixtures__", "testdata", "examples"];

/// `url` is the web address of the repository's remote, which names it before its folder does.
pub fn find(
    reader: &Reader,
    head: &Tree,
    address: &Address,
    url: Option<&str>,
    selection: &Selection,
) -> Result<Package> {
    let repository = url.map_or_else(|| address.name(), |url| last_part(url).to_owned());
    let given_folder = selection.path.as_deref().map(normalize).transpose()?.flatten();
    let (name, folder) = match (&selection.package, given_folder) {
        (Some(name), None) if selection.path.is_none() => (name.clone(), folder_of(reader, head, name)?),
        (Some(name), folder) => (name.clone(), folder),
        (None, Some(folder)) if !head.is_empty() => (name_of(reader, head, &folder)?, Some(folder)),
        (None, folder) => (repository.clone(), folder),
    };
    let mut other_names = Vec::new();
    if folder.is_none() {
        other_names.push(repository.clone());
        other_names.extend(declared_names(reader, head, url.is_some())?);
    }
    other_names.extend(selection.project.clone());
    let (tag_prefix, known_versions) = (selection.tag_prefix.clone(), selection.known_versions.clone());
    Ok(Package { name, repository, folder, tag_prefix, known_versions, other_names, ..Package::default() })
}

/// What the root's manifests call it. If no remote names the repository, then also the name in their address for it,
/// or in that of the workspace's members.
fn declared_names(reader: &Reader, head: &Tree, has_remote: bool) -> Result<Vec<String>> {
    let depth = usize::from(!has_remote);
    let manifests = manifests(head, |path| path.matches('/').count() <= depth);
    let mut names = values(reader, manifests.iter().filter(|(path, _)| !path.contains('/')), NAME_FIELDS)?;
    if !has_remote {
        let addresses = values(reader, &manifests, ADDRESS_FIELDS)?;
        // Past the host and the owner, an address may go on to a folder.
        let name = |url: &str| url.split('/').nth(4).unwrap_or(last_part(url)).trim_end_matches(".git").to_owned();
        let own = addresses.into_iter().min_by_key(|(path, _)| path.contains('/'));
        names.extend(own.map(|(path, url)| (path, name(&url))));
    }
    Ok(names.into_iter().map(|(_, name)| name).collect())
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

fn name_of(reader: &Reader, head: &Tree, folder: &str) -> Result<String> {
    if !head.keys().any(|path| Path::new(parent(path)).starts_with(folder)) {
        return Err(Error::failed(format!(
            "HEAD has no folder `{folder}`; give --path from the top of the repository"
        )));
    }
    let own = head.iter().filter(|(path, _)| parent(path) == folder && MANIFESTS.contains(&last_part(path)));
    let named = values(reader, own, NAME_FIELDS)?.into_iter().next().map(|(_, name)| name);
    Ok(named.unwrap_or_else(|| last_part(folder).to_owned()))
}

/// None for the root, also where no manifest has this name.
fn folder_of(reader: &Reader, head: &Tree, name: &str) -> Result<Option<String>> {
    let manifests = manifests(head, |_| true);
    if manifests.keys().all(|path| !path.contains('/')) {
        return Ok(None);
    }
    // Each manifest has to be fetched, so those in folders that are named like the package go first.
    let (likely, others): (Tree, Tree) = manifests.into_iter().partition(|(path, _)| {
        let (folder, name) = (squeezed(last_part(parent(path))), squeezed(last_part(name)));
        name.ends_with(&folder) || folder.ends_with(&name)
    });
    for manifests in [likely, others] {
        let found =
            values(reader, &manifests, NAME_FIELDS)?.into_iter().filter(|(_, found)| squeezed(found) == squeezed(name));
        // The root of a monorepo is often named after its main package.
        if let Some((path, _)) = found.min_by_key(|(path, _)| (!path.contains('/'), path.len())) {
            return Ok(Some(parent(path).to_owned()).filter(|folder| !folder.is_empty()));
        }
    }
    Ok(None)
}

fn manifests(head: &Tree, is_wanted: impl Fn(&str) -> bool) -> Tree {
    let is_manifest =
        |path: &str| MANIFESTS.contains(&last_part(path)) && !path.split('/').any(|part| NOT_PACKAGES.contains(&part));
    let wanted = head.iter().filter(|(path, _)| is_manifest(path) && is_wanted(path));
    wanted.map(|(path, id)| (path.clone(), id.clone())).collect()
}

/// Each manifest's path, with the first of these fields that it has.
fn values<'t>(
    reader: &Reader,
    manifests: impl IntoIterator<Item = (&'t String, &'t String)>,
    fields: &[&str],
) -> Result<Vec<(&'t str, String)>> {
    let manifests = Vec::from_iter(manifests);
    let blobs = reader.blobs(manifests.iter().map(|(_, id)| id.as_str()))?;
    let value = |(path, id): (&'t String, &String)| {
        let text = encoding_rs::UTF_8.decode(blobs.get(id)?).0;
        let manifest: serde_json::Value = if path.ends_with(".json") {
            serde_json::from_str(&text).ok()?
        } else {
            crate::sources::toml::parse(&text).ok()?
        };
        let value = fields.iter().find_map(|field| manifest.pointer(field)?.as_str()).filter(|it| !it.is_empty())?;
        Some((path.as_str(), value.to_owned()))
    };
    Ok(manifests.into_iter().filter_map(value).collect())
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
