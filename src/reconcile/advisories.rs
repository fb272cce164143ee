//! Adds the advisories that commits say they fix to the releases whose notes do not name them.

use rustc_hash::FxHashMap;

use super::entries::{Content, Details};
use super::history::History;
use super::links::{Link, TaggedVersions};
use super::meaning::classify;
use super::releases::Plan;
use crate::model::{Entry, Fact, Origin, Ref};

/// The note that tells of such a commit gets the reference. Where none does, the commit is an entry beside the notes.
pub fn add_from_commits(plan: &Plan, history: &History, contents: &mut [Content]) {
    // For each advisory, the lowest version whose notes name it.
    let mut named: FxHashMap<String, String> = FxHashMap::default();
    for Content { release, .. } in contents.iter() {
        let notes = release.entries.iter().filter(|entry| entry.origin != Origin::Commits);
        for found in notes.flat_map(|entry| &entry.refs).filter(|found| found.kind.is_advisory()) {
            named.entry(found.key.clone()).or_insert_with(|| release.version.base_key().to_owned());
        }
    }
    let tagged = TaggedVersions::new(plan, history);
    let counts = |&merged: &usize| history.is_worth_an_entry(merged) && !history.is_cancelled(merged);
    for merged in (0..history.log.merged.len()).rev().filter(counts) {
        let all = history.advisories_of(merged);
        let fixed = || all.iter().map(|found| &found.reference).filter(|found| found.is_own);
        if fixed().next().is_none() {
            continue;
        }
        for index in tagged.that_brought(&history.log.merged[merged].span) {
            let key = plan.versions[index].row.version.base_key();
            let is_unnamed = |found: &&Ref| named.get(&found.key).is_none_or(|lowest| lowest.as_str() > key);
            let unnamed: Vec<Ref> = fixed().filter(is_unnamed).cloned().collect();
            if !unnamed.is_empty() && plan.versions[index].commits.is_none() {
                add(history, merged, unnamed, &mut contents[index]);
            }
        }
    }
}

fn add(history: &History, merged: usize, mut advisories: Vec<Ref>, Content { release, details }: &mut Content) {
    advisories.retain(|new| release.entries.iter().flat_map(|entry| &entry.refs).all(|old| old.key != new.key));
    let Some(details) = details.as_mut().filter(|_| !advisories.is_empty()) else { return };
    let originals = &history.copies.originals;
    let tells_of_it = |own: &Details| own.links.iter().any(|link| originals[link.merged] == originals[merged]);
    let index = details.iter().position(tells_of_it).unwrap_or_else(|| {
        let mut entry = Entry { origin: Origin::Commits, line: release.line, ..history.entry(merged) };
        entry.refs.retain(|found| !found.kind.is_advisory());
        entry.keys.git = Link::to(merged).key(history);
        release.entries.push(entry);
        details.push(Details { links: vec![Link::to(merged)], ..Details::default() });
        details.len() - 1
    });
    let (entry, work) = (&mut release.entries[index], history.reference_to(merged).label());
    for found in &advisories {
        entry.reasons.add(Fact::Security, "a commit says that it fixes an advisory", format!("{work}: {}", found.key));
    }
    entry.refs.extend(advisories);
    entry.is_security = true;
    if entry.origin == Origin::Commits {
        classify(entry);
    }
}
