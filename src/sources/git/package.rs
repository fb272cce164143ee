//! Finds one package of a monorepo: its folder from its name, its name from its folder, and the folders that it had.

use std::cmp::Reverse;
use std::path::{Component, Path};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::command::Git;
use super::repository::Repository;
use super::trees::Tree;
use crate::error::{Error, Result};
use crate::model::snapshot::Package;
use crate::names::squeezed;
use crate::sources::toml;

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
/// What a repository's folder may be called whatever is in it.
const GENERIC_NAMES: &[&str] = &[
    "bare", "checkout", "clone", "code", "git", "main", "master", "mirror", "repo", "repos", "repository", "root",
    "source", "src", "tmp", "trunk", "work", "workspace",
];

pub fn find(repository: &Repository, head: &Tree) -> Result<Package> {
    let (selection, manifests) = (repository.selection, Manifests { repository, head });
    let (name, folder) = match (&selection.package, selection.path.as_deref().map(normalize).transpose()?) {
        (Some(name), None) => (name.clone(), manifests.folder_of(name)?),
        (Some(name), Some(folder)) => (name.clone(), folder),
        (None, Some(folder)) if !folder.is_empty() && !head.is_empty() => (manifests.name_of(&folder)?, folder),
        (None, folder) => (repository.name.clone(), folder.unwrap_or_default()),
    };
    let mut other_names = if folder.is_empty() { manifests.names_of_the_root()? } else { Vec::new() };
    let is_nameless = folder.is_empty() && selection.package.is_none() && repository.url.is_none() && is_generic(&name);
    let better = other_names.iter().chain(&repository.name_above).find(|other| is_nameless && !is_generic(other));
    let name = better.cloned().unwrap_or(name);
    other_names.extend(selection.project.clone());
    let (tag_prefix, known_versions) = (selection.tag_prefix.clone(), selection.known_versions.clone());
    let (repository, folder) = (repository.name.clone(), Some(folder).filter(|folder| !folder.is_empty()));
    Ok(Package { name, repository, folder, tag_prefix, known_versions, other_names, ..Package::default() })
}

/// As git spells the path.
fn normalize(path: &str) -> Result<String> {
    let parts = Path::new(path).components().filter(|&part| part != Component::CurDir);
    let names = parts.map(|part| if let Component::Normal(name) = part { name.to_str() } else { None });
    let wrong = format!("--path takes a folder inside the repository, such as packages/core, not `{path}`");
    Ok(names.collect::<Option<Vec<_>>>().ok_or_else(|| Error::failed(wrong))?.join("/"))
}

/// The manifests at HEAD. The root's folder is "".
struct Manifests<'a> {
    repository: &'a Repository<'a>,
    head: &'a Tree,
}

