//! Tells the commits that only make a release, or only merge, from those that change something.

use rustc_hash::FxHashSet;

use crate::model::snapshot::Snapshot;
use crate::parse::text::is_one_of;

/// One of these, or a version, is in every release commit's title.
const RELEASE_WORDS: &[&str] = &[
    "changelog", "changelogs", "prerelease", "publish", "release", "released", "releases", "releasing", "relnotes",
    "snapshot", "version", "versions",
];
/// The other words that such a title may have.
const FILLERS: &[&str] = &[
    "a", "add", "after", "and", "back", "begin", "branch", "build", "bump", "bumped", "bumping", "bumps", "candidate",
    "changes", "chore", "ci", "crate", "crates", "cut", "cycle", "date", "dev", "development", "doc", "docs", "final",
    "finalize", "for", "from", "history", "in", "increment", "iteration", "main", "major", "master", "maven", "md",
    "meta", "minor", "new", "news", "next", "notes", "number", "of", "package", "packages", "patch", "plugin", "post",
    "pre", "prep", "preparation", "prepare", "preparing", "set", "skip", "start", "tag", "the", "to", "up", "update",
    "updated", "updating",
];

pub struct Routine {
    /// In lower case: the names of the tags, and the words of the project's name.
    own_words: FxHashSet<String>,
}

impl Routine {
    pub fn new(snapshot: &Snapshot) -> Self {
        let names = [&snapshot.package.name, &snapshot.package.repository].into_iter().flat_map(|name| parts(name));
        let tags = snapshot.tags.iter().map(|tag| tag.name.as_str()).filter(|name| has_version(name));
        Self { own_words: names.chain(tags).map(str::to_lowercase).collect() }
    }

    /// It makes a release, merges branches, or says nothing at all.
    pub fn tells_of_no_work(&self, title: &str) -> bool {
        title.is_empty() || self.is_release(title) || is_plain_merge(title)
    }

    fn is_release(&self, title: &str) -> bool {
        let mut is_about_a_release = false;
        let words = title
            .split([' ', ':', ',', '(', ')', '[', ']', '`', '"', '\''])
            .map(|word| word.trim_end_matches(['.', '!']));
        for word in words.map(str::to_lowercase) {
            let is_number = word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
            if has_version(&word) && (is_number || self.own_words.contains(&word)) {
                is_about_a_release = true;
                continue;
            }
            for part in parts(&word).filter(|part| part.is_ascii()) {
                let is_release_word = RELEASE_WORDS.contains(&part);
                is_about_a_release |= is_release_word;
                let is_digits = part.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit());
                if !is_release_word && !is_digits && !FILLERS.contains(&part) && !self.own_words.contains(part) {
                    return false;
                }
            }
            if word.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) {
                return false;
            }
        }
        is_about_a_release
    }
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

fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty())
}

fn has_version(word: &str) -> bool {
    word.as_bytes()
        .windows(3)
        .any(|three| three[0].is_ascii_digit() && b"._".contains(&three[1]) && three[2].is_ascii_digit())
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
            "Version Packages",
            "[maven-release-plugin] prepare for next development iteration",
            "Update CHANGELOG.md",
            "🔖 Bump version",
        ] {
            assert!(routine.is_release(title), "{title}");
        }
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
