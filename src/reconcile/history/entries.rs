//! Makes entries of what was merged, for releases that have no notes.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::History;
use super::arrivals::Arrivals;
use super::message::closed_in;
use crate::forge::{self, Page};
use crate::model::snapshot::{ChangedCode, Commit};
use crate::model::{AuthorSource, Entry, Fact, Ref, RefKind};
use crate::reconcile::warnings_in;

/// A number that comes again after so long is of a new count, as when a repository has moved.
const SECONDS_TO_A_NEW_COUNT: u64 = 365 * 24 * 60 * 60;
/// How many files an entry names, where its commit does not say what it did.
const MAX_NAMED_FILES: usize = 3;

impl History {
    /// For each tag, what it brought that is worth an entry.
    pub fn merged_by_tag(&self, arrivals: &Arrivals) -> Vec<Vec<usize>> {
        let mut by_tag = vec![Vec::new(); self.tags.len()];
        for merged in (0..self.log.merged.len()).filter(|&merged| self.is_worth_an_entry(merged)) {
            let (own, with_copies) = (&self.log.merged[merged].span, &self.copies.spans[merged]);
            // The release before may have a copy, as when commits were rebased after they were tagged.
            let is_new = |&tag: &usize| own == with_copies || !arrivals.is_inherited_by(tag, &with_copies.without(own));
            arrivals.of(own).into_iter().filter(is_new).for_each(|tag| by_tag[tag].push(merged));
        }
        by_tag
    }

    /// What HEAD has and no release does.
    pub fn unreleased(&self) -> Vec<usize> {
        let is_unreleased = |&merged: &usize| self.log.merged[merged].span.is_empty() && self.is_worth_an_entry(merged);
        (0..self.log.merged.len()).filter(is_unreleased).collect()
    }

    /// The entries of one release, the oldest first. A change that it got by two ways has one, and one that it
    /// takes back again has none.
    pub fn entries(&self, merged: &[usize]) -> Vec<Entry> {
        let mut seen = FxHashSet::default();
        let standing = merged.iter().rev().filter(|&&merged| !self.is_cancelled(merged));
        let distinct = standing.filter(|&&merged| seen.insert(self.copies.originals[merged]));
        distinct.zip(1..).map(|(&merged, line)| Entry { line, ..self.entry(merged) }).collect()
    }

    pub fn is_worth_an_entry(&self, merged: usize) -> bool {
        !self.log.merged[merged].is_routine && self.is_in_folder(merged)
    }

    /// Its title, and below that what its messages warn of.
    pub fn entry(&self, merged: usize) -> Entry {
        // "Revert "Revert …"" says less than what it brings back.
        let told = self.reverts.restored[merged].unwrap_or(merged);
        let reference = self.reference_to(merged);
        let mut entry = Entry {
            text: self.title_of(told).to_owned(),
            authors: self.author_of(merged).map(str::to_owned).into_iter().collect(),
            co_authors: self.co_authors_of(merged),
            author_source: AuthorSource::Git,
            ..Entry::default()
        };
        if let Some(changed) = self.log.untold_work(told) {
            entry.text = format!("{} (changes {})", entry.text, list_of(changed)).trim_start().to_owned();
        }
        entry.raw = match reference.kind {
            RefKind::Commit => entry.text.clone(),
            _ if self.log.message_of(merged).is_merge_request => format!("{} (!{})", entry.text, reference.key),
            _ => format!("{} (#{})", entry.text, reference.key),
        };
        let advisories = self.advisories_of(told);
        let fixes = advisories.iter().filter(|found| found.reference.is_own && found.is_in_body);
        for line in self
            .warnings_of(told)
            .iter()
            .map(String::as_str)
            .chain(fixes.map(|found| found.words.trim_start_matches(['*', '-', ' '])))
        {
            if !entry.text.contains(line) {
                entry.text.extend(["\n", line]);
                entry.raw.extend(["\n", line]);
            }
        }
        for author in &entry.authors {
            entry.reasons.add(Fact::Authors, self.writers[merged].rule, author);
        }
        entry.refs = [vec![reference], self.issues_closed_by(merged)].concat();
        entry.refs.extend(advisories.into_iter().map(|found| found.reference));
        entry
    }

    pub fn title_of(&self, merged: usize) -> &str {
        self.log.title_of(merged)
    }

    /// What its commits warn of. Robots only quote other projects, and a commit that it takes back counts for nothing.
    fn warnings_of(&self, merged: usize) -> Vec<String> {
        let found = &self.log.merged[merged];
        let counts = |&commit: &usize| !self.reverts.is_taken_back_at_once(commit) && !self.is_by_a_robot(commit);
        let of_commit = |commit: usize| {
            let Commit { subject, warnings, .. } = &self.log.commits[commit];
            let is_inside = commit != found.titled_by && self.log.messages[commit].title != self.title_of(merged);
            [if is_inside && !self.log.is_merge(commit) { warnings_in(subject) } else { Vec::new() }, warnings.clone()]
                .concat()
        };
        self.log.commits_of(found).filter(counts).flat_map(of_commit).collect()
    }

    /// Those that its title closes. They are not its own, since a number in a subject may also be a pull request's.
    fn issues_closed_by(&self, merged: usize) -> Vec<Ref> {
        let issue = |number: u32| {
            let url = self.url.as_deref().and_then(|url| forge::address(url, Page::Issue, &number.to_string()));
            Ref { kind: RefKind::Issue, repo: None, key: number.to_string(), url, is_own: false }
        };
        let closed: BTreeSet<u32> = closed_in(self.title_of(merged)).collect();
        closed.into_iter().filter(|&number| Some(number) != self.log.message_of(merged).number).map(issue).collect()
    }

    /// By its number, or by its hash where it has none or the number leads to something else.
    pub fn reference_to(&self, merged: usize) -> Ref {
        let commit = self.log.merged[merged].commit;
        let message = &self.log.messages[commit];
        let is_the_same = |found: usize| self.copies.originals[found] == self.copies.originals[merged];
        let time_of = |merged: usize| self.log.commits[self.log.merged[merged].commit].committed_at;
        let is_long_ago = |found: usize| time_of(found).abs_diff(time_of(merged)) > SECONDS_TO_A_NEW_COUNT;
        let leads_here = |&number: &u32| {
            self.index.pull_request(number).is_some_and(|found| is_the_same(found) || is_long_ago(found))
        };
        let (kind, key) = match message.number.filter(leads_here) {
            Some(number) => (RefKind::Pr, number.to_string()),
            None => (RefKind::Commit, self.log.commits[commit].hash.clone()),
        };
        let url = self.url.as_ref().zip(self.pages.as_ref()).map(|(url, (commits, pull_requests))| match kind {
            RefKind::Commit => [commits.as_str(), &key].concat(),
            // The message shows that this is GitLab, whatever its host is called.
            _ if message.is_merge_request => format!("{url}/-/merge_requests/{key}"),
            _ => [pull_requests.as_str(), &key].concat(),
        });
        Ref { kind, repo: None, key, url, is_own: true }
    }
}

fn list_of(changed: &ChangedCode) -> String {
    let names = changed.paths.iter().take(MAX_NAMED_FILES).filter_map(|path| path.rsplit('/').next());
    let named = names.collect::<Vec<_>>().join(", ");
    match changed.count.saturating_sub(MAX_NAMED_FILES) {
        0 => named,
        others => format!("{named} and {others} more"),
    }
}
