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
mod log;
mod merged;
pub mod message;
mod presence;
mod reverts;
mod routine;
mod span;

pub use self::arrivals::Arrivals;
use self::authors::Writer;
pub use self::copies::{Copies, SIDE_WORDS};
use self::graph::Graph;
pub use self::log::Log;
use self::presence::Withdrawals;
pub use self::presence::{OwnRevert, Presence};
use self::reverts::Reverts;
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
    withdrawals: Withdrawals,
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
        let (writers, withdrawals) =
            (authors::writers(&log, &copies, &people), presence::find(&log, &copies, &reverts));
        Self { package, url, tags, tagged, log, copies, people, reverts, withdrawals, writers }
    }

    /// `path` is as in `owner/name#12`. A repository keeps its numbers when it moves to another owner.
    pub fn is_own_repository(&self, path: &str) -> bool {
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
