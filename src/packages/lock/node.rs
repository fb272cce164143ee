//! The lock files of Node.js: those of npm, pnpm and Yarn.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde_json::{Map, Value};
use yaml_rust2::scanner::{Scanner, Token};
use yaml_rust2::{Yaml, YamlLoader};

use super::{broken, check_format, check_not_cut_off, cut_off};
use crate::error::Result;
use crate::packages::{Ecosystem, Package};

const NEWEST_NPM_FORMAT: u32 = 3;
const MODULES: &str = "node_modules/";

const NEWEST_PNPM_FORMAT: u32 = 9;

const NEWEST_YARN_FORMAT: u32 = 10;
/// These lead to the project's own folders.
const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "link:", "portal:", "file:"];

/// Of YAML. Real files stay below ten.
const MAX_NESTING: usize = 64;
/// The keys under which npm, pnpm and Yarn list what a project asks for.
const DEPENDENCY_KEYS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

/// `package-lock.json` and `npm-shrinkwrap.json`.
pub fn read_npm(text: &str) -> Result<Vec<Package>> {
    let file: Value = serde_json::from_str(text).map_err(broken)?;
    let Some(format) = file.get("lockfileVersion") else {
        // So it was before npm 5.
        return Some(nested(&file)).filter(|it| !it.is_empty()).ok_or_else(|| broken("it has no `lockfileVersion`"));
    };
    check_format(&format.to_string(), NEWEST_NPM_FORMAT)?;
    Ok(file["packages"].as_object().map_or_else(|| nested(&file), by_path))
}

