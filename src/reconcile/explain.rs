//! Gathers the reasons behind a project's rows, for `relhist explain`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::changes::Listing;
use super::history::History;
use super::meaning::{classify, explained_event};
use super::releases::{Plan, VersionPlan};
use super::{Listed, Rows};
use crate::model::{Entry, Fact, Reason, Reasons};
use crate::sources::Locator;
use crate::version::Version;

#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// Which files and tags were taken.
    Sources,
    Reference(&'a str),
    Version(&'a str),
    Author(&'a str),
}

pub struct Explanation {
    /// What it is about.
    pub subject: String,
    /// Each with the value that its fact has.
    pub reasons: Vec<(String, Reason)>,
}

/// A project, worked out in full.
pub struct Explainer<'a> {
    pub project: &'a str,
    /// Those of the plan's sources.
    pub locators: Vec<&'a Locator>,
    pub plan: &'a Plan,
    pub listed: &'a Listed<'a>,
    pub rows: &'a Rows<'a>,
}

impl Explainer<'_> {
    /// Empty if the project has no such thing.
    pub fn answer(&self, question: Question) -> Vec<Explanation> {
        match question {
            Question::Sources => vec![self.of_sources()],
            Question::Reference(written) => self.of_reference(written),
            Question::Version(written) => self.of_version(written).into_iter().collect(),
            Question::Author(name) => self.of_author(name).into_iter().collect(),
        }
    }

    fn of_sources(&self) -> Explanation {
        let name = |source: usize, claim: usize| {
            let file = self.plan.sources[source].claims[claim].file.as_ref();
            file.map_or_else(|| self.locators[source].to_string(), ToString::to_string)
        };
        // For each file, how many versions it lists, and to how many it gives entries.
        let mut files: BTreeMap<String, [usize; 2]> = BTreeMap::new();
        for (index, source) in self.plan.sources.iter().enumerate() {
            (0..source.claims.len()).for_each(|claim| files.entry(name(index, claim)).or_default()[0] += 1);
        }
        for witness in self.plan.versions.iter().flat_map(|version| &version.witnesses) {
            files.entry(name(witness.source, witness.claim)).or_default()[1] += 1;
        }
        let of_file = |(file, [listed, won]): (String, [usize; 2])| {
            let rule = if won > 0 { "it lists releases" } else { "other witnesses outrank it" };
            let evidence = format!("{file} gives the notes of {won} of its {listed} versions");
            (if won > 0 { "taken" } else { "passed over" }.to_owned(), Reason { fact: Fact::File, rule, evidence })
        };
        let others = self.plan.reasons.iter().map(|reason| (String::new(), reason.clone()));
        let reasons = files.into_iter().map(of_file).chain(others).collect();
        Explanation { subject: self.project.to_owned(), reasons }
    }

    fn of_version(&self, written: &str) -> Option<Explanation> {
        let key = Version::parse(written, self.plan.scheme)?.sort_key;
        let VersionPlan { row, reasons, .. } = self.plan.versions.iter().find(|own| own.row.version.sort_key == key)?;
        let value = |fact: Fact| match fact {
            Fact::Date => row.date().map(|date| date.to_string()).unwrap_or_default(),
            Fact::Tag => row.tag.clone().map(|(name, _)| name).unwrap_or_default(),
            _ => String::new(),
        };
        Some(Explanation { subject: format!("{} {}", self.project, row.version.text), reasons: valued(reasons, value) })
    }

    fn of_reference(&self, written: &str) -> Vec<Explanation> {
        let listings = &self.rows.listings;
        let work = self.plan.history.as_ref().map_or_else(Vec::new, |history| merged_named(history, written));
        let named = listings.iter().positions(|own| {
            own.entry.refs.iter().any(|found| found.is_named_by(written))
                || own.details.links.iter().any(|link| work.contains(&link.merged))
        });
        let explanations: Vec<Explanation> = named.map(|listing| self.of_entry(listings, listing)).collect();
        if explanations.is_empty() { self.of_merged(work) } else { explanations }
    }

    fn of_entry(&self, listings: &[Listing], index: usize) -> Explanation {
        let version = |listing: usize| &self.plan.versions[listings[listing].release].row.version.text;
        let place = |at: usize| match listings[at].details.witness {
            Some(witness) => self.plan.claim(witness).place_in(self.locators[witness.source], listings[at].entry.line),
            None => format!("the commits of {}", version(at)),
        };
        let (entry, mut reasons) = (listings[index].entry, Reasons::default());
        reasons.add(Fact::File, "where the entry stands", place(index));
        reasons.0.extend(entry.reasons.0.iter().cloned());
        for join in self.rows.joins.iter().filter(|join| join.entries.contains(&index)) {
            let other = join.entries[usize::from(join.entries[0] == index)];
            reasons.add(Fact::Change, join.rule, format!("with the entry of {} in {}", version(other), place(other)));
        }
        let defaults = [
            (Fact::Kind, "no rule gives it a kind"),
            (Fact::Authors, "nobody is credited"),
            (Fact::Change, "no other entry tells of the same work"),
        ];
        for (fact, rule) in defaults {
            let is_credited = fact == Fact::Authors && !entry.authors.is_empty();
            if !is_credited && reasons.0.iter().all(|reason| reason.fact != fact) {
                reasons.add(fact, rule, "");
            }
        }
        let subject = format!("{} {}: {}", self.project, version(index), entry.text.lines().next().unwrap_or_default());
        let mut reasons = valued(&reasons, |fact| value_in(entry, fact));
        for symbol in &entry.symbols {
            let (event, reason) = explained_event(&entry.text, symbol);
            reasons.push((event.map_or_else(|| symbol.clone(), |event| format!("{symbol}: {event}")), reason));
        }
        Explanation { subject, reasons }
    }

    /// For work that no entry names.
    fn of_merged(&self, work: Vec<usize>) -> Vec<Explanation> {
        let Some(history) = &self.plan.history else { return Vec::new() };
        let explain = |merged: usize| {
            let mut entry = history.entry(merged);
            classify(&mut entry);
            entry.reasons.add(Fact::Link, "it is in git, and no entry names it", &history.log.commit_of(merged).hash);
            entry.reasons.0.extend(history.copy_reason(merged));
            let subject = format!("{}: {}", self.project, history.log.title_of(merged));
            Explanation { subject, reasons: valued(&entry.reasons, |fact| value_in(&entry, fact)) }
        };
        work.into_iter().map(explain).collect()
    }

    fn of_author(&self, written: &str) -> Option<Explanation> {
        let written = written.trim().trim_start_matches('@');
        let shown = self.listed.finisher.aliases.shown(written).to_owned();
        let others = self.listed.finisher.aliases.pairs().filter(|(_, own)| own.eq_ignore_ascii_case(&shown));
        let names = others.map(|(alias, _)| alias).chain([shown.as_str()]).sorted().join(", ");

        let mut reasons = Reasons(self.listed.finisher.aliases.reasons_for(written, self.plan.history.as_ref()));
        let listings = &self.rows.listings;
        let is_credited = |own: &&Listing| own.entry.authors.iter().any(|name| name.eq_ignore_ascii_case(&shown));
        let is_committer = self.rows.git.commits.iter().any(|commit| commit.author.eq_ignore_ascii_case(&shown));
        let credits = listings.iter().filter(is_credited).count();
        if credits == 0 && !is_committer && reasons.0.is_empty() {
            return None;
        }
        reasons.add(Fact::Person, "the names that are this person", format!("{names}; credited in {credits} entries"));
        let subject = format!("{}: {shown}", self.project);
        Some(Explanation { subject, reasons: valued(&reasons, |_| shown.clone()) })
    }
}

