//! Which releases brought a commit, of all those that hold it.

use super::{History, Span};

pub struct Arrivals<'a> {
    history: &'a History,
    /// The tags that count, in version order.
    tags: Vec<usize>,
    /// For each of them, the first tag of its series.
    openers: Vec<usize>,
    /// For each of them, the highest tag above it that it descends from, as a stray `v0.0.9` may.
    higher_ancestors: Vec<Option<usize>>,
}

impl<'a> Arrivals<'a> {
    /// Among the tags for whose indexes `counts` is true.
    pub fn new(history: &'a History, counts: impl Fn(usize) -> bool) -> Self {
        let tags = Vec::from_iter((0..history.tags.len()).filter(|&tag| counts(tag)));
        let series = tags.chunk_by(|&a, &b| history.tags[a].version.series == history.tags[b].version.series);
        let openers = series.flat_map(|series| vec![series[0]; series.len()]).collect();
        let mut higher_ancestors = vec![None; tags.len()];
        for (end, &higher) in tags.iter().enumerate() {
            let descendants = history.descendants_of(higher);
            let lowest = descendants.runs().first().map_or(higher, |run| run.start);
            for index in tags.partition_point(|&tag| tag < lowest)..end {
                // A marker such as `1.3.0-dev` may be set before 1.2.0 is cut, and takes no work from that.
                let [own, other] = [tags[index], higher].map(|tag| &history.tags[tag].version);
                let is_a_marker = other.is_prerelease() && other.series != own.series;
                if !is_a_marker && descendants.has(tags[index]) && !history.descendants_of(tags[index]).has(higher) {
                    higher_ancestors[index] = Some(higher);
                }
            }
        }
        Self { history, tags, openers, higher_ancestors }
    }

    /// Whether the release before `tag` is in `span`. A patch of an older series is not what a new series builds on.
    pub fn is_inherited_by(&self, tag: usize, span: &Span) -> bool {
        let index = self.tags.partition_point(|&other| other < tag);
        index > 0 && span.has(self.tags[index - 1]) && (self.openers[index] != tag || span.has(self.openers[index - 1]))
    }

    /// The tags of the lowest release in `span`, and of each later one that its commits reached by a merge.
    pub fn of(&self, span: &Span) -> Vec<usize> {
        let mut found = Vec::new();
        for run in span.runs() {
            let [first, end] = [run.start, run.end].map(|edge| self.tags.partition_point(|&tag| tag < edge));
            let has_it_from_above = |index: usize| self.higher_ancestors[index].is_some_and(|tag| span.has(tag));
            let Some(index) = (first..end).find(|&index| !has_it_from_above(index)) else { continue };
            // A tag on unrelated or much older history also breaks a run, but the release after it brings nothing anew.
            let is_arrival = || {
                let (previous, opener) = (self.tags[index - 1], self.openers[index - 1]);
                let leads_here = self.history.descendants_of(opener).has(self.tags[index]);
                let is_older = self.openers[index] != opener
                    && found.last().is_some_and(|&last| self.history.descendants_of(previous).has(last));
                !span.has(previous) && !span.has(opener) && leads_here && !is_older
            };
            if found.is_empty() || is_arrival() {
                found.push(self.tags[index]);
            }
        }
        found
    }
}
