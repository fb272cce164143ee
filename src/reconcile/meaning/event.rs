//! What a note says happened to one name. "Remove `--old`; use `--new`" removes only the first.

use std::ops::Range;
use std::sync::LazyLock;

use self::Event::{Added, Changed, Deprecated, Removed};
use super::grammar::*;
use super::warnings::{AVAILABILITY_WORDS, Noun, SUPPORT_WORDS, is_from_an_internal_place, tells_of_the_entry};
use crate::model::{Fact, Reason};
use crate::named_enum::named_enum;
use crate::symbols::places_of;

// Where a note says several of these of one name, the one that stands last here counts.
named_enum!(Event { Changed = "changed", Added = "added", Deprecated = "deprecated", Removed = "removed" });

/// Where a clause has what its event happened to.
#[derive(Clone, Copy)]
enum Side {
    Subject,
    Object,
    /// After "to", as in "Add a height to `--wick`".
    Target,
}

const RULES: &[Rule<(Event, Side)>] = &[
    rule("the note adds it", ADDING_VERBS, |clause| of_verb(Added, clause)),
    rule("the note calls it new", &["new"], |clause| {
        (!clause.follows(&["the"], 1) && !clause.follows(PHRASE_ENDS, 1)).then_some((Added, Side::Object))
    }),
    rule("the note deprecates it", &["deprecate~", "deprecation of"], |clause| of_verb(Deprecated, clause)),
    rule("the note marks it as deprecated", &["as deprecated"], |_| Some((Deprecated, Side::Subject))),
    rule("the note removes it", REMOVAL_VERBS, |clause| {
        of_verb(Removed, clause).filter(|_| !is_from_an_internal_place(clause))
    }),
    rule("it is said to be gone", &["removal of", "gone", "defunct"], |clause| of_verb(Removed, clause)),
    rule("it is said to be no longer there", &["no longer"], is_no_longer_there),
    rule("the note adds to it", ADDING_VERBS, |_| Some((Changed, Side::Target))),
    rule("the note says how it is now", &["now"], |clause| {
        (!clause.next_is(&["available"])).then_some((Changed, Side::Subject))
    }),
    rule("the note promotes it", &["promote~", "graduate~"], |clause| of_verb(Changed, clause)),
];

static EVENTS: LazyLock<Rules<(Event, Side)>> = LazyLock::new(|| Rules::new(&[RULES]));

const MENTIONED: &str = "mentioned";
const ADDING_VERBS: &[&str] = &["add~", "introduce~", "implement~"];
/// "Support for X" and "removal of X" are still about X.
const TRANSPARENT_NOUNS: &[&str] = &["support", "removal", "deprecation", "ability"];
/// A note that has a name more often than this has said what happened to it by then.
const MOST_PLACES: usize = 8;

/// A rule's name, and what finds its words: from the name's first place, and what the note says of other things.
type MentionRule = (&'static str, for<'a> fn(&Clause<'a>, &[Finding<'a, (Event, Side)>]) -> Option<&'a str>);

/// For a name that no rule above gives an event. If one of these applies, the entry's kind says nothing of it either.
const MENTION_RULES: &[MentionRule] = &[
    ("it stands after the first sentence", |name, _| (name.word.sentence > 0).then(|| name.quote())),
    ("it is not what its sentence is about", |name, _| (!leads(name)).then(|| name.quote())),
    ("the verb beside it is about something else", |name, _| EVENTS.may_apply_to(name.quote()).then(|| name.quote())),
    ("something else is deprecated or removed", |_, others| {
        let mut ends = others.iter().filter(|other| other.verdict.0 >= Deprecated);
        ends.find(|other| !has(other.clause.subject, PRONOUNS)).map(|other| other.clause.quote())
    }),
];

/// `added`, `changed`, `deprecated` or `removed`, where a sentence says so of `name`. `mentioned` where the name stands
/// in a lesser place or the note speaks of something else. `None` where the note has no such verb and is about the
/// name, so that its kind can decide.
pub fn event_in(text: &str, name: &str) -> Option<&'static str> {
    explained_event(text, name).0
}

/// The same, with its reason.
pub fn explained_event(text: &str, name: &str) -> (Option<&'static str>, Reason) {
    let reason = |rule, evidence: &str| Reason { fact: Fact::Event, rule, evidence: evidence.to_owned() };
    // Adding `Lamp.glow` does not add `Lamp`.
    let names_a_member = |place: &Range<usize>| matches!(text.as_bytes()[place.end..], [b'.' | b'#', b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] | [b':', b':', ..]);
    let places = places_of(text, name).take(MOST_PLACES).filter(|place| !names_a_member(place));
    let passage = Passage::new(text);
    let names: Vec<Clause> = places.filter_map(|place| Clause::at(&passage, place)).collect();
    let Some(first) = names.first() else {
        return (Some(MENTIONED), reason("it stands only as a part of a longer name", name));
    };
    // In "Add `--wick` tests" the name only says which tests.
    let things = names.iter().filter(|name| !matches!(Noun::of(own_words(name)), Some(Noun::Detail | Noun::Upkeep)));
    let starts: Vec<usize> = things.flat_map(|name| [Some(name.word.start), lead_in(text, name)]).flatten().collect();
    let is_of_the_name = |finding: &&Finding<(Event, Side)>| {
        concerned(&finding.clause, finding.verdict.1).any(|word| starts.contains(&word.start))
    };
    let findings: Vec<_> = EVENTS.findings(&passage).collect();
    if let Some(stated) = findings.iter().filter(is_of_the_name).max_by_key(|finding| finding.verdict.0) {
        return (Some(stated.verdict.0.name()), reason(stated.rule, stated.clause.quote()));
    }
    match MENTION_RULES.iter().find_map(|(rule, evidence)| Some(reason(rule, evidence(first, &findings)?))) {
        Some(reason) => (Some(MENTIONED), reason),
        None => (None, reason("the note is about it, so the entry's flags and kind decide", first.quote())),
    }
}

