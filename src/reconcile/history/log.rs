//! The commits, and what follows from each one alone or from their parents.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::merged::Merged;
use super::message::Message;
use super::routine::Routine;
use crate::model::snapshot::Commit;
use crate::reconcile::grouped;

/// The fewest digits that name a commit.
const SHORT_HASH: usize = 7;

/// `usize`s are indexes into its lists.
pub struct Log {
    pub commits: Vec<Commit>,
    pub messages: Vec<Message>,
    pub graph: Graph,
    pub merged: Vec<Merged>,
    /// For each commit, what it is part of. None for a plain merge.
    pub merged_of: Vec<Option<usize>>,
    /// The commits, each with the first digits of its hash, in the order of those.
    by_hash: Vec<(u32, usize)>,
    by_number: FxHashMap<u32, Vec<usize>>,
}

impl Log {
    pub(super) fn new(commits: Vec<Commit>, graph: Graph, routine: &Routine) -> Self {
        let message = |(index, commit)| if graph.has(index) { Message::of(commit) } else { Message::default() };
        let short_hashes = graph.order.iter().filter_map(|&commit| Some((short(&commits[commit].hash)?, commit)));
        let mut log = Self {
            messages: commits.iter().enumerate().map(message).collect(),
            by_hash: short_hashes.sorted_unstable().collect(),
            by_number: FxHashMap::default(),
            merged: Vec::new(),
            merged_of: vec![None; commits.len()],
            commits,
            graph,
        };
        log.find_merged(routine);

        // A number recurs in copies, in follow-ups to an issue, and in history that came from another repository.
        let mut by_number = grouped((0..log.merged.len()).filter_map(|at| Some((log.message_of(at).number?, at))));
        for alike in by_number.values_mut() {
            let ranks = alike.iter().map(|&at| &log.merged[at]);
            let ranks = ranks.map(|it| (it.outer.is_some(), !log.is_merge(it.commit), log.seniority(it.commit)));
            let best = ranks.position_min().unwrap_or(0);
            alike[..=best].rotate_right(1);
        }
        Self { by_number, ..log }
    }

    /// `hash` may be only the start of one. None if several start so.
    pub fn commit_named(&self, hash: &str) -> Option<usize> {
        let wanted = short(hash)?;
        let from = &self.by_hash[self.by_hash.partition_point(|&(short, _)| short < wanted)..];
        let alike = from.iter().take_while(|&&(short, _)| short == wanted).map(|&(_, commit)| commit);
        alike.filter(|&commit| self.commits[commit].hash.starts_with(hash)).exactly_one().ok()
    }

    /// All that was merged under a number, the likeliest first.
    pub fn numbered(&self, number: u32) -> impl Iterator<Item = usize> {
        self.by_number.get(&number).into_iter().flatten().copied()
    }

    pub fn is_merge(&self, commit: usize) -> bool {
        self.commits[commit].parents.len() > 1
    }

    /// Its merge, or its only commit.
    pub fn commit_of(&self, merged: usize) -> &Commit {
        &self.commits[self.merged[merged].commit]
    }

    pub fn message_of(&self, merged: usize) -> &Message {
        &self.messages[self.merged[merged].commit]
    }

    /// A merge without a title takes that of the commit that says most.
    pub fn title_of(&self, merged: usize) -> &str {
        &self.messages[self.merged[merged].titled_by].title
    }

    /// Its work, and its merge if it has one.
    pub fn commits_of(&self, merged: usize) -> impl Iterator<Item = usize> {
        let Merged { work, commit, .. } = &self.merged[merged];
        work.iter().copied().chain(Some(*commit).filter(|&commit| self.is_merge(commit)))
    }

    pub fn is_in_folder(&self, merged: usize) -> bool {
        self.commits_of(merged).any(|commit| self.commits[commit].is_in_folder)
    }

    /// It does work of its own, on this package.
    pub fn is_work(&self, merged: usize) -> bool {
        !self.merged[merged].is_routine && self.is_in_folder(merged)
    }

    /// Puts an original before its copies: what HEAD has, and then what landed first.
    pub fn seniority(&self, commit: usize) -> impl Ord + use<'_> {
        (!self.graph.is_in_head(commit), self.commits[commit].committed_at, &self.commits[commit].hash)
    }
}

fn short(hash: &str) -> Option<u32> {
    u32::from_str_radix(hash.get(..SHORT_HASH)?, 16).ok()
}
