//! Where git shows a piece of work to be: in what descends from it or from a copy, but not from a revert of that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::message::speaks_of_copying;
use super::{Copies, History, Log, Reverts, Span};
use crate::reconcile::grouped;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Presence {
    pub tags: Span,
    pub is_in_head: bool,
    /// It calls itself a backport, and git does not show of what. So a later series is likely to have it.
    pub has_an_unseen_original: bool,
}

impl Presence {
    /// That of one commit alone.
    pub fn new(tags: &Span, is_in_head: bool) -> Self {
        Self { tags: tags.clone(), is_in_head, has_an_unseen_original: false }
    }

    pub fn union(self, other: Self) -> Self {
        let has_an_unseen_original = self.has_an_unseen_original && other.has_an_unseen_original;
        let tags = self.tags.union(&other.tags);
        Self { tags, is_in_head: self.is_in_head || other.is_in_head, has_an_unseen_original }
    }

    fn without(&self, other: &Self) -> Self {
        Self { tags: self.tags.without(&other.tags), is_in_head: self.is_in_head && !other.is_in_head, ..*self }
    }
}

/// Whether a revert of the original takes the work away, as one of a copy always does.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnRevert {
    Counts,
    /// Reverted work often comes back in other words, and a note that is hidden for that would mislead.
    IsIgnored,
}

/// By original: what was reverted, and where that revert stands.
pub type Withdrawals = FxHashMap<usize, Vec<(usize, Presence)>>;

pub fn find(log: &Log, copies: &Copies, reverts: &Reverts) -> Withdrawals {
    let own = |merged: usize| Presence::new(&log.merged[merged].span, log.graph.is_in_head(log.merged[merged].commit));
    let reverted = FxHashSet::from_iter(reverts.withdrawals.iter().map(|&(target, _)| target));
    grouped(reverts.withdrawals.iter().map(|&(target, revert)| {
        let original = copies.originals[target];
        // A release that merges both a reverted backport and the original still has the work.
        let others = copies.backports_of(original).chain([original]).filter(|other| !reverted.contains(other));
        let others = others.filter(|&other| target != original && copies.originals[other] == original);
        let ends = others.chain(reverts.reverted_by.get(&revert).copied());
        let stands = ends.fold(own(revert), |left, it| left.without(&own(it)));
        (original, (target, stands))
    }))
}

impl History {
    pub fn presence(&self, merged: usize, own_revert: OwnRevert) -> Presence {
        let original = self.copies.originals[merged];
        let is_in_head = self.log.graph.is_in_head(self.log.merged[original].commit);
        let has_an_unseen_original = !is_in_head
            && !self.copies.carriers.contains(&original)
            && self.log.commits_of(original).any(|commit| speaks_of_copying(&self.log.commits[commit]));
        let whole = Presence { tags: self.copies.spans[merged].clone(), is_in_head, has_an_unseen_original };
        let reverts = self.withdrawals.get(&original).into_iter().flatten();
        let counted = reverts.filter(|(target, _)| *target != original || own_revert == OwnRevert::Counts);
        counted.fold(whole, |left, (_, revert)| left.without(revert))
    }
}
