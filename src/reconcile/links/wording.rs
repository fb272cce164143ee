//! Finds the work of the notes that cite none, among what their release brought, by their words.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Git, Link};
use crate::model::{Entry, Fact};
use crate::parse::text::has_word;
use crate::reconcile::entries::Details;
use crate::reconcile::grouped;
use crate::reconcile::history::{History, SIDE_WORDS};
use crate::reconcile::words::{REWORDED, Words};

/// With more than two words in common, this likeness is enough.
const LOOSELY_REWORDED: usize = 40;
/// The best title must be so much more alike than that of any other work.
const MIN_LEAD: usize = 10;
/// A word that more of a release's titles have leads to none of them.
const MAX_TITLES_OF_A_WORD: usize = 32;

/// The work that each version brought, by the version's index.
pub type Brought = FxHashMap<usize, Vec<usize>>;

struct Title<'a> {
    merged: usize,
    text: &'a str,
    words: Words,
}

impl Git<'_> {
    /// `details` has one for each entry of the version. No work gets a second note, which would make the two one change.
    pub fn link_by_words(&self, entries: &mut [Entry], details: &mut [Details], version: usize) {
        let is_open = |&at: &usize| details[at].links.is_empty() && Self::tells_of_work(&entries[at]);
        let open = (0..entries.len()).filter(is_open).collect_vec();
        if open.is_empty() {
            return;
        }
        let titles = self.titles_of(version);
        let by_word = grouped(titles.iter().flat_map(|title| title.words.hashes().iter().map(move |&it| (it, title))));
        let found = open.into_iter().filter_map(|at| Some((best_title(&entries[at].text, &by_word)?, at)));

        let originals = &self.history.copies.originals;
        let mut taken = FxHashSet::from_iter(details.iter().flat_map(|it| &it.links).map(|it| originals[it.merged]));
        for ((_, title), at) in found.sorted_by_key(|&((likeness, _), _)| Reverse(likeness)) {
            if taken.insert(originals[title.merged]) {
                let evidence = format!("{} is {:?}", self.history.reference_to(title.merged).label(), title.text);
                entries[at].reasons.add(Fact::Link, "of the release's work, only this has the note's words", evidence);
                details[at].links.push(Link { is_by_words: true, ..Link::to(title.merged) });
            }
        }
    }

    /// Those of the pull requests, and of the commits in them.
    fn titles_of(&self, version: usize) -> Vec<Title<'_>> {
        let History { log, reverts, .. } = self.history;
        let work = self.brought.get_or_init(|| self.work_by_version()).get(&version).into_iter().flatten();
        let titles = work.filter(|merged| !reverts.cancelled.contains(merged)).flat_map(|&merged| {
            let texts = log.commits_of(merged).map(|commit| log.messages[commit].title.as_str());
            texts.dedup().map(move |text| Title { merged, text, words: Words::of_subject(text) })
        });
        titles.collect()
    }

    /// What no tag has goes to the last version, if that is not out.
    fn work_by_version(&self) -> Brought {
        let log = &self.history.log;
        let next = self.versions.len().checked_sub(1).filter(|&last| !self.versions[last].row.is_released());
        grouped((0..log.merged.len()).filter(|&merged| log.is_work(merged)).flat_map(|merged| {
            let span = &log.merged[merged].span;
            let versions = self.versions_that_brought(span).chain(next.filter(|_| span.is_empty()));
            versions.map(move |version| (version, merged))
        }))
    }
}

/// With its likeness to the note, or to the note's first sentence.
fn best_title<'a>(note: &str, by_word: &FxHashMap<u64, Vec<&'a Title<'a>>>) -> Option<(usize, &'a Title<'a>)> {
    let opening = note.lines().next()?.split(". ").next()?;
    let wordings = [note, opening].into_iter().dedup().map(Words::of_subject).collect_vec();
    let sharing = wordings[0].hashes().iter().filter_map(|word| by_word.get(word));
    let candidates = sharing.filter(|titles| titles.len() <= MAX_TITLES_OF_A_WORD).flatten();
    let likeness = |title: &Title| wordings.iter().map(|own| own.likeness(&title.words)).max().unwrap_or(0);
    let ranked = candidates.map(|&title| (likeness(title), title)).sorted_by_key(|&(likeness, _)| Reverse(likeness));

    // The commit that adds a test or a note for some work repeats its words.
    let mut ranked = ranked.filter(|(_, title)| !has_word(title.text, SIDE_WORDS) || has_word(note, SIDE_WORDS));
    let (best, title) = ranked.next()?;
    let second = ranked.find(|(_, other)| other.merged != title.merged).map_or(0, |(likeness, _)| likeness);
    let is_alike = match wordings[0].shared_with(&title.words) {
        ..2 => false,
        2 => best >= REWORDED,
        _ => best >= LOOSELY_REWORDED,
    };
    (is_alike && best >= second + MIN_LEAD).then_some((best, title))
}
