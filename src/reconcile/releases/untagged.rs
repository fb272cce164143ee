//! In a project that tags its releases, a heading with no tag must earn its place.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dates::ReleaseCommits;
use super::versions::{Evidence, Versions};
use super::witnesses::Candidate;
use crate::model::{Claim, Fact, NotesFile, Origin, Reasons};
use crate::reconcile::first_rule;
use crate::reconcile::history::History;
use crate::version::Version;

/// So many releases in a row with no tag, or with no notes, show that the project has stopped making those.
pub const RELEASES_OF_A_HABIT: usize = 3;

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

    // Why a heading in a repository's file is no release, where its version has no tag.
    let objection = |notes: &Candidate, file: &NotesFile, key: &str| {
        let at = tags.partition_point(|tag| tag.version.sort_key.as_str() < key);
        let (below, above) = (tags[..at].last(), tags.get(at));
        let Claim { released_on: date, is_pending, .. } = *notes.claim;
        let (releases, tagged) = files[file];
        let name = file.path.rsplit('/').next().unwrap_or_default().to_lowercase();

        let is_draft = !notes.is_live && date.is_none() && !released.contains(key);
        let is_instruction =
            name.split('.').next() == Some("release") && date.is_none() && releases <= RELEASES_OF_A_HABIT;
        let is_of_a_tour = date.is_none() && !is_pending && below.is_some() && notes.tour_words() > 0;
        let is_shared = date.is_none() && above.is_some() && package.shares(&file.path);
        let is_in_order = below.zip(above).is_some_and(|(a, b)| date.is_some() && (a.date..=b.date).contains(&date));
        // It is older than the tags, has a file of its own, is still to come, or is dated between its neighbours.
        let fits = below.is_none() || releases == 1 || is_pending || is_in_order;
        let is_foreign = tagged == 0 && any_is_tagged && !fits;
        first_rule([
            ("no release: a draft that left its file untagged and undated", is_draft),
            ("no release: it stands in instructions for releasing", tagged == 0 && is_instruction),
            ("no release: only a tour names it, with no date", is_of_a_tour),
            ("no release: it is undated, in notes that all packages share", is_shared),
            ("no release: another product's, since no tag has a version of its file", is_foreign),
        ])
    };
    let mut dropped: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    all.retain(|key, Evidence { notes, tag, version, .. }| {
        notes.retain(|notes| {
            let file = notes.claim.file.as_ref().filter(|_| tag.is_none() && !version.is_unreleased());
            let Some((file, rule)) = file.and_then(|file| Some((file, objection(notes, file, key)?))) else {
                return true;
            };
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
