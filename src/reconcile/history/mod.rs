//! What a repository's commits tell: what was merged, by whom, and which releases hold it. Pure.
//!
//! `graph` finds the releases that descend from each commit, `log` groups commits into pull requests, and `copies`
//! follows their backports. A release *holds* a change if it descends from it or from a copy of it.

mod authors;
mod copies;
mod entries;
mod graph;
mod log;
pub mod message;
mod reverts;
mod routine;
mod span;

use self::authors::Writer;
pub use self::copies::{Copies, SIDE_WORDS};
use self::graph::Graph;
pub use self::log::Log;
use self::reverts::Reverts;
pub use self::reverts::{OwnRevert, Presence};
pub use self::routine::Routine;
pub use self::span::Span;
use super::people::People;
use super::tags::Tag;
use crate::model::snapshot::{Commit, Package, Snapshot};
use crate::model::{Fact, Reason};
use crate::{forge, parallel};

pub struct History {
    pub package: Package,
    pub url: Option<String>,
    /// In version order. A `Span` has indexes into these.
    pub tags: Vec<Tag>,
    /// Each tag's commit.
    tagged: Vec<usize>,
    pub log: Log,
    pub copies: Copies,
    pub people: People,
    pub reverts: Reverts,
    /// For each thing merged.
    writers: Vec<Writer>,
}

impl History {
    pub(super) fn new(snapshot: Snapshot, tags: Vec<Tag>) -> Self {
        let (routine, places) = (Routine::new(&snapshot), snapshot.places());
        // A tag may point at something other than a commit, or at one outside the stretch that was read.
        let with_commit = |tag: Tag| {
            let commit = *places.get(tag.commit_hash.as_str())?;
            Some((tag, commit))
        };
        let (tags, tagged): (Vec<Tag>, Vec<usize>) = tags.into_iter().filter_map(with_commit).unzip();
        let head = snapshot.head.as_ref().and_then(|hash| places.get(hash.as_str()).copied());
        let graph = Graph::new(&snapshot.commits, head, &tagged);

        let Snapshot { package, url, signatures, commits, .. } = snapshot;
        let log = Log::new(commits, graph, &routine);
        let copies = Copies::find(&log);
        let (reverts, people) = parallel::join(
            || Reverts::find(&log, &copies),
            || People::find(signatures, &log, &copies, url.as_deref(), &package),
        );
        let writers = authors::writers(&log, &copies, &people);
        Self { package, url, tags, tagged, log, copies, people, reverts, writers }
    }

    /// `path` is as in `owner/name#12`. Without a remote, only the name is known.
    pub fn is_own_repository(&self, path: &str) -> bool {
        let own = self.url.as_deref().and_then(forge::split);
        own.map_or_else(|| self.has_the_name_of(path), |(_, own)| own.eq_ignore_ascii_case(path))
    }

    /// So has the repository under a former owner, whose numbers it keeps, but also a fork.
    pub fn has_the_name_of(&self, path: &str) -> bool {
        let own = self.url.as_deref().and_then(forge::split).map_or(self.package.repository.as_str(), |(_, path)| path);
        let [own, other] = [own, path].map(|path| path.rsplit('/').next().unwrap_or(path));
        own.eq_ignore_ascii_case(other)
    }

    pub fn commit_of_tag(&self, tag: usize) -> &Commit {
        &self.log.commits[self.tagged[tag]]
    }

    /// The releases that descend from a tag, with its own.
    pub fn descendants_of(&self, tag: usize) -> &Span {
        &self.log.graph.spans[self.tagged[tag]]
    }

    /// Why it is one change with its original. None for an original.
    pub fn copy_reason(&self, merged: usize) -> Option<Reason> {
        let original = Some(self.copies.originals[merged]).filter(|&original| original != merged)?;
        let rule = self.copies.rules.get(&merged).or(self.copies.rules.get(&original))?;
        let [copy, original] = [merged, original].map(|merged| self.reference_to(merged).label());
        Some(Reason { fact: Fact::Change, rule, evidence: format!("{copy} is a copy of {original}") })
    }
}

/// Which releases brought a commit, of all those that hold it.
pub struct Arrivals<'a> {
    history: &'a History,
    /// The tags that count, in version order.
    tags: Vec<usize>,
    /// For each of them, the first tag of its series.
    openers: Vec<usize>,
    /// For each of them, the highest tag above it that it descends from, as a stray `v0.0.9` may.
    higher_ancestors: Vec<Option<usize>>,
}

impl<'a> Arrivals<'a> {
    /// Among the tags for whose indexes `counts` is true.
    pub fn new(history: &'a History, counts: impl Fn(usize) -> bool) -> Self {
        let tags = Vec::from_iter((0..history.tags.len()).filter(|&tag| counts(tag)));
        let series = tags.chunk_by(|&a, &b| history.tags[a].version.series == history.tags[b].version.series);
        let openers = series.flat_map(|series| vec![series[0]; series.len()]).collect();
        let mut higher_ancestors = vec![None; tags.len()];
        for (end, &higher) in tags.iter().enumerate() {
            let descendants = history.descendants_of(higher);
            let lowest = descendants.runs().first().map_or(higher, |run| run.start);
            for index in tags.partition_point(|&tag| tag < lowest)..end {
                // A marker such as `1.3.0-dev` may be set before 1.2.0 is cut, and takes no work from that.
                let [own, other] = [tags[index], higher].map(|tag| &history.tags[tag].version);
                let is_a_marker = other.is_prerelease() && other.series != own.series;
                if !is_a_marker && descendants.has(tags[index]) && !history.descendants_of(tags[index]).has(higher) {
                    higher_ancestors[index] = Some(higher);
                }
            }
        }
        Self { history, tags, openers, higher_ancestors }
    }

    /// Whether the release before `tag` is in `span`. A patch of an older series is not what a new series builds on.
    pub fn is_inherited_by(&self, tag: usize, span: &Span) -> bool {
        let index = self.tags.partition_point(|&other| other < tag);
        index > 0 && span.has(self.tags[index - 1]) && (self.openers[index] != tag || span.has(self.openers[index - 1]))
    }

    /// The tags of the lowest release in `span`, and of each later one that its commits reached by a merge.
    pub fn of(&self, span: &Span) -> Vec<usize> {
        let mut found = Vec::new();
        for run in span.runs() {
            let [first, end] = [run.start, run.end].map(|edge| self.tags.partition_point(|&tag| tag < edge));
            let has_it_from_above = |index: usize| self.higher_ancestors[index].is_some_and(|tag| span.has(tag));
            let Some(index) = (first..end).find(|&index| !has_it_from_above(index)) else { continue };
            // A tag on unrelated or much older history also breaks a run, but the release after it brings nothing anew.
            let is_arrival = || {
                let (previous, opener) = (self.tags[index - 1], self.openers[index - 1]);
                let leads_here = self.history.descendants_of(opener).has(self.tags[index]);
                let is_older = self.openers[index] != opener
                    && found.last().is_some_and(|&last| self.history.descendants_of(previous).has(last));
                !span.has(previous) && !span.has(opener) && leads_here && !is_older
            };
            if found.is_empty() || is_arrival() {
                found.push(self.tags[index]);
            }
        }
        found
    }
}
