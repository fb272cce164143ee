//! Where each release stands among the tags, also one that has no tag itself.

use chrono::NaiveDate;

use crate::reconcile::history::{History, Span};
use crate::reconcile::releases::VersionPlan;

/// The tags between which a release's own work was merged, as indexes into the history's.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The final release that it builds on.
    pub before: Option<usize>,
    /// Its own tag, or else the next one. None after the last.
    pub until: Option<usize>,
    pub is_tagged: bool,
    pub date: Option<NaiveDate>,
}

impl Bounds {
    /// One for each of `versions`, which are in order.
    pub fn of_each(versions: &[VersionPlan], history: &History) -> Vec<Self> {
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
    pub fn had_before(&self, holders: &Span) -> bool {
        self.before.is_some_and(|tag| holders.has(tag))
    }

    pub fn brought(&self, holders: &Span) -> bool {
        self.until.is_none_or(|tag| holders.has(tag)) && !self.had_before(holders)
    }
}
