//! Repeats a note in the releases that git shows to have brought its work, where their own notes are silent.

use rustc_hash::{FxHashMap, FxHashSet};

use super::TaggedVersions;
use crate::model::{Entry, Fact, Origin};
use crate::reconcile::entries::{Content, Details};
use crate::reconcile::history::History;
use crate::reconcile::releases::Plan;

pub fn add_silent_backports(plan: &Plan, history: &History, contents: &mut [Content]) {
    let (originals, series_of) =
        (&history.copies.originals, |version: usize| &plan.versions[version].row.version.series);
    // For each original, the first note about it alone, and the series that tell of it.
    let (mut notes, mut told) = (FxHashMap::default(), FxHashSet::default());
    for (version, content) in contents.iter().enumerate() {
        for (index, (entry, details)) in
            content.release.entries.iter().zip(content.details.iter().flatten()).enumerate()
        {
            told.extend(details.links.iter().map(|link| (originals[link.merged], series_of(version))));
            if let [link] = details.links[..]
                && entry.origin != Origin::Commits
            {
                notes.entry(originals[link.merged]).or_insert((version, index, link));
            }
        }
    }
    let tagged = TaggedVersions::new(plan, history);
    let landings =
        (0..originals.len()).rev().map(|merged| (merged, merged)).chain(history.copies.carried.iter().copied());
    for (landed, original) in landings.map(|(landed, of)| (landed, originals[of])) {
        let Some(&(listed_in, index, link)) = notes.get(&original) else { continue };
        for version in tagged.that_brought(&history.log.merged[landed].span) {
            // A later x.y.0 has what the patches before it list, and needs no note of that.
            let needs_note = plan.versions[version].row.version.is_patch || version < listed_in;
            if needs_note && !history.is_cancelled(landed) && told.insert((original, series_of(version))) {
                let note = contents[listed_in].release.entries[index].clone();
                let Content { release, details: Some(details) } = &mut contents[version] else { continue };
                let mut entry = Entry { origin: Origin::Commits, line: release.line, ..note };
                let (work, source) = (history.reference_to(landed).label(), &plan.versions[listed_in].row.version.text);
                entry.reasons.add(
                    Fact::Release,
                    "the release brought this work, and its notes are silent",
                    format!("{work}; the note is of {source}"),
                );
                release.entries.push(entry);
                details.push(Details { links: vec![link], ..Details::default() });
            }
        }
    }
}
