//! The rules that give an entry its kind. The first one that applies decides.

use std::ops::Range;
use std::sync::LazyLock;

use self::Place::{Anywhere, First};
use super::case::Case;
use super::grammar::Phrases;
use super::warnings::{Exposure, RULES, Warning, upkeep};
use crate::model::Kind::{self, *};
use crate::model::{Fact, KindSource, Reason};
use crate::parse::text::{is_one_of, starts_with_phrase};

/// A kind, and the words that it goes by.
type Verdict<'a> = Option<(Kind, &'a str)>;
type Guess = for<'a> fn(&Case<'a>) -> Verdict<'a>;

const UPDATES_TO_A_VERSION: &str = "it updates something to a version";

/// For an entry whose source and labels name no kind.
const GUESSES: &[(&str, Guess)] = &[
    ("it names an advisory", |case| Some((Security, case.advisory()?))),
    ("it takes a commit back", |case| case.untagged.starts_with("Revert \"").then_some((Change, "Revert"))),
    ("it is about docs, tests or tooling", |case| upkeep(case.passage).filter(|_| what_goes(case).is_none())),
    (UPDATES_TO_A_VERSION, updates_to_a_version),
    ("it changes only tests, docs or tooling", |case| {
        (case.entry.is_upkeep && what_goes(case).is_none()).then_some((Cleanup, case.first_word))
    }),
    ("its first verb names the kind", |case| {
        case.verb.filter(|it| PLAIN_KINDS.contains(it)).zip(Some(case.first_word))
    }),
    ("it says that something is gone or deprecated", |case| {
        what_goes(case)
            .filter(|_| case.verb != Some(Removal) || case.says(Warning::Removal(Exposure::Support)).is_some())
    }),
    ("its words suggest the kind", suggested),
];

/// A first verb of these kinds settles the matter. "Remove a race" and "Update the parser to avoid a crash" are fixes.
const PLAIN_KINDS: &[Kind] = &[Fix, Feature, Deprecation, Docs];
const FAULT_WORDS: &[&str] = &[
    "fix~", "bug", "bugs", "bugfix*", "regression~", "panic", "panics", "panicking", "crash~", "segfault~", "race",
    "races", "deadlock~", "leak~", "prevent", "prevents", "prevented", "avoid", "avoids", "avoided", "resolve",
    "resolves", "resolved", "incorrect", "incorrectly", "correct~", "correctly", "properly", "wrongly", "after free",
    "double free", "infinite loop~", "infinite recursion", "を修正",
];

/// Where a phrase counts.
enum Place {
    First,
    Anywhere,
}

/// The earlier list says more. A verb that `kind_of_verb` knows says more than all but the first.
const PHRASES: &[(Kind, Place, &[&str])] = &[
    (Fix, Anywhere, FAULT_WORDS),
    (Fix, First, &["ensure~", "handle", "handled", "guard", "protect", "repair~", "solve~", "workaround"]),
    (Fix, First, &["修复", "修正", "исправ", "Исправ"]),
    (Feature, First, &["allow~", "enable~", "expose~", "promote~", "graduate~", "provide", "impl", "a new"]),
    (Feature, First, &["新增", "добав", "Добав"]),
    (Removal, First, &["移除", "удал", "Удал"]),
    (Docs, First, &["clarify~", "mention~", "explain~", "describe", "reword~"]),
    (Cleanup, First, &["simplify~", "clean~", "cleanups", "tidy~", "refactor*", "reorgani*", "reformat~"]),
    (Change, First, &["move~", "replace~", "switch~", "rewrite~", "rewrote", "rework~", "restructure~"]),
    (Change, First, &["updating", "changing", "renaming", "removing"]),
    (Feature, Anywhere, &["now support~", "can now", "now possible", "now available", "now configurable"]),
    (Feature, Anywhere, &["been added", "graduated to", "promoted to", "ability to", "allows you"]),
    (Fix, Anywhere, &["make sure", "work around", "wrong", "broken", "accidentally", "as expected", "did not"]),
    (Performance, Anywhere, &["faster", "speed up", "speeds up", "speedup~"]),
    (Feature, Anywhere, &["support for"]),
];

