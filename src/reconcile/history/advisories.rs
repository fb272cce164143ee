//! The advisories that commits name, and which of them they say they fix.

use super::History;
use crate::model::Ref;
use crate::parse::advisories_in;
use crate::parse::text::{is_one_of, words};

/// With one of these, a title or a sentence only speaks of an advisory.
const MENTIONING_WORDS: &[&str] = &[
    "allowlist", "changelog", "detect", "detector", "disable", "disabling", "doc", "docs", "document", "documentation",
    "ignore", "ignoring", "introduced", "mention", "note", "notes", "post", "regression", "related", "revert",
    "similar", "suppress", "test", "tests", "unaffected",
];
/// A sentence of a body says that it fixes one with one of these, or else by standing alone.
const FIXING_WORDS: &[&str] = &[
    "address", "addressed", "addresses", "addressing", "avoid", "close", "closes", "fix", "fixed", "fixes", "fixing",
    "mitigate", "mitigates", "mitigation", "patch", "patches", "remediate", "remediates", "remediation", "resolve",
    "resolved", "resolves", "security",
];
/// As in "See CVE-…" and "This is CVE-…".
const MAX_WORDS_BESIDE_AN_ID: usize = 2;

pub struct Named<'a> {
    /// `is_own` if the commit says that it fixes the advisory.
    pub reference: Ref,
    /// The title or the sentence that names it.
    pub words: &'a str,
    pub is_in_body: bool,
}

impl History {
    /// Each once: those that its title names, and those that one of its commits says it fixes.
    pub fn advisories_of(&self, merged: usize) -> Vec<Named<'_>> {
        let title = self.log.title_of(merged);
        let is_revert = words(title).next().is_some_and(|word| word.eq_ignore_ascii_case("revert"));
        let is_fix = |text: &str, is_title: bool| says_fixed(text, is_title) && !is_revert;
        let in_title = |found: Ref| {
            let reference = Ref { is_own: found.is_own && is_fix(title, true), ..found };
            Named { reference, words: title, is_in_body: false }
        };
        let mut all: Vec<Named> = advisories_in(title).into_iter().map(in_title).collect();
        for commit in self.log.commits_of(merged).filter(|commit| !self.reverts.taken_back.contains(commit)) {
            let found = &self.log.commits[commit];
            // Dependency robots quote the notes of other projects.
            let body = found.body.lines().filter(|_| !self.is_by_a_robot(commit)).map(|line| (line, true));
            for (words, is_in_body) in body.chain([(found.subject.as_str(), false)]) {
                for reference in advisories_in(words) {
                    let is_new = all.iter().all(|old| old.reference.key != reference.key);
                    if is_new && reference.is_own && is_fix(words, !is_in_body) {
                        all.push(Named { reference, words, is_in_body });
                    }
                }
            }
        }
        all
    }
}

/// A title with an advisory's id is about its fix, unless it says otherwise before it speaks of fixing.
fn says_fixed(text: &str, is_title: bool) -> bool {
    let prose = || text.split(' ').filter(|chunk| !chunk.contains("://") && advisories_in(chunk).is_empty());
    let is_telling = |word: &&str| is_one_of(word, MENTIONING_WORDS) || is_one_of(word, FIXING_WORDS);
    let all = || prose().flat_map(words);
    let denies = |(a, b): (&str, &str)| a.eq_ignore_ascii_case("not") && (is_telling(&b) || b.starts_with("affect"));
    let starts_with_the_id =
        || text.split(' ').find(|chunk| chunk.len() > 1).is_some_and(|chunk| !advisories_in(chunk).is_empty());
    // A branch such as `doc-for-cve-2031-1000` says it in its name.
    let names = text.split(' ').filter(|chunk| !chunk.contains("://") && !advisories_in(chunk).is_empty());
    match all().chain(names.flat_map(|name| name.split(['-', '/', '_']))).find(is_telling) {
        _ if all().zip(all().skip(1)).any(denies) => false,
        Some(word) => is_one_of(word, FIXING_WORDS),
        None => is_title || all().count() <= MAX_WORDS_BESIDE_AN_ID || starts_with_the_id(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_told_from_a_mention() {
        for sentence in [
            "This fixes CVE-2031-1000, with tests.",
            "CVE-2031-1000",
            "* CVE-2031-1000: a long wick overflows",
            "See: https://forge.example/advisories/GHSA-2222-3333-4444",
        ] {
            assert!(says_fixed(sentence, false), "{sentence}");
        }
        for sentence in [
            "See CVE-2031-1000 for a similar fault.",
            "CVE-2031-1000 is somewhat related.",
            "This does not fix CVE-2031-1000.",
            "The old horn was hit by CVE-2031-1000.",
            "A regression from the fix for CVE-2031-1000.",
        ] {
            assert!(!says_fixed(sentence, false), "{sentence}");
        }
        assert!(says_fixed("Limit the wick's length (CVE-2031-1000)", true));
        assert!(!says_fixed("Merge pull request #5 from dev-a/doc-for-cve-2031-1000", true));
        assert!(!says_fixed("ci: ignore RUSTSEC-2031-0001", true));
    }
}
