//! What an entry says of security, and whether it warns of the release instead of changing it.

use super::clause::Clause;
use crate::parse::vocabulary::*;

/// Whether the clause's word starts the name of a vulnerability, or a phrase such as "security fix".
pub fn is_about_security(clause: Clause) -> bool {
    let word = clause.word;
    let is_a_pair = || SECURITY_PAIRS.iter().any(|(first, seconds)| word.is(first) && clause.next_is(seconds));
    let is_named = SECURITY_TERMS.contains(&word.text) || is_a_pair();
    let is_a_tool = clause.after.iter().take(2).any(|next| next.is_in(SECURITY_TOPICS));
    is_named && !is_a_tool && !clause.follows(DENIALS, 3)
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
