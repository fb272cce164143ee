//! Finds commits by their hashes, and pull requests by their numbers.

use rustc_hash::FxHashMap;

use super::Log;

/// The fewest digits that name a commit.
const SHORT_HASH: usize = 7;

pub struct Index {
    /// The commits, each with the first digits of its hash, in the order of those.
    by_hash: Vec<(u32, usize)>,
    by_number: FxHashMap<u32, usize>,
}

impl Index {
    pub fn new(log: &Log) -> Self {
        let short_hashes =
            log.graph.order.iter().filter_map(|&commit| Some((short(&log.commits[commit].hash)?, commit)));
        let mut by_hash: Vec<(u32, usize)> = short_hashes.collect();
        by_hash.sort_unstable();

        // A number recurs in copies, in follow-ups to an issue, and in history that came from another repository.
        let rank = |merged: usize| {
            let commit = log.merged[merged].commit;
            (log.merged[merged].outer.is_some(), !log.is_merge(commit), log.seniority(commit))
        };
        let mut by_number: FxHashMap<u32, usize> = FxHashMap::default();
        for (index, merged) in log.merged.iter().enumerate() {
            if let Some(number) = log.messages[merged.commit].number {
                let best = by_number.entry(number).or_insert(index);
                *best = if rank(index) < rank(*best) { index } else { *best };
            }
        }
        Self { by_hash, by_number }
    }

    /// `hash` may be only the start of one. None if several start so.
    pub fn commit(&self, log: &Log, hash: &str) -> Option<usize> {
        let wanted = short(hash)?;
        let from = &self.by_hash[self.by_hash.partition_point(|&(short, _)| short < wanted)..];
        let alike = from.iter().take_while(|&&(short, _)| short == wanted).map(|&(_, commit)| commit);
        let mut found = alike.filter(|&commit| log.commits[commit].hash.starts_with(hash));
        found.next().filter(|_| found.next().is_none())
    }

    pub fn pull_request(&self, number: u32) -> Option<usize> {
        self.by_number.get(&number).copied()
    }
}

fn short(hash: &str) -> Option<u32> {
    u32::from_str_radix(hash.get(..SHORT_HASH)?, 16).ok()
}
