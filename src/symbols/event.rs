//! What a note says happened to one name. "Remove `--old`; use `--new`" removes only the first.

use std::ops::Range;

use super::token::places_of;

/// A note that has a name more often than this has said what happened to it by then.
const MOST_PLACES: usize = 8;

/// After one of these, a name is where something happened or what replaces it, and not what it happened to.
const LINKING_WORDS: &[&str] = &[
    "about", "after", "as", "at", "because", "before", "but", "by", "for", "from", "if", "in", "inside", "instead",
    "into", "of", "on", "prefer", "see", "since", "so", "that", "through", "to", "under", "unless", "use", "uses",
    "using", "via", "when", "where", "which", "while", "with", "without",
];
/// "Support for X" and "removal of X" are still about X.
const TRANSPARENT_NOUNS: &[&str] = &["support", "removal", "deprecation"];
/// What stands before a participle that tells of the subject.
const PASSIVE_MARKS: &[&str] = &["as", "is", "are", "was", "were", "been", "now", "got"];
/// A verb after one of these tells of a plan, or denies.
const HEDGES: &[&str] = &["will", "be", "not", "never", "un", "no", "future", "planned", "scheduled"];

/// `added`, `deprecated` or `removed`, where a sentence says so of `name`. `mentioned` where the name stands in a lesser
/// place or the note speaks of something else. `None` where the note has no such verb and is about the name, so that
/// its kind can decide.
pub fn event_in(text: &str, name: &str) -> Option<&'static str> {
    // Adding `Lamp.glow` does not add `Lamp`.
    let names_a_member = |place: &Range<usize>| {
        matches!(text.as_bytes()[place.end..], [b'.' | b'#', b'A'..=b'z', ..] | [b':', b':', ..])
    };
    let places = places_of(text, name).take(MOST_PLACES).filter(|place| !names_a_member(place));
    let sentences: Vec<_> = places.map(|place| sentence_round(text, place)).collect();
    let stated =
        sentences.iter().find_map(|(before, after)| event_before(before).or_else(|| event_after(before, after)));
    let is_only_subject = sentences.first().is_some_and(|(before, _)| is_subject(before))
        && !words(text).iter().any(|word| event_of(word).is_some());
    stated.or((!is_only_subject).then_some("mentioned"))
}

fn event_of(word: &str) -> Option<&'static str> {
    match word {
        "add" | "adds" | "added" | "adding" | "introduce" | "introduces" | "introduced" | "new" => Some("added"),
        "deprecate" | "deprecates" | "deprecated" | "deprecating" | "deprecation" => Some("deprecated"),
        "remove" | "removes" | "removed" | "removing" | "removal" | "drop" | "drops" | "dropped" | "delete"
        | "deleted" | "gone" => Some("removed"),
        _ => None,
    }
}

/// In lower case. A colon is a word of its own, and an identifier stays one word.
fn words(text: &str) -> Vec<String> {
    let word = |written: &str| written.trim_matches(|sign: char| !sign.is_alphanumeric() && sign != '-').to_lowercase();
    let with_colon = |written: &str| [Some(word(written)), written.ends_with(':').then(|| ":".to_owned())];
    text.split_whitespace().flat_map(with_colon).flatten().collect()
}

/// The words of the name's sentence on either side of it. An item of a list continues the line that leads into the list.
fn sentence_round(text: &str, place: Range<usize>) -> (Vec<String>, Vec<String>) {
    let last_sentence =
        |text: &str| words(text.rsplit(['\n', ';']).next().and_then(|line| line.rsplit(". ").next()).unwrap_or(text));
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let lead_in = before.rfind(":\n").map(|colon| &before[..=colon]);
    let is_items_first_sentence =
        before.rsplit('\n').next().is_some_and(|line| !line.contains(". ") && !line.contains(';'));
    let mut words_before = lead_in.filter(|_| is_items_first_sentence).map(last_sentence).unwrap_or_default();
    words_before.extend(last_sentence(before));
    (words_before, words(after.split(['\n', ';']).next().and_then(|line| line.split(". ").next()).unwrap_or(after)))
}

fn is_link(words: &[String], index: usize) -> bool {
    let follows_transparent_noun = index > 0 && TRANSPARENT_NOUNS.contains(&words[index - 1].as_str());
    LINKING_WORDS.contains(&words[index].as_str()) && !follows_transparent_noun
}

