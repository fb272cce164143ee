//! What the readers share: YAML with errors that have a line, and the errors that they all give.

use std::fmt::Display;

use yaml_rust2::scanner::TokenType::*;
use yaml_rust2::scanner::{Scanner, Token};
use yaml_rust2::{Yaml, YamlLoader};

use crate::error::{Error, Result};

/// Of YAML. Real files stay below ten.
const MAX_NESTING: usize = 64;
/// The keys under which npm, pnpm and Yarn list what a project asks for.
pub const NODE_DEPENDENCY_KEYS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

pub fn broken(cause: impl Display) -> Error {
    Error::failed(format!("cannot be read as a lock file: {cause}"))
}

pub fn cut_off(sign: impl Display) -> Error {
    broken(format_args!("{sign}; is the file cut off?"))
}

/// A newer format may mean something else by the same keys, so it is refused.
pub fn check_format(written: &str, newest: u32) -> Result<()> {
    match written.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(major) if major <= newest => Ok(()),
        Some(_) => Err(Error::failed(format!(
            "lock file version {written} is newer than this relhist reads (up to {newest}); upgrade relhist"
        ))),
        None => Err(broken(format_args!("`{written}` is no format version"))),
    }
}

/// What is left of a file that was cut off is often well formed, and the lost packages would look removed. Files are
/// sorted by name, so a cut shows in a package that is needed and would stand after the last one.
pub fn check_not_cut_off<'a>(
    listed: impl Iterator<Item = &'a str>,
    mut needed: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let last = listed.max();
    let lost = needed.find(|&name| Some(name) > last);
    lost.map_or(Ok(()), |name| Err(cut_off(format_args!("`{name}` is needed but not listed"))))
}

/// The last document, since pnpm writes one about itself before the project's.
pub fn from_yaml(text: &str) -> Result<Yaml> {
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
pub fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The entries of a mapping, and none for anything else.
pub fn mapping(value: &Yaml) -> impl Iterator<Item = (String, &Yaml)> {
    value.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((scalar(key)?, value)))
}

/// Splits `name@rest`. The name may start with the `@` of a scope.
pub fn split_name(descriptor: &str) -> Option<(&str, &str)> {
    let (at, _) = descriptor.match_indices('@').find(|&(at, _)| at > 0)?;
    Some((&descriptor[..at], &descriptor[at + 1..]))
}