fn of_verb(event: Event, clause: &Clause) -> Option<(Event, Side)> {
    match clause.voice? {
        _ if clause.starts_with(UNDOING_VERBS) => None,
        Voice::Active => Some((event, Side::Object)),
        Voice::Joined => (tells_of_the_entry(clause) || event != Removed).then_some((event, Side::Object)),
        Voice::Passive => Some((event, Side::Subject)).filter(|_| !clause.recalls_history()),
        Voice::Future => (event >= Deprecated).then_some((Deprecated, Side::Subject)),
    }
}

fn is_no_longer_there(clause: &Clause) -> Option<(Event, Side)> {
    let verb = clause.after.iter().find(|word| !word.is("be"))?;
    let event = if clause.follows(&["will"], 1) && clause.names_a_later_release() { Deprecated } else { Removed };
    let side = if verb.is_in(&["support", "supports"]) { Side::Object } else { Side::Subject };
    (verb.is_in(SUPPORT_WORDS) || verb.is_in(AVAILABILITY_WORDS)).then_some((event, side))
}

/// The words that name what the event happened to. A list after a colon continues a subject or an object.
fn concerned<'a>(clause: &Clause<'a>, side: Side) -> impl Iterator<Item = &'a Word<'a>> {
    let from = |sign: &str| clause.after.iter().position(|word| word.is(sign)).map(|at| &clause.after[at..]);
    let listed = from(":").map(|list| &list[..=things(&list[1..]).len()]);
    let (named, listed) = match side {
        Side::Subject if has(clause.subject, &["following", "these"]) => {
            (things(own_subject(clause)), listed.or(Some(clause.after)))
        }
        Side::Subject => (things(own_subject(clause)), None),
        Side::Object => (things(clause.after), listed),
        Side::Target => (from("to").map(|target| head(&target[1..])).unwrap_or_default(), None),
    };
    named.iter().chain(listed.unwrap_or_default())
}

/// The start of a phrase, up to where it tells of a place, a replacement or another event.
fn things<'a>(words: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let ends_it = |&at: &usize| {
        let (word, previous) = (words[at], &words[at.saturating_sub(1)..at]);
        let is_verb = word.is_in(ADDING_VERBS) || word.is_in(REMOVAL_VERBS) || word.is_in(&["deprecate~", "keep~"]);
        (word.ends_a_phrase() && !has(previous, TRANSPARENT_NOUNS))
            || word.is_in(&["use", "prefer", "see", "replace~"])
            || (is_verb && has(previous, &["and"]))
    };
    &words[..(0..words.len()).find(ends_it).unwrap_or(words.len())]
}

/// Of two statements in one sentence the second, unless it only says "it". "Which" means what stands before it.
fn own_subject<'a>(clause: &Clause<'a>) -> &'a [Word<'a>] {
    let last_part =
        |words: &[Word]| words.iter().rposition(|word| word.is_in(JOINTS) || word.is("but")).map_or(0, |at| at + 1);
    let (earlier, last) = clause.subject.split_at(last_part(clause.subject));
    match last {
        [which] if which.is("which") => &earlier[earlier.len().saturating_sub(2)..],
        [first, ..] if !first.is_in(PRONOUNS) && earlier.iter().any(|word| word.is_helper()) => last,
        _ => clause.subject,
    }
}

/// The plain words that follow a name within its noun phrase, as "feature gate" does.
fn own_words<'a>(name: &Clause<'a>) -> &'a [Word<'a>] {
    let ends = |word: &Word| {
        word.is_code || word.is_helper() || word.is_in(JOINTS) || word.ends_with("ing") || word.ends_with("ed")
    };
    name.object.split(ends).next().unwrap_or_default()
}

/// Whether no preposition or the like stands before the name.
fn leads(name: &Clause) -> bool {
    things(name.subject).len() == name.subject.len()
}

/// For a name that leads an item of a list, the colon of the line that introduces the list.
fn lead_in(text: &str, name: &Clause) -> Option<usize> {
    let (above, line) = text[..name.word.start].rsplit_once('\n')?;
    let is_first_sentence = !line.contains(". ") && !line.contains(';');
    text[..=above.len()].rfind(":\n").filter(|_| is_first_sentence && leads(name))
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
            ("Add a height to --wick", "changed"),
            ("--wick now takes a height", "changed"),
            ("Add --wick tests", "mentioned"),
            ("Remove --wick from the help", "mentioned"),
            ("The --wick flag, deprecated since 1.2, is removed", "removed"),
            ("--wick was deprecated in 1.2, and it has been removed", "removed"),
            ("The flags --oil, --wick and --gas (inert since 1.2) are removed", "removed"),
            ("These flags are also removed with the burner: --oil, --wick", "removed"),
            ("--wick is no longer supported", "removed"),
            ("The following flags are removed with the burner --oil, --wick", "removed"),
            ("Review and delete any --wick that you set", "mentioned"),
            ("--wick is kept, and --oil is removed", "mentioned"),
            ("Fix the deprecated --wick flag", "mentioned"),
            ("--wick will be removed", "deprecated"),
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
        assert_eq!(event_in("--wick. It was deprecated in 1.2; use the new --oil.", "--wick"), None);
        assert_eq!(event_in("--wick takes a height. --oil is removed.", "--wick"), Some("mentioned"));
        assert_eq!(event_in("--oil, use --wick", "--wick"), Some("mentioned"));
    }
}
