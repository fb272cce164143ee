//! Packages in `node_modules`, as npm, Yarn and pnpm lay it out, and in the archives of Yarn's Plug'n'Play.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};
use serde_json::Value;

use super::{Listed, Metadata, folders_in, in_home, json_of, matching, name_of};
use crate::packages::address::repository_among;

const MODULES: &str = "node_modules";
const MAX_MANIFEST_SIZE: u64 = 1 << 20;

pub fn list(project: &Path) -> Vec<Listed> {
    [in_modules(project), in_archives(project)].concat()
}

/// Names come from each `package.json`, since an alias is installed under another.
fn in_modules(project: &Path) -> Vec<Listed> {
    let modules = project.join(MODULES);
    let mut waiting =
        [matching(&modules, ".pnpm/*/node_modules"), vec![modules.join(".pnpm").join(MODULES), modules]].concat();
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    while let Some(modules) = waiting.pop() {
        // pnpm and workspaces link one folder from many places, also in circles.
        for folder in matching(&modules, "*") {
            let Some(real) = folder.canonicalize().ok().filter(|real| seen.insert(real.clone())) else { continue };
            if name_of(&folder).starts_with('@') {
                waiting.push(folder);
                continue;
            }
            waiting.push(folder.join(MODULES));
            // In pnpm's global store, a package's dependencies lie beside it.
            let beside = real.ancestors().take(3).find(|above| above.ends_with(MODULES) && folder.is_symlink());
            waiting.extend(beside.map(Path::to_owned));
            let manifest = json_of(&folder.join("package.json")).unwrap_or_default();
            if let Some(name) = manifest["name"].as_str() {
                found.push((name.to_owned(), manifest["version"].as_str().unwrap_or_default().to_owned(), folder));
            }
        }
    }
    found
}

/// Each is called `NAME-npm-VERSION-HASH.zip`, with a hyphen for the slash after a scope.
fn in_archives(project: &Path) -> Vec<Listed> {
    if ![".pnp.cjs", ".pnp.js"].iter().any(|name| project.join(name).exists()) {
        return Vec::new();
    }
    let shared = folders_in("YARN_GLOBAL_FOLDER").into_iter().chain(in_home(".yarn/berry"));
    let shared = shared.chain(folders_in("XDG_DATA_HOME").into_iter().map(|data| data.join("yarn/berry")));
    let caches = [project.join(".yarn")].into_iter().chain(shared).map(|folder| folder.join("cache"));
    let mut found = Vec::new();
    for archive in caches.chain(folders_in("YARN_CACHE_FOLDER")).flat_map(|cache: PathBuf| matching(&cache, "*")) {
        let Some((slug, rest)) = name_of(&archive).rsplit_once("-npm-") else { continue };
        let scoped = slug.match_indices('-').map(|(at, _)| format!("{}/{}", &slug[..at], &slug[at + 1..]));
        let names = if slug.starts_with('@') { scoped.collect() } else { vec![slug.to_owned()] };
        let version = rest.split('-').next().unwrap_or(rest);
        found.extend(names.into_iter().map(|name| (name, version.to_owned(), archive.clone())));
    }
    found
}

pub fn metadata(place: &Path, name: &str) -> Option<Metadata> {
    let manifest = json_of(&place.join("package.json")).or_else(|| manifest_in_archive(place, name))?;
    let link = |key| Some((key, manifest[key].as_str().or(manifest[key]["url"].as_str())?));
    Some(Metadata {
        repository: repository_among(["repository", "homepage", "bugs"].into_iter().filter_map(link)),
        folder: manifest["repository"]["directory"].as_str().map(str::to_owned),
        files: Some(place.to_owned()),
    })
}

fn manifest_in_archive(path: &Path, name: &str) -> Option<Value> {
    let (archive, wanted) =
        (ZipArchive::from_slice(fs::read(path).ok()?).ok()?, format!("{MODULES}/{name}/package.json"));
    let entry =
        archive.entries().map_while(Result::ok).find(|entry| entry.file_path().as_ref() == wanted.as_bytes())?;
    let bytes = archive.get_entry(entry.wayfinder()).ok()?.data();
    match entry.compression_method() {
        CompressionMethod::DEFLATE => serde_json::from_reader(DeflateDecoder::new(bytes).take(MAX_MANIFEST_SIZE)).ok(),
        _ => serde_json::from_slice(bytes).ok(),
    }
}
