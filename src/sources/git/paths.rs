//! Holds a commit's words against the files that it changes. Diffs are slow, so only doubtful commits are looked up.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command::Git;
use crate::model::snapshot::{ChangedCode, Commit, Package, Snapshot};
use crate::parallel;
use crate::parse::text::has_word;
use crate::reconcile::history::Routine;

const MAX_PATHS: usize = 8;
/// Of prose, data and the files that describe a package or its build.
const OTHER_EXTENSIONS: &[&str] = &[
    "ac", "adoc", "am", "asc", "bazel", "bzl", "cabal", "cff", "cfg", "cmake", "conf", "config", "cson", "csproj",
    "dll", "fsproj", "gemfile", "gemspec", "gif", "gradle", "gz", "html", "in", "ini", "ipynb", "jar", "jpg", "json",
    "kts", "lock", "man", "map", "markdown", "md", "mdx", "mk", "mod", "nix", "nuspec", "org", "pbxproj", "pdf",
    "plist", "png", "po", "pod", "podspec", "pot", "properties", "props", "rc", "rdoc", "rst", "sbt", "sig", "sln",
    "snap", "spec", "sum", "svg", "targets", "toml", "txt", "vcxproj", "xml", "yaml", "yml", "zip",
];
/// Folders with what a release builds, or with documents.
const OTHER_FOLDERS: &[&str] = &["build", "debian", "dist", "doc", "docs", "documentation", "man", "site", "website"];
/// Files that are written in a programming language, but are there to state a version or are built.
const OTHER_NAME_PARTS: &[&str] = &[
    "version", "assemblyinfo", "changelog", "changes.", "release", "setup.py", "__about__", "mix.exs", "package.swift",
    ".min.", "meson.build",
];

/// At the top of a package, these hold no part of the product. Further down, `test` and `examples` may.
const UPKEEP_TOPS: &[&str] = &[
    "bench", "benches", "benchmark", "benchmarks", "ci", "doc", "docs", "example", "examples", "gemfiles", "samples",
    "spec", "test",
];
/// These show that anywhere in a path.
const UPKEEP_MARKS: &[&str] = &[
    "/tests/", ".tests/", "unittests/", "/__tests__/", "/testdata/", "/src/test/", ".test/", "_test.", ".test.",
    ".spec.",
];
const UPKEEP_FILES: &[&str] = &["appveyor.yml", "azure-pipelines.yml", "conftest.py", "tox.ini"];
const UPKEEP_PAGES: &[&str] = &["changelog", "changes", "contributing", "readme"];

/// What the paths of one commit show.
pub struct Finding {
    commit: usize,
    changed_code: Option<ChangedCode>,
    is_upkeep: bool,
}

impl Finding {
    pub fn add_to(self, commits: &mut [Commit]) {
        let commit = &mut commits[self.commit];
        (commit.changed_code, commit.is_upkeep) = (self.changed_code, commit.is_upkeep || self.is_upkeep);
    }
}

/// Finds the changed code of commits whose subjects tell of no work, and whether those with the hashes in `alarming` are
/// upkeep. Only paths count, so that a clone without blobs gives the same answer. Both stay unknown where git cannot
/// tell, as in a clone without trees.
pub fn look_up(git: &Git, snapshot: &Snapshot, alarming: &FxHashSet<String>) -> Vec<Finding> {
    let (routine, tips) = (Routine::new(snapshot), FxHashSet::from_iter(snapshot.tips()));
    let Snapshot { commits, package, .. } = snapshot;
    // Changelogs are edited between releases too, in more commits than all the others together.
    let is_untold = |commit: &Commit| {
        commit.parents.len() == 1
            && commit.is_in_folder
            && routine.tells_of_no_work(&commit.subject)
            && (tips.contains(commit.hash.as_str()) || !has_word(&commit.subject, &["changelog"]))
    };
    // New tags can also show that a subject does tell of work.
    let is_open =
        |commit: &Commit| is_untold(commit) != commit.changed_code.is_some() || alarming.contains(&commit.hash);
    let finding = |(index, paths): (usize, Vec<String>)| {
        let (commit, code) = (&commits[index], paths.iter().filter(|path| is_code(path)));
        let changed = ChangedCode { count: code.clone().count(), paths: code.take(MAX_PATHS).cloned().collect() };
        let is_upkeep =
            alarming.contains(&commit.hash) && !paths.is_empty() && paths.iter().all(|path| is_upkeep(path, package));
        Finding { commit: index, changed_code: is_untold(commit).then_some(changed), is_upkeep }
    };
    let open =
        Vec::from_iter(parallel::each(commits.len(), |index| is_open(&commits[index])).iter().positions(|&it| it));
    changed_paths(git, commits, &open, package).into_iter().flatten().map(finding).collect()
}