/// Gives the kind, how it is known, and why. A source that states a kind has also said how it is known.
pub fn of(case: &Case) -> Option<(Kind, KindSource, Reason)> {
    let (source, rule, (kind, evidence)) = match case.labels.kind {
        _ if case.entry.kind_source != KindSource::None => {
            (case.entry.kind_source, "its source states the kind", (case.entry.kind, case.entry.kind.name()))
        }
        Some((Cleanup, KindSource::Tag, _)) if let Some(verdict) = updates_to_a_version(case) => {
            (KindSource::Text, UPDATES_TO_A_VERSION, verdict)
        }
        Some((kind, source @ KindSource::Tag, tag)) => (source, "its tag names the kind", (kind, tag)),
        // A fix is a change too, so "Fix …" under "Changed" says more than its heading.
        Some((kind, source, name)) if (kind, case.verb) != (Change, Some(Fix)) => {
            (source, "its section names the kind", (kind, name))
        }
        _ => GUESSES.iter().find_map(|(rule, guess)| Some((KindSource::Text, *rule, guess(case)?)))?,
    };
    Some((kind, source, Reason { fact: Fact::Kind, rule, evidence: evidence.into() }))
}

/// "Update the pump and remove the flag" is a change all the same.
fn what_goes<'a>(case: &Case<'a>) -> Verdict<'a> {
    let removal = case.removal().filter(|_| case.verb.is_none_or(|verb| verb == Removal));
    let deprecation = case.says(Warning::Deprecation);
    Some(Removal).zip(removal).or(Some(Deprecation).zip(deprecation))
}

fn suggested<'a>(case: &Case<'a>) -> Verdict<'a> {
    match (telling_phrase(case), case.tidying(), case.verb) {
        (Some((0, fault)), ..) => Some((Fix, fault)),
        (_, Some(clutter), _) => Some((Cleanup, clutter)),
        (.., Some(Removal)) if !may_remove_a_feature(case) => Some((Change, case.first_word)),
        (.., Some(kind)) => Some((kind, case.first_word)),
        (phrase, ..) => phrase.map(|(list, words)| (PHRASES[list].0, words)),
    }
}

/// A note may do so in words too vague for the flag, but not by removing a limit, a check or the like.
fn may_remove_a_feature(case: &Case) -> bool {
    let is_vague = || RULES.findings(case.passage).any(|finding| matches!(finding.verdict, Warning::Removal(_)));
    case.removal().is_some() || (!case.passage.is_title && is_vague())
}

/// The phrase that says the most, with the index of its list. Names such as `resolve_name` and `--avoid-x` have none,
/// and "Panic if …" is a design.
fn telling_phrase<'a>(&Case { passage, untagged, first_word, .. }: &Case<'a>) -> Option<(usize, &'a str)> {
    static SEARCH: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(PHRASES.iter().map(|(.., list)| *list)));
    let (text, joints) = (passage.text, ['_', '-', '/']);
    let first = text.len() - untagged.trim_start_matches(|c: char| !c.is_alphanumeric()).len();
    let counts = |(list, place): &(usize, Range<usize>)| {
        let is_placed = match PHRASES[*list].1 {
            First => place.start == first && !text[place.end..].starts_with(['.', '(']),
            Anywhere => place.start != first || !first_word.eq_ignore_ascii_case("panic"),
        };
        let is_paperwork = starts_with_phrase(text[place.end..].trim_start(), &["report template", "tracker"]);
        is_placed && !is_paperwork && !text[..place.start].ends_with(joints) && !text[place.end..].starts_with(joints)
    };
    SEARCH.find(passage, usize::MAX).filter(counts).min_by_key(|it| it.0).map(|(list, place)| (list, &text[place]))
}

fn updates_to_a_version<'a>(case: &Case<'a>) -> Verdict<'a> {
    let is_version = |word: &str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let is_update =
        is_one_of(case.first_word, &["bump", "bumped", "update", "updates", "updated", "upgrade", "upgraded"])
            && ([" to ", " -> "].iter().any(|joint| case.untagged.split(joint).skip(1).any(is_version))
                || case.untagged.contains(" digest to "));
    (is_update && !matches!(telling_phrase(case), Some((0, _)))).then_some((Dependency, case.first_word))
}
