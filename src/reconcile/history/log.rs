//! The commits, grouped into what was merged: pull requests, and the commits that belong to none.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use super::message::{Message, title_key};
use super::routine::Routine;
use super::span::Span;
use crate::model::snapshot::Commit;
use crate::parallel;
use crate::parse::text::{has_word, words};
use crate::reconcile::grouped;

/// The fewest digits that name a commit.
const SHORT_HASH: usize = 7;
/// The numbers of a project are so many times those of its forks.
const MIN_LEAD_OVER_A_FORK: u32 = 5;

/// A commit with one of these words is seldom what its pull request is about.
const CHORE_WORDS: &[&str] = &[
    "bump", "changelog", "chore", "ci", "cleanup", "comment", "comments", "doc", "docs", "feedback", "fixup", "format",
    "formatting", "lint", "merge", "readme", "revert", "review", "spec", "specs", "style", "test", "tests", "travis",
    "typo", "typos", "whitespace", "wip",
];

/// A merged pull request, or a commit that belongs to none.
pub struct Merged {
    /// Its merge commit, or its only commit. Where bors merged several at once, its last commit.
    pub commit: usize,
    /// The commit whose title it has.
    pub titled_by: usize,
    /// The commits that do its work, the oldest first. None of them is a merge.
    pub work: Vec<usize>,
    /// The pull request that brought it in, where that one gathers others.
    pub outer: Option<usize>,
    /// The releases that descend from it.
    pub span: Span,
    /// It changes nothing of its own: it makes a release, merges branches, or gathers other pull requests.
    pub is_routine: bool,
}

/// `usize`s are indexes into its lists.
pub struct Log {
    pub commits: Vec<Commit>,
    pub messages: Vec<Message>,
    /// For each commit, what [`title_key`] says of its title.
    pub title_keys: Vec<(u64, bool)>,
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
        let message = |index| if graph.has(index) { Message::of(&commits[index]) } else { Message::default() };
        let short_hashes = graph.order.iter().filter_map(|&commit| Some((short(&commits[commit].hash)?, commit)));
        let mut log = Self {
            messages: parallel::each(commits.len(), message),
            title_keys: Vec::new(),
            by_hash: short_hashes.sorted_unstable().collect(),
            by_number: FxHashMap::default(),
            merged: Vec::new(),
            merged_of: vec![None; commits.len()],
            commits,
            graph,
        };
        log.find_merged(routine);
        log.title_keys = parallel::each(log.commits.len(), |commit| title_key(&log.messages[commit].title));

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

    /// Git has shown that it changes only tests, docs or tooling.
    pub fn is_upkeep(&self, merged: usize) -> bool {
        let work = &self.merged[merged].work;
        self.commit_of(merged).is_upkeep || (!work.is_empty() && work.iter().all(|&it| self.commits[it].is_upkeep))
    }

