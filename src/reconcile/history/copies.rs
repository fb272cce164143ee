//! Follows backports: what is a copy of what, and so which releases hold a change by any of its copies.
//!
//! Messages are the only evidence. Comparing diffs finds little more, at many times the cost.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Log;
use super::index::Index;
use super::merged::Merged;
use super::message::{copied_numbers, picked_hashes, title_key};
use super::span::Span;
use crate::sets::Sets;

/// Two commits with one title are copies only if they are no further apart than this.
const MAX_SECONDS_APART: i64 = 365 * 24 * 60 * 60;
/// A title that more commits have is a habit. No project keeps so many branches.
const MAX_COPIES: usize = 12;

pub struct Copies {
    /// For each commit, the first of its copies, which may be itself.
    pub original_commits: Vec<usize>,
    /// For each thing merged, the one that is the same change and came first, which may be itself.
    pub originals: Vec<usize>,
    /// For each thing merged, the releases that hold it or a copy.
    pub spans: Vec<Span>,
    /// A backport of several things, and one of them. They stay separate changes.
    pub carried: Vec<(usize, usize)>,
}

impl Copies {
    pub fn find(log: &Log, index: &Index) -> Self {
        let original_commits = original_commits(log, index);
        let spans = spans_by_commits(log, &original_commits);
        let mut copies =
            Self { original_commits, originals: (0..log.merged.len()).collect(), spans, carried: Vec::new() };

        let mut sets = Sets::new(log.merged.len());
        for (copy, named) in named_originals(log, index).into_iter().enumerate() {
            let original = match distinct(named)[..] {
                [] => copies.follow_commits(log, copy),
                [original] => Some(original),
                ref several => {
                    copies.carry(log, copy, several);
                    None
                }
            };
            sets.join(original.unwrap_or(copy), copy);
        }
        for group in sets.into_groups().into_iter().filter(|group| group.len() > 1) {
            let original = group.iter().copied().min_by_key(|&merged| log.seniority(log.merged[merged].commit));
            let span = Span::in_at_least(1, group.iter().map(|&merged| &copies.spans[merged]));
            for merged in group {
                (copies.originals[merged], copies.spans[merged]) = (original.unwrap_or(merged), span.clone());
            }
        }
        copies
    }

    /// The original of something that names none: the one thing that its commits are mostly copies of.
    fn follow_commits(&mut self, log: &Log, copy: usize) -> Option<usize> {
        let merged = &log.merged[copy];
        let sources = log.commits_of(merged).filter_map(|commit| log.merged_of[self.original_commits[commit]]);
        let sources: Vec<usize> = sources.filter(|&source| source != copy).collect();
        let is_mostly_copied = sources.len() * 2 >= merged.work.len();
        // One commit out of a large pull request does not bring that change.
        let is_brought = |&source: &usize| self.spans[source].includes(&merged.span);
        match distinct(sources)[..] {
            [source] if is_mostly_copied && is_brought(&source) => return Some(source),
            ref sources => self.carried.extend(sources.iter().copied().filter(is_brought).map(|source| (copy, source))),
        }
        None
    }

    /// A release with the backport holds each of its originals, and one with all of those holds the backport.
    fn carry(&mut self, log: &Log, backport: usize, originals: &[usize]) {
        let with_all = Span::in_at_least(originals.len(), originals.iter().map(|&original| &self.spans[original]));
        self.spans[backport] = self.spans[backport].union(&with_all);
        for &original in originals {
            self.spans[original] = self.spans[original].union(&log.merged[backport].span);
            self.carried.push((backport, original));
        }
    }
}

/// For each thing merged, the releases that have it, a copy of its title, or copies of half of its commits.
/// Half is enough, since backports often leave out tests and clean-ups.
fn spans_by_commits(log: &Log, original_commits: &[usize]) -> Vec<Span> {
    let mut with_copies: FxHashMap<usize, Span> = FxHashMap::default();
    for (commit, &original) in original_commits.iter().enumerate().filter(|&(commit, &original)| commit != original) {
        let span = with_copies.entry(original).or_insert_with(|| log.graph.spans[original].clone());
        *span = span.union(&log.graph.spans[commit]);
    }
    let span_of = |commit: usize| with_copies.get(&original_commits[commit]);
    let with_its_copies = |merged: &Merged| {
        let of_work = merged.work.iter().filter_map(|&commit| span_of(commit));
        let span = merged.span.union(&Span::in_at_least(merged.work.len().div_ceil(2), of_work));
        span_of(merged.commit).map_or(span.clone(), |of_title| span.union(of_title))
    };
    log.merged.iter().map(with_its_copies).collect()
}

