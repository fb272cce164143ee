//! Makes a version's entries from its witnesses, and works out what those do not spell out.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::assign_keys;
use super::history::History;
use super::links::{Git, Link};
use super::meaning::{assign_topics, classify, classify_all};
use super::people::Aliases;
use super::releases::{Plan, Witness};
use super::settings::{Correction, Settings};
use crate::digest::digest_of;
use crate::model::{AuthorSource, Entry, Fact, KindSource, Origin, Ref, RefKind, Release};
use crate::parse::keep_first;
use crate::version::Scheme;
use crate::{forge, symbols};

/// A version's entries, and what else its notes say.
pub struct Content {
    pub release: Release,
    /// One for each entry. None if the version stays as it is stored.
    pub details: Option<Vec<Details>>,
}

impl Content {
    pub fn entries(&self) -> impl Iterator<Item = (&Entry, &Details)> {
        static OF_A_STORED_ENTRY: Details = Details { witness: None, links: Vec::new(), digest: 0 };
        self.release.entries.iter().zip(self.details.iter().flatten().chain(std::iter::repeat(&OF_A_STORED_ENTRY)))
    }

    /// An entry that git gives to a release with written notes.
    pub fn add_beside_the_notes(&mut self, entry: Entry, link: Link) {
        let Some(details) = &mut self.details else { return };
        self.release.entries.push(Entry { origin: Origin::Commits, line: self.release.line, ..entry });
        details.push(Details { links: vec![link], ..Details::default() });
    }
}

#[derive(Debug, Default)]
pub struct Details {
    /// None for an entry that is made of commits.
    pub witness: Option<Witness>,
    pub links: Vec<Link>,
    /// Of all that is stored of the entry, but for its line.
    pub digest: i64,
}

/// The entries of outranked claims, by their version's base key and their pull request.
pub struct SecondOpinions<'a>(FxHashMap<(&'a str, &'a str), &'a Entry>);

impl<'a> SecondOpinions<'a> {
    pub fn of(releases: &'a [Release]) -> Self {
        let entries = releases.iter().rev().flat_map(|release| release.entries.iter().map(move |it| (release, it)));
        let keyed =
            entries.filter_map(|(release, it)| Some(((release.version.base_key(), only_pull_request(it)?), it)));
        Self(keyed.collect())
    }

    /// Adds what another witness says of the same pull request, and this entry does not.
    fn fill_in(&self, entry: &mut Entry, base_key: &str) {
        const RULE: &str = "another witness of this pull request";
        let Some(&other) = only_pull_request(entry).and_then(|number| self.0.get(&(base_key, number))) else { return };
        if entry.sigs.is_empty() && !other.sigs.is_empty() {
            entry.sigs.clone_from(&other.sigs);
            entry.reasons.add(Fact::Sigs, RULE, other.sigs.join(", "));
        }
        if entry.authors.is_empty() && !other.authors.is_empty() {
            entry.authors.clone_from(&other.authors);
            entry.reasons.add(Fact::Authors, RULE, other.authors.join(", "));
        }
        let mut other = other.clone();
        classify(&mut other);
        if entry.kind_source >= KindSource::Text && other.kind_source < KindSource::Text {
            (entry.kind, entry.kind_source) = (other.kind, other.kind_source);
            entry.reasons.add(Fact::Kind, RULE, other.kind.name());
        }
        if other.is_breaking && !entry.is_breaking {
            entry.is_breaking = true;
            entry.reasons.add(Fact::Breaking, RULE, other.text);
        }
    }
}

fn only_pull_request(entry: &Entry) -> Option<&str> {
    let own = entry.refs.iter().filter(|found| found.is_own && found.kind == RefKind::Pr && found.repo.is_none());
    Some(&own.exactly_one().ok()?.key)
}

