//! Makes entries of what was merged, for releases that have no notes.

use rustc_hash::FxHashSet;

use super::arrivals::Arrivals;
use super::{History, message};
use crate::forge::link;
use crate::model::{AuthorSource, Entry, Ref, RefKind};
use crate::parse::advisories_in;

impl History {
    /// For each tag, what it brought that is worth an entry.
    pub fn merged_by_tag(&self, arrivals: &Arrivals) -> Vec<Vec<usize>> {
        let mut by_tag = vec![Vec::new(); self.tags.len()];
        for merged in (0..self.log.merged.len()).filter(|&merged| self.is_worth_an_entry(merged)) {
            arrivals.of(&self.log.merged[merged].span).into_iter().for_each(|tag| by_tag[tag].push(merged));
        }
        by_tag
    }

    /// What HEAD has and no release does.
    pub fn unreleased_entries(&self) -> Vec<Entry> {
        let is_unreleased = |&merged: &usize| self.log.merged[merged].span.is_empty() && self.is_worth_an_entry(merged);
        self.entries(&(0..self.log.merged.len()).filter(is_unreleased).collect::<Vec<_>>())
    }

    /// The entries of one release, the oldest first. A change that it got by two ways has one.
    pub fn entries(&self, merged: &[usize]) -> Vec<Entry> {
        let mut seen = FxHashSet::default();
        let distinct = merged.iter().rev().filter(|&&merged| seen.insert(self.copies.originals[merged]));
        distinct.zip(1..).map(|(&merged, line)| Entry { line, ..self.entry(merged) }).collect()
    }

    pub fn is_worth_an_entry(&self, merged: usize) -> bool {
        !self.log.merged[merged].is_routine && self.is_in_folder(merged)
    }

    pub fn entry(&self, index: usize) -> Entry {
        let merged = &self.log.merged[index];
        let text = self.title_of(index).to_owned();
        let refs = [vec![self.reference_to(index)], advisories_in(&text)].concat();
        Entry {
            raw: match refs[0].kind {
                RefKind::Commit => text.clone(),
                _ if self.log.messages[merged.commit].is_merge_request => format!("{text} (!{})", refs[0].key),
                _ => format!("{text} (#{})", refs[0].key),
            },
            is_breaking: self.log.commits_of(merged).any(|commit| message::is_breaking(&self.log.commits[commit])),
            authors: self.author_of(index).map(str::to_owned).into_iter().collect(),
            author_source: AuthorSource::Git,
            text,
            refs,
            ..Entry::default()
        }
    }

    /// Old merges have no title, and then their first commit's has to do.
    pub fn title_of(&self, merged: usize) -> &str {
        let merged = &self.log.merged[merged];
        let title = |commit: usize| self.log.messages[commit].title.as_str();
        let has_none = self.log.is_merge(merged.commit) && title(merged.commit).starts_with("Merge pull request #");
        title(*merged.work.first().filter(|_| has_none).unwrap_or(&merged.commit))
    }

    /// By its number, or by its hash where it has none or the number leads to something else.
    pub fn reference_to(&self, merged: usize) -> Ref {
        let commit = self.log.merged[merged].commit;
        let message = &self.log.messages[commit];
        let leads_here = |&number: &u32| {
            self.index
                .pull_request(number)
                .is_some_and(|found| self.copies.originals[found] == self.copies.originals[merged])
        };
        let (kind, key) = match message.number.filter(leads_here) {
            Some(number) => (RefKind::Pr, number.to_string()),
            None => (RefKind::Commit, self.log.commits[commit].hash.clone()),
        };
        let reference = Ref { kind, repo: None, key, url: None, is_own: true };
        let url = self.url.as_deref().and_then(|url| match kind {
            RefKind::Pr if message.is_merge_request => Some(format!("{url}/-/merge_requests/{}", reference.key)),
            _ => link(url, &reference),
        });
        Ref { url, ..reference }
    }
}