/// npm's formats 2 and 3 list packages by the folder that they are installed in.
fn by_path(entries: &Map<String, Value>) -> Vec<Package> {
    let mut direct = HashSet::new();
    for (folder, own) in entries.iter().filter(|(path, _)| !path.contains(MODULES)) {
        let lists = DEPENDENCY_KEYS.iter().chain(&["peerDependencies"]).filter_map(|key| own[key].as_object());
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

/// npm's format 1 nests packages as their folders are nested, and does not say which the project asks for.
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

/// `pnpm-lock.yaml`.
pub fn read_pnpm(text: &str) -> Result<Vec<Package>> {
    let file = from_yaml(text)?;
    let format = scalar(&file["lockfileVersion"]).ok_or_else(|| broken("it has no `lockfileVersion`"))?;
    check_format(&format, NEWEST_PNPM_FORMAT)?;
    // Before format 9, a project that is no workspace lists its dependencies at the top.
    let importers = mapping(&file["importers"]).map(|(_, importer)| importer).chain([&file]);
    let asked_for: Vec<_> = importers.flat_map(needs).collect();
    // The key that a dependency has, in any format. An alias has the whole key as its version.
    let keys = |(name, version): &(String, String)| {
        [format!("{name}@{version}"), format!("{name}/{version}"), version.clone()]
    };
    let direct: HashSet<String> = asked_for.iter().flat_map(keys).collect();

    let mut packages = Vec::new();
    for (key, entry) in mapping(&file["packages"]) {
        let (key, resolution) = (bare(&key), &entry["resolution"]);
        if resolution["type"].as_str() == Some("directory") {
            continue;
        }
        let (name, version) = match (entry["name"].as_str(), format.starts_with('5')) {
            (Some(name), _) => Some((name, key)),
            (None, true) => split_pnpm_5(key),
            (None, false) => split_name(key),
        }
        .ok_or_else(|| broken(format_args!("the package `{key}` has no version")))?;
        // A package from git or from a URL has that address in its key, and its version in a field.
        let version = scalar(&entry["version"]).unwrap_or_else(|| without_registry(version).to_owned());
        let package = Package::new(Ecosystem::Npm, name, &version, (!direct.is_empty()).then(|| direct.contains(key)));
        packages.push(match scalar(&resolution["commit"]) {
            Some(commit) => package.at_commit(resolution["repo"].as_str(), &commit),
            None => package.with_source(resolution["tarball"].as_str().unwrap_or_default()),
        });
    }

    let needed = mapping(&file["packages"]).flat_map(|(_, entry)| needs(entry)).chain(asked_for);
    let needed: Vec<_> = needed.filter(|(_, version)| version.starts_with(char::is_numeric)).collect();
    check_not_cut_off(packages.iter().map(|package| &*package.name), needed.iter().map(|(name, _)| &**name))?;
    // Format 9 has `settings` before its packages and `snapshots` after them, and may start with a document about pnpm.
    let lacks_its_end =
        format.starts_with('9') && !packages.is_empty() && has(&file, "settings") && !has(&file, "snapshots");
    if lacks_its_end || has(&file["importers"]["."], "configDependencies") {
        return Err(cut_off("it ends before the project's `snapshots`"));
    }
    Ok(packages)
}

fn has(mapping: &Yaml, key: &str) -> bool {
    !mapping[key].is_badvalue()
}

/// The name and the version of each dependency of a project or a package.
fn needs(owner: &Yaml) -> impl Iterator<Item = (String, String)> {
    DEPENDENCY_KEYS.into_iter().flat_map(|key| mapping(&owner[key])).filter_map(|(name, dependency)| {
        Some((name, bare(&scalar(&dependency["version"]).or_else(|| scalar(dependency))?).to_owned()))
    })
}

/// A key of pnpm's without the older formats' leading `/`, and without the peers in brackets.
fn bare(key: &str) -> &str {
    key.trim_start_matches('/').split('(').next().unwrap_or_default()
}

/// `name/version`, with any peers after `_`.
fn split_pnpm_5(key: &str) -> Option<(&str, &str)> {
    let (name, version) = key.rsplit_once('/')?;
    Some((name, version.split('_').next()?))
}

/// A version from a named registry is written `name:1.2.3`.
fn without_registry(version: &str) -> &str {
    version.split_once(':').map(|(_, rest)| rest).filter(|rest| rest.starts_with(char::is_numeric)).unwrap_or(version)
}

/// One package of a `yarn.lock`, in either format.
#[derive(Default)]
struct Stanza {
    line: Option<usize>,
    /// The names and ranges that it was asked for by.
    descriptors: Vec<(String, String)>,
    /// Its own name, which an alias does not have.
    name: String,
    version: Option<String>,
    source: String,
    /// Names and ranges.
    needs: Vec<(String, String)>,
}

/// `yarn.lock`. Yarn 1 writes a format of its own, and later versions write YAML.
pub fn read_yarn(text: &str) -> Result<Vec<Package>> {
    let stanzas = if text.lines().any(|line| line.starts_with("__metadata:")) {
        yaml_stanzas(text)
    } else {
        classic_stanzas(text)
    }?;
    let listed = stanzas.iter().flat_map(|stanza| &stanza.descriptors).map(|(name, _)| &**name);
    check_not_cut_off(listed, stanzas.iter().flat_map(|stanza| &stanza.needs).map(|(name, _)| &**name))?;

    let direct = direct_versions(&stanzas);
    let package = |stanza: &Stanza| {
        let Some(version) = stanza.version.as_deref() else {
            let error = broken(format_args!("`{}` has no version", stanza.name));
            return Err(stanza.line.into_iter().fold(error, |error, line| error.on_line(line)));
        };
        let is_direct =
            direct.as_ref().and_then(|direct| *direct.get(&(&*stanza.name, version)).unwrap_or(&Some(false)));
        Ok(Package::new(Ecosystem::Npm, &stanza.name, version, is_direct).with_source(&stanza.source))
    };
    // What a patch applies to has a stanza of its own.
    let is_listed =
        |stanza: &&Stanza| !LOCAL_PROTOCOLS.iter().chain(&["patch:"]).any(|it| stanza.source.starts_with(it));
    stanzas.iter().filter(is_listed).map(package).collect()
}

/// The names and versions that a workspace asks for, or may ask for. None if the file has no workspace, as with Yarn 1.
fn direct_versions(stanzas: &[Stanza]) -> Option<HashMap<(&str, &str), Option<bool>>> {
    let described = stanzas.iter().flat_map(|it| it.descriptors.iter().map(move |(name, range)| (name, (range, it))));
    let by_name = described.into_group_map();
    let mut workspaces = stanzas.iter().filter(|stanza| stanza.source.starts_with("workspace:")).peekable();
    workspaces.peek()?;
    let mut direct = HashMap::new();
    for (name, range) in workspaces.flat_map(|workspace| &workspace.needs) {
        let named = by_name.get(name).map_or(&[][..], Vec::as_slice);
        // Only later formats write the `npm:` of a dependency's range.
        let exact = named.iter().find(|(own, _)| own.trim_start_matches("npm:") == range.trim_start_matches("npm:"));
        // A catalog or a resolution replaces the range, and the file does not say by which.
        let candidates = exact.map_or(named, std::slice::from_ref).iter();
        let versions: HashSet<_> = candidates.filter_map(|(_, it)| Some((&*it.name, it.version.as_deref()?))).collect();
        for &version in &versions {
            let is_direct: &mut Option<bool> = direct.entry(version).or_default();
            *is_direct = is_direct.or((versions.len() == 1).then_some(true));
        }
    }
    Some(direct)
}

fn descriptors(key: &str) -> Vec<(String, String)> {
    let parts = key.split(", ").map(|descriptor| descriptor.trim_matches('"'));
    parts.map(|part| split_name(part).unwrap_or((part, ""))).map(|(name, range)| (name.into(), range.into())).collect()
}

fn yaml_stanzas(text: &str) -> Result<Vec<Stanza>> {
    let file = from_yaml(text)?;
    check_format(&scalar(&file["__metadata"]["version"]).unwrap_or_default(), NEWEST_YARN_FORMAT)?;
    let stanza = |(key, entry): (String, &Yaml)| {
        let resolution = entry["resolution"].as_str().and_then(split_name);
        let (name, source) = resolution.ok_or_else(|| broken(format_args!("`{key}` has no `resolution`")))?;
        Ok(Stanza {
            line: None,
            descriptors: descriptors(&key),
            name: name.to_owned(),
            version: scalar(&entry["version"]),
            source: source.to_owned(),
            needs: mapping(&entry["dependencies"]).filter_map(|(name, range)| Some((name, scalar(range)?))).collect(),
        })
    };
    mapping(&file).filter(|(key, _)| key != "__metadata").map(stanza).collect()
}

/// A line of `name@range` descriptors, and the fields that are indented below it.
fn classic_stanzas(text: &str) -> Result<Vec<Stanza>> {
    let (mut stanzas, mut field) = (Vec::<Stanza>::new(), "");
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
        let content = line.trim_start();
        let (key, value) = content.split_once(' ').unwrap_or((content, ""));
        let (key, value) = (key.trim_matches('"'), value.trim_matches('"').to_owned());
        match (line.len() - content.len(), stanzas.last_mut()) {
            _ if line.starts_with("# yarn lockfile v") => check_format(&line["# yarn lockfile v".len()..], 1)?,
            _ if content.is_empty() || content.starts_with('#') => {}
            (2, Some(stanza)) => {
                field = key;
                match key {
                    "version" => stanza.version = Some(value),
                    "resolved" if !stanza.source.starts_with("file:") => stanza.source = value,
                    _ => {}
                }
            }
            (4, Some(stanza)) if field == "dependencies:" => stanza.needs.push((key.to_owned(), value)),
            (3.., Some(_)) => {}
            _ => {
                let descriptors = line.strip_suffix(':').map(descriptors);
                let descriptors = descriptors.ok_or_else(|| broken("expected `name@range:`").on_line(number))?;
                let (name, range) = &descriptors[0];
                // An alias is `alias@npm:name@range`.
                let (name, range) = range.strip_prefix("npm:").and_then(split_name).unwrap_or((name, range));
                let (name, source) = (name.to_owned(), range.to_owned());
                stanzas.push(Stanza { line: Some(number), descriptors, name, source, ..Stanza::default() });
            }
        }
    }
    Ok(stanzas)
}

/// The last document, since pnpm writes one about itself before the project's.
fn from_yaml(text: &str) -> Result<Yaml> {
    use yaml_rust2::scanner::TokenType::*;
    // The loader calls itself for each level, and copies what an alias stands for: either could end the process.
    let mut depth: usize = 0;
    for Token(place, token) in Scanner::new(text.chars()) {
        let refuse = |cause: &str| Err(broken(cause).on_line(place.line()));
        match token {
            BlockSequenceStart | BlockMappingStart | FlowSequenceStart | FlowMappingStart => depth += 1,
            BlockEnd | FlowSequenceEnd | FlowMappingEnd => depth = depth.saturating_sub(1),
            Alias(_) => return refuse("it has a YAML alias, which no package manager writes"),
            _ => {}
        }
        if depth > MAX_NESTING {
            return refuse(&format!("nested deeper than the limit of {MAX_NESTING} levels"));
        }
    }
    let mut documents =
        YamlLoader::load_from_str(text).map_err(|error| broken(error.info()).on_line(error.marker().line()))?;
    documents.pop().ok_or_else(|| broken("it is empty"))
}

/// A scalar as it was written; YAML takes `5.4` for a number.
fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The entries of a mapping, and none for anything else.
fn mapping(value: &Yaml) -> impl Iterator<Item = (String, &Yaml)> {
    value.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((scalar(key)?, value)))
}

/// Splits `name@rest`. The name may start with the `@` of a scope.
fn split_name(descriptor: &str) -> Option<(&str, &str)> {
    let (at, _) = descriptor.match_indices('@').find(|&(at, _)| at > 0)?;
    Some((&descriptor[..at], &descriptor[at + 1..]))
}
