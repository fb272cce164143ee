//! Where git shows a piece of work to be: in what descends from it or from a copy, but not from a revert of that.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::reconcile::history::{History, Span};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Presence {
    pub tags: Span,
    pub is_in_head: bool,
}

/// Whether a revert of the original takes the work away, as one of a copy always does.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnRevert {
    Counts,
    /// Reverted work often comes back in other words, and a note that is hidden for that would mislead.
    IsIgnored,
}

pub struct Presences<'a> {
    history: &'a History,
    /// By original: what was reverted, and where that revert stands.
    reverts: FxHashMap<usize, Vec<(usize, Presence)>>,
}

impl<'a> Presences<'a> {
    pub fn new(history: &'a History) -> Self {
        let History { log, copies, .. } = history;
        let own = |merged: usize| Presence {
            tags: log.merged[merged].span.clone(),
            is_in_head: log.graph.is_in_head(log.merged[merged].commit),
        };
        let mut reverts: FxHashMap<usize, Vec<(usize, Presence)>> = FxHashMap::default();
        for &(target, revert) in history.withdrawals() {
            let stands =
                history.reverted_by(revert).map_or_else(|| own(revert), |again| own(revert).without(&own(again)));
            reverts.entry(copies.originals[target]).or_default().push((target, stands));
        }
        // A release that merges both a reverted backport and the original still has the work.
        let reverted: FxHashSet<usize> = history.withdrawals().iter().map(|&(target, _)| target).collect();
        for merged in (0..log.merged.len()).filter(|merged| !reverted.contains(merged)) {
            let of_copies = reverts.get_mut(&copies.originals[merged]).into_iter().flatten();
            of_copies
                .filter(|(target, _)| copies.originals[*target] != *target)
                .for_each(|(_, stands)| *stands = stands.without(&own(merged)));
        }
        Self { history, reverts }
    }

    pub fn of(&self, merged: usize, own_revert: OwnRevert) -> Presence {
        let (History { log, copies, .. }, original) = (self.history, self.history.copies.originals[merged]);
        let whole = Presence {
            tags: copies.spans[merged].clone(),
            is_in_head: log.graph.is_in_head(log.merged[original].commit),
        };
        let reverts = self.reverts.get(&original).into_iter().flatten();
        let counted = reverts.filter(|(target, _)| *target != original || own_revert == OwnRevert::Counts);
        counted.fold(whole, |left, (_, revert)| left.without(revert))
    }
}

impl Presence {
    pub fn union(self, other: Self) -> Self {
        Self { tags: self.tags.union(&other.tags), is_in_head: self.is_in_head || other.is_in_head }
    }

    fn without(&self, other: &Self) -> Self {
        Self { tags: self.tags.without(&other.tags), is_in_head: self.is_in_head && !other.is_in_head }
    }
}
