//! pip's `requirements.txt`, with the files that it includes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{broken, check_not_cut_off, cut_off};
use crate::error::{Error, Result};
use crate::packages::Ecosystem::Python;
use crate::packages::Package;
use crate::packages::address::is_commit;
use crate::parse::text::starts_with_one_of;

/// Also ends a circle of includes whose paths are spelled differently each time round.
const MAX_FILES: usize = 100;

/// A name, any extras, and then what is asked of the version, up to a marker or an option.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([=<>!~@(][^;]*?)?\s*(?:;.*|\s--.*)?$").unwrap()
});
/// The repository, the last part of its path, and what to check out.
static GIT_URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(git\+\w+://[^/]*/(?:[^@#\s]*/)?([^@#/\s]+?)(?:\.git)?/?)(?:@([^#\s]+))?(?:[#\s]|$)").unwrap()
});
/// The name and the version in the file name of a wheel or of a source archive.
static ARCHIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"/([\w.-]+?)-(\d[\w.!+%]*?)(?:-[^/]*\.whl|\.tar\.gz|\.zip)\b").unwrap());

type TextOf<'a> = &'a dyn Fn(&Path) -> Result<String>;

pub fn read(path: &Path, text: &str, text_of: TextOf) -> Result<Vec<Package>> {
    let mut asked = Reader::default();
    asked.take_file(path, text)?;
    let asked = asked.with_included_files(text_of)?;
    let listed: HashSet<String> = asked.requirements.iter().map(|(package, _)| package.name.clone()).collect();
    let with_directness = |(package, via): (Package, Vec<String>)| {
        // `uv export` names the project, which the file does not list.
        let is_direct = via.iter().any(|asker| !listed.contains(&Python.normalize(asker)));
        Package { is_direct: (!via.is_empty()).then_some(is_direct), ..package }
    };
    let mut packages: Vec<Package> = asked.requirements.into_iter().map(with_directness).collect();

    // A file that leaves versions open is no whole list, so what its constraints fix is taken to be installed.
    if packages.iter().any(|package| package.version.is_empty()) {
        let constraints = Reader { files: asked.constraints, ..Reader::default() };
        let constraints = constraints.with_included_files(text_of)?.requirements.into_iter();
        let fixed = constraints.map(|(package, _)| package).filter(|package| !package.version.is_empty());
        packages.extend(fixed.map(|package| Package { is_direct: Some(listed.contains(&package.name)), ..package }));
    }
    if packages.iter().all(|package| package.version.is_empty()) {
        return Err(Error::failed("no version is fixed with `==`; give the output of `pip freeze` or `pip-compile`"));
    }
    Ok(packages)
}

/// A list that a tool has compiled shows a cut: it ends within a package, or a package is asked for by a lost one.
fn check_whole(text: &str, requirements: &[(Package, Vec<String>)]) -> Result<()> {
    if text.trim_end().ends_with("# via") || (text.trim_end().ends_with('\\') && text.contains("--hash")) {
        return Err(cut_off("it ends within a package"));
    }
    let askers = || requirements.iter().flat_map(|(_, via)| via);
    // Unless the project asks as `-r FILE` or `NAME (FILE)`, it is an asker that was never listed. So are its own
    // folders, and the packages that a closing comment names.
    let is_a_file = |asker: &String| asker.starts_with("-r ") || asker.ends_with(".toml)") || asker.ends_with(".py)");
    let is_left_out = |line: &str| starts_with_one_of(line, &["-e", ".", "# The following"]) || line.contains("file:");
    if !askers().any(is_a_file) || text.lines().any(is_left_out) {
        return Ok(());
    }
    let needed = Vec::from_iter(askers().filter(|asker| !asker.contains(' ')).map(|name| Python.normalize(name)));
    check_not_cut_off(requirements.iter().map(|(package, _)| &*package.name), needed.iter().map(String::as_str))
}

#[derive(Default)]
struct Reader {
    /// The included files: those that are read, and then those that wait.
    files: Vec<PathBuf>,
    constraints: Vec<PathBuf>,
    /// Each with who asks for it, as pip-compile and uv say in a comment: other packages, or the project's files.
    requirements: Vec<(Package, Vec<String>)>,
}

impl Reader {
    fn with_included_files(mut self, text_of: TextOf) -> Result<Self> {
        for done in 0..=MAX_FILES {
            let Some(file) = self.files.get(done).cloned() else { return Ok(self) };
            text_of(&file).and_then(|text| self.take_file(&file, &text)).map_err(|error| error.at(file.display()))?;
        }
        Err(broken(format_args!("more than {MAX_FILES} files are included; do they include each other?")))
    }

