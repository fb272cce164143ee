//! The rules that give an entry its kind. The first one that applies decides.

use std::sync::LazyLock;

use super::case::Case;
use super::grammar::*;
use super::warnings::{DOCS_NOUNS, Exposure, Noun, TEST_NOUNS, TOOLING_NOUNS, Warning};
use crate::model::Kind::{self, *};
use crate::model::{Fact, KindSource, Reason};
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::is_verb;
use crate::symbols::is_file_or_host;

/// A kind, and the words that it goes by.
type Verdict<'a> = Option<(Kind, &'a str)>;

/// For an entry whose source and labels name no kind.
const GUESSES: &[(&str, for<'a> fn(&Case<'a>) -> Verdict<'a>)] = &[
    ("it names an advisory", |case| Some((Security, case.advisory()?))),
    ("it takes a commit back", |case| case.untagged.starts_with("Revert \"").then_some((Change, "Revert"))),
    ("it is about docs, tests or tooling", |case| upkeep(case.passage).filter(|_| !case.takes_something_away())),
    ("it updates something to a version", updates_to_a_version),
    ("its first verb names the kind", |case| first_verb(case).filter(|(kind, _)| PLAIN_KINDS.contains(kind))),
    ("it says that something is gone", |case| Some((Removal, case.removal().filter(|_| first_verb(case).is_none())?))),
    ("it says that something is deprecated", announces_a_deprecation),
    ("its words suggest the kind", suggested),
];

/// In bytes. What an entry is about is named by then.
const MAX_OPENING: usize = 80;
/// A first verb of these kinds settles the matter. "Remove a race" and "Update the parser to avoid a crash" are fixes.
const PLAIN_KINDS: &[Kind] = &[Fix, Feature, Deprecation, Docs];
const FAULT_WORDS: &[&str] = &[
    "fix~", "bug", "bugs", "bugfix*", "regression~", "panic", "panics", "panicking", "crash~", "segfault~", "race",
    "races", "deadlock~", "leak~", "prevent", "prevents", "prevented", "avoid", "avoids", "avoided", "resolve",
    "resolves", "resolved", "incorrect", "incorrectly", "correct~", "correctly", "properly", "wrongly", "after free",
    "double free", "infinite loop~", "infinite recursion", "を修正",
];
/// First words that say less than those of `kind_of_verb`, or are of another language.
const OPENINGS: &[(Kind, &[&str])] = &[
    (Fix, &["ensure~", "handle", "handled", "guard", "protect", "repair~", "workaround", "修复*", "修正*", "исправ*"]),
    (Feature, &["allow~", "enable~", "expose~", "promote~", "graduate~", "provide", "impl", "新增*", "добав*"]),
    (Removal, &["移除*", "удал*"]),
    (Docs, &["clarify~", "mention~", "explain~", "describe", "reword~"]),
    (Cleanup, &["simplify~", "clean~", "cleanups", "tidy~", "refactor*", "reorgani*", "reformat~", "restructure~"]),
    (Change, &["move~", "replace~", "switch~", "rewrite~", "rewrote", "rework~", "updating", "changing", "renaming"]),
];
/// Anywhere in an entry. The first list says the most.
const PHRASES: &[(Kind, &[&str])] = &[
    (Fix, FAULT_WORDS),
    (Feature, &["now support~", "can now", "now possible", "now available", "now configurable", "been added"]),
    (Feature, &["graduated to", "promoted to", "ability to", "allows you"]),
    (Fix, &["make sure", "work around", "wrong", "broken", "accidentally", "as expected", "did not", "didn't"]),
    (Performance, &["faster", "speed up", "speeds up", "speedup~"]),
    (Feature, &["support for"]),
];