fn merged_named(history: &History, written: &str) -> Vec<usize> {
    let by_hash = history.log.commit_named(written.trim()).and_then(|commit| history.log.merged_of[commit]);
    let is_named = |&merged: &usize| by_hash == Some(merged) || history.reference_to(merged).is_named_by(written);
    (0..history.log.merged.len()).filter(is_named).collect()
}

fn value_in(entry: &Entry, fact: Fact) -> String {
    match fact {
        Fact::Kind => entry.kind.name().to_owned(),
        Fact::Breaking => u8::from(entry.is_breaking).to_string(),
        Fact::Security => u8::from(entry.is_security).to_string(),
        Fact::Removal => u8::from(entry.is_removal).to_string(),
        Fact::Deprecation => u8::from(entry.is_deprecation).to_string(),
        Fact::Warning => u8::from(entry.is_warning).to_string(),
        Fact::Topic => entry.topics.join("; "),
        Fact::Authors => entry.authors.join("; "),
        Fact::Sigs => entry.sigs.join("; "),
        _ => String::new(),
    }
}

fn valued(reasons: &Reasons, value_of: impl Fn(Fact) -> String) -> Vec<(String, Reason)> {
    reasons.0.iter().map(|reason| (value_of(reason.fact), reason.clone())).collect()
}
