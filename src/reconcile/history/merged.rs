//! Groups commits into what was merged: pull requests, and the commits that belong to none.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::message::Message;
use super::routine::Routine;
use super::span::Span;
use crate::model::snapshot::Commit;

/// A merged pull request, or a commit that belongs to none.
pub struct Merged {
    /// Its merge commit, or its only commit.
    pub commit: usize,
    /// The commits that do its work, the oldest first. None of them is a merge.
    pub work: Vec<usize>,
    /// The pull request that brought it in, where that one gathers others.
    pub outer: Option<usize>,
    /// The releases that descend from it.
    pub span: Span,
    /// It changes nothing of its own: it makes a release, merges branches, or gathers other pull requests.
    pub is_routine: bool,
}

pub struct Grouping {
    /// Each comes before those that it gathers, and otherwise the newest is first.
    pub merged: Vec<Merged>,
    /// For each commit, what it is part of. None for a plain merge.
    pub merged_of: Vec<Option<usize>>,
}

pub fn group(commits: &[Commit], messages: &[Message], graph: &Graph, routine: &Routine) -> Grouping {
    let is_merge = |commit: usize| commits[commit].parents.len() > 1;
    // For each commit, the nearest merge of a pull request that brought it in.
    let mut brought_by: Vec<Option<usize>> = vec![None; commits.len()];
    // For each such merge, the numbers in the subjects of its commits.
    let mut inner_numbers: FxHashMap<usize, Vec<u32>> = FxHashMap::default();
    for &commit in graph.order.iter().rev() {
        let merge = graph.merge_of(commit);
        brought_by[commit] = merge.and_then(|merge| messages[merge].number.map(|_| merge).or(brought_by[merge]));
        if let Some((merge, number)) = brought_by[commit].zip(messages[commit].number).filter(|_| !is_merge(commit)) {
            inner_numbers.entry(merge).or_default().push(number);
        }
    }
    inner_numbers.retain(|_, numbers| numbers.iter().any(|&number| number != numbers[0]));

    let mut grouping = Grouping { merged: Vec::new(), merged_of: vec![None; commits.len()] };
    for &commit in graph.order.iter().rev() {
        let message = &messages[commit];
        if is_merge(commit) && message.number.is_none() {
            continue;
        }
        let outer = brought_by[commit].and_then(|merge| grouping.merged_of[merge]);
        let is_part_of = |outer: &Merged| {
            // Squashed pull requests stay apart when one merge brings several. So does a commit that was released first.
            let is_one_of_several = message.number.is_some() && inner_numbers.contains_key(&outer.commit);
            !is_merge(commit) && !outer.is_routine && !is_one_of_several && graph.spans[commit] == outer.span
        };
        if let Some(outer) = outer.filter(|&outer| is_part_of(&grouping.merged[outer])) {
            grouping.merged[outer].work.push(commit);
            grouping.merged_of[commit] = Some(outer);
            continue;
        }
        // A release may be tagged on the pull request's own branch, before the merge.
        let tip = commits[commit].parents.get(1).filter(|&&tip| graph.merge_of(tip) == Some(commit));
        grouping.merged_of[commit] = Some(grouping.merged.len());
        grouping.merged.push(Merged {
            commit,
            work: if is_merge(commit) { Vec::new() } else { vec![commit] },
            outer,
            span: graph.spans[*tip.unwrap_or(&commit)].clone(),
            is_routine: routine.tells_of_no_work(&message.title),
        });
    }
    for merged in &mut grouping.merged {
        merged.work.reverse();
        merged.is_routine |= merged.work.is_empty();
    }
    grouping
}
