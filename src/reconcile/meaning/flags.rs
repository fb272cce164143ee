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
    (Breaking, "its section or tag marks it as breaking", |case| case.labels.breaking),
    (Breaking, "its title is tagged as a major change", |case| {
        case.labels.component.filter(|tag| *tag == "major" && case.passage.is_title)
    }),
    (Security, "it is listed as a security fix", |case| case.labels.security.or(stated(case, Kind::Security))),
    (Security, "it names an advisory", |case| case.advisory()),
    (Removal, "it is listed as a removal", |case| {
        case.labels.removals.or(stated(case, Kind::Removal)).filter(|_| case.tidying().is_none())
    }),
    (Deprecation, "it is listed as a deprecation", listed_as_deprecated),
    (Fact::Warning, "it is a known issue", |case| (case.kind == Kind::KnownIssue).then_some(case.kind.name())),
];

/// Adds a reason for each rule that applies, here or in `warnings`.
pub fn raise(case: &Case, reasons: &mut Vec<Reason>) {
    let by_label = RULES.iter().filter_map(|&(fact, rule, evidence)| Some((fact, rule, evidence(case)?)));
    let by_words = case.findings.iter().flat_map(|finding| {
        facts_of(finding.verdict, case.entry.is_prose).iter().map(|&fact| (fact, finding.rule, finding.clause.quote()))
    });
    for (fact, rule, evidence) in by_label.chain(by_words) {
        if !reasons.iter().any(|earlier| (earlier.fact, earlier.rule) == (fact, rule)) {
            reasons.push(Reason { fact, rule, evidence: evidence.to_owned() });
        }
    }
    let rule = "it is prose that warns and mends nothing";
    let warning = reasons.iter().find(|reason| only_warns(case, reason.fact));
    reasons.extend(warning.map(|reason| Reason { fact: Fact::Warning, rule, ..reason.clone() }));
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

/// The source gives this kind. One that was guessed from the first verb says less than the sentence does.
fn stated<'a>(Case { entry, .. }: &Case<'a>, kind: Kind) -> Option<&'a str> {
    (entry.kind == kind && (entry.kind_source == KindSource::Tag || kind == Kind::Security)).then_some(kind.name())
}

fn listed_as_deprecated<'a>(case: &Case<'a>) -> Option<&'a str> {
    let of_both = case.labels.lists_both.filter(|_| case.removal().or(case.labels.removals).is_none());
    let label = case.labels.deprecations.or(of_both).or(stated(case, Kind::Deprecation));
    label.filter(|_| case.says(Warning::Undeprecation).is_none())
}

/// Under a label such as "Security" or "Removed", prose tells of a change as a list item does. So it does if it starts
/// with a verb, or if what was vulnerable is taken out.
fn only_warns(case: &Case, fact: Fact) -> bool {
    let is_unmended = fact == Breaking || (fact == Security && case.verb.is_none() && case.removal().is_none());
    is_unmended && case.entry.is_prose && case.labels.kind.is_none() && !tells_of_a_fix(case.passage)
}
