//! Bundler's `Gemfile.lock`: sections with a title in capitals, whose lines differ by their indentation.

use std::collections::HashSet;

use super::{broken, cut_off};
use crate::error::Result;
use crate::packages::{Ecosystem, Package};

const SOURCES: [&str; 4] = ["GEM", "GIT", "PATH", "PLUGIN SOURCE"];

pub fn read(text: &str) -> Result<Vec<Package>> {
    let (mut packages, mut direct) = (Vec::new(), HashSet::new());
    let (mut section, mut remote, mut revision, mut has_dependencies) = ("", None, None, false);
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)).filter(|(_, line)| !line.is_empty()) {
        let content = line.trim_start();
        let (first, rest) = content.split_once(' ').unwrap_or((content, ""));
        match (section, line.len() - content.len()) {
            (_, 0) => {
                (section, remote, revision) = (content, None, None);
                has_dependencies |= section == "DEPENDENCIES";
            }
            // A gem in one of the project's own folders has its dependencies in its gemspec, and not in the Gemfile.
            ("DEPENDENCIES", 2) | ("PATH", 6) => direct.extend([first.trim_end_matches('!')]),
            (_, 2) if first == "remote:" => remote = Some(rest),
            (_, 2) if first == "revision:" => revision = Some(rest),
            (_, 4) if SOURCES.contains(&section) && section != "PATH" => {
                let version = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
                let version = version.ok_or_else(|| broken("expected `name (version)`").on_line(number))?;
                // What follows a hyphen is a platform.
                let package = Package::new(Ecosystem::Ruby, first, version.split('-').next().unwrap_or(version), None);
                packages.push(revision.into_iter().fold(package, |package, commit| package.at_commit(remote, commit)));
            }
            _ => {}
        }
    }
    if !has_dependencies {
        return Err(cut_off("it has no DEPENDENCIES"));
    }
    packages.iter_mut().for_each(|package| package.is_direct = Some(direct.contains(&*package.name)));
    Ok(packages)
}
