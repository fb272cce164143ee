//! Follows backports: what is a copy of what, and so which releases hold a change by any of its copies.
//!
//! Messages are the only evidence. Comparing diffs finds little more, at many times the cost.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Log;
use super::log::Merged;
use super::message::{copied_numbers, is_marked_as_copy, picked_hashes};
use super::span::Span;
use crate::parallel;
use crate::parse::text::has_word;
use crate::reconcile::grouped;
use crate::sets::Sets;

/// Two commits with one title are copies only if they are no further apart than this.
const MAX_SECONDS_APART: u64 = 365 * 24 * 60 * 60;
/// A title that more commits have is a habit. No project keeps so many branches.
const MAX_COPIES: usize = 12;
/// A commit with one of these only describes or tests the work of its pull request.
pub const SIDE_WORDS: &[&str] = &["changelog", "doc", "docs", "readme", "test", "tests", "typo", "website"];

#[derive(Default)]
pub struct Copies {
    /// For each commit, the first of its copies, which may be itself.
    pub original_commits: Vec<usize>,
    /// For each thing merged, the one that is the same change and came first, which may be itself.
    pub originals: Vec<usize>,
    /// For each thing merged, the releases that hold it or a copy.
    pub spans: Vec<Span>,
    /// A backport of several things, and one of them. They stay separate changes.
    pub carried: Vec<(usize, usize)>,
    /// The backports of several things that have little work of their own.
    pub carriers: FxHashSet<usize>,
    /// By original: its copies, and the backports that carry it among others.
    backports: FxHashMap<usize, Vec<usize>>,
    /// For each thing merged that has copies or is one, the name of the rule that showed it.
    pub rules: FxHashMap<usize, &'static str>,
}

