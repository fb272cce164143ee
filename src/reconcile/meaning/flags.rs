//! The rules that raise an entry's flags. Every one that applies gives a reason.

use super::case::Case;
use super::warnings::{Warning, tells_of_a_fix};
use crate::model::Fact::{Breaking, Deprecation, Removal, Security};
use crate::model::{Fact, Kind, KindSource, Reason};

/// A flag, the rule's name, and what finds the words that it goes by.
type Rule = (Fact, &'static str, for<'a> fn(&Case<'a>) -> Option<&'a str>);

/// These go by sections, tags and references. Those for an entry's own words are in `warnings`.
const RULES: &[Rule] = &[
    (Breaking, "its source marks it", |case| {
        (case.entry.is_breaking && case.entry.reasons.0.is_empty()).then_some("breaking")
    }),
    (Breaking, "its section lists breaking changes", |case| case.section.breaking),
    (Breaking, "its tag marks it as breaking", |case| case.tags.breaking),
    (Breaking, "its title is tagged as a major change", |case| {
        case.tags.component.filter(|tag| *tag == "major" && case.is_title())
    }),
    (Security, "its section lists security fixes", |case| case.section.security),
    (Security, "it is tagged as a security fix", |case| stated(case, Kind::Security)),
    (Security, "it names an advisory", |case| case.advisory()),
    (Removal, "its section lists removals", |case| case.section.removals.filter(|_| case.tidying().is_none())),
    (Removal, "it is tagged as a removal", |case| stated(case, Kind::Removal).filter(|_| case.tidying().is_none())),
    (Deprecation, "its section lists deprecations", |case| listed_as_deprecated(case).filter(|_| !undeprecates(case))),
    (Deprecation, "it is tagged as a deprecation", |case| {
        stated(case, Kind::Deprecation).filter(|_| !undeprecates(case))
    }),
    (Fact::Warning, "it is a known issue", |case| (case.kind == Kind::KnownIssue).then_some(case.kind.name())),
    (Fact::Warning, "it is prose that warns and mends nothing", warns_in_prose),
];

/// Adds a reason for each rule that applies.
pub fn raise(case: &Case, reasons: &mut Vec<Reason>) {
    for (fact, rule, evidence) in applying(case, |_| true) {
        if !reasons.iter().any(|earlier| (earlier.fact, earlier.rule) == (fact, rule)) {
            reasons.push(Reason { fact, rule, evidence: evidence.to_owned() });
        }
    }
}

/// The flag, the name and the evidence of each rule that applies, here or in `warnings`.
fn applying<'a>(case: &Case<'a>, is_asked: fn(Fact) -> bool) -> impl Iterator<Item = (Fact, &'static str, &'a str)> {
    let by_label = RULES.iter().filter(move |(fact, ..)| is_asked(*fact));
    let by_words = case.findings.iter().flat_map(|finding| {
        facts_of(finding.verdict, case.entry.is_prose).iter().map(|&fact| (fact, finding.rule, finding.clause.quote()))
    });
    let by_label = by_label.filter_map(|&(fact, rule, evidence)| Some((fact, rule, evidence(case)?)));
    by_label.chain(by_words.filter(move |(fact, ..)| is_asked(*fact)))
}

fn facts_of(warning: Warning, is_prose: bool) -> &'static [Fact] {
    match warning {
        Warning::Breaking => &[Breaking],
        Warning::Removal(_) => &[Removal],
        Warning::Deprecation | Warning::PlannedRemoval(_) => &[Deprecation],
        Warning::Vulnerability => &[Security],
        Warning::BadRelease => &[Fact::Warning],
        Warning::DoNotUse if is_prose => &[Fact::Warning],
        Warning::Malware if is_prose => &[Security, Fact::Warning],
        Warning::DoNotUse | Warning::Malware | Warning::Tidying | Warning::Undeprecation => &[],
    }
}

/// A tag or the source gives this kind. One that was guessed from the first verb says less than the sentence does.
fn stated<'a>(case: &Case<'a>, kind: Kind) -> Option<&'a str> {
    let is_from_source =
        case.entry.kind == kind && (case.entry.kind_source == KindSource::Tag || kind == Kind::Security);
    case.tag_of(kind).or(is_from_source.then_some(kind.name()))
}

fn undeprecates(case: &Case) -> bool {
    case.says(Warning::Undeprecation).is_some()
}

fn listed_as_deprecated<'a>(case: &Case<'a>) -> Option<&'a str> {
    let removal = case.removal().or(case.section.removals).or(case.tag_of(Kind::Removal));
    case.section.deprecations.or(case.section.lists_both.filter(|_| removal.is_none()))
}

/// Under a heading such as "Security" or "Removed", prose tells of a change as a list item does.
fn warns_in_prose<'a>(case: &Case<'a>) -> Option<&'a str> {
    if !case.entry.is_prose || case.section.kind.is_some() || case.kind == Kind::KnownIssue {
        return None;
    }
    let (.., evidence) = applying(case, |fact| matches!(fact, Breaking | Security)).next()?;
    (!tells_of_a_fix(case.passage)).then_some(evidence)
}
