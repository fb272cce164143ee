//! Groups commits into what was merged: pull requests, and the commits that belong to none.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Log;
use super::message::Message;
use super::routine::Routine;
use super::span::Span;
use crate::parse::text::{has_word, words};
use crate::reconcile::grouped;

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

impl Log {
    pub(super) fn find_merged(&mut self, routine: &Routine) {
        let brought_by = self.find_pull_requests();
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
