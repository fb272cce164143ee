//! Holds a commit's words against the files that it changes. Diffs are slow, so only doubtful commits are looked up.

use rustc_hash::{FxHashMap, FxHashSet};

use super::command::Git;
use crate::model::snapshot::{ChangedCode, Commit, Snapshot};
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

/// Sets `Commit::changed_code` where the subject tells of no work. Only paths count, so that a clone without blobs
/// gives the same answer. It stays unknown where git cannot tell, as in a clone without trees.
pub fn look_up(git: &Git, snapshot: &mut Snapshot) {
    let routine = Routine::new(snapshot);
    let tips: FxHashSet<String> = snapshot.tips().map(str::to_owned).collect();
    // Changelogs are edited between releases too, in more commits than all the others together.
    let may_do_work = |commit: &Commit| {
        routine.tells_of_no_work(&commit.subject)
            && (tips.contains(&commit.hash) || !has_word(&commit.subject, &["changelog"]))
    };
    let mut wanted = FxHashMap::default();
    for commit in &mut snapshot.commits {
        if commit.parents.len() != 1 || !commit.is_in_folder || !may_do_work(commit) {
            commit.changed_code = None;
        } else if commit.changed_code.is_none() {
            wanted.insert(commit.hash.as_str(), &mut commit.changed_code);
        }
    }
    if wanted.is_empty() {
        return;
    }
    let hashes: String = wanted.keys().map(|hash| format!("{hash}\n")).collect();
    let mut arguments = vec!["diff-tree", "--stdin", "--always", "-r", "-z", "--name-only", "--no-renames", "--"];
    arguments.extend(snapshot.package.folders());
    let Ok(listing) = git.bytes(&arguments, &hashes) else { return };

    // Each hash is followed by its paths.
    let mut current = &mut ChangedCode::default();
    for item in String::from_utf8_lossy(&listing).split('\0') {
        if let Some(changed) = wanted.remove(item) {
            current = changed.insert(ChangedCode::default());
        } else if is_code(item) {
            current.count += 1;
            current.paths.extend((current.count <= MAX_PATHS).then(|| item.replace(char::is_control, " ")));
        }
    }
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
}