/// What each of these commits changes in the package, against its first parent.
fn changed_paths(
    git: &Git,
    commits: &[Commit],
    wanted: &[usize],
    package: &Package,
) -> Option<Vec<(usize, Vec<String>)>> {
    let line =
        |&index: &usize| Some(format!("{} {}\n", commits[index].hash, commits[*commits[index].parents.first()?].hash));
    let lines = Some(String::from_iter(wanted.iter().filter_map(line))).filter(|lines| !lines.is_empty())?;
    let mut arguments = vec!["diff-tree", "--stdin", "--always", "-r", "-z", "--name-only", "--no-renames", "--"];
    arguments.extend(package.folders());
    let listing = git.bytes(&arguments, &lines).ok()?;

    // Each hash is followed by its paths.
    let mut unseen = FxHashMap::from_iter(wanted.iter().map(|&index| (commits[index].hash.as_str(), index)));
    let mut found: Vec<(usize, Vec<String>)> = Vec::new();
    for item in String::from_utf8_lossy(&listing).split_terminator('\0') {
        match unseen.remove(item) {
            Some(index) => found.push((index, Vec::new())),
            None => found.last_mut()?.1.push(item.replace(char::is_control, " ")),
        }
    }
    Some(found)
}

fn is_upkeep(path: &str, package: &Package) -> bool {
    let own = package.folders().find_map(|folder| path.strip_prefix(folder)?.strip_prefix('/')).unwrap_or(path);
    let own = format!("/{}", own.to_ascii_lowercase());
    let name = own.rsplit('/').next().unwrap_or_default();
    let page = [".md", ".rst", ".txt", ".adoc"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
    // A dot starts the names of tools' settings.
    own[1..].split_once('/').is_some_and(|(top, _)| top.starts_with('.') || UPKEEP_TOPS.contains(&top))
        || UPKEEP_MARKS.iter().any(|mark| own.contains(mark))
        || name.starts_with('.')
        || UPKEEP_FILES.contains(&name)
        || UPKEEP_PAGES.contains(&page)
}

fn is_code(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let extension = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, extension)| extension);
    // A manual page ends in its section's number.
    extension.is_some_and(|it| it.starts_with(char::is_alphabetic) && !OTHER_EXTENSIONS.contains(&it))
        && !folders.split('/').any(|folder| folder.starts_with('.') || OTHER_FOLDERS.contains(&folder))
        && !OTHER_NAME_PARTS.iter().any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_release_touches_is_no_code() {
        assert!(["src/lamp.c", "Lamp.java", "lib/lamp/wick.rb"].into_iter().all(is_code));
        for path in ["NEWS", "Cargo.toml", "lamp/_version.py", "dist/lamp.js", "docs/conf.py", "lamp.1", ".ci/run.sh"] {
            assert!(!is_code(path), "{path}");
        }
    }

    #[test]
    fn tests_docs_and_the_settings_of_tools_are_upkeep() {
        let package = Package { folder: Some("examples/lamp".into()), ..Package::default() };
        for path in [".travis.yml", "test/a.js", "src/Lamp.Tests/A.cs", "wick_test.go", "examples/lamp/docs/a.rst"] {
            assert!(is_upkeep(path, &package), "{path}");
        }
        for path in [
            "setup.py", "lamp/test/client.py", "contests/a.py", "examples/lamp/wick.js", "readme_lamp/a.py",
            "src/changelog.rs", "lib/.internal/a.js",
        ] {
            assert!(!is_upkeep(path, &package), "{path}");
        }
    }
}
