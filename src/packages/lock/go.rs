//! `go.mod`.

use std::collections::HashMap;

use super::{broken, cut_off};
use crate::error::Result;
use crate::packages::{Ecosystem, Package};

/// These do not change which versions are used.
const OTHER_DIRECTIVES: [&str; 7] = ["go", "toolchain", "godebug", "exclude", "retract", "tool", "ignore"];

pub fn read(text: &str) -> Result<Vec<Package>> {
    let mut required = Vec::new();
    // From a module, at one version or at any, to its replacement. One with no version is a local folder.
    let mut replacements = HashMap::new();
    let (mut open_block, mut has_module) = (None, false);
    for (number, line) in (1..).zip(text.lines()) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        if let Some(directive) = code.trim().strip_suffix('(') {
            open_block = Some((number, directive.trim()));
            continue;
        }
        let mut words: Vec<&str> = code.split_whitespace().map(|word| word.trim_matches(['"', '`'])).collect();
        match open_block {
            _ if words.is_empty() => continue,
            Some(_) if words == [")"] => {
                open_block = None;
                continue;
            }
            Some((_, directive)) => words.insert(0, directive),
            None => {}
        }
        match words[..] {
            ["module", _] => has_module = true,
            ["require", module, version] => {
                required.push((module, version, comment.split(';').next().map(str::trim) != Some("indirect")));
            }
            ["replace", module, "=>", new, ref version @ ..] => {
                replacements.insert((module, None), (new, version.first().copied()));
            }
            ["replace", module, old, "=>", new, ref version @ ..] => {
                replacements.insert((module, Some(old)), (new, version.first().copied()));
            }
            [_, "()"] => {}
            [directive, ..] if OTHER_DIRECTIVES.contains(&directive) => {}
            _ => {
                let is_known = ["module", "require", "replace"].contains(&words[0]);
                let fault = if is_known { "is not complete" } else { "is no directive that this relhist knows" };
                return Err(broken(format_args!("`{}` {fault}", words[0])).on_line(number));
            }
        }
    }
    if let Some((number, _)) = open_block {
        return Err(cut_off("this `(` is never closed").on_line(number));
    }
    if !has_module {
        return Err(broken("it has no `module` line"));
    }
    let package = |(module, version, is_direct)| {
        let replacement = replacements.get(&(module, Some(version))).or_else(|| replacements.get(&(module, None)));
        let (module, version) = replacement.copied().unwrap_or((module, Some(version)));
        // A branch stands for a version only until Go is next run, and the word after a folder is a part of its name.
        let version = Some(version.filter(|_| !module.starts_with(['.', '/']))?).filter(|it| it.starts_with('v'));
        let package = Package::new(Ecosystem::Go, module, version.unwrap_or_default(), Some(is_direct));
        Some(Package { commit: commit_of_pseudo_version(package.release()), ..package })
    };
    Ok(required.into_iter().filter_map(package).collect())
}

/// A pseudo-version ends in a time of 14 digits and the first 12 of a commit.
fn commit_of_pseudo_version(version: &str) -> Option<String> {
    let mut parts = version.rsplit(['-', '.']);
    let (commit, time) = (parts.next()?, parts.next()?);
    let is_time = time.len() == 14 && time.bytes().all(|byte| byte.is_ascii_digit());
    (is_time && commit.len() == 12 && commit.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| commit.to_owned())
}
