//! What an entry means: its kind, what it warns of, its topics, and what it says happened to a name.

mod case;
mod commit;
mod event;
mod grammar;
mod kind;
mod labels;
mod topics;
mod warnings;

use self::case::Case;
pub use self::commit::{is_alarming, warnings_in};
pub use self::event::{event_in, explained_event};
use self::grammar::Passage;
use self::labels::Labels;
pub use self::topics::{TOPIC_NAMES, UserTopic, assign_topics, mentions};
use self::warnings::{Warning, tells_of_a_fix};
use crate::model::Fact::{self, Breaking, Deprecation, Removal, Security};
use crate::model::{Entry, Kind, KindSource, Reason};

/// Works out the kind, component and flags of a release's entries from their sections, tags and words.
///
/// What is set already stays, so a source that states a kind keeps it.
pub fn classify_all(entries: &mut [Entry]) {
    for run in entries.chunk_by_mut(|entry, next| entry.section == next.section) {
        let path = run[0].section.clone().unwrap_or_default();
        let labels = Labels::of_sections(&path);
        run.iter_mut().for_each(|entry| classify_in(entry, labels));
    }
}

/// For an entry that stands alone, as a commit's title does.
pub fn classify(entry: &mut Entry) {
    classify_all(std::slice::from_mut(entry));
}

fn classify_in(entry: &mut Entry, labels: Labels) {
    // A test that names an advisory does not fix it.
    let is_about_tests = || matches!(warnings::upkeep(&Passage::of(entry)), Some((Kind::Test, _)));
    if entry.refs.iter().any(|found| found.kind.is_advisory()) && labels.security.is_none() && is_about_tests() {
        entry.refs.iter_mut().filter(|found| found.kind.is_advisory()).for_each(|found| found.is_own = false);
    }
    let passage = Passage::of(entry);
    let mut case = Case::new(entry, labels, &passage);
    let (mut kind_source, mut reasons) = (KindSource::None, Vec::new());
    if let Some((kind, source, reason)) = kind::of(&case) {
        (case.kind, kind_source) = (kind, source);
        reasons.push(reason);
    }
    raise_flags(&case, &mut reasons);

    (entry.kind, entry.kind_source, entry.component) =
        (case.kind, kind_source, case.labels.component.map(str::to_owned));
    for reason in reasons {
        match reason.fact {
            Breaking => entry.is_breaking = true,
            Security => entry.is_security = true,
            Removal => entry.is_removal = true,
            Deprecation => entry.is_deprecation = true,
            Fact::Warning => entry.is_warning = true,
            _ => {}
        }
        entry.reasons.0.push(reason);
    }
}

/// A flag, the rule's name, and what finds the words that it goes by.
type FlagRule = (Fact, &'static str, for<'a> fn(&Case<'a>) -> Option<&'a str>);

/// These go by sections, tags and references. Those for an entry's own words are in `warnings`.
const FLAG_RULES: &[FlagRule] = &[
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
fn raise_flags(case: &Case, reasons: &mut Vec<Reason>) {
    let by_label = FLAG_RULES.iter().filter_map(|&(fact, rule, evidence)| Some((fact, rule, evidence(case)?)));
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

#[cfg(test)]
mod tests;