impl Manifests<'_> {
    /// What the repository and its manifests call it. If no remote names the repository, then also the name in their
    /// address for it, or in that of the workspace's members.
    fn names_of_the_root(&self) -> Result<Vec<String>> {
        let mut names = vec![self.repository.name.clone()];
        names.extend(self.values(NAME_FIELDS, str::is_empty)?.into_iter().map(|(_, name)| name));
        if self.repository.url.is_none() {
            let addresses = self.values(ADDRESS_FIELDS, |folder| !folder.contains('/') && is_package(folder))?;
            // Past the host and the owner, an address may go on to a folder.
            let name = |url: &str| url.split('/').nth(4).unwrap_or(last_part(url)).trim_end_matches(".git").to_owned();
            names.extend(addresses.iter().min_by_key(|(folder, _)| !folder.is_empty()).map(|(_, url)| name(url)));
        }
        Ok(names)
    }

    fn name_of(&self, folder: &str) -> Result<String> {
        if !self.head.keys().any(|path| Path::new(parent(path)).starts_with(folder)) {
            return Err(Error::failed(format!(
                "HEAD has no folder `{folder}`; give --path from the top of the repository"
            )));
        }
        let named = self.values(NAME_FIELDS, |own| own == folder)?.into_iter().next();
        Ok(named.map_or_else(|| last_part(folder).to_owned(), |(_, name)| name))
    }

    /// Gives the root if no manifest has this name.
    fn folder_of(&self, name: &str) -> Result<String> {
        // Each manifest has to be fetched, so those in folders that are named like the package go first.
        let is_named_alike = |folder: &str| {
            let (folder, name) = (squeezed(last_part(folder)), squeezed(last_part(name)));
            name.ends_with(&folder) || folder.ends_with(&name)
        };
        for are_alike in [true, false] {
            let mut found =
                self.values(NAME_FIELDS, |folder| is_package(folder) && is_named_alike(folder) == are_alike)?;
            found.retain(|(_, own)| own.starts_with('@') == name.starts_with('@') && squeezed(own) == squeezed(name));
            // The root of a monorepo is often named after its main package.
            if let Some((folder, _)) = found.iter().min_by_key(|(folder, _)| (folder.is_empty(), folder.len())) {
                return Ok((*folder).to_owned());
            }
        }
        Ok(String::new())
    }

    /// For each manifest in a wanted folder, that folder and the first of these fields that it has.
    fn values(&self, fields: &[&str], is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(&str, String)>> {
        let manifests =
            self.head.iter().filter(|(path, _)| MANIFESTS.contains(&last_part(path)) && is_wanted(parent(path)));
        let blobs = self.repository.blobs(manifests.clone().map(|(_, id)| id.as_str()))?;
        let value = |path: &str, id: &String| {
            let text = encoding_rs::UTF_8.decode(blobs.get(id)?).0;
            let manifest: serde_json::Value =
                if path.ends_with(".json") { serde_json::from_str(&text).ok()? } else { toml::parse(&text).ok()? };
            let value = fields.iter().find_map(|field| manifest.pointer(field)?.as_str())?;
            (!value.is_empty()).then(|| value.to_owned())
        };
        Ok(manifests.filter_map(|(path, id)| Some((parent(path), value(path, id)?))).collect())
    }
}

fn is_generic(name: &str) -> bool {
    GENERIC_NAMES.contains(&squeezed(name).as_str())
}

fn is_package(folder: &str) -> bool {
    !folder.split('/').any(|part| NOT_PACKAGES.contains(&part))
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Sets the package's former folders, and the commit with which it left the root.
/// Only paths count, so that a clone without blobs gives the same answer.
pub fn follow_moves(git: &Git, head: &str, package: &mut Package) -> Result<()> {
    let (mut tip, mut next) = (head.to_owned(), package.folder.clone());
    while let Some(folder) = next.take() {
        let touching = git.text(&["rev-list", &tip, "--", &folder])?;
        let Some(first) = touching.lines().last() else { break };
        match source_of(&git.text(&["diff-tree", "--no-commit-id", "-r", "-z", "--no-renames", first])?, &folder) {
            Some("") => package.left_root_with = Some(first.to_owned()),
            Some(former) => {
                package.former_folders.push(former.to_owned());
                (tip, next) = (format!("{first}^"), Some(former.to_owned()));
            }
            None => {}
        }
    }
    Ok(())
}

/// The folder that lost at least half of the files that a commit began `folder` with. The root is "".
fn source_of<'a>(diff: &'a str, folder: &str) -> Option<&'a str> {
    let (mut added, mut deleted) = (FxHashMap::default(), Vec::new());
    for (details, path) in diff.split('\0').tuples() {
        match details.split(' ').collect::<Vec<_>>()[..] {
            [.., id, "A"] => {
                added.extend(path.strip_prefix(folder).and_then(|rest| Some((rest.strip_prefix('/')?, id))))
            }
            [.., id, _, "D"] => deleted.push((path, id)),
            _ => {}
        }
    }
    // Where several packages move at once, their files may have the same names, and then the contents decide.
    let mut votes: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for (path, id) in deleted {
        let splits = path.match_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
        for (source, new_id) in splits.chain([("", path)]).filter_map(|(source, rest)| Some((source, added.get(rest)?)))
        {
            let (by_content, by_name) = votes.entry(source).or_default();
            (*by_content, *by_name) = (*by_content + usize::from(*new_id == id), *by_name + 1);
        }
    }
    votes.retain(|_, (_, by_name)| *by_name * 2 >= added.len());
    votes.into_iter().min_by_key(|&(source, votes)| (Reverse(votes), source)).map(|(source, _)| source)
}
