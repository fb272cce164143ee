//! What a repository's commits tell: what was merged, by whom, and which releases hold it. Pure.
//!
//! `graph` finds the releases that descend from each commit, `merged` groups commits into pull requests, and `copies`
//! follows their backports. A release *holds* a change if it descends from it or from a copy of it.

mod advisories;
mod arrivals;
mod authors;
mod copies;
mod entries;
mod graph;
mod index;
mod merged;
pub mod message;
mod reverts;
mod routine;
mod span;

use rustc_hash::FxHashMap;

pub use self::arrivals::Arrivals;
use self::authors::Writer;
pub use self::copies::Copies;
use self::graph::Graph;
use self::index::Index;
use self::merged::Merged;
use self::message::Message;
use self::reverts::Reverts;
pub use self::routine::Routine;
pub use self::span::Span;
use super::people::People;
use super::tags::Tag;
use crate::forge::{self, Page};
use crate::model::snapshot::{ChangedCode, Commit, Snapshot};
use crate::model::{Fact, Reason};
use crate::parallel;

pub struct History {
    pub repository: String,
    pub url: Option<String>,
    /// How the addresses of its commits and of its pull requests start.
    pages: Option<(String, String)>,
    /// In version order. A `Span` has indexes into these.
    pub tags: Vec<Tag>,
    /// Each tag's commit.
    pub tagged: Vec<usize>,
    pub log: Log,
    pub index: Index,
    pub copies: Copies,
    pub people: People,
    reverts: Reverts,
    /// For each thing merged.
    writers: Vec<Writer>,
}

/// The commits, and what follows from each one alone or from their parents. `usize`s are indexes into these lists.
pub struct Log {
    pub commits: Vec<Commit>,
    pub messages: Vec<Message>,
    pub graph: Graph,
    pub merged: Vec<Merged>,
    /// For each commit, what it is part of. None for a plain merge.
    pub merged_of: Vec<Option<usize>>,
}

impl History {
    pub(super) fn new(snapshot: Snapshot, tags: Vec<Tag>) -> Self {
        let routine = Routine::new(&snapshot);
        let Snapshot { package, url, head, signatures, commits, .. } = snapshot;
        let places: FxHashMap<&str, usize> = commits.iter().map(|commit| commit.hash.as_str()).zip(0..).collect();
        // A tag may point at something other than a commit, or at one outside the stretch that was read.
        let with_commit = |tag: Tag| {
            let commit = *places.get(tag.commit_hash.as_str())?;
            Some((tag, commit))
        };
        let (tags, tagged): (Vec<Tag>, Vec<usize>) = tags.into_iter().filter_map(with_commit).unzip();
        let graph = Graph::new(&commits, head.and_then(|hash| places.get(hash.as_str()).copied()), &tagged);

        let log = Log::new(commits, graph, &routine);
        let index = Index::new(&log);
        let copies = Copies::find(&log, &index);
        let (reverts, people) = parallel::join(
            || Reverts::find(&log, &index, &copies),
            || People::find(signatures, &log, &copies, url.as_deref(), &package),
        );
        let writers = authors::writers(&log, &copies, &people);
        let pages =
            url.as_deref().and_then(|url| forge::pages(url, Page::Commit).zip(forge::pages(url, Page::PullRequest)));
        Self { repository: package.repository, url, pages, tags, tagged, log, index, copies, people, reverts, writers }
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The releases that descend from a tag, with its own.
    pub fn descendants_of(&self, tag: usize) -> &Span {
        &self.log.graph.spans[self.tagged[tag]]
    }

    /// Among the tags for whose indexes `counts` is true.
    pub fn arrivals(&self, counts: impl Fn(usize) -> bool) -> Arrivals<'_> {
        let counted = (0..self.tags.len()).filter(|&tag| counts(tag));
        let release = |tag: usize| {
            let series = self.tags[tag].version.series.as_deref();
            arrivals::Release { tag, series, descendants: self.descendants_of(tag) }
        };
        Arrivals::new(counted.map(release).collect())
    }

    pub fn is_in_folder(&self, merged: usize) -> bool {
        self.log.commits_of(&self.log.merged[merged]).any(|commit| self.log.commits[commit].is_in_folder)
    }

    /// The revert that took it back, unless that was itself reverted.
    pub fn reverted_by(&self, merged: usize) -> Option<usize> {
        self.reverts.reverted_by[merged]
    }

    /// What was reverted, each with its revert. What came back under the same title is left out.
    pub fn withdrawals(&self) -> &[(usize, usize)] {
        &self.reverts.withdrawals
    }

    /// It is a change or its revert, and no release has the one without the other.
    pub fn is_cancelled(&self, merged: usize) -> bool {
        self.reverts.is_cancelled[merged]
    }

    /// Why it is one change with its original. None for an original.
    pub fn copy_reason(&self, merged: usize) -> Option<Reason> {
        let original = Some(self.copies.originals[merged]).filter(|&original| original != merged)?;
        let rule = self.copies.rules.get(&merged).or(self.copies.rules.get(&original))?;
        let [copy, original] = [merged, original].map(|merged| self.reference_to(merged).label());
        Some(Reason { fact: Fact::Change, rule, evidence: format!("{copy} is a copy of {original}") })
    }
}

impl Log {
    pub fn is_merge(&self, commit: usize) -> bool {
        self.commits[commit].parents.len() > 1
    }

    pub fn message_of(&self, merged: usize) -> &Message {
        &self.messages[self.merged[merged].commit]
    }

    /// A merge without a title takes that of the commit that says most.
    fn title_of(&self, merged: usize) -> &str {
        &self.messages[self.merged[merged].titled_by].title
    }

    /// The code that it changes, if its title tells of no work and it does some all the same.
    fn untold_work(&self, merged: usize) -> Option<&ChangedCode> {
        let Merged { commit, is_routine, .. } = self.merged[merged];
        self.commits[commit].changed_code.as_ref().filter(|changed| !is_routine && changed.count > 0)
    }

    /// Its work, and its merge if it has one.
    pub fn commits_of<'a>(&self, merged: &'a Merged) -> impl Iterator<Item = usize> + use<'a> {
        merged.work.iter().copied().chain(Some(merged.commit).filter(|&commit| self.is_merge(commit)))
    }

    /// Puts an original before its copies: what HEAD has, and then what landed first.
    pub fn seniority(&self, commit: usize) -> impl Ord + use<'_> {
        (!self.graph.is_in_head(commit), self.commits[commit].committed_at, &self.commits[commit].hash)
    }
}
