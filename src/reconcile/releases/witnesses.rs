//! Ranks the claims on one version.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Source, Witness};
use crate::model::{Claim, Fact, Origin, Reasons};

const TOUR_WORDS: &[&str] = &["whatsnew", "highlights", "summary"];

/// A claim, with what ranks it.
pub struct Candidate<'a> {
    pub claim: &'a Claim,
    pub source: &'a Source,
    /// It stands in its source today, and was not left behind by a rename or an archiving.
    pub is_live: bool,
    pub witness: Witness,
}

type Measure = fn(&Candidate) -> i64;

/// The first rule that tells two claims apart decides, and the higher value wins.
const RANKING: [(&str, Measure); 9] = [
    ("the higher --priority", |candidate| candidate.source.priority),
    ("having entries", |candidate| i64::from(candidate.claim.entry_count > 0)),
    ("saying anything", |candidate| i64::from(candidate.claim.has_notes())),
    ("a changelog before a release page", |candidate| i64::from(candidate.claim.origin == Origin::Changelog)),
    ("a changelog before a tour", |candidate| -candidate.tour_words()),
    ("a version heading before a file's name", |candidate| i64::from(candidate.claim.has_heading)),
    ("standing in its file today", |candidate| i64::from(candidate.is_live)),
    ("more entries", |candidate| candidate.claim.entry_count as i64),
    ("the later change", |candidate| candidate.claim.changed_run_id),
];

impl Candidate<'_> {
    /// Fragments are parts of one release, and so are two headings of one file that the project's scheme equates.
    fn is_part_with(&self, best: &Self) -> bool {
        let are_fragments = self.claim.is_fragment && best.claim.is_fragment;
        (self.witness.source, &self.claim.file) == (best.witness.source, &best.claim.file)
            || (are_fragments && self.source.priority == best.source.priority)
    }

    /// How often the end of its file's path says that it tells only the highlights, as "What's new" does.
    pub fn tour_words(&self) -> i64 {
        let path = self.claim.file.as_ref().map(|file| Path::new(&file.path)).or(self.source.locator.file());
        let is_tour = |name: &&OsStr| {
            let letters = name.to_string_lossy().to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
            TOUR_WORDS.iter().any(|word| letters.starts_with(word))
        };
        path.into_iter().flat_map(|path| path.iter().rev().take(2)).filter(is_tour).count() as i64
    }

    pub fn place(&self) -> String {
        self.claim.place_in(&self.source.locator, self.claim.line)
    }
}

/// Puts the best first.
pub fn rank(candidates: &mut [Candidate]) {
    candidates.sort_by_cached_key(|own| {
        (RANKING.map(|(_, value)| Reverse(value(own))), &own.source.locator, &own.claim.file)
    });
}

/// The claims that give the entries, in the order of their files. Copies of one fragment count once.
pub fn parts_of<'a>(ranked: &'a [Candidate<'a>]) -> Vec<&'a Candidate<'a>> {
    let mut seen = FxHashSet::default();
    let is_a_part = |candidate: &&Candidate| candidate.is_part_with(&ranked[0]) && seen.insert(candidate.claim.digest);
    let mut parts: Vec<&Candidate> = ranked.iter().filter(is_a_part).collect();
    parts.sort_by_key(|part| (&part.source.locator, part.claim.line));
    parts
}

/// Says of each claim why it lost to the best.
pub fn explain(ranked: &[Candidate], reasons: &mut Reasons) {
    for (index, own) in ranked.iter().enumerate() {
        let told = format!("{} (entries: {})", own.place(), own.claim.entry_count);
        let decisive = RANKING.iter().find(|(_, value)| value(own) != value(&ranked[0])).map(|&(name, _)| name);
        match decisive {
            _ if index == 0 => reasons.add(Fact::Release, "the best notes", told),
            _ if own.is_part_with(&ranked[0]) => reasons.add(Fact::Release, "a further part of them", told),
            rule => reasons.add(Fact::Release, rule.unwrap_or("the order of names"), format!("outranks {told}")),
        }
    }
}