    /// Puts an original before its copies: what HEAD has, and then what landed first.
    pub fn seniority(&self, commit: usize) -> impl Ord + use<'_> {
        (!self.graph.is_in_head(commit), self.commits[commit].committed_at, &self.commits[commit].hash)
    }

    fn find_merged(&mut self, routine: &Routine) {
        let mut brought_by = self.find_pull_requests();
        let of_forks = self.merges_of_forks(&brought_by, routine);
        if !of_forks.is_empty() {
            of_forks.into_iter().for_each(|merge| self.messages[merge] = Message::default());
            brought_by = self.find_pull_requests();
        }
        self.group(&brought_by, routine);
        for index in 0..self.merged.len() {
            self.merged[index].work.reverse();
            self.merged[index].is_routine |= self.merged[index].work.is_empty();
            self.merged[index].titled_by = self.most_telling_commit(&self.merged[index]);
        }
        self.find_untold_work();
    }

    /// For each commit, the one that stands for the nearest pull request that brought it in.
    fn find_pull_requests(&mut self) -> Vec<Option<usize>> {
        let mut brought_by: Vec<Option<usize>> = vec![None; self.commits.len()];
        let mut batch_tips = FxHashSet::default();
        for &commit in self.graph.order.iter().rev() {
            let tips = self.commits[commit].parents.iter().skip(1);
            for (&tip, message) in tips.zip(Message::of_batch(&self.commits[commit])) {
                self.messages[tip] = message;
                batch_tips.insert(tip);
            }
            let Some(merge) = self.graph.merge_of(commit) else { continue };
            let in_batch = self.graph.tip_of(commit).filter(|tip| *tip != commit && batch_tips.contains(tip));
            brought_by[commit] =
                in_batch.or(self.messages[merge].is_pull_request.then_some(merge)).or(brought_by[merge]);
        }
        brought_by
    }

    /// A fork counts its own pull requests from 1, and they arrive within one of the project's. An old one of the project
    /// comes with newer ones, or with the merge of a whole branch.
    fn merges_of_forks(&self, brought_by: &[Option<usize>], routine: &Routine) -> Vec<usize> {
        let (mut highest, mut inner) = (None, Vec::new());
        for &commit in &self.graph.order {
            let number = self.messages[commit].number;
            let outer = brought_by[commit].filter(|_| self.is_merge(commit));
            inner.extend(outer.filter(|_| number.is_some()).map(|outer| (outer, (commit, highest))));
            highest = highest.max(number);
        }
        let are_of_a_fork = |(outer, merges): &(usize, Vec<(usize, Option<u32>)>)| {
            let Message { number: current, title, .. } = &self.messages[*outer];
            let scaled = |merge: usize| self.messages[merge].number.map(|it| it.saturating_mul(MIN_LEAD_OVER_A_FORK));
            merges.iter().all(|&(merge, highest)| scaled(merge) < highest.min(*current))
                && (title.is_empty() || !routine.tells_of_no_work(title))
        };
        grouped(inner)
            .into_iter()
            .filter(are_of_a_fork)
            .flat_map(|(_, merges)| merges)
            .map(|(merge, _)| merge)
            .collect()
    }

    /// Each comes before those that it gathers, and otherwise the newest is first.
    fn group(&mut self, brought_by: &[Option<usize>], routine: &Routine) {
        // For each merge of a pull request, the numbers in the subjects of its commits.
        let inner = (0..self.commits.len()).filter(|&commit| !self.is_merge(commit));
        let mut inner_numbers =
            grouped(inner.filter_map(|commit| brought_by[commit].zip(self.messages[commit].number)));
        inner_numbers.retain(|_, numbers| !numbers.iter().all_equal());

        for &commit in self.graph.order.iter().rev() {
            let (message, is_merge) = (&self.messages[commit], self.is_merge(commit));
            if is_merge && !message.is_pull_request {
                continue;
            }
            let outer = brought_by[commit].and_then(|merge| self.merged_of[merge]);
            let is_part_of = |outer: &Merged| {
                // Squashed pull requests stay apart when one merge brings several. So does a commit that was released first.
                let is_one_of_several = message.number.is_some() && inner_numbers.contains_key(&outer.commit);
                !is_merge && !outer.is_routine && !is_one_of_several && self.graph.spans[commit] == outer.span
            };
            if let Some(outer) = outer.filter(|&outer| is_part_of(&self.merged[outer])) {
                self.merged[outer].work.push(commit);
                self.merged_of[commit] = Some(outer);
                continue;
            }
            // A release may be tagged on the pull request's own branch, before the merge.
            let tip = self.commits[commit].parents.get(1).filter(|&&tip| self.graph.merge_of(tip) == Some(commit));
            let is_untitled = message.is_pull_request && message.title.is_empty();
            self.merged_of[commit] = Some(self.merged.len());
            self.merged.push(Merged {
                commit,
                titled_by: commit,
                work: if is_merge { Vec::new() } else { vec![commit] },
                outer,
                span: self.graph.spans[*tip.unwrap_or(&commit)].clone(),
                is_routine: !is_untitled && routine.tells_of_no_work(&message.title),
            });
        }
    }

    /// Its own if that has a title. Else the first that is no chore and has most words of the branch's name.
    fn most_telling_commit(&self, merged: &Merged) -> usize {
        let Message { title, branch, .. } = &self.messages[merged.commit];
        let branch = branch.as_deref().unwrap_or_default();
        let rank = |&commit: &usize| {
            let title = &self.messages[commit].title;
            let is_in_title = |word: &&str| word.len() > 2 && has_word(title, &[word]);
            (has_word(title, CHORE_WORDS), Reverse(words(branch).filter(is_in_title).count()))
        };
        merged.work.iter().copied().filter(|_| title.is_empty()).min_by_key(rank).unwrap_or(merged.commit)
    }

    /// A commit that is titled "2.0.0" may be the whole of that release.
    ///
    /// Code also states versions, so beside other work such a commit must change several files that its like do not.
    fn find_untold_work(&mut self) {
        let changed = |merged: &Merged| self.commits[merged.commit].changed_code.as_ref().filter(|_| merged.is_routine);
        let times_changed = self.merged.iter().filter_map(changed).flat_map(|changed| &changed.paths).counts();
        let first_release = |merged: &Merged| merged.span.runs().first().map(|run| run.start);
        let work = (0..self.merged.len()).filter(|&index| self.is_work(index));
        let with_work = FxHashSet::from_iter(work.map(|index| first_release(&self.merged[index])));
        let does_work = |merged: &Merged| {
            changed(merged).is_some_and(|changed| {
                let is_alone = !merged.span.is_empty() && !with_work.contains(&first_release(merged));
                let unusual = changed.paths.iter().filter(|path| times_changed[path] <= 2).count();
                unusual > 1 || (is_alone && changed.count > 0)
            })
        };
        let working: Vec<usize> = (0..self.merged.len()).filter(|&index| does_work(&self.merged[index])).collect();
        working.into_iter().for_each(|index| self.merged[index].is_routine = false);
    }
}

fn short(hash: &str) -> Option<u32> {
    u32::from_str_radix(hash.get(..SHORT_HASH)?, 16).ok()
}