/// Gives the kind, how it is known, and why. A source that states a kind has also said how it is known.
pub fn of(case: &Case) -> Option<(Kind, KindSource, Reason)> {
    // A fix is a change too, so "Fix …" under "Changed" says more than its heading.
    let label = case
        .labels
        .kind
        .filter(|&(kind, source, _)| (kind, source, case.verb) != (Change, KindSource::Section, Some(Fix)));
    let (kind, source, rule, evidence) = match (case.entry.kind_source, label) {
        (KindSource::None, None) => {
            let (rule, (kind, words)) = GUESSES.iter().find_map(|(rule, guess)| Some((*rule, guess(case)?)))?;
            (kind, KindSource::Text, rule, words)
        }
        (KindSource::None, Some((kind, KindSource::Tag, tag))) => {
            (kind, KindSource::Tag, "its tag names the kind", tag)
        }
        (KindSource::None, Some((kind, source, name))) => (kind, source, "its section names the kind", name),
        (source, _) => (case.entry.kind, source, "its source states the kind", case.entry.kind.name()),
    };
    Some((kind, source, Reason { fact: Fact::Kind, rule, evidence: evidence.into() }))
}

/// "Fix a typo", "Add tests for the pump" and "Fix a race in the tests" leave the program as it was.
pub fn upkeep<'a>(passage: &'a Passage) -> Verdict<'a> {
    const TABLE: &[Rule<Kind>] = &[
        rule("docs", DOCS_NOUNS, |clause| is_its_matter(clause).then_some(Docs)).also_in_code(),
        rule("tests", TEST_NOUNS, |clause| is_its_matter(clause).then_some(Test)),
        rule("tooling", TOOLING_NOUNS, |clause| is_its_matter(clause).then_some(Cleanup)).also_in_code(),
    ];
    static RULES: LazyLock<Rules<Kind>> = LazyLock::new(|| Rules::new(&[TABLE]));
    RULES.findings_before(passage, MAX_OPENING).next().map(|found| (found.verdict, found.clause.quote()))
}

/// Whether the noun is the entry's label, its first object or the place of that, and the entry does nothing else.
fn is_its_matter(clause: &Clause) -> bool {
    /// "Test failures" are about tests, and "test discovery" is what a program does.
    const ASPECTS: &[&str] = &[
        "fix~", "update~", "improvement~", "cleanup~", "change~", "tweak~", "failure~", "error~", "warning~", "link~",
        "build~", "config*", "file~", "script~", "job~", "suite~", "case~", "coverage", "format*", "typo~", "]",
    ];
    let lead = clause.before.rsplit(|word| word.is_in(LABEL_ENDS)).next().unwrap_or_default();
    let is_last = clause.object.is_empty() || clause.next_is(ASPECTS) || clause.next_is(JOINTS);
    let is_of_a_feature = matches!(Noun::of(clause.object), Some(Noun::Interface | Noun::Code));
    let is_placed = match &lead[head(lead).len()..] {
        [] if clause.is_in_a_title => lead.len() <= 3 && (is_last || !is_of_a_feature),
        [] => is_last && (lead.len() <= 1 || (lead.len() <= 3 && is_verb(lead[0].text))),
        [link, rest @ ..] if link.is("to") => is_last && rest.len() <= 1 && !clause.word.is("test"),
        [link, rest @ ..] => link.is_in(&["in", "from"]) && head(rest).len() == rest.len() && is_last,
    };
    // Formatters and test runners have notes on what they do with comments and examples.
    let is_ambiguous = clause.word.is_in(&["comment~", "example~", "whitespace", "docstring~", "fixture~", "lint~"]);
    let is_a_word = is_file_or_host(clause.word.text) || (clause.prefix.is_empty() && clause.suffix.is_empty());
    // Any commit may say "[ci skip]".
    let is_an_order_to_a_robot = clause.sentence_has(&["skip"]) && clause.sentence_has(&["]"]);
    let does_more = has(lead, &["and", ",", "support"])
        || clause.after.windows(2).any(|it| it[0].is_in(JOINTS) && is_verb(it[1].text));
    clause.word.sentence == 0
        && is_a_word
        && is_placed
        && !does_more
        && !is_an_order_to_a_robot
        && (clause.is_in_a_title || !is_ambiguous)
}

