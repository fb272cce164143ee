//! Whether an entry's words deprecate something, and do not just mention what is deprecated.

use super::Warning::{self, Deprecation, Undeprecation};
use crate::parse::vocabulary::DETERMINERS;
use crate::reconcile::meaning::grammar::*;

pub const RULES: &[Rule<Warning>] = &[
    rule("it deprecates something", VERBS, |clause| deprecates(clause).then_some(Deprecation)),
    rule("it says that something is deprecated", &["deprecated", "obsoleted"], |clause| {
        is_verb(clause).then_some(Deprecation)
    }),
    rule("it marks something as deprecated", ADJECTIVES, |clause| is_marked(clause).then_some(Deprecation)),
    rule("it announces a deprecation", &["deprecation~"], |clause| is_announced(clause).then_some(Deprecation)),
    rule("it adds a deprecation warning", NOTICES, |clause| is_added(clause).then_some(Deprecation)).also_in_code(),
    rule("it has a foreign word for a deprecation", &["非推奨", "弃用", "废弃"], |_| Some(Deprecation)),
    rule("it takes a deprecation back", &["undeprecat*", "un deprecat*", "no longer deprecated"], |_| {
        Some(Undeprecation)
    }),
];

const VERBS: &[&str] = &["deprecate", "deprecates", "deprecating"];
const ADJECTIVES: &[&str] = &["deprecated", "obsolete", "obsoleted"];
const NOTICES: &[&str] = &["*deprecationwarning", "deprecation warning~", "deprecation notice~", "deprecation message"];
const MARKING_VERBS: &[&str] = &["mark~", "flag~", "document~", "declare~", "make", "made", "tag~"];
/// "Deprecate" after one of these is what users can do.
const ABILITY_WORDS: &[&str] = &["ability", "allow~", "way", "how", "can", "lets", "easier"];
const EMITTING_VERBS: &[&str] = &[
    "add~", "emit~", "issue~", "raise~", "give~", "print~", "show~", "shown", "trigger~", "log~", "produce~", "throw~",
    "display~", "generate~", "introduce~",
];
const STARTING_WORDS: &[&str] =
    &["start~", "begin", "began", "announce~", "add~", "runtime", "doc-only", "documentation-only"];

fn is_taken_back(clause: &Clause) -> bool {
    clause.is_denied(0) || clause.starts_with(UNDOING_VERBS)
}

/// The sentence mends, removes or avoids what is deprecated.
fn deals_with_it(clause: &Clause) -> bool {
    [FIX_VERBS, REMOVAL_VERBS, AVOIDING_VERBS].iter().any(|verbs| clause.starts_with(verbs))
}

fn deprecates(clause: &Clause) -> bool {
    let is_an_ability =
        clause.follows(ABILITY_WORDS, 3) || (clause.follows(&["for"], 1) && clause.follows(&["support"], 2));
    !is_taken_back(clause)
        && !clause.is_denied(3)
        && !is_an_ability
        && !clause.follows(REASON_WORDS, 3)
        && !clause.follows(REMOVAL_VERBS, 1)
        && clause.suffix.is_empty()
        && (!clause.prefix.ends_with('-') || clause.voice.is_some())
}

fn ends_the_phrase(clause: &Clause) -> bool {
    clause.after.first().is_none_or(|word| word.is_in(PHRASE_ENDS) || word.is(","))
}

/// "Mark the flag as deprecated", "the flag is now obsolete".
fn is_marked(clause: &Clause) -> bool {
    let is_marked = (clause.follows(&["as"], 2) && (has(clause.before, MARKING_VERBS) || clause.after.is_empty()))
        || (ends_the_phrase(clause) && clause.starts_with(MARKING_VERBS))
        || (clause.follows(&["marked"], 2) && clause.follows(&["been", "now"], 4));
    let is_obsolete =
        clause.word.is("obsolete~") && clause.voice == Some(Voice::Passive) && clause.follows(&["now", "been"], 2);
    (is_marked || is_obsolete) && !clause.is_denied(6) && !is_taken_back(clause)
}

/// "Deprecated the flag" and "the flag is deprecated", but not "the deprecated flag".
fn is_verb(clause: &Clause) -> bool {
    // In "Deprecated flags now warn", a later verb shows that this one is an adjective.
    let has_another_verb = clause.object.iter().any(|word| word.is_helper());
    let is_verb = match clause.voice {
        Some(Voice::Active) => clause.next_is(&["the"]) || !has_another_verb,
        Some(Voice::Joined) => {
            let follows_a_past_verb = clause.subject.first().is_some_and(|first| first.ends_with("ed"));
            (ends_the_phrase(clause) || follows_a_past_verb || clause.next_is(DETERMINERS))
                && !clause.next_is(&["since"])
                && !(has_another_verb || clause.starts_with(REMOVAL_VERBS) || clause.starts_with(FIX_VERBS))
        }
        Some(Voice::Passive) => !is_recalled(clause),
        Some(Voice::Future) => true,
        None => clause.next_is(&["in"]) && clause.precedes(FAVOUR, 2) && !clause.follows(&["was", "were"], 2),
    };
    is_verb && !is_taken_back(clause)
}

/// "Stop using the call, as it is deprecated" and "it was deprecated in 1.0" give a reason, and announce nothing.
fn is_recalled(clause: &Clause) -> bool {
    let is_dated = has(clause.helpers, &["was", "were", "had"])
        && clause.next_is(&["in", "since", "for"])
        && !(clause.precedes(FAVOUR, 2) || clause.precedes(&["this"], 2));
    let is_recent = has(clause.helpers, &["now"])
        || (has(clause.helpers, &["been"]) && !has(clause.helpers, &["had"]) && !clause.next_is(&["since", "for"]));
    let is_a_reason = clause.recalls_history() || clause.starts_with(AVOIDING_VERBS);
    is_dated || clause.starts_with(REMOVAL_VERBS) || clause.starts_with(FIX_VERBS) || (is_a_reason && !is_recent)
}

/// "Deprecation of the flag".
fn is_announced(clause: &Clause) -> bool {
    let starts = clause.voice == Some(Voice::Active) || (clause.follows(STARTING_WORDS, 2) && !clause.is_denied(4));
    starts && clause.next_is(&["of", "for", ":"]) && !is_taken_back(clause)
}

/// "Emit a deprecation warning", "A `DeprecationWarning` is now raised".
fn is_added(clause: &Clause) -> bool {
    let is_silenced =
        deals_with_it(clause) || is_taken_back(clause) || clause.is_denied(5) || clause.follows(&["instead"], 4);
    let previous = clause.before.iter().rev().find(|word| !word.is_code && !word.is_in(DETERMINERS));
    let is_raised = clause.next_is(&["for"])
        || ((clause.precedes(&["now"], 3) || clause.precedes(EMITTING_VERBS, 3))
            && !clause.precedes(&["no", "not"], 3));
    !is_silenced
        && (clause.follows(EMITTING_VERBS, 3) || (previous.is_none_or(|word| word.is_in(LABEL_ENDS)) && is_raised))
}