impl Copies {
    pub fn find(log: &Log) -> Self {
        let (named, (original_commits, commit_rules)) =
            parallel::join(|| named_originals(log), || original_commits(log));
        let spans = spans_by_commits(log, &original_commits);
        let originals = (0..log.merged.len()).collect();
        let mut copies = Self { original_commits, originals, spans, ..Self::default() };

        let mut sets = Sets::new(log.merged.len());
        for (copy, named) in named.into_iter().enumerate() {
            let by_commits = || log.commits_of(copy).find_map(|commit| commit_rules[commit]);
            let rule = if named.is_empty() { by_commits() } else { Some("it names the pull request that it copies") };
            copies.rules.extend(rule.map(|rule| (copy, rule)));
            let original = match named.into_iter().sorted().dedup().collect_vec()[..] {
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
        let by_original = copies.landings().map(|(landed, original)| (original, landed));
        Self { backports: grouped(by_original.filter(|(original, landed)| original != landed)), ..copies }
    }

    /// All that was merged, the oldest first, each with its original. Then come the carriers, with what they carry.
    pub fn landings(&self) -> impl Iterator<Item = (usize, usize)> {
        let own = (0..self.originals.len()).rev().map(|merged| (merged, merged));
        own.chain(self.carried.iter().copied()).map(|(landed, of)| (landed, self.originals[of]))
    }

    pub fn backports_of(&self, original: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.backports.get(&original).into_iter().flatten().copied()
    }

    /// The original of something that names none: the one thing that its commits are mostly copies of.
    fn follow_commits(&mut self, log: &Log, copy: usize) -> Option<usize> {
        let merged = &log.merged[copy];
        let source_of = |commit: usize| log.merged_of[self.original_commits[commit]].filter(|&source| source != copy);
        let sources: Vec<usize> = log.commits_of(copy).filter_map(source_of).collect();
        if sources.is_empty() || main_commits(log, merged).chain([merged.commit]).all(|it| source_of(it).is_none()) {
            return None;
        }
        let is_mostly_copied = sources.len() * 2 >= merged.work.len();
        // One commit out of a large pull request does not bring that change.
        let is_brought = |&source: &usize| self.spans[source].includes(&merged.span);
        let sources = sources.into_iter().sorted().dedup().collect_vec();
        let brought = sources.iter().copied().filter(is_brought).collect_vec();
        if is_mostly_copied && !brought.is_empty() {
            if let [source] = sources[..] {
                return Some(source);
            }
            self.carriers.insert(copy);
        }
        self.carried.extend(brought.into_iter().map(|source| (copy, source)));
        None
    }

    /// A release with the backport holds each of its originals, and one with all of those holds the backport.
    fn carry(&mut self, log: &Log, backport: usize, originals: &[usize]) {
        let with_all = Span::in_at_least(originals.len(), originals.iter().map(|&original| &self.spans[original]));
        self.spans[backport] = self.spans[backport].union(&with_all);
        self.carriers.insert(backport);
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
        let mut by_work = Span::in_at_least(merged.work.len().div_ceil(2), of_work);
        if !by_work.is_empty() {
            let with_a_main_one = Span::in_at_least(1, main_commits(log, merged).filter_map(span_of));
            by_work = Span::in_at_least(2, [&by_work, &with_a_main_one]);
        }
        let span = merged.span.union(&by_work);
        span_of(merged.commit).map_or(span.clone(), |of_title| span.union(of_title))
    };
    log.merged.iter().map(with_its_copies).collect()
}

/// Its work but for tests, notes and the like, unless that is all. Copies of those alone do not bring the change.
fn main_commits(log: &Log, merged: &Merged) -> impl Iterator<Item = usize> {
    let is_main = |&commit: &usize| !has_word(&log.messages[commit].title, SIDE_WORDS);
    let has_main_ones = merged.work.iter().any(is_main);
    merged.work.iter().copied().filter(move |commit| !has_main_ones || is_main(commit))
}

/// A commit or a merge, under its title.
struct Titled {
    key: u64,
    is_long: bool,
    commit: usize,
}

/// For each commit its original, and the rule that joined it to another.
fn original_commits(log: &Log) -> (Vec<usize>, Vec<Option<&'static str>>) {
    let (commits, graph) = (&log.commits, &log.graph);
    let (mut sets, mut rules) = (Sets::new(commits.len()), vec![None; commits.len()]);
    let mut join = |a: usize, b: usize, rule| {
        sets.join(a, b);
        rules[a].get_or_insert(rule);
        rules[b].get_or_insert(rule);
    };
    let (mut by_authorship, mut by_parent, mut by_title) = (Vec::new(), Vec::new(), Vec::<Titled>::new());
    let titled = |commit: usize| {
        let (key, is_long) = log.title_keys[commit];
        Titled { key, is_long, commit }
    };
    for merged in log.merged.iter().filter(|merged| !merged.is_routine) {
        let first_title = by_title.len();
        for &commit in &merged.work {
            let (found, title) = (&commits[commit], &log.messages[commit].title);
            for original in picked_hashes(found).filter_map(|hash| log.commit_named(hash)) {
                join(original, commit, "a commit says which one it was cherry-picked from");
            }
            let authorship = (found.author as u64) << 40 ^ found.authored_at.cast_unsigned();
            by_authorship.push((xxh3_64_with_seed(title.as_bytes(), authorship), commit));
            by_parent.extend(found.parents.first().map(|&parent| (parent, commit)));
            by_title.push(titled(commit));
        }
        // A merge stands for its pull request's title, unless one of its commits has that already.
        let is_new = |new: &Titled| by_title[first_title..].iter().all(|other| other.key != new.key);
        let merge = Some(merged.commit).filter(|&commit| log.is_merge(commit) && merged.titled_by == commit);
        by_title.extend(merge.map(titled).filter(is_new));
    }

    by_authorship.sort_unstable();
    for pair in by_authorship.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        join(pair[0].1, pair[1].1, "the same author, author time and title");
    }
    by_parent.sort_unstable();
    for pair in by_parent.windows(2).filter(|pair| pair[0].0 == pair[1].0 && is_amended(log, pair[0].1, pair[1].1)) {
        join(pair[0].1, pair[1].1, "a commit was amended after it was tagged");
    }
    by_title.sort_unstable_by_key(|titled| (titled.key, commits[titled.commit].committed_at, titled.commit));
    for alike in by_title.chunk_by(|a, b| a.key == b.key).filter(|alike| alike.len() > 1) {
        copies_by_title(log, alike).into_iter().for_each(|(a, b, rule)| join(a, b, rule));
    }

    let mut originals: Vec<usize> = (0..commits.len()).collect();
    for group in sets.into_groups().into_iter().filter(|group| group.len() > 1) {
        let original = group.iter().copied().min_by_key(|&commit| log.seniority(commit)).unwrap_or(group[0]);
        // What lands again after a revert is a new change.
        for copy in group.into_iter().filter(|&commit| !graph.on_one_line(original, commit)) {
            originals[copy] = original;
        }
    }
    (originals, rules)
}

/// Of two commits with one parent. The one that HEAD lacks is what the tag still points at.
fn is_amended(log: &Log, a: usize, b: usize) -> bool {
    let (first, second) = (&log.commits[a], &log.commits[b]);
    log.graph.is_in_head(a) != log.graph.is_in_head(b)
        && first.author == second.author
        && (first.authored_at == second.authored_at || first.subject == second.subject)
}

/// `alike` have one title, and the oldest is first.
fn copies_by_title(log: &Log, alike: &[Titled]) -> Vec<(usize, usize, &'static str)> {
    let seconds_apart = |a: usize, b: usize| log.commits[a].committed_at.abs_diff(log.commits[b].committed_at);
    let may_be_copies = |a: usize, b: usize| seconds_apart(a, b) <= MAX_SECONDS_APART && !log.graph.on_one_line(a, b);
    let recurs = || alike.iter().array_combinations().any(|[a, b]| log.graph.on_one_line(a.commit, b.commit));
    if alike[0].is_long && alike.len() <= MAX_COPIES && !recurs() {
        let pairs =
            alike.windows(2).map(|pair| (pair[0].commit, pair[1].commit, "the same long title on another branch"));
        return pairs.filter(|&(a, b, _)| may_be_copies(a, b)).collect();
    }
    // A title that is short, or a habit, is a copy only if it says so. Its original is the last one before it.
    let is_marked = |commit: usize| is_marked_as_copy(&log.messages[commit].title);
    let with_original = |at: usize| {
        let (copy, earlier) = (alike[at].commit, alike[..at].iter().rev().take(MAX_COPIES));
        let original = earlier.map(|titled| titled.commit).find(|&commit| !is_marked(commit))?;
        may_be_copies(original, copy).then_some((original, copy, "the same title, marked as a backport"))
    };
    (1..alike.len()).filter(|&at| is_marked(alike[at].commit)).filter_map(with_original).collect()
}

/// For each thing merged, the pull requests that its messages say it copies, or that it gathers.
fn named_originals(log: &Log) -> Vec<Vec<usize>> {
    let mut named: Vec<Vec<usize>> = vec![Vec::new(); log.merged.len()];
    for (copy, merged) in log.merged.iter().enumerate() {
        let numbers = log.commits_of(copy).flat_map(|commit| {
            let message = &log.messages[commit];
            // A cherry-pick keeps its original's number and title. A number alone may be from another repository.
            let has_its_title = |&number: &u32| {
                log.numbered(number).take(1).any(|other| message.title.ends_with(&log.message_of(other).title))
            };
            let in_subject = message.earlier_numbers.iter().copied().chain(message.number.filter(has_its_title));
            copied_numbers(&log.commits[commit]).into_iter().chain(in_subject)
        });
        let is_elsewhere = |&original: &usize| !log.graph.on_one_line(log.merged[original].commit, merged.commit);
        named[copy].extend(numbers.filter_map(|number| log.numbered(number).next()).filter(is_elsewhere));

        // A pull request with no work of its own is a backport of those that it gathers, if they are copies.
        let gatherer = merged.outer.filter(|&outer| log.merged[outer].work.is_empty() && !named[copy].is_empty());
        if let Some(outer) = gatherer {
            let inner = named[copy].clone();
            named[outer].extend(inner);
        }
    }
    named
}
