//! What an entry says of security, and whether it warns of the release instead of changing it.

use super::clause::Clause;
use crate::parse::text::WordSet;
use crate::parse::vocabulary::*;

const PAIR_STARTS: [&str; SECURITY_PAIRS.len()] = {
    let (mut starts, mut index) = ([""; SECURITY_PAIRS.len()], 0);
    while index < starts.len() {
        starts[index] = SECURITY_PAIRS[index].0;
        index += 1;
    }
    starts
};
static FIRST_WORDS: WordSet = WordSet::new(&[SECURITY_TERMS, &PAIR_STARTS]);

/// Whether the clause's word starts the name of a vulnerability, or a phrase such as "security fix".
pub fn is_about_security(clause: Clause) -> bool {
    let word = clause.word;
    let is_a_pair = || SECURITY_PAIRS.iter().any(|(first, seconds)| word.is(first) && clause.next_is(seconds));
    let is_a_tool = || clause.after.iter().take(2).any(|next| next.is_in(SECURITY_TOPICS));
    FIRST_WORDS.contains(word.text)
        && (SECURITY_TERMS.contains(&word.text) || is_a_pair())
        && !is_a_tool()
        && !clause.follows(DENIALS, 3)
}

/// Whether the clause's word says that the release mends something.
pub fn is_a_fix(clause: Clause) -> bool {
    let is_security_release = clause.word.is("security") && clause.next_is(&["release", "update", "patch"]);
    let is_put_off = clause.follows(DENIALS, 3) || clause.follows(&["will", "until", "future"], 3);
    (clause.word.is_in(MENDING_WORDS) || is_security_release) && !is_put_off
}

/// Harmful code is mended only by taking it out: "fixed bugs in the backdoor" is still a warning.
pub fn admits_malware(clause: Clause) -> bool {
    clause.word.is_in(MALWARE_WORDS) && !clause.follows(REMOVAL_VERBS, 3) && !clause.follows(DENIALS, 3)
}
