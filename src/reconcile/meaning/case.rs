//! All that the rules for kinds and flags know of one entry.

use super::grammar::{Clause, Finding, Passage, Voice, has};
use super::section::Section;
use super::tags::Tags;
use super::warnings::{self, Exposure, Warning};
use crate::model::{Entry, Kind, Origin};
use crate::parse::text::{is_one_of, words};
use crate::parse::vocabulary::is_verb;

const INTERNAL_COMPONENTS: &[&str] = &[
    "ci", "build", "tools", "test", "tests", "doc", "docs", "meta", "benchmark", "benchmarks", "deps", "chore", "src",
    "e2e", "examples", "cleanup", "maint", "travis", "appveyor", "circleci", "github actions", "sample", "bench",
];

pub struct Case<'a> {
    pub entry: &'a Entry,
    /// `Other` until the rules for kinds have decided.
    pub kind: Kind,
    pub section: Section<'a>,
    pub tags: Tags<'a>,
    /// The text after its tags.
    pub untagged: &'a str,
    pub passage: &'a Passage<'a>,
    /// What its words warn of, without what its section, its tags or its origin speak against.
    pub findings: Vec<Finding<'a, Warning>>,
}

impl<'a> Case<'a> {
    pub fn new(entry: &'a Entry, section: Section<'a>, passage: &'a Passage<'a>) -> Self {
        let (tags, untagged) = Tags::read(&entry.text, &entry.raw);
        let findings = warnings::RULES.findings(passage).collect();
        let mut case = Self { entry, kind: Kind::Other, section, tags, untagged, passage, findings };
        let needed = case.needed_exposure();
        let counts = |Finding { verdict, clause, .. }: &Finding<Warning>| match *verdict {
            Warning::Removal(exposure) | Warning::PlannedRemoval(exposure) => exposure >= needed,
            // A title such as "Ubuntu 20.04 is deprecated" gives the reason for a chore.
            Warning::Deprecation if case.is_title() && clause.voice == Some(Voice::Passive) => {
                has(clause.helpers, &["now", "been"]) || clause.sentence_has(&["favor", "favour"])
            }
            Warning::Breaking => !case.reports_a_fault(clause),
            _ => true,
        };
        case.findings = case.findings.iter().copied().filter(counts).collect();
        case
    }

    /// Notes that are made from a tracker keep the titles of bug reports. In "LAMP-1 The cache may break builds", what
    /// breaks is the fault and not its fix. A label still counts there.
    fn reports_a_fault(&self, clause: &Clause) -> bool {
        let is_a_fix = matches!(self.section.kind, Some((Kind::Fix, _)));
        let is_a_verb = clause.word.is_in(&["break", "breaks"]);
        let is_a_report = self.entry.ticket.is_some() || (is_a_fix && is_a_verb);
        let is_a_label = (clause.is_closed() && !is_a_verb) || !clause.phrase.contains(char::is_lowercase);
        let tells_of_a_change = is_verb(self.first_word()) || has(clause.before, &["this", "now", "longer"]);
        is_a_report && clause.word.sentence == 0 && !is_a_label && !tells_of_a_change
    }

    /// In a breaking change "remove" nearly always means an interface, and in a change to tests nearly never.
    fn needed_exposure(&self) -> Exposure {
        let Section { breaking, deprecations, lists_both, .. } = self.section;
        let is_internal = self.section.is_internal
            || [self.section.kind, self.tags.kind]
                .iter()
                .any(|kind| matches!(kind, Some((Kind::Docs | Kind::Test | Kind::Dependency, _))))
            || self.component().unwrap_or_default().split(',').any(|name| is_one_of(name.trim(), INTERNAL_COMPONENTS));
        let warning = breaking.or(deprecations).or(lists_both).or(self.tags.breaking);
        if self.entry.is_breaking || warning.or(self.says(Warning::Breaking)).is_some() {
            Exposure::Doubtful
        } else if is_internal {
            Exposure::Support
        } else if self.tag_of(Kind::Cleanup).is_some() {
            Exposure::Interface
        } else if self.is_title() {
            Exposure::Named
        } else {
            Exposure::Code
        }
    }

    /// A commit's title is written for developers, and tells of private code as often as not.
    pub fn is_title(&self) -> bool {
        self.entry.origin == Origin::Commits
    }

    pub fn first_word(&self) -> &'a str {
        words(self.untagged).next().unwrap_or_default()
    }

    pub fn component(&self) -> Option<&'a str> {
        self.entry.component.as_deref().or(self.tags.component)
    }

    /// The tag that names this kind.
    pub fn tag_of(&self, kind: Kind) -> Option<&'a str> {
        self.tags.kind.filter(|(tagged, _)| *tagged == kind).map(|(_, tag)| tag)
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