fn first_verb<'a>(case: &Case<'a>) -> Verdict<'a> {
    // In "Support for oil was removed" the first word is a noun.
    let is_subject = |it: &Finding<Warning>| {
        it.clause.word.sentence == 0 && (it.clause.voice == Some(Voice::Passive) || !it.clause.helpers.is_empty())
    };
    let is_a_noun = case.first_word.eq_ignore_ascii_case("support") && case.findings.iter().any(is_subject);
    Some((case.verb.filter(|_| !is_a_noun)?, case.first_word))
}

/// A word for a fault says more than the first verb, and that says more than any other phrase.
fn suggested<'a>(case: &Case<'a>) -> Verdict<'a> {
    let phrase = telling_phrase(case);
    if let Some((0, fault)) = phrase {
        return Some((Fix, fault));
    }
    let by_verb = removes_a_detail(case).or_else(|| first_verb(case)).or_else(|| opening(case));
    by_verb.or(phrase.map(|(list, words)| (PHRASES[list].0, words)))
}

fn opening<'a>(case: &Case<'a>) -> Verdict<'a> {
    let lower = Some(case.first_word.to_lowercase()).filter(|word| !word.is_empty())?;
    let word = Word { text: &lower, start: 0, sentence: 0, is_code: false };
    let (kind, _) = OPENINGS.iter().find(|(_, verbs)| word.is_in(verbs))?;
    // `clean_up` and `Switch.on` are names.
    let rest = case.untagged.split_once(case.first_word)?.1;
    (!rest.starts_with(['_', '.', '(', ':'])).then_some((*kind, case.first_word))
}

/// The index in `PHRASES` of the first list that the entry has a phrase of, and that phrase. Names such as
/// `resolve_name` and `--avoid-x` have none, and "Panic if …" is a design.
fn telling_phrase<'a>(Case { passage, first_word, .. }: &Case<'a>) -> Option<(usize, &'a str)> {
    static SEARCH: LazyLock<Phrases> = LazyLock::new(|| Phrases::new(PHRASES.iter().map(|(_, list)| *list)));
    let (text, joints) = (passage.text, ['_', '-', '/']);
    let is_order = |word: &str| word == *first_word && word.eq_ignore_ascii_case("panic");
    let found = SEARCH.find(passage, usize::MAX);
    let apart =
        found.filter(|(_, place)| !text[..place.start].ends_with(joints) && !text[place.end..].starts_with(joints));
    apart.map(|(list, place)| (list, &text[place])).filter(|(_, word)| !is_order(word)).min_by_key(|(list, _)| *list)
}

fn updates_to_a_version<'a>(case: &Case<'a>) -> Verdict<'a> {
    let is_version = |word: &str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let is_update = is_one_of(case.first_word, &["update", "updates", "updated", "upgrade", "upgraded"])
        && case.untagged.split(" to ").skip(1).any(is_version);
    (is_update && !matches!(telling_phrase(case), Some((0, _)))).then_some((Dependency, case.first_word))
}

fn announces_a_deprecation<'a>(case: &Case<'a>) -> Verdict<'a> {
    Some((Deprecation, case.says(Warning::Deprecation).filter(|_| case.verb != Some(Removal))?))
}

/// Clutter goes in a cleanup, and so does whatever a title removes without naming it. Removing a limit is a change.
fn removes_a_detail<'a>(case: &Case<'a>) -> Verdict<'a> {
    let kind = match case.removed {
        _ if case.removal().is_some() => return None,
        _ if case.tidying().is_some() => Cleanup,
        _ if case.verb != Some(Removal) => return None,
        None | Some(Exposure::Doubtful) if case.passage.is_title => Cleanup,
        None => Change,
        Some(_) => return None,
    };
    Some((kind, case.tidying().unwrap_or(case.first_word)))
}
