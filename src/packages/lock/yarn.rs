//! `yarn.lock`. Yarn 1 writes a format of its own, and later versions write YAML.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::syntax::{broken, check_format, check_not_cut_off, from_yaml, mapping, scalar, split_name};
use crate::error::Result;
use crate::packages::package::{Ecosystem, Package};

const NEWEST_FORMAT: u32 = 10;
/// These lead to the project's own folders.
const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "link:", "portal:", "file:"];

/// One package of the file, in either format.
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

pub fn read(text: &str) -> Result<Vec<Package>> {
    let stanzas = if text.lines().any(|line| line.starts_with("__metadata:")) { yaml(text) } else { classic(text) }?;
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

fn yaml(text: &str) -> Result<Vec<Stanza>> {
    let file = from_yaml(text)?;
    check_format(&scalar(&file["__metadata"]["version"]).unwrap_or_default(), NEWEST_FORMAT)?;
    let stanza = |(key, entry): (String, &yaml_rust2::Yaml)| {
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
fn classic(text: &str) -> Result<Vec<Stanza>> {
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
