//! Whether an entry says that it is breaking. It is never inferred from what the entry does.

use super::clause::Clause;
use crate::parse::text::WordSet;
use crate::parse::vocabulary::*;

/// Whether the clause's word starts a phrase that calls the change breaking, and nothing denies it.
pub fn is_declared(clause: Clause) -> bool {
    let Some(length) = marker_length(clause) else { return false };
    if clause.follows(DENIALS, 3) && !is_negative_by_itself(clause) || clause.follows(ACCIDENT_WORDS, 3) {
        return false;
    }
    let next = clause.after.get(length - 1);
    let previous = clause.before.iter().rev().find(|word| !word.is_in(BREAKING_QUALIFIERS));
    let is_closed = next.is_none_or(|word| word.is_in(&[":", ")", "]", ","]));
    let is_opened = previous.is_none_or(|word| word.is_in(LABEL_ENDS) || word.is_in(&["(", "[", ","]));
    let is_a_phrase = length > 1 || clause.word.text.contains(['-', '_']);
    if is_opened && (is_closed || is_a_phrase) {
        return !clause.after.iter().take(length + 1).any(|word| word.is_in(BREAKING_TOPICS));
    }
    // Within a sentence, the phrase may be what the entry fixes, avoids or documents.
    let is_topic =
        [FIX_VERBS, UNDOING_VERBS, AVOIDING_VERBS, DOCUMENTING_VERBS].iter().any(|verbs| clause.starts_with(verbs))
            || clause.follows(AVOIDING_VERBS, 4)
            || clause.follows(UNDOING_VERBS, 4)
            || clause.follows(FIX_VERBS, 4);
    let is_stated = clause.follows(STATING_WORDS, 5)
        || is_negative_by_itself(clause)
        || clause.word.text.starts_with("break") && !clause.word.is("breaking");
    let is_later = clause.follows(&["future", "upcoming", "would"], 4)
        || clause.after.iter().take(length + 4).any(|word| word.is("future"));
    let is_predicate = is_a_phrase
        || (is_closed || next.is_some_and(|word| word.is_in(&["for", "if"])))
            && clause.previous().is_some_and(|word| word.is_in(&["is", "be", "are"]));
    is_predicate && is_stated && !is_later && (!is_topic || clause.follows(&["is", "this"], 4))
}

/// How many words the marker has that starts at the clause's word.
fn marker_length(clause: Clause) -> Option<usize> {
    static MARKER_WORDS: WordSet = WordSet::new(BREAKING_MARKERS);
    let first = Some(clause.word.text).filter(|word| MARKER_WORDS.contains(word))?;
    let is_next = |at: usize, text: &str| {
        clause.after.get(at).is_some_and(|word| word.text == text || word.text.strip_suffix('s') == Some(text))
    };
    let matches =
        |marker: &&&[&str]| marker[0] == first && marker[1..].iter().enumerate().all(|(at, text)| is_next(at, text));
    BREAKING_MARKERS.iter().filter(matches).map(|marker| marker.len()).max()
}

/// "not backwards compatible" needs its "not".
fn is_negative_by_itself(clause: Clause) -> bool {
    clause.word.is("not")
}
