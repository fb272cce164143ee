//! Judges how much of a bump a package's notes cover.

use std::cmp::Reverse;

use crate::model::Origin;
use crate::named_enum::named_enum;
use crate::packages::leading_numbers;
use crate::version::{Scheme, Version};

/// A note names no more versions than this.
const MOST_NAMED: usize = 3;

named_enum!(#[derive(Default)] Coverage { #[default] None = "none", Partial = "partial", Full = "full" });

pub struct Release {
    pub version: String,
    pub sort_key: String,
    pub is_prerelease: bool,
    pub tag: Option<String>,
    /// None if nothing tells of its changes.
    pub origin: Option<Origin>,
}

/// What the notes of one bump cover.
#[derive(Default)]
pub struct Extent {
    /// The project of the scratch store that has them, if any tell of the bump.
    pub project: Option<String>,
    pub coverage: Coverage,
    /// The kind of source that most of the releases' notes come from.
    pub origin: Option<Origin>,
    /// What the reader should know of how far to trust them.
    pub notes: Vec<String>,
}

impl Extent {
    /// Whether no other source could add a release, or notes that someone wrote.
    pub fn is_certain(&self) -> bool {
        self.coverage == Coverage::Full && self.notes.is_empty() && self.origin != Some(Origin::Commits)
    }
}

/// `releases` are all that the package's sources know, in version order. `from` is the lower version.
pub fn judge(releases: &[Release], [from, to]: [&str; 2], scheme: Scheme) -> Extent {
    let [from_key, to_key] =
        [from, to].map(|end| Version::parse(end, scheme).map(|it| it.sort_key).unwrap_or_default());
    let new = Vec::from_iter(releases.iter().filter(|it| from_key < it.sort_key && it.sort_key <= to_key));
    let of_origin = |origin| new.iter().filter(move |release| release.origin == origin);
    let origins = new.iter().filter_map(|release| release.origin);
    let origin = origins.min_by_key(|&origin| (Reverse(of_origin(Some(origin)).count()), origin));
    let (Some(origin), Some(first)) = (origin, new.first()) else {
        let note = match releases.last().filter(|last| last.sort_key <= from_key) {
            Some(last) => format!("its notes end at {}", last.version),
            None => format!("it has no notes after {from}, up to {to}"),
        };
        return Extent { notes: vec![note], ..Extent::default() };
    };

    let reaches_back = releases[0].sort_key <= from_key;
    let mut notes = Vec::new();
    if !reaches_back && !is_next(from, &first.version) {
        notes.push(format!("its notes start at {}", first.version));
    }
    // A final release's notes stand for its pre-releases.
    let needing_notes = |origin| of_origin(origin).filter(|it| !it.is_prerelease || it.sort_key == to_key);
    let mut missing: Vec<&str> = needing_notes(None).map(|release| release.version.as_str()).collect();
    missing.extend(new.iter().all(|release| release.sort_key != to_key).then_some(to));
    notes.extend((!missing.is_empty()).then(|| format!("no notes for {}", named(&missing))));
    let coverage = if notes.is_empty() { Coverage::Full } else { Coverage::Partial };

    // With no tags to say which releases there were, only the numbers can hint at one that the notes leave out.
    if coverage == Coverage::Full && new.iter().all(|release| release.tag.is_none()) {
        let versions: Vec<&str> = [from].into_iter().chain(new.iter().map(|release| &*release.version)).collect();
        let jump =
            versions.windows(2).find(|pair| !is_next(pair[0], pair[1])).or((!reaches_back).then(|| &versions[..2]));
        notes.extend(jump.map(|pair| format!("no tags confirm that {} followed {}", pair[1], pair[0])));
    }
    let of_commits: Vec<&str> = needing_notes(Some(Origin::Commits)).map(|release| release.version.as_str()).collect();
    if !of_commits.is_empty() && origin != Origin::Commits {
        notes.push(format!("only commits for {}", named(&of_commits)));
    }
    Extent { project: None, coverage, origin: Some(origin), notes }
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
            let origin = if word.ends_with('c') { Origin::Commits } else { Origin::Changelog };
            Release {
                version: version.to_owned(),
                sort_key: Version::parse(version, Scheme::SemVer).unwrap().sort_key,
                is_prerelease: version.contains('-'),
                tag: word.ends_with('c').then(|| version.to_owned()),
                origin: (!word.ends_with('!')).then_some(origin),
            }
        };
        let extent = judge(&releases.split(' ').map(release).collect::<Vec<_>>(), ["1.0.0", "1.2.0"], Scheme::SemVer);
        format!("{} {}: {}", extent.coverage.name(), extent.origin.map_or("", Origin::name), extent.notes.join("; "))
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