/// Joins what the witnesses of the version at `index` say, and reads it. `parts` has a release for each witness.
pub fn read(plan: &Plan, index: usize, parts: Vec<Release>, opinions: &SecondOpinions, git: Option<&Git>) -> Content {
    let version = &plan.versions[index];
    let (mut release, mut details) = (Release::new(version.row.version.clone(), version.row.line), Vec::new());
    if let Some((commits, history)) = version.commits.as_ref().zip(plan.history.as_ref()) {
        for (merged, line) in history.standing(&commits.merged).zip(1..) {
            let mut entry = Entry { line, ..history.entry(merged) };
            entry.reasons.add(Fact::Link, "the entry is made of this commit", &history.log.commit_of(merged).hash);
            release.entries.push(entry);
            details.push(Details { links: vec![Link::to(merged)], ..Details::default() });
        }
    }
    for (part, &witness) in parts.into_iter().zip(&version.witnesses) {
        details.extend(part.entries.iter().map(|_| Details { witness: Some(witness), ..Details::default() }));
        release.add_to_summary(&part.summary);
        release.entries.extend(part.entries.into_iter().map(|entry| Entry { origin: part.origin, ..entry }));
        release.contributors.extend(part.contributors);
        release.dependency_changes.extend(part.dependency_changes);
    }
    classify_all(&mut release.entries);
    for entry in &mut release.entries {
        // A file alone may not show which repository is its own.
        if let Some(history) = &plan.history {
            entry.refs.iter_mut().for_each(|found| drop(found.repo.take_if(|repo| history.is_own_repository(repo))));
            keep_first(&mut entry.refs, Ref::label);
        }
        opinions.fill_in(entry, version.row.version.base_key());
        entry.symbols = symbols::named_in(entry);
    }
    git.into_iter().for_each(|git| git.link_all(&mut release.entries, &mut details, index));
    Content { release, details: Some(details) }
}

/// What is known once all of a project's entries are read. The user's word comes last, and wins.
pub struct Finisher<'a> {
    pub settings: &'a Settings,
    pub corrections: Vec<&'a Correction>,
    pub aliases: Aliases,
    pub scheme: Scheme,
    pub history: Option<&'a History>,
    /// The address that bare references link to.
    pub repository: Option<String>,
}

impl Finisher<'_> {
    pub fn finish(&self, Content { release, details }: &mut Content) {
        let Some(details) = details else { return };
        let is_here = |own: &&Correction| own.reference.is_some() || own.matches_version(&release.version, self.scheme);
        let corrections: Vec<&Correction> = self.corrections.iter().copied().filter(is_here).collect();
        for (entry, details) in release.entries.iter_mut().zip(&*details) {
            let has_an_author =
                |link: &Link| !link.is_by_words && self.history.and_then(|it| it.author_of(link.merged)).is_some();
            if entry.credits_its_committer && details.links.iter().any(has_an_author) {
                entry.authors.clear();
            }
            // A written credit wins.
            let is_open = entry.authors.is_empty() || entry.author_source == AuthorSource::Git;
            if let Some(history) = self.history.filter(|_| is_open) {
                details.links.iter().for_each(|link| link.credit(entry, history));
            }
            self.finish_entry(entry, &corrections);
        }
        self.aliases.rename(&mut release.contributors);
        assign_keys(&mut release.entries, &|name| self.is_bot(name));
        for (entry, details) in release.entries.iter_mut().zip(details) {
            let line = std::mem::take(&mut entry.line);
            (details.digest, entry.line) = (digest_of(&*entry), line);
        }
    }

    /// The entry that merged work would have, where no note tells of it.
    pub fn entry_of(&self, history: &History, merged: usize) -> Entry {
        let mut entry = history.entry(merged);
        classify(&mut entry);
        let by_reference = self.corrections.iter().copied().filter(|correction| correction.reference.is_some());
        self.finish_entry(&mut entry, &Vec::from_iter(by_reference));
        entry
    }

    /// The people who are known by nothing else, and so are not taken for anyone in another project.
    pub fn first_names(&self) -> FxHashSet<String> {
        let names = self.history.into_iter().flat_map(|history| history.people.first_names());
        names.filter(|name| !self.settings.names_person(name)).map(str::to_owned).collect()
    }

    pub fn is_bot(&self, name: &str) -> bool {
        self.settings.is_bot(name, self.aliases.robots.contains(name))
    }

    fn finish_entry(&self, entry: &mut Entry, corrections: &[&Correction]) {
        for found in entry.refs.iter_mut().filter(|found| found.url.is_none()) {
            found.url = self.repository.as_ref().and_then(|repository| forge::link(repository, found));
        }
        for correction in corrections {
            if correction.matches_text(&entry.text) || entry.refs.iter().any(|found| correction.matches_ref(found)) {
                correction.apply(entry);
            }
        }
        self.aliases.apply(entry);
        assign_topics(entry, &self.settings.topics);
    }
}
