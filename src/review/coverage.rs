//! Judges how much of a bump a package's notes cover.

use serde::{Deserialize, Serialize};

use crate::model::Origin;
use crate::packages::leading_numbers;

/// A note names no more versions than this.
const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Coverage {
    #[default]
    None,
    Partial,
    Full,
}

impl Coverage {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Partial => "partial",
            Self::Full => "full",
        }
    }
}

/// Where a release stands to a bump.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// The old version, or one below it.
    Before,
    Between,
    /// The new version.
    End,
    After,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Release {
    pub version: String,
    pub place: Place,
    pub is_prerelease: bool,
    pub tag: Option<String>,
    /// None if nothing tells of its changes.
    pub origin: Option<String>,
}

impl Release {
    pub fn is_new(&self) -> bool {
        matches!(self.place, Place::Between | Place::End)
    }

    pub fn has_only(&self, origin: Origin) -> bool {
        self.origin.as_deref() == Some(origin.name())
    }
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub coverage: Coverage,
    pub origin: Option<String>,
    pub notes: Vec<String>,
    pub may_skip_releases: bool,
}

/// `releases` are all that the package's sources know, in version order.
pub fn judge(releases: &[Release], [from, to]: [&str; 2]) -> Verdict {
    let new: Vec<&Release> = releases.iter().filter(|release| release.is_new()).collect();
    let count_of = |name: &&&str| new.iter().filter(|release| release.origin.as_deref() == Some(**name)).count();
    let origin = Origin::NAMES.iter().rev().filter(|name| count_of(name) > 0).max_by_key(count_of);
    let (Some(origin), Some(first)) = (origin, new.first()) else {
        let latest = releases.last().filter(|last| last.place == Place::Before);
        let note = match latest {
            Some(last) => format!("its notes end at {}", last.version),
            None => format!("it has no notes after {from}, up to {to}"),
        };
        return Verdict { notes: vec![note], ..Verdict::default() };
    };

    let reaches_back = releases[0].place == Place::Before;
    let mut gaps = Vec::new();
    if !reaches_back && !is_next(from, &first.version) {
        gaps.push(format!("its notes start at {}", first.version));
    }
    // A final release's notes stand for its pre-releases.
    let counts = |release: &Release| !release.is_prerelease || release.place == Place::End;
    let silent = new.iter().filter(|release| release.origin.is_none() && counts(release));
    let mut missing: Vec<&str> = silent.map(|release| release.version.as_str()).collect();
    missing.extend(new.iter().all(|release| release.place != Place::End).then_some(to));
    gaps.extend((!missing.is_empty()).then(|| format!("no notes for {}", named(&missing))));

    let mut verdict = Verdict {
        coverage: if gaps.is_empty() { Coverage::Full } else { Coverage::Partial },
        origin: Some((*origin).to_owned()),
        notes: gaps,
        may_skip_releases: false,
    };
    // With no tags to say which releases there were, only the numbers can hint at one that the notes leave out.
    if verdict.coverage == Coverage::Full && new.iter().all(|release| release.tag.is_none()) {
        let versions: Vec<&str> = [from].into_iter().chain(new.iter().map(|release| &*release.version)).collect();
        let jump =
            versions.windows(2).find(|pair| !is_next(pair[0], pair[1])).or((!reaches_back).then(|| &versions[..2]));
        verdict.may_skip_releases = jump.is_some();
        verdict.notes.extend(jump.map(|pair| format!("no tags confirm that {} followed {}", pair[1], pair[0])));
    }
    let of_commits = new.iter().filter(|release| release.has_only(Origin::Commits));
    let of_commits: Vec<&str> = of_commits.map(|release| release.version.as_str()).collect();
    if !of_commits.is_empty() && *origin != Origin::Commits.name() {
        verdict.notes.push(format!("only commits for {}", named(&of_commits)));
    }
    verdict
}

/// Whether the numbers leave no room for a release that must have come in between.
fn is_next(earlier: &str, later: &str) -> bool {
    let ([major, minor, patch], later) = (leading_numbers(earlier), leading_numbers(later));
    let next = |number: u64| number.saturating_add(1);
    [[major, minor, patch], [major, minor, next(patch)], [major, next(minor), 0], [next(major), 0, 0]].contains(&later)
}

fn named(versions: &[&str]) -> String {
    match versions.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => versions.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges 1.0.0 to 1.2.0. After a version, `!` means that it has no notes, and `c` a tag with only commits.
    fn judged(releases: &str) -> String {
        let release = |word: &str| {
            let version = word.trim_end_matches(['!', 'c']);
            let place = match leading_numbers(version) {
                numbers if numbers <= [1, 0, 0] => Place::Before,
                _ if version == "1.2.0" => Place::End,
                numbers if numbers <= [1, 2, 0] => Place::Between,
                _ => Place::After,
            };
            let origin = if word.ends_with('c') { "commits" } else { "changelog" };
            Release {
                version: version.to_owned(),
                place,
                is_prerelease: version.contains('-'),
                tag: word.ends_with('c').then(|| version.to_owned()),
                origin: (!word.ends_with('!')).then(|| origin.to_owned()),
            }
        };
        let verdict = judge(&releases.split(' ').map(release).collect::<Vec<_>>(), ["1.0.0", "1.2.0"]);
        format!("{} {}: {}", verdict.coverage.name(), verdict.origin.unwrap_or_default(), verdict.notes.join("; "))
    }

    #[test]
    fn every_release_of_the_bump_needs_notes() {
        assert_eq!(judged("1.0.0! 1.1.0 1.2.0-rc.1! 1.2.0 1.3.0!"), "full changelog: ");
        assert_eq!(judged("1.0.0 1.1.0! 1.2.0"), "partial changelog: no notes for 1.1.0");
        assert_eq!(judged("1.0.0 1.1.0"), "partial changelog: no notes for 1.2.0");
        assert_eq!(judged("1.2.0"), "partial changelog: its notes start at 1.2.0");
        assert_eq!(judged("0.9.0 1.0.0"), "none : its notes end at 1.0.0");
        assert_eq!(judged("1.0.0 2.0.0"), "none : it has no notes after 1.0.0, up to 1.2.0");
    }

    #[test]
    fn only_tags_settle_a_jump_in_the_numbers() {
        assert_eq!(judged("1.0.0 1.2.0"), "full changelog: no tags confirm that 1.2.0 followed 1.0.0");
        assert_eq!(judged("1.1.0 1.2.0"), "full changelog: no tags confirm that 1.1.0 followed 1.0.0");
        assert_eq!(judged("1.0.0c 1.2.0c"), "full commits: ");
    }

    #[test]
    fn the_origin_is_that_of_most_releases() {
        assert_eq!(judged("1.0.0 1.1.0c 1.2.0"), "full changelog: only commits for 1.1.0");
        assert_eq!(judged("1.0.0 1.1.0c 1.1.1c 1.2.0"), "full commits: ");
    }
}
