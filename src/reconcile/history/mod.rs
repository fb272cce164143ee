//! What a repository's commits tell: what was merged, by whom, and which releases hold it. Pure.
//!
//! `graph` finds the releases that descend from each commit, `merged` groups commits into pull requests, and `copies`
//! follows their backports. A release *holds* a change if it descends from it or from a copy of it.

mod arrivals;
mod citations;
mod copies;
mod entries;
mod graph;
mod index;
mod merged;
pub mod message;
mod records;
mod routine;
mod span;

use std::cmp::Reverse;

use chrono::{DateTime, NaiveDate};
use rustc_hash::FxHashMap;

pub use self::arrivals::Arrivals;
pub use self::citations::Listing;
use self::copies::Copies;
use self::graph::Graph;
use self::index::Index;
use self::merged::Merged;
use self::message::Message;
pub use self::routine::Routine;
pub use self::span::Span;
use super::people::{Names, People};
use super::tags::Tag;
use crate::forge;
use crate::model::snapshot::{Commit, Signature, Snapshot};
use crate::names::is_bot;

pub struct History {
    pub repository: String,
    pub url: Option<String>,
    /// In version order. A `Span` has indexes into these.
    pub tags: Vec<Tag>,
    /// Each tag's commit.
    pub tagged: Vec<usize>,
    pub log: Log,
    pub index: Index,
    pub copies: Copies,
    pub names: Names,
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
            Some((Tag { date: tag.date.or_else(|| day_of(&commits[commit])), ..tag }, commit))
        };
        let (tags, tagged): (Vec<Tag>, Vec<usize>) = tags.into_iter().filter_map(with_commit).unzip();
        let graph = Graph::new(&commits, head.and_then(|hash| places.get(hash.as_str()).copied()), &tagged);

        let message = |(index, commit)| if graph.has(index) { Message::of(commit) } else { Message::default() };
        let messages: Vec<Message> = commits.iter().enumerate().map(message).collect();
        let merged::Grouping { merged, merged_of } = merged::group(&commits, &messages, &graph, &routine);
        let log = Log { commits, messages, graph, merged, merged_of };
        let index = Index::new(&log);
        let copies = Copies::find(&log, &index);
        let names = name_people(&signatures, &log, &copies, url.as_deref());
        Self { repository: package.repository, url, tags, tagged, log, index, copies, names }
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// The releases that descend from a tag, with its own.
    pub fn descendants_of(&self, tag: usize) -> &Span {
        &self.log.graph.spans[self.tagged[tag]]
    }

    /// Each other name of a person, with the name that shows for them.
    pub fn aliases(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.aliases.iter().map(|(alias, shown)| (alias.as_str(), shown.as_str()))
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

    pub fn name_of(&self, commit: usize) -> &str {
        &self.names.shown[self.log.commits[commit].author]
    }

    /// A robot's backport belongs to the original's author.
    pub fn author_of(&self, merged: usize) -> Option<&str> {
        let writer =
            |merged| self.log.main_commit(merged, |commit| self.name_of(commit)).map(|commit| self.name_of(commit));
        let own = writer(merged);
        own.filter(|name| !is_bot(name))
            .or_else(|| writer(self.copies.originals[merged]))
            .or(own)
            .filter(|name| !name.is_empty())
    }
}

impl Log {
    pub fn is_merge(&self, commit: usize) -> bool {
        self.commits[commit].parents.len() > 1
    }

    /// Its work, and its merge if it has one.
    pub fn commits_of<'a>(&self, merged: &'a Merged) -> impl Iterator<Item = usize> + use<'a> {
        merged.work.iter().copied().chain(Some(merged.commit).filter(|&commit| self.is_merge(commit)))
    }

    /// Puts an original before its copies: what HEAD has, and then what landed first.
    pub fn seniority(&self, commit: usize) -> impl Ord + use<'_> {
        (!self.graph.is_in_head(commit), self.commits[commit].committed_at, &self.commits[commit].hash)
    }

    /// The first commit of whoever wrote most of what was merged. It is never a merge, whose author only pressed a button.
    pub fn main_commit<'a>(&self, merged: usize, name_of: impl Fn(usize) -> &'a str) -> Option<usize> {
        let Merged { work, commit, .. } = &self.merged[merged];
        if work.len() <= 1 {
            let tip = self.commits[*commit].parents.get(1).filter(|&&tip| !self.is_merge(tip));
            return work.first().or(tip).copied();
        }
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        work.iter().for_each(|&commit| *counts.entry(name_of(commit)).or_default() += 1);
        work.iter().copied().min_by_key(|&commit| (is_bot(name_of(commit)), Reverse(counts[name_of(commit)])))
    }
}

fn name_people(signatures: &[Signature], log: &Log, copies: &Copies, url: Option<&str>) -> Names {
    let mut people = People::new(signatures);
    // Without the repository's owner, its own branches cannot be told from forks.
    if let Some(own_owner) = url.and_then(forge::split).and_then(|(_, path)| path.split('/').next()) {
        let from_fork = |index: usize| {
            let owner = log.messages[log.merged[index].commit].fork_owner.as_deref()?;
            let commit = log.main_commit(index, |commit| &signatures[log.commits[commit].author].name)?;
            // A backport comes from the fork of someone other than its author.
            let is_new_work = copies.originals[index] == index && copies.original_commits[commit] == commit;
            let (author, is_own) = (log.commits[commit].author, owner.eq_ignore_ascii_case(own_owner));
            (is_new_work && !is_own && !is_bot(owner) && !is_bot(&signatures[author].name)).then_some((author, owner))
        };
        people.learn_handles(&(0..log.merged.len()).filter_map(from_fork).collect::<Vec<_>>());
    }
    people.into_names(signatures, &log.commits)
}

/// In the committer's own time zone.
pub fn day_of(commit: &Commit) -> Option<NaiveDate> {
    let moment = DateTime::from_timestamp(commit.committed_at.saturating_add(commit.zone.saturating_mul(60)), 0)?;
    Some(moment.date_naive())
}
