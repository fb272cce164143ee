//! Holds notes against commits: which work a note means, and which releases hold it.

mod citations;
mod holders;
mod unlisted;

use std::sync::OnceLock;

use chrono::NaiveDate;

pub use self::citations::Link;
use self::citations::{Brought, Clues};
pub use self::holders::{Holders, Run};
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

/// The tags between which a release's own work was merged, as indexes into the history's.
#[derive(Clone, Copy)]
struct Bounds {
    /// The final release that it builds on.
    before: Option<usize>,
    /// Its own tag, or else the next one. None after the last.
    until: Option<usize>,
    is_tagged: bool,
    date: Option<NaiveDate>,
}

impl Bounds {
    /// One for each of `versions`, which are in order.
    fn of_each(versions: &[VersionPlan], history: &History) -> Vec<Self> {
        let (mut all, mut next) = (Vec::new(), 0);
        // Of the final releases so far: the last one, and the first of its series.
        let (mut last, mut opener) = (None, None);
        for VersionPlan { row, tag, .. } in versions {
            let continues = last.is_some_and(|last: usize| history.tags[last].version.series == row.version.series);
            let until = tag.or(Some(next).filter(|&next| next < history.tags.len()));
            let before = if continues { last } else { opener };
            all.push(Self { before, until, is_tagged: tag.is_some(), date: row.date() });
            next = tag.map_or(next, |tag| tag + 1);
            if tag.is_some() && !row.version.is_prerelease() {
                (last, opener) = (*tag, if continues { opener } else { *tag });
            }
        }
        all
    }

    /// Whether work that the tags in `holders` have was there before this release.
    fn had_before(&self, holders: &Span) -> bool {
        self.before.is_some_and(|tag| holders.has(tag))
    }

    fn brought(&self, holders: &Span) -> bool {
        self.until.is_none_or(|tag| holders.has(tag)) && !self.had_before(holders)
    }
}
