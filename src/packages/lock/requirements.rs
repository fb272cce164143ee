//! pip's `requirements.txt`, with the files that it includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::syntax::broken;
use crate::error::{Error, Result};
use crate::packages::package::{Ecosystem, Package};

/// Also ends a circle of includes whose paths are spelled differently each time round.
const MAX_FILES: usize = 100;

/// A name, any extras, and then what is asked of the version, up to a marker or an option.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([=<>!~@(][^;]*?)?\s*(?:;.*|\s--.*)?$").unwrap()
});

/// Adds the names that have no fixed version to `unpinned`.
pub fn read(
    path: &Path,
    text_of: &dyn Fn(&Path) -> Result<String>,
    unpinned: &mut BTreeSet<String>,
) -> Result<Vec<Package>> {
    let mut reader = Reader { files: vec![path.to_owned()], packages: Vec::new(), unpinned };
    let mut done = 0;
    while let Some(file) = reader.files.get(done).cloned() {
        let named = |error: Error| if done == 0 { error } else { error.at(file.display()) };
        text_of(&file).and_then(|text| reader.take_file(&file, &text)).map_err(named)?;
        done += 1;
    }
    let packages = reader.packages;
    for package in &packages {
        unpinned.remove(&package.name);
    }
    if packages.is_empty() && !unpinned.is_empty() {
        let advice = "no version is fixed with `==`; give the output of `pip freeze` or `pip-compile`";
        return Err(Error::failed(advice));
    }
    Ok(packages)
}

struct Reader<'a> {
    /// Those that are read, and then those that wait.
    files: Vec<PathBuf>,
    packages: Vec<Package>,
    unpinned: &'a mut BTreeSet<String>,
}

impl Reader<'_> {
    fn take_file(&mut self, path: &Path, text: &str) -> Result<()> {
        // The package that the comments being read are about, and whether they have said `via` yet.
        let (mut described, mut is_after_via) = (None, false);
        for (number, line) in joined_lines(text) {
            let (code, comment) = split_comment(&line);
            if !code.is_empty() {
                let count = self.packages.len();
                self.take_line(path, code).map_err(|error| error.on_line(number))?;
                (described, is_after_via) = ((self.packages.len() > count).then_some(count), false);
            } else if !line.starts_with(char::is_whitespace) {
                described = None;
            }
            is_after_via |= comment == "via" || comment.starts_with("via ");
            if let Some(index) = described.filter(|_| is_after_via) {
                // pip-compile and uv say who asks for a package: another package, or one of the project's files.
                let is_direct = comment.contains("-r ") || comment.ends_with(')');
                self.packages[index].is_direct = self.packages[index].is_direct.max(Some(is_direct));
            }
        }
        Ok(())
    }

    fn take_line(&mut self, path: &Path, code: &str) -> Result<()> {
        if let Some(included) = code.strip_prefix("--requirement").or_else(|| code.strip_prefix("-r")) {
            let included = included.trim_start_matches([' ', '\t', '=']);
            if included.contains("://") {
                return Err(Error::failed(format!("{included} is not fetched; save it, and include that file")));
            }
            return self.include(path.with_file_name(included));
        }
        if let Some((_, egg)) = code.split_once("#egg=") {
            self.unpinned.insert(Ecosystem::Python.normalize(egg.split(['&', '[', ' ']).next().unwrap_or(egg)));
        } else if let Some(found) = REQUIREMENT.captures(code) {
            let name = Ecosystem::Python.normalize(&found[1]);
            match found.get(2).and_then(|asked| pinned_version(asked.as_str())) {
                Some(version) => self.packages.push(Package::new(name, version, None)),
                None => drop(self.unpinned.insert(name)),
            }
        } else if !code.starts_with(['-', '.']) && !code.split(' ').next().is_some_and(|word| word.contains('/')) {
            return Err(broken("expected `name==version`, an option or a path"));
        }
        Ok(())
    }

    fn include(&mut self, path: PathBuf) -> Result<()> {
        if !self.files.contains(&path) {
            self.files.push(path);
        }
        if self.files.len() > MAX_FILES {
            return Err(broken(format_args!("more than {MAX_FILES} files are included; do they include each other?")));
        }
        Ok(())
    }
}

fn pinned_version(asked: &str) -> Option<&str> {
    let mut clauses = asked.trim_matches(['(', ')']).split(',');
    let version = clauses.find_map(|clause| clause.trim().strip_prefix("=="))?.trim_start_matches('=').trim();
    (!version.is_empty() && !version.contains('*')).then_some(version)
}

/// A line that ends in `\` goes on in the next, unless it is a comment. Each comes with the number of its first line.
fn joined_lines(text: &str) -> Vec<(usize, String)> {
    let (mut lines, mut goes_on) = (Vec::<(usize, String)>::new(), false);
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
        let start = line.strip_suffix('\\').filter(|_| !line.trim_start().starts_with('#'));
        match lines.last_mut().filter(|_| goes_on) {
            Some((_, joined)) => joined.push_str(start.unwrap_or(line)),
            None => lines.push((number, start.unwrap_or(line).to_owned())),
        }
        goes_on = start.is_some();
    }
    lines
}

/// A `#` inside a word, as in a URL, starts no comment.
fn split_comment(line: &str) -> (&str, &str) {
    let start = line.match_indices('#').find(|&(at, _)| at == 0 || line[..at].ends_with(char::is_whitespace));
    start.map_or((line.trim(), ""), |(at, _)| (line[..at].trim(), line[at + 1..].trim()))
}