    fn take_file(&mut self, path: &Path, text: &str) -> Result<()> {
        // Whether the comments being read are about the last package, and whether they have said `via` yet.
        let (mut is_about_last, mut is_after_via) = (false, false);
        let earlier = self.requirements.len();
        for (number, line) in joined_lines(text) {
            let (code, comment) = split_comment(&line);
            if !code.is_empty() {
                let package = self.take_line(path, code).map_err(|error| error.on_line(number))?;
                (is_about_last, is_after_via) = (package.is_some(), false);
                self.requirements.extend(package.map(|package| (package, Vec::new())));
            }
            is_about_last &= !code.is_empty() || line.starts_with(char::is_whitespace);
            let askers = comment.strip_prefix("via ").or((comment == "via").then_some(""));
            is_after_via |= askers.is_some();
            if let Some((_, via)) = self.requirements.last_mut().filter(|_| is_about_last && is_after_via) {
                // Constraints and overrides ask for nothing.
                let asks = |asker: &&str| !asker.is_empty() && (!asker.starts_with('-') || asker.starts_with("-r "));
                via.extend(askers.unwrap_or(comment).split(", ").filter(asks).map(str::to_owned));
            }
        }
        check_whole(text, &self.requirements[earlier..])
    }

    fn take_line(&mut self, path: &Path, code: &str) -> Result<Option<Package>> {
        let file_after = |flags: [&str; 2]| {
            let written = flags.iter().find_map(|flag| code.strip_prefix(flag))?;
            Some(written.trim_start_matches([' ', '\t', '=']).trim_matches(['"', '\'']))
        };
        if let Some(included) = file_after(["--requirement", "-r"]) {
            if included.contains("://") {
                return Err(Error::failed(format!("{included} is not fetched; save it, and include that file")));
            }
            let is_new = |file: &PathBuf| self.files.len() <= MAX_FILES && !self.files.contains(file);
            self.files.extend(Some(path.with_file_name(included)).filter(is_new));
        } else if let Some(constraints) = file_after(["--constraint", "-c"]) {
            self.constraints.extend((!constraints.contains("://")).then(|| path.with_file_name(constraints)));
        } else if let Some(found) = REQUIREMENT.captures(code) {
            return Ok(match found.get(2).map_or("", |asked| asked.as_str()) {
                asked if asked.starts_with('@') => from_address(Some(&found[1]), asked),
                asked => Some(Package::new(Python, &found[1], fixed_version(asked).unwrap_or_default(), None)),
            });
        } else if !code.starts_with('-') || file_after(["--editable", "-e"]).is_some() {
            if !code.starts_with(['-', '.']) && !code.split(' ').next().is_some_and(|word| word.contains(['/', ':'])) {
                return Err(broken("expected `name==version`, an option or a path"));
            }
            let egg = code.split_once("egg=").and_then(|(_, egg)| egg.split(['&', '[', ' ', '=']).next());
            return Ok(from_address(egg, code));
        }
        Ok(None)
    }
}

/// None for one of the project's own folders.
fn from_address(name: Option<&str>, address: &str) -> Option<Package> {
    if let Some(found) = GIT_URL.captures(address) {
        let (name, revision) = (name.unwrap_or(&found[2]), found.get(3).map_or("", |revision| revision.as_str()));
        let (tagged, open) = (Package::new(Python, name, revision, None), Package::new(Python, name, "", None));
        return Some(match tagged.parsed() {
            _ if is_commit(revision) => open.at_commit(Some(&found[1]), revision),
            Some(_) => Package { repository: Some(found[1].to_owned()), ..tagged },
            None => open,
        });
    }
    match ARCHIVE.captures(address) {
        Some(found) => Some(Package::new(Python, name.unwrap_or(&found[1]), &found[2].replace("%2B", "+"), None)),
        None if address.contains("file:") => None,
        None => Some(Package::new(Python, name?, "", None).with_source(address.trim_start_matches(['@', ' ']))),
    }
}

/// None also for `==1.*`, and for `==${NAME}`, which only pip's environment settles.
fn fixed_version(asked: &str) -> Option<&str> {
    let mut clauses = asked.trim_matches(['(', ')']).split(',');
    let version = clauses.find_map(|clause| clause.trim().strip_prefix("=="))?.trim_start_matches('=').trim();
    (!version.contains(['*', '$'])).then_some(version)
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
