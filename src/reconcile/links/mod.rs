//! Holds notes against commits: which work a note means, and which releases hold it.

mod bounds;
mod citations;
mod holders;
mod unlisted;
mod wording;

use std::sync::OnceLock;

use self::bounds::Bounds;
use self::citations::Clues;
pub use self::citations::Link;
pub use self::holders::{Holders, Run};
use self::wording::Brought;
use super::history::{Arrivals, History, Span};
use super::releases::VersionPlan;

/// A project's history, beside its versions.
pub struct Git<'a> {
    pub history: &'a History,
    versions: &'a [VersionPlan],
    /// One for each version.
    bounds: Vec<Bounds>,
    /// For each tag, the index of its version.
    pub of_tags: Vec<usize>,
    arrivals: Arrivals<'a>,
    /// These two are made on first use, since a project with no notes needs neither.
    clues: OnceLock<Clues>,
    brought: OnceLock<Brought>,
}

impl<'a> Git<'a> {
    pub fn new(history: &'a History, versions: &'a [VersionPlan]) -> Self {
        let of_tags = Vec::from_iter((0..versions.len()).filter(|&index| versions[index].tag.is_some()));
        let arrivals = Arrivals::new(history, |tag| versions[of_tags[tag]].row.covered_by.is_none());
        let (bounds, (clues, brought)) = (Bounds::of_each(versions, history), Default::default());
        Self { history, versions, bounds, of_tags, arrivals, clues, brought }
    }

    /// The versions that brought what `tags` descend from. A final release stands for the pre-releases that it covers.
    pub fn versions_that_brought(&self, tags: &Span) -> impl Iterator<Item = usize> {
        self.arrivals.of(tags).into_iter().map(|tag| self.of_tags[tag])
    }
}
