//! All that the rules for kinds and flags know of one entry.

use super::grammar::{Clause, FAVOUR, Finding, Passage, Voice, has};
use super::labels::Labels;
use super::warnings::{self, Exposure, Warning, is_for_upkeep, upkeep};
use crate::model::{Entry, Kind, KindSource};
use crate::parse::text::{is_one_of, starts_with_phrase, words};
use crate::parse::vocabulary::kind_of_verb;

const INTERNAL_COMPONENTS: &[&str] = &[
    "ci", "build", "tools", "test", "tests", "doc", "docs", "meta", "benchmark", "benchmarks", "deps", "chore", "src",
    "e2e", "examples", "cleanup", "maint", "sample", "bench", "autotools",
];

pub struct Case<'a> {
    pub entry: &'a Entry,
    /// `Other` until the rules for kinds have decided.
    pub kind: Kind,
    pub labels: Labels<'a>,
    /// The text after its tags, its first word, and the kind which that names if it is a verb.
    pub untagged: &'a str,
    pub first_word: &'a str,
    pub verb: Option<Kind>,
    pub passage: &'a Passage<'a>,
    /// What its words warn of, without what its labels or its origin speak against.
    pub findings: Vec<Finding<'a, Warning>>,
}

impl<'a> Case<'a> {
    /// `labels` are those of its sections.
    pub fn new(entry: &'a Entry, mut labels: Labels<'a>, passage: &'a Passage<'a>) -> Self {
        let untagged = after_closed_issue(labels.read_tags(&entry.text, &entry.raw));
        labels.component = entry.component.as_deref().or(labels.component);
        let first_word = words(untagged).next().unwrap_or_default();
        let (verb, findings) = (kind_of_verb(&first_word.to_lowercase()), warnings::RULES.findings(passage).collect());
        let mut case = Self { entry, kind: Kind::Other, labels, untagged, first_word, verb, passage, findings };
        case.findings = case.findings.iter().copied().filter(|finding| case.counts(finding)).collect();
        // In "Support for oil was removed" the first word is a noun.
        let has_a_subject =
            |it: &Clause| it.word.sentence == 0 && (it.voice == Some(Voice::Passive) || !it.helpers.is_empty());
        if first_word.eq_ignore_ascii_case("support") && case.findings.iter().any(|it| has_a_subject(&it.clause)) {
            case.verb = None;
        }
        case
    }

    fn counts(&self, Finding { verdict, clause, .. }: &Finding<Warning>) -> bool {
        match *verdict {
            _ if self.entry.is_upkeep && !self.is_an_announcement(*verdict, clause) => false,
            Warning::Removal(exposure) | Warning::PlannedRemoval(exposure) => exposure >= self.needed_exposure(),
            // A title such as "Ubuntu 20.04 is deprecated" gives the reason for a chore.
            Warning::Deprecation if clause.passage.is_title && clause.voice == Some(Voice::Passive) => {
                clause.helpers.is_empty() || has(clause.helpers, &["now", "been"]) || clause.sentence_has(FAVOUR)
            }
            Warning::Deprecation => !self.is_labelled(Kind::Test),
            Warning::Breaking => !self.reports_a_fault(clause),
            Warning::Vulnerability => !self.is_labelled(Kind::Docs) && upkeep(self.passage).is_none(),
            _ => true,
        }
    }

    /// Support often ends with no change but to the README or to what is tested. Other warnings need one to the product.
    fn is_an_announcement(&self, warning: Warning, clause: &Clause) -> bool {
        let before = if has(clause.before, &["doc~", "readme"]) { clause.lead() } else { clause.before };
        let is_for_users = clause.word.sentence == 0 && !is_for_upkeep(before) && !is_for_upkeep(clause.after);
        let may_be_words_alone = matches!(warning, Warning::Removal(Exposure::Support) | Warning::Deprecation);
        self.says(Warning::Breaking).is_some() || (is_for_users && may_be_words_alone)
    }

    /// Notes that are made from a tracker keep the titles of bug reports. In "LAMP-1 The cache may break builds", what
    /// breaks is the fault and not its fix. A label still counts there.
    fn reports_a_fault(&self, clause: &Clause) -> bool {
        let is_a_verb = clause.word.is_in(&["break", "breaks"]);
        let is_listed_as_fixed = matches!(self.labels.kind, Some((Kind::Fix, KindSource::Section, _)));
        let is_a_report = self.entry.ticket.is_some() || (is_listed_as_fixed && is_a_verb);
        let is_a_label = (clause.is_closed() && !is_a_verb) || !clause.phrase.contains(char::is_lowercase);
        let starts_with_a_verb = self.verb.is_some() && !self.first_word.eq_ignore_ascii_case("new");
        let tells_of_a_change = starts_with_a_verb || has(clause.before, &["this", "now", "longer"]);
        is_a_report && clause.word.sentence == 0 && !is_a_label && !tells_of_a_change
    }

    /// In a breaking change "remove" nearly always means an interface, and in a change to tests nearly never.
    fn needed_exposure(&self) -> Exposure {
        let Labels { breaking, deprecations, lists_both, component, is_internal, .. } = self.labels;
        let warning = breaking.or(deprecations).or(lists_both).or(self.says(Warning::Breaking));
        let is_internal = is_internal
            || [Kind::Docs, Kind::Test, Kind::Dependency].into_iter().any(|kind| self.is_labelled(kind))
            || component.unwrap_or_default().split(',').any(|name| is_one_of(name.trim(), INTERNAL_COMPONENTS));
        if self.entry.is_breaking || warning.is_some() {
            Exposure::Doubtful
        } else if is_internal || upkeep(self.passage).is_some() {
            Exposure::Support
        } else if matches!(self.labels.kind, Some((Kind::Cleanup | Kind::Performance, KindSource::Tag, _))) {
            Exposure::Interface
        } else if self.passage.is_title {
            Exposure::Named
        } else {
            Exposure::Code
        }
    }

    fn is_labelled(&self, kind: Kind) -> bool {
        self.labels.kind.is_some_and(|(labelled, ..)| labelled == kind)
    }

    /// The id of an advisory that it names.
    pub fn advisory(&self) -> Option<&'a str> {
        self.entry.refs.iter().find(|found| found.kind.is_advisory()).map(|found| found.key.as_str())
    }

    /// The words that give this warning.
    pub fn says(&self, warning: Warning) -> Option<&'a str> {
        self.findings.iter().find(|finding| finding.verdict == warning).map(|finding| finding.clause.quote())
    }

    /// The words that remove clutter, if nothing else goes.
    pub fn tidying(&self) -> Option<&'a str> {
        self.says(Warning::Tidying).filter(|_| self.removal().is_none())
    }

    /// The words that remove something which users rely on.
    pub fn removal(&self) -> Option<&'a str> {
        let found = self.findings.iter().find(|finding| matches!(finding.verdict, Warning::Removal(_)));
        found.map(|finding| finding.clause.quote())
    }
}

/// "Fixes #12 -- add a horn" closes an issue, and only its second verb says how.
fn after_closed_issue(text: &str) -> &str {
    let Some((verb, rest)) = text.split_once(" #") else { return text };
    let rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
    let is_a_feature = starts_with_phrase(rest, &["add", "added", "adds", "implement", "implemented", "support"])
        && !words(rest).nth(1).is_some_and(|word| is_one_of(word, &["back", "missing"]));
    if is_a_feature && is_one_of(verb, &["fix", "fixes", "fixed", "closes", "resolves"]) { rest } else { text }
}
