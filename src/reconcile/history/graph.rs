//! The shape of a history: which commit came by which merge, and which releases descend from it.

use std::iter::successors;

use super::span::Span;
use crate::model::snapshot::Commit;

/// `descends` follows no more forks or merges than this. Real branches nest only a few deep.
const MAX_DEPTH: usize = 16;

/// A chain of first parents: a branch, or the commits that one merge brought in.
#[derive(Clone, Copy)]
struct Line {
    /// Its newest commit.
    tip: usize,
    /// The first parent of its oldest commit.
    fork: Option<usize>,
    /// The merge that brought it in.
    merge: Option<usize>,
}

enum Step {
    /// Begin a line at this commit, which this merge brings in.
    Follow(usize, Option<usize>),
    Place(usize),
}

pub struct Graph {
    /// The commits that HEAD or a release descends from, each after its parents. HEAD's come first.
    pub order: Vec<usize>,
    head_count: usize,
    /// For each commit, its index in `order`, if it is there.
    positions: Vec<Option<usize>>,
    /// For each commit, its index in `lines`.
    line_of: Vec<Option<usize>>,
    /// For each commit, the releases that descend from it.
    pub spans: Vec<Span>,
    lines: Vec<Line>,
}

impl Graph {
    /// `tagged` has each release's commit, in version order.
    pub fn new(commits: &[Commit], head: Option<usize>, tagged: &[usize]) -> Self {
        let mut graph = Self {
            order: Vec::with_capacity(commits.len()),
            head_count: 0,
            positions: vec![None; commits.len()],
            line_of: vec![None; commits.len()],
            spans: vec![Span::default(); commits.len()],
            lines: Vec::new(),
        };
        head.into_iter().for_each(|head| graph.walk(commits, head));
        graph.head_count = graph.order.len();
        for (release, &commit) in tagged.iter().enumerate().rev() {
            graph.walk(commits, commit);
            graph.spans[commit] = graph.spans[commit].union(&Span::of(release));
        }
        for &commit in graph.order.iter().rev() {
            for &parent in &commits[commit].parents {
                graph.spans[parent] = graph.spans[commit].union(&graph.spans[parent]);
            }
        }
        graph
    }

    /// Goes through a line from its oldest commit on, and at each merge first through what only its other parents
    /// reach. Histories are too deep for recursion.
    fn walk(&mut self, commits: &[Commit], tip: usize) {
        let mut steps = vec![Step::Follow(tip, None)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Place(commit) => {
                    self.positions[commit] = Some(self.order.len());
                    self.order.push(commit);
                }
                Step::Follow(tip, merge) => {
                    let mut next = Some(tip);
                    while let Some(commit) = next.filter(|&commit| self.line_of[commit].is_none()) {
                        self.line_of[commit] = Some(self.lines.len());
                        steps.push(Step::Place(commit));
                        let parents = &commits[commit].parents;
                        steps.extend(parents.iter().skip(1).map(|&parent| Step::Follow(parent, Some(commit))));
                        next = parents.first().copied();
                    }
                    self.lines.push(Line { tip, fork: next, merge });
                }
            }
        }
    }

    pub fn has(&self, commit: usize) -> bool {
        self.positions[commit].is_some()
    }

    pub fn is_in_head(&self, commit: usize) -> bool {
        self.positions[commit].is_some_and(|position| position < self.head_count)
    }

    /// The merge that first brought this commit in.
    pub fn merge_of(&self, commit: usize) -> Option<usize> {
        self.lines[self.line_of[commit]?].merge
    }

    /// The parent by which that merge reaches it.
    pub fn tip_of(&self, commit: usize) -> Option<usize> {
        Some(self.lines[self.line_of[commit]?].tip)
    }

    /// Whether one of the two descends from the other. It may miss a descent by way of several merges, but invents none.
    pub fn on_one_line(&self, a: usize, b: usize) -> bool {
        if self.positions[a] < self.positions[b] { self.descends(b, a) } else { self.descends(a, b) }
    }

    fn descends(&self, later: usize, earlier: usize) -> bool {
        let forks = || successors(Some(later), |&commit| self.lines[self.line_of[commit]?].fork).take(MAX_DEPTH);
        let mut merges = successors(Some(earlier), |&commit| self.merge_of(commit)).take(MAX_DEPTH);
        let is_at_or_after =
            |a: usize, b: usize| self.line_of[a] == self.line_of[b] && self.positions[a] >= self.positions[b];
        let is_reached = |merge: usize| forks().any(|fork| is_at_or_after(fork, merge));
        self.spans[earlier].includes(&self.spans[later]) && merges.any(is_reached)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn a_graph_agrees_with_plain_ancestry(parents in vec(vec(any::<Index>(), 1..3), 1..30), tags in vec(any::<Index>(), 0..6)) {
            let mut commits = vec![Commit::default()];
            // Each commit's ancestors and itself, as bits.
            let mut ancestors = vec![1_u32];
            for (index, parents) in (1..).zip(parents) {
                let parents: Vec<usize> = parents.iter().map(|parent| parent.index(index)).collect();
                ancestors.push(parents.iter().fold(1 << index, |bits, &parent| bits | ancestors[parent]));
                commits.push(Commit { parents, ..Commit::default() });
            }
            let descends = |later: usize, earlier: usize| ancestors[later] >> earlier & 1 == 1;
            let (head, tagged) = (commits.len() - 1, tags.iter().map(|tag| tag.index(commits.len())).collect::<Vec<_>>());
            let graph = Graph::new(&commits, Some(head), &tagged);

            for commit in 0..commits.len() {
                prop_assert_eq!(graph.is_in_head(commit), descends(head, commit));
                for (release, &tag) in tagged.iter().enumerate() {
                    prop_assert_eq!(graph.spans[commit].has(release), descends(tag, commit));
                }
            }
            for (position, &a) in graph.order.iter().enumerate() {
                prop_assert!(commits[a].parents.iter().all(|&parent| graph.on_one_line(a, parent) || commits[a].parents[0] != parent));
                for &b in &graph.order[..position] {
                    prop_assert!(!descends(b, a));
                    prop_assert!(descends(a, b) || !graph.on_one_line(a, b));
                }
            }
        }
    }
}