fn original_commits(log: &Log, index: &Index) -> Vec<usize> {
    let (commits, graph) = (&log.commits, &log.graph);
    let mut sets = Sets::new(commits.len());
    let (mut by_authorship, mut by_title) = (Vec::new(), Vec::new());
    for merged in log.merged.iter().filter(|merged| !merged.is_routine) {
        let first_title = by_title.len();
        for &commit in &merged.work {
            let (found, title) = (&commits[commit], &log.messages[commit].title);
            for original in picked_hashes(found).filter_map(|hash| index.commit(log, hash)) {
                sets.join(original, commit);
            }
            let authorship = (found.author as u64) << 40 ^ found.authored_at.cast_unsigned();
            by_authorship.push((xxh3_64_with_seed(title.as_bytes(), authorship), commit));
            by_title.extend(title_key(title).map(|key| (key, commit)));
        }
        // A merge stands for its pull request's title, unless one of its commits has that already.
        let is_new = |key: &u64| by_title[first_title..].iter().all(|(other, _)| other != key);
        let title = Some(merged.commit).filter(|&commit| log.is_merge(commit)).map(|merge| &log.messages[merge].title);
        by_title.extend(title.and_then(|title| title_key(title)).filter(is_new).map(|key| (key, merged.commit)));
    }

    by_authorship.sort_unstable();
    for pair in by_authorship.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        sets.join(pair[0].1, pair[1].1);
    }
    by_title.sort_unstable_by_key(|&(key, commit)| (key, commits[commit].committed_at, commit));
    for alike in by_title.chunk_by(|a, b| a.0 == b.0).filter(|alike| (2..=MAX_COPIES).contains(&alike.len())) {
        let recurs =
            (1..alike.len()).any(|at| alike[..at].iter().any(|&(_, other)| graph.on_one_line(other, alike[at].1)));
        for pair in alike.windows(2).filter(|_| !recurs) {
            if commits[pair[1].1].committed_at - commits[pair[0].1].committed_at <= MAX_SECONDS_APART {
                sets.join(pair[0].1, pair[1].1);
            }
        }
    }

    let mut originals: Vec<usize> = (0..commits.len()).collect();
    for group in sets.into_groups().into_iter().filter(|group| group.len() > 1) {
        let original = group.iter().copied().min_by_key(|&commit| log.seniority(commit)).unwrap_or(group[0]);
        // What lands again after a revert is a new change.
        group
            .into_iter()
            .filter(|&commit| !graph.on_one_line(original, commit))
            .for_each(|commit| originals[commit] = original);
    }
    originals
}

/// For each thing merged, the pull requests that its messages say it copies, or that it gathers.
fn named_originals(log: &Log, index: &Index) -> Vec<Vec<usize>> {
    let mut named: Vec<Vec<usize>> = vec![Vec::new(); log.merged.len()];
    for (copy, merged) in log.merged.iter().enumerate() {
        let numbers = log.commits_of(merged).flat_map(|commit| {
            let message = &log.messages[commit];
            // A cherry-pick keeps its original's number and title. A number alone may be from another repository.
            let has_its_title = |&number: &u32| {
                index
                    .pull_request(number)
                    .is_some_and(|other| message.title.ends_with(&log.messages[log.merged[other].commit].title))
            };
            let in_subject = message.earlier_numbers.iter().copied().chain(message.number.filter(has_its_title));
            copied_numbers(&log.commits[commit]).into_iter().chain(in_subject)
        });
        let is_elsewhere = |&original: &usize| !log.graph.on_one_line(log.merged[original].commit, merged.commit);
        named[copy].extend(numbers.filter_map(|number| index.pull_request(number)).filter(is_elsewhere));

        // A pull request with no work of its own is a backport of those that it gathers, if they are copies.
        let gatherer = merged.outer.filter(|&outer| log.merged[outer].work.is_empty() && !named[copy].is_empty());
        if let Some(outer) = gatherer {
            let inner = named[copy].clone();
            named[outer].extend(inner);
        }
    }
    named
}

fn distinct(mut items: Vec<usize>) -> Vec<usize> {
    items.sort_unstable();
    items.dedup();
    items
}
