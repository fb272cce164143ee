//! `yarn.lock`. Yarn 1 writes a format of its own, and later versions write YAML.

use std::collections::HashSet;

use super::syntax::{broken, check_format, from_yaml, mapping, scalar, split_name};
use crate::error::Result;
use crate::packages::package::Package;

const NEWEST_FORMAT: u32 = 10;
/// These lead to the project's own folders.
const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "link:", "portal:", "file:"];

pub fn read(text: &str) -> Result<Vec<Package>> {
    if text.lines().any(|line| line.starts_with("__metadata:")) { read_yaml(text) } else { read_classic(text) }
}

fn is_local(range: &str) -> bool {
    LOCAL_PROTOCOLS.iter().any(|protocol| range.starts_with(protocol))
}

fn read_yaml(text: &str) -> Result<Vec<Package>> {
    let file = from_yaml(text)?;
    check_format(&scalar(&file["__metadata"]["version"]).unwrap_or_default(), NEWEST_FORMAT)?;
    let entries = || mapping(&file).filter(|(key, _)| key != "__metadata");
    // Only later formats write the `npm:` of a dependency's range.
    let direct: HashSet<String> = (entries().filter(|(key, _)| key.contains("@workspace:")))
        .flat_map(|(_, own)| mapping(&own["dependencies"]))
        .filter_map(|(name, range)| Some((name, scalar(range)?)))
        .flat_map(|(name, range)| [format!("{name}@{range}"), format!("{name}@npm:{range}")])
        .collect();
    let mut packages = Vec::new();
    for (key, entry) in entries() {
        let (Some((name, source)), Some(version)) =
            (entry["resolution"].as_str().and_then(split_name), scalar(&entry["version"]))
        else {
            return Err(broken(format_args!("`{key}` lacks its `version` or its `resolution`")));
        };
        if !is_local(source) {
            let is_direct = key.split(", ").any(|descriptor| direct.contains(descriptor));
            packages.push(Package::new(name, &version, Some(is_direct)).with_source(source));
        }
    }
    Ok(packages)
}

/// A package of Yarn 1: a line of `name@range` descriptors, and the fields that are indented below it.
struct Block<'a> {
    line: usize,
    name: &'a str,
    range: &'a str,
    version: Option<&'a str>,
    resolved: &'a str,
}

fn read_classic(text: &str) -> Result<Vec<Package>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut has_header = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
        if let Some(format) = line.strip_prefix("# yarn lockfile v") {
            check_format(format, 1)?;
            has_header = true;
        } else if line.is_empty() || line.trim_start().starts_with('#') || line.starts_with("    ") {
            continue;
        } else if let (Some(field), Some(block)) = (line.strip_prefix("  "), blocks.last_mut()) {
            match field.split_once(' ').map(|(key, value)| (key.trim_matches('"'), value.trim_matches('"'))) {
                Some(("version", version)) => block.version = Some(version),
                Some(("resolved", address)) => block.resolved = address,
                _ => {}
            }
        } else {
            let first = line.strip_suffix(':').and_then(|descriptors| descriptors.split(", ").next());
            let (name, range) = (first.and_then(|descriptor| split_name(descriptor.trim_matches('"'))))
                .ok_or_else(|| broken("expected `name@range:`").on_line(number))?;
            // An alias is `alias@npm:name@range`.
            let (name, range) = range.strip_prefix("npm:").and_then(split_name).unwrap_or((name, range));
            blocks.push(Block { line: number, name, range, version: None, resolved: "" });
        }
    }
    if blocks.is_empty() && !has_header {
        return Err(broken("it is empty"));
    }
    let package = |block: &Block| match block.version {
        Some(version) => Ok(Package::new(block.name, version, None).with_source(block.resolved)),
        None => Err(broken(format_args!("`{}` has no version", block.name)).on_line(block.line)),
    };
    blocks.iter().filter(|block| !is_local(block.range)).map(package).collect()
}
