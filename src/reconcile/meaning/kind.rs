//! The rules that give an entry its kind. The first one that applies decides.

use std::sync::LazyLock;

use super::case::Case;
use super::grammar::{Finding, Phrases};
use super::warnings::Warning;
use crate::model::KindSource::{Section, Tag, Text};
use crate::model::{Fact, Kind, KindSource, Reason};
use crate::parse::text::is_one_of;
use crate::parse::vocabulary::kind_of_verb;

/// A kind, and the words that it goes by.
type Verdict<'a> = Option<(Kind, &'a str)>;

type Rule = (KindSource, &'static str, for<'a> fn(&Case<'a>) -> Verdict<'a>);

const RULES: &[Rule] = &[
    (KindSource::None, "its source states the kind", |Case { entry, .. }| {
        (entry.kind_source != KindSource::None).then_some((entry.kind, entry.kind.name()))
    }),
    (Section, "its section names the kind", |case| case.section.kind),
    (Tag, "its tag names the kind", |case| case.tags.kind),
    (Text, "it names an advisory", |case| Some((Kind::Security, case.advisory()?))),
    (Text, "it takes a commit back", |case| case.untagged.starts_with("Revert \"").then_some((Kind::Change, "Revert"))),
    (Text, "it updates something to a version", updates_to_a_version),
    (Text, "its first verb names the kind", |case| first_verb(case).filter(|(kind, _)| PLAIN_KINDS.contains(kind))),
    (Text, "it says that something is gone", announces_a_removal),
    (Text, "it says that something is deprecated", announces_a_deprecation),
    (Text, "it has a word for a fault or its repair", |case| Some((Kind::Fix, fix_word(case)?))),
    (Text, "it removes only clutter", |case| Some((Kind::Cleanup, case.tidying()?))),
    (Text, "its first verb suggests the kind", first_verb),
    (Text, "it says what is now possible", tells_what_is_possible),
];

/// A first verb of these kinds settles the matter. "Remove a race" and "Update the parser to avoid a crash" are fixes.
const PLAIN_KINDS: &[Kind] = &[Kind::Fix, Kind::Feature, Kind::Deprecation, Kind::Docs];
const FIX_WORDS: &[&str] = &[
    "fix~", "bug", "bugs", "bugfix", "regression~", "panic", "panics", "panicking", "crash~", "segfault", "race",
    "races", "deadlock~", "leak~", "prevent", "prevents", "prevented", "avoid", "avoids", "avoided", "resolve",
    "resolves", "resolved", "incorrect", "incorrectly", "correct~", "correctly", "properly", "を修正",
];
const FEATURE_VERBS: &[&str] = &[
    "allow", "allows", "enable", "enables", "enabled", "expose", "exposes", "exposed", "promote", "promoted",
    "graduate", "graduated",
];
const FEATURE_PHRASES: &[&str] =
    &["now support~", "can now", "now possible", "now available", "graduated to", "promoted to"];
/// How entries start in other languages than English.
const FOREIGN_VERBS: &[(&str, Kind)] = &[
    ("修复", Kind::Fix),
    ("修正", Kind::Fix),
    ("исправ", Kind::Fix),
    ("新增", Kind::Feature),
    ("добав", Kind::Feature),
    ("移除", Kind::Removal),
    ("удал", Kind::Removal),
];

/// Gives the kind, how it is known, and why. A source that states a kind has also said how it is known.
pub fn of(case: &Case) -> Option<(Kind, KindSource, Reason)> {
    RULES.iter().find_map(|&(source, rule, verdict)| {
        let (kind, evidence) = verdict(case)?;
        Some((kind, source.min(case.entry.kind_source), Reason { fact: Fact::Kind, rule, evidence: evidence.into() }))
    })
}

fn first_verb<'a>(case: &Case<'a>) -> Verdict<'a> {
    let (word, lower) = (case.first_word(), case.first_word().to_lowercase());
    // In "Support for oil was removed" the first word is a noun.
    let is_subject = |it: &Finding<Warning>| it.clause.word.sentence == 0 && !it.clause.helpers.is_empty();
    if lower == "support" && case.findings.iter().any(is_subject) {
        return None;
    }
    let foreign = || FOREIGN_VERBS.iter().find(|(start, _)| lower.starts_with(start)).map(|(_, kind)| *kind);
    Some((kind_of_verb(&lower).or_else(foreign)?, word))
}

/// Names such as `resolve_name` and `--avoid-x` have none, and "Panic if …" is a design.
fn fix_word<'a>(case: &Case<'a>) -> Option<&'a str> {
    static PHRASES: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([FIX_WORDS]));
    let (text, joints) = (case.passage.text, ['_', '-', '/']);
    let is_order = |word: &str| word == case.first_word() && word.eq_ignore_ascii_case("panic");
    let mut places = PHRASES.find(text).map(|(_, place)| place).filter(|place| !is_order(&text[place.clone()]));
    places
        .find(|place| !text[..place.start].ends_with(joints) && !text[place.end..].starts_with(joints))
        .map(|place| &text[place])
}

fn updates_to_a_version<'a>(case: &Case<'a>) -> Verdict<'a> {
    let verb = case.first_word();
    let is_version = |word: &str| word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let is_update = is_one_of(verb, &["update", "updates", "updated", "upgrade", "upgraded"])
        && case.untagged.split(" to ").skip(1).any(is_version);
    (is_update && fix_word(case).is_none()).then_some((Kind::Dependency, verb))
}

fn announces_a_removal<'a>(case: &Case<'a>) -> Verdict<'a> {
    Some((Kind::Removal, case.removal().filter(|_| first_verb(case).is_none())?))
}

fn announces_a_deprecation<'a>(case: &Case<'a>) -> Verdict<'a> {
    let said = case.says(Warning::Deprecation)?;
    (!matches!(first_verb(case), Some((Kind::Removal, _)))).then_some((Kind::Deprecation, said))
}

fn tells_what_is_possible<'a>(case: &Case<'a>) -> Verdict<'a> {
    static PHRASES: LazyLock<Phrases> = LazyLock::new(|| Phrases::new([FEATURE_PHRASES]));
    let verb = Some(case.first_word()).filter(|word| is_one_of(word, FEATURE_VERBS));
    Some((Kind::Feature, verb.or_else(|| PHRASES.first_in(case.passage.text))?))
}