/// Where the words begin that lead to the name with no linking word between.
fn start_of_phrase(before: &[String]) -> usize {
    (0..before.len()).rfind(|&index| is_link(before, index)).map_or(0, |index| index + 1)
}

fn is_subject(before: &[String]) -> bool {
    start_of_phrase(before) == 0 || before[start_of_phrase(before)..].iter().any(|word| word == ":")
}

/// The name as an object: "Remove the deprecated X". A later verb is an adjective, unless it follows "and".
fn event_before(before: &[String]) -> Option<&'static str> {
    // A colon joins the name to all that stands before it: "Removed these flags of the lamp: X".
    let start = if is_subject(before) { 0 } else { start_of_phrase(before) };
    let mut verbs = (start..before.len()).filter(|&index| event_of(&before[index]).is_some());
    let first_verb = verbs.next()?;
    let verb = verbs.rfind(|&index| before[index - 1] == "and").unwrap_or(first_verb);
    let is_hedged = before[verb.saturating_sub(3)..verb].iter().any(|word| HEDGES.contains(&word.as_str()));
    // "The deprecated X" and "in the new X" tell of no event, but "Deprecated X" and "a new X" do.
    let leads_to_a_noun =
        |word: &String| word == "the" || word.starts_with("fix") || LINKING_WORDS.contains(&word.as_str());
    let is_adjective = ["deprecated", "removed", "new"].contains(&before[verb].as_str())
        && before[..verb].last().is_some_and(leads_to_a_noun);
    event_of(&before[verb]).filter(|_| !is_hedged && !is_adjective)
}

/// The name as a subject: "The X flag of the lamp has been removed".
fn event_after(before: &[String], after: &[String]) -> Option<&'static str> {
    let ends_clause = |word: &&String| ["when", "if", "since", "because", "while", "which"].contains(&word.as_str());
    let after: Vec<&String> = after.iter().take_while(|word| !ends_clause(word)).collect();
    let verb = after.iter().position(|word| event_of(word).is_some()).filter(|_| is_subject(before))?;
    let leads_to_verb = &after[verb.saturating_sub(2)..verb];
    let is_passive = leads_to_verb.iter().any(|word| PASSIVE_MARKS.contains(&word.as_str())) || verb + 1 == after.len();
    let is_hedged = leads_to_verb.iter().any(|word| HEDGES.contains(&word.as_str()));
    let is_participle = after[verb].ends_with("ed") || after[verb] == "gone";
    event_of(after[verb]).filter(|_| is_passive && is_participle && !is_hedged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_event_is_that_of_the_name() {
        for (text, expected) in [
            ("Add a new --wick flag to the lamp", "added"),
            ("A new --wick flag sets the height", "added"),
            ("lamp: remove the deprecated --oil and --wick flags", "removed"),
            ("Remove --oil and add --wick", "added"),
            ("--wick replaces --oil, which is deprecated", "mentioned"),
            ("Drop support for --wick", "removed"),
            ("The --wick flag of the lamp has been removed. Use --oil.", "removed"),
            ("Reworked the output of the lamp, and removed --wick", "removed"),
            ("Removed these flags of the lamp: --oil, --wick", "removed"),
            ("Removed these flags of the lamp:\n- --oil, in favour of --gas\n- --wick", "removed"),
            ("The --wick flag is deprecated and will be removed in 2.0", "deprecated"),
            ("Mark --wick as deprecated", "deprecated"),
            ("Remove --oil; use --wick instead", "mentioned"),
            ("Deprecate --oil in favour of --wick", "mentioned"),
            ("Add a height to --wick", "mentioned"),
            ("Fix the deprecated --wick flag", "mentioned"),
            ("--wick will be removed", "mentioned"),
            ("--wick is no longer deprecated", "mentioned"),
            ("--wick removes the soot", "mentioned"),
            ("Fix a crash when --wick is removed", "mentioned"),
        ] {
            assert_eq!(event_in(text, "--wick"), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_member_is_not_its_owner() {
        assert_eq!(event_in("Add Lamp::glow", "Lamp"), Some("mentioned"));
        assert_eq!(event_in("Add Lamp::glow", "glow"), Some("added"));
    }

    #[test]
    fn a_bare_name_leaves_it_to_the_section() {
        assert_eq!(event_in("The --wick flag", "--wick"), None);
        assert_eq!(event_in("--oil, use --wick", "--wick"), Some("mentioned"));
    }
}
