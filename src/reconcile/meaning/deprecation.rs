//! Whether an entry's words deprecate something, and do not just mention what is deprecated.

use super::clause::{Clause, Voice};
use super::removal::is_history;
use crate::parse::vocabulary::*;

pub fn is_announced(clause: Clause) -> bool {
    // Every word of an entry comes here, so the others leave before any costly test.
    let has_stem = |stem: &&str| clause.word.text.len() > stem.len() && clause.word.text.contains(stem);
    if !["deprecat", "obsolet"].iter().any(has_stem) {
        return false;
    }
    // "soft-deprecate" deprecates, and "un-deprecate" does not.
    let (prefix, word) = clause.word.text.rsplit_once('-').unwrap_or(("", clause.word.text));
    if clause.word.text.ends_with("deprecationwarning") {
        return is_warning_added(clause);
    }
    if clause.word.is_code || UNDOING_PREFIXES.contains(&prefix) || clause.starts_with(UNDOING_VERBS) {
        return false;
    }
    match word {
        "deprecate" | "deprecates" | "deprecating" => {
            !clause.follows(DENIALS, 3) && !clause.follows(ABILITY_WORDS, 3) && !clause.follows(REASON_WORDS, 3)
        }
        "deprecated" => is_participle_a_verb(clause),
        "obsolete" | "obsoleted" => {
            matches!(clause.voice(), Some(Voice::Passive)) && clause.follows(&["now", "been"], 2)
        }
        "deprecation" | "deprecations" => is_noun_announced(clause),
        _ => false,
    }
}

/// "Deprecated the flag" and "the flag is deprecated", but not "the deprecated flag".
fn is_participle_a_verb(clause: Clause) -> bool {
    let is_marked = clause.follows(&["as"], 2) && clause.before.iter().any(|word| word.is_in(MARKING_VERBS));
    let ends_the_phrase = clause.after.first().is_none_or(|word| word.is_in(PHRASE_ENDS) || word.is(","));
    if is_marked || (ends_the_phrase && clause.starts_with(MARKING_VERBS)) {
        return !clause.follows(DENIALS, 6);
    }
    // In "Deprecated flags now warn", a later verb shows that this one is an adjective.
    let has_another_verb = || {
        clause
            .object()
            .iter()
            .any(|word| word.is_in(HELPERS) || word.is_in(PASSIVE_HELPERS) || word.is_in(FUTURE_HELPERS))
    };
    match clause.voice() {
        Some(Voice::Active) => clause.next_is(&["the"]) || !has_another_verb(),
        Some(Voice::Joined) => {
            (ends_the_phrase
                || clause.subject().first().is_some_and(|first| first.text.ends_with("ed"))
                || clause.next_is(DETERMINERS))
                && !has_another_verb()
                && !clause.starts_with(REMOVAL_VERBS)
                && !clause.starts_with(FIX_VERBS)
        }
        Some(Voice::Passive) => !is_recalled(clause),
        Some(Voice::Future) => true,
        None => {
            clause.next_is(&["in"])
                && clause.after.get(1).is_some_and(|word| word.is_in(&["favor", "favour"]))
                && !clause.follows(&["was", "were"], 2)
        }
    }
}

/// "Stop using the call, as it is deprecated" and "it was deprecated in 1.0" give a reason, and announce nothing.
fn is_recalled(clause: Clause) -> bool {
    let (_, helpers) = clause.split_helpers();
    let has = |list: &[&str]| helpers.iter().any(|word| word.is_in(list));
    let is_news = has(&["now"]) || (has(&["been"]) && !has(&["had"]) && !clause.next_is(&["since", "for"]));
    let is_dated = has(&["was", "were", "had"])
        && clause.next_is(&["in", "since", "for"])
        && !clause.after.get(1).is_some_and(|word| word.is_in(&["favor", "favour", "this"]));
    let gives_a_reason =
        is_history(clause) || [FIX_VERBS, REMOVAL_VERBS, AVOIDING_VERBS].iter().any(|verbs| clause.starts_with(verbs));
    is_dated || (gives_a_reason && !(is_news && !clause.starts_with(REMOVAL_VERBS) && !clause.starts_with(FIX_VERBS)))
}

/// "Deprecation of the flag", "add a deprecation warning".
fn is_noun_announced(clause: Clause) -> bool {
    if clause.next_is(NOTICE_NOUNS) {
        return is_warning_added(clause);
    }
    let starts =
        clause.voice() == Some(Voice::Active) || (clause.follows(STARTING_VERBS, 2) && !clause.follows(DENIALS, 4));
    starts && clause.next_is(&["of", "for", ":"])
}

/// The word is the "deprecation" of "deprecation warning", or `DeprecationWarning`.
fn is_warning_added(clause: Clause) -> bool {
    let is_silenced = [FIX_VERBS, REMOVAL_VERBS, AVOIDING_VERBS].iter().any(|verbs| clause.starts_with(verbs))
        || clause.follows(DENIALS, 5)
        || clause.follows(&["longer", "instead"], 4);
    let rest = &clause.after[usize::from(clause.next_is(NOTICE_NOUNS))..];
    let is_subject = clause
        .before
        .iter()
        .rev()
        .find(|word| !word.is_code && !word.is_in(DETERMINERS))
        .is_none_or(|word| word.is_in(LABEL_ENDS));
    let is_raised = rest.first().is_some_and(|word| word.is("for"))
        || (rest.iter().take(3).any(|word| word.is("now") || word.is_in(EMITTING_VERBS))
            && !rest.iter().take(3).any(|word| word.is_in(DENIALS)));
    !is_silenced && (clause.follows(EMITTING_VERBS, 3) || (is_subject && is_raised))
}
