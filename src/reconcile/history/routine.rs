//! Tells the commits that only make a release, or only merge, from those that change something.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::model::snapshot::Snapshot;
use crate::parse::text::{has_word, is_one_of, words};
use crate::reconcile::words::up_to;

/// One of these, or a version, is in every release commit's title.
const RELEASE_WORDS: &[&str] = &[
    "changelog", "changelogs", "prerelease", "publish", "release", "released", "releasenotes", "releases", "releasing",
    "relnotes", "snapshot", "version", "versions",
];
/// The other words that such a title may have.
const FILLERS: &[&str] = &[
    "a", "add", "added", "after", "alpha", "and", "assembly", "assemblyinfo", "back", "begin", "beta", "branch",
    "build", "bump", "bumped", "bumping", "bumps", "candidate", "change", "changed", "changes", "chore", "ci",
    "commit", "crate", "crates", "cut", "cycle", "date", "dev", "development", "doc", "docs", "entries", "entry",
    "final", "finalize", "for", "from", "history", "in", "increase", "increased", "increment", "incremented", "is",
    "iteration", "main", "major", "master", "maven", "md", "meta", "minor", "new", "news", "next", "note", "notes",
    "nuget", "number", "of", "on", "package", "packages", "parent", "patch", "plugin", "post", "pre", "prep",
    "preparation", "prepare", "preparing", "preview", "rc", "ready", "rel", "rst", "section", "set", "skip", "start",
    "tag", "tagged", "tagging", "the", "to", "txt", "up", "upcoming", "update", "updated", "updates", "updating", "v",
    "work",
];
/// "Add Python 3.13" makes no release of python-lamp.
const PLATFORMS: &[&str] = &["dart", "go", "java", "net", "node", "perl", "php", "python", "ruby", "rust", "swift"];
/// A word is a habit of a project's release commits if so many have it, and a quarter of those that name a version.
const MIN_HABITUAL: usize = 3;

pub struct Routine {
    /// In lower case: the names of the tags, the project's name, and the words that its tagged commits often have.
    own_words: FxHashSet<String>,
}

impl Routine {
    pub fn new(snapshot: &Snapshot) -> Self {
        let names = [snapshot.package.name.as_str(), &snapshot.package.repository];
        let parts_of_names = names.into_iter().flat_map(words).filter(|part| !is_one_of(part, PLATFORMS));
        let tags = snapshot.tags.iter().map(|tag| tag.name.as_str()).filter(|name| has_version(name));
        let own = names.into_iter().chain(parts_of_names).chain(tags).chain(habitual_words(snapshot));
        Self { own_words: own.map(str::to_lowercase).collect() }
    }

    /// It makes a release, merges branches, or says nothing at all.
    pub fn tells_of_no_work(&self, title: &str) -> bool {
        // In a monorepo, any package's name may follow that tag.
        let is_tagged_so = title.starts_with("chore(release):") && has_version(title) && title.split(' ').count() <= 3;
        title.is_empty() || is_tagged_so || self.is_release(title) || is_plain_merge(title)
    }

    fn is_release(&self, title: &str) -> bool {
        let title = up_to(title, &[", to ", ", in order to ", " to indicate "]);
        let is_own = |word: &str| self.own_words.contains(&word.to_lowercase());
        let is_known = |part: &str| {
            let word = part.trim_end_matches(|c: char| c.is_ascii_digit());
            word.is_empty()
                || is_one_of(word, RELEASE_WORDS)
                || is_one_of(word, FILLERS)
                || is_own(part)
                || !part.contains(char::is_alphabetic)
        };
        let is_version = |word: &str| {
            has_version(word) && word.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit())
        };
        let chunks = title.split([' ', ':', ',', '(', ')', '[', ']', '`', '"', '\'']);
        chunks
            .map(|word| word.trim_end_matches(['.', '!']))
            .all(|word| is_version(word) || word.starts_with("version.") || words(word).all(is_known) || is_own(word))
            && (has_version(title) || has_word(title, RELEASE_WORDS))
    }
}

/// Such as "dist", where releases are titled "[dist] 1.2.0".
fn habitual_words(snapshot: &Snapshot) -> Vec<&str> {
    let tagged: FxHashSet<&str> = snapshot.tags.iter().map(|tag| tag.commit_hash.as_str()).collect();
    let commits = snapshot.commits.iter().filter(|commit| tagged.contains(commit.hash.as_str()));
    let subjects: Vec<&str> = commits.map(|commit| commit.subject.as_str()).filter(|it| has_version(it)).collect();
    let counts = subjects.iter().filter(|subject| !subject.starts_with("Merge")).flat_map(|it| words(it)).counts();
    let least = MIN_HABITUAL.max(subjects.len() / 4);
    counts.into_iter().filter(|&(_, count)| count >= least).map(|(word, _)| word).collect()
}

/// The branches that gather other work. A pull request from one of them gets its name for a title.
const MAIN_BRANCHES: &[&str] =
    &["dev", "devel", "develop", "development", "main", "master", "next", "staging", "trunk"];

/// A merge that says nothing of what it brings, also where it was squashed or made by a pull request.
fn is_plain_merge(title: &str) -> bool {
    let starts = ["Merge branch", "Merge remote", "Merge tag ", "Merge commit '", "Merge from ", "Merge with "];
    let names_a_branch = |word: &str| has_version(word) || word.ends_with(".x") || is_one_of(word, MAIN_BRANCHES);
    let merged = title.strip_prefix("chore: ").unwrap_or(title).split_once(' ');
    starts.iter().any(|start| title.starts_with(start))
        || is_one_of(title, MAIN_BRANCHES)
        || is_one_of(title, &["merge", "merged", "merging"])
        || merged.is_some_and(|(verb, rest)| {
            verb.eq_ignore_ascii_case("merge") && rest.split(' ').next().is_some_and(names_a_branch)
        })
}

fn has_version(word: &str) -> bool {
    word.as_bytes().array_windows().any(|three| matches!(three, [b'0'..=b'9', b'.' | b'_', b'0'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn release_commits_are_told_from_changes() {
        let routine = Routine { own_words: ["lamp", "@acme/wick@1.2.0"].map(str::to_owned).into_iter().collect() };
        for title in [
            "v1.2.0",
            "Release @acme/wick@1.2.0",
            "chore(release): 1.2.0 [skip ci]",
            "Lamp 1.2-rc1",
            "lamp@1.2.0-beta.3",
            "Version Packages",
            "Update assembly version",
            "Incremented minor version, in order to indicate a feature",
            "[maven-release-plugin] prepare for next development iteration",
            "Update CHANGELOG.md",
            "🔖 Bump version",
        ] {
            assert!(routine.is_release(title), "{title}");
        }
        assert!(routine.tells_of_no_work("chore(release): horn v3.0.0"));
        for title in ["Release the lock", "Bump horn to 1.2.0", "Add a --version flag", "Update docs", "修复 1.2.0", ""]
        {
            assert!(!routine.is_release(title), "{title}");
        }
    }

    #[test]
    fn only_a_merge_of_branches_is_plain() {
        assert!(
            ["Merge branch 'a'", "Merge lamp-1.2.x into main", "chore: merge master"].into_iter().all(is_plain_merge)
        );
        assert!(!["Merge adjacent ranges", "Merge pull request #5 from dev-a/horn"].into_iter().any(is_plain_merge));
    }
}
