//! Adds to written notes what git shows that their release brought, where it matters and they are silent.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Git, Link};
use crate::model::{Fact, Origin, Ref};
use crate::parallel;
use crate::reconcile::changes::MAX_DAYS_TO_A_BACKPORT;
use crate::reconcile::entries::{Content, Details};
use crate::reconcile::history::History;
use crate::reconcile::meaning::classify;

impl Git<'_> {
    /// Repeats a note in the other releases that brought its work. One that cites nothing gets the references of another
    /// note about the same work.
    pub fn add_silent_backports(&self, contents: &mut [Content]) {
        let History { log, copies, reverts, .. } = self.history;
        let version_at = |index: usize| &self.versions[index].row.version;
        // For each original, the first note about it alone, one that cites it if any does, and the series that tell of it.
        let (mut all, mut told) = (Vec::new(), FxHashSet::default());
        for (version, content) in contents.iter().enumerate() {
            for (index, (entry, Details { links, .. })) in content.entries().enumerate() {
                told.extend(links.iter().map(|link| (copies.originals[link.merged], &version_at(version).series)));
                if let ([link], false) = (&links[..], entry.origin == Origin::Commits) {
                    all.push((entry.refs.is_empty(), (version, index, *link)));
                }
            }
        }
        let mut notes = FxHashMap::default();
        all.sort_by_key(|&(cites_nothing, _)| cites_nothing);
        for (cites_nothing, (version, index, link)) in all {
            let (cited_in, at, _) = *notes.entry(copies.originals[link.merged]).or_insert((version, index, link));
            if cites_nothing {
                let own =
                    contents[cited_in].release.entries[at].refs.iter().filter(|it| it.is_own && !it.kind.is_advisory());
                let (refs, entry) = (own.cloned().collect_vec(), &mut contents[version].release.entries[index]);
                for found in &refs {
                    let evidence = format!("{}, in {}", found.label(), version_at(cited_in).text);
                    entry.reasons.add(Fact::Link, "another note of this work gives the reference", evidence);
                }
                entry.refs = refs;
            }
        }
        let written = contents.iter().zip(0..).flat_map(|(content, version)| {
            let notes = content.release.entries.iter().filter(|it| it.origin != Origin::Commits);
            notes.flat_map(|it| &it.refs).filter(|it| it.is_own).map(move |it| (version, it.label()))
        });
        let cited = FxHashSet::from_iter(written);
        for (landed, original) in copies.landings().filter(|(landed, _)| !reverts.cancelled.contains(landed)) {
            let Some(&(listed_in, index, link)) = notes.get(&original) else { continue };
            for version in self.versions_that_brought(&log.merged[landed].span) {
                let needs_note = self.needs_note(version, link, listed_in);
                // "Includes the fix of 1.2.3 (#8)" tells of the work, though its words link it to no commit.
                let own = contents[listed_in].release.entries[index].refs.iter().filter(|it| it.is_own);
                let is_cited = || own.clone().any(|own| cited.contains(&(version, own.label())));
                if needs_note && told.insert((original, &version_at(version).series)) && !is_cited() {
                    let mut entry = contents[listed_in].release.entries[index].clone();
                    let work = self.history.reference_to(landed).label();
                    let evidence = format!("{work}; the note is of {}", version_at(listed_in).text);
                    let rule = "the release brought this work, and its notes are silent";
                    entry.reasons.add(Fact::Release, rule, evidence);
                    contents[version].add_beside_the_notes(entry, link);
                }
            }
        }
    }

    /// Whether a version that seems to bring some work should repeat the note that the version `listed_in` has of it.
    ///
    /// A later x.y.0 has what the patches before it list. Old work only seems to arrive when its release has no tag, its
    /// branch is merged, or history is rewritten. And like words are believed only where a backport is to be expected.
    fn needs_note(&self, version: usize, link: Link, listed_in: usize) -> bool {
        let (listed, own) = (self.bounds[listed_in], self.bounds[version]);
        let days_apart = own.date.zip(listed.date).map(|(own, listed)| (own - listed).num_days().abs());
        let is_a_patch_of_its_time =
            self.versions[version].row.version.is_patch && days_apart <= Some(MAX_DAYS_TO_A_BACKPORT);
        if version < listed_in {
            return is_a_patch_of_its_time || !link.is_by_words;
        }
        is_a_patch_of_its_time
            && listed.is_tagged
            && !link.is_by_words
            && !own.had_before(&self.history.copies.spans[link.merged])
    }

    /// Adds the advisories that commits say they fix, to the releases whose notes and earlier ones do not name them.
    pub fn add_advisories(&self, contents: &mut [Content]) {
        let History { log, reverts, .. } = self.history;
        // For each advisory, the lowest version whose notes name it.
        let mut named: FxHashMap<String, &str> = FxHashMap::default();
        for (content, version) in contents.iter().zip(self.versions) {
            let notes = content.release.entries.iter().filter(|entry| entry.origin != Origin::Commits);
            for found in notes.flat_map(|entry| &entry.refs).filter(|found| found.kind.is_advisory()) {
                named.entry(found.key.clone()).or_insert(version.row.version.base_key());
            }
        }
        let advisories = parallel::each(log.merged.len(), |merged| {
            let stands = log.is_work(merged) && !reverts.cancelled.contains(&merged);
            if stands { self.history.advisories_of(merged) } else { Vec::new() }
        });
        for (merged, all) in advisories.into_iter().enumerate().rev() {
            for fixed in all.into_iter().map(|found| found.reference).filter(|found| found.is_own) {
                for index in self.versions_that_brought(&log.merged[merged].span) {
                    let (version, content) = (&self.versions[index], &mut contents[index]);
                    let is_named = named.get(&fixed.key).is_some_and(|&it| it <= version.row.version.base_key())
                        || content.release.entries.iter().flat_map(|it| &it.refs).any(|old| old.key == fixed.key);
                    if !is_named && version.commits.is_none() && content.details.is_some() {
                        self.add_advisory(merged, &fixed, content);
                    }
                }
            }
        }
    }

    /// The note that tells of the work gets the reference. Where none does, the work is an entry beside the notes.
    fn add_advisory(&self, merged: usize, advisory: &Ref, content: &mut Content) {
        let (history, originals) = (self.history, &self.history.copies.originals);
        let tells_of_it = |own: &Details| own.links.iter().any(|link| originals[link.merged] == originals[merged]);
        let told = content.entries().position(|(_, details)| tells_of_it(details));
        let index = told.unwrap_or(content.release.entries.len());
        if told.is_none() {
            let mut entry = history.entry(merged);
            entry.refs.retain(|found| !found.kind.is_advisory());
            entry.keys.git = Link::to(merged).key(history);
            content.add_beside_the_notes(entry, Link::to(merged));
        }
        let entry = &mut content.release.entries[index];
        let evidence = format!("{}: {}", history.reference_to(merged).label(), advisory.key);
        entry.reasons.add(Fact::Security, "a commit says that it fixes an advisory", evidence);
        entry.refs.push(advisory.clone());
        entry.is_security = true;
        if entry.origin == Origin::Commits {
            classify(entry);
        }
    }
}
