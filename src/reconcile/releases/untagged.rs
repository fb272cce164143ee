//! In a project that tags its releases, a heading with no tag must earn its place.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dates::ReleaseCommits;
use super::versions::{Evidence, Versions};
use super::witnesses::Candidate;
use crate::model::{Fact, NotesFile, Origin, Reasons};
use crate::reconcile::history::History;
use crate::reconcile::tags::Tag;
use crate::version::Version;

/// So many releases in a row with no tag, or with no notes, show that the project has stopped making those.
pub const RELEASES_OF_A_HABIT: usize = 3;

type Condition = fn(&Heading) -> bool;

/// Why a heading in a repository's file is no release, where its version has no tag.
const NO_RELEASE: [(&str, Condition); 5] = [
    ("no release: a draft that left its file untagged and undated", |it| {
        !it.notes.is_live && !it.is_dated() && !it.was_released
    }),
    ("no release: it stands in instructions for releasing", |it| !it.file_is_tagged && it.is_in_instructions()),
    ("no release: only a tour names it, with no date", |it| {
        it.notes.tour_words() > 0 && !it.is_dated() && !it.notes.claim.is_pending && it.below.is_some()
    }),
    ("no release: it is undated, in notes that all packages share", |it| {
        it.is_shared && !it.is_dated() && it.above.is_some()
    }),
    ("no release: another product's, since no tag has a version of its file", |it| {
        !it.file_is_tagged && it.other_files_are_tagged && !it.fits_among_the_tags()
    }),
];

struct Heading<'a> {
    notes: &'a Candidate<'a>,
    file: &'a NotesFile,
    /// The tags next to its version.
    below: Option<&'a Tag>,
    above: Option<&'a Tag>,
    /// The store has it as released.
    was_released: bool,
    is_shared: bool,
    releases_in_file: usize,
    file_is_tagged: bool,
    other_files_are_tagged: bool,
}

impl Heading<'_> {
    fn is_dated(&self) -> bool {
        self.notes.claim.released_on.is_some()
    }

    fn is_in_instructions(&self) -> bool {
        let name = self.file.path.rsplit('/').next().unwrap_or_default().to_lowercase();
        name.split('.').next() == Some("release") && !self.is_dated() && self.releases_in_file <= RELEASES_OF_A_HABIT
    }

    /// It is older than the tags, has a file of its own, is still to come, or has a date between those of its neighbours.
    fn fits_among_the_tags(&self) -> bool {
        let Some(below) = self.below else { return true };
        let date = self.notes.claim.released_on;
        self.releases_in_file == 1
            || self.notes.claim.is_pending
            || self.above.is_some_and(|above| date.is_some() && (below.date..=above.date).contains(&date))
    }
}

/// Takes out the headings that are no releases, and marks those that are still to come. `released` are the keys of
/// the versions that the store has as released.
pub fn check(
    all: &mut Versions,
    history: &History,
    released: &FxHashSet<&str>,
    release_commits: &ReleaseCommits,
    reasons: &mut Reasons,
) {
    let History { tags, package, .. } = history;
    let Some(highest) = tags.iter().rfind(|tag| !tag.version.is_prerelease()).or(tags.last()) else { return };
    // For each file, how many numbered releases it has, and how many of them have tags.
    let mut files: FxHashMap<&NotesFile, (usize, usize)> = FxHashMap::default();
    for evidence in all.values().filter(|evidence| !evidence.version.is_unreleased()) {
        for file in evidence.notes.iter().filter_map(|notes| notes.claim.file.as_ref()) {
            let (count, tagged) = files.entry(file).or_default();
            (*count, *tagged) = (*count + 1, *tagged + usize::from(evidence.tag.is_some()));
        }
    }
    let any_is_tagged = files.iter().any(|(file, &(_, tagged))| tagged > 0 && file.tag.is_none());

    let mut dropped: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    all.retain(|key, Evidence { notes, tag, version, .. }| {
        let at = tags.partition_point(|tag| tag.version.sort_key < *key);
        notes.retain(|notes| {
            let Some(file) = notes.claim.file.as_ref().filter(|_| tag.is_none() && !version.is_unreleased()) else {
                return true;
            };
            let heading = Heading {
                notes,
                file,
                below: tags[..at].last(),
                above: tags.get(at),
                was_released: released.contains(key.as_str()),
                is_shared: package.shares(&file.path),
                releases_in_file: files[file].0,
                file_is_tagged: files[file].1 > 0,
                other_files_are_tagged: any_is_tagged,
            };
            let Some((rule, _)) = NO_RELEASE.iter().find(|(_, holds)| holds(&heading)) else { return true };
            dropped.entry((rule, &file.path)).or_default().push(&notes.claim.version.text);
            false
        });
        tag.is_some() || !notes.is_empty()
    });
    for ((rule, path), versions) in dropped {
        reasons.add(Fact::Release, rule, format!("{} in {path}", versions.join(", ")));
    }
    mark_pending(all, &highest.version, release_commits, reasons);
}

/// Above the highest tag, a version that has no date is not out yet, unless a commit released it and the notes go on.
fn mark_pending(all: &mut Versions, highest: &Version, release_commits: &ReleaseCommits, reasons: &mut Reasons) {
    let latest_written = all.values().rfind(|evidence| evidence.tag.is_some() && !evidence.notes.is_empty());
    let dates_its_releases = latest_written.is_some_and(Evidence::has_a_written_date);
    let is_open = |evidence: &&mut Evidence| {
        let is_only_written = evidence.notes.iter().all(|notes| notes.claim.origin == Origin::Changelog);
        evidence.tag.is_none() && is_only_written && !evidence.has_a_written_date()
    };
    let numbered = all.values_mut().rev().filter(|evidence| !evidence.version.is_unreleased());
    // A release that is out, above a version, shows that one to be past too.
    let newest = numbered.take_while(|it| {
        it.version.sort_key > highest.sort_key && (!it.has_a_written_date() || it.version.is_prerelease())
    });
    let open: Vec<&mut Evidence> = newest.filter(is_open).collect();
    if open.len() < RELEASES_OF_A_HABIT || dates_its_releases {
        let is_out = |at: usize, it: &Evidence| at > 0 && release_commits.contains_key(&it.version.sort_key);
        for (_, evidence) in open.into_iter().enumerate().filter(|(at, it)| !is_out(*at, it)) {
            evidence.is_still_to_come = true;
            reasons.add(Fact::Release, "pending: above the last tag, and undated", &evidence.version.text);
        }
    }
}
