//! Which releases brought a commit, of all those that hold it.

use super::span::Span;

/// One release that counts: it is stored, or is about to be.
pub struct Release<'a> {
    /// Its place among all tags.
    pub tag: usize,
    pub series: Option<&'a str>,
    pub descendants: &'a Span,
}

pub struct Arrivals<'a> {
    /// In version order.
    releases: Vec<Release<'a>>,
    /// For each of them, the index of the first one of its series.
    openers: Vec<usize>,
    /// For each of them, the tag of the highest release above it that it descends from, as a stray `v0.0.9` may.
    higher_ancestors: Vec<Option<usize>>,
}

impl<'a> Arrivals<'a> {
    pub fn new(releases: Vec<Release<'a>>) -> Self {
        let mut openers = Vec::with_capacity(releases.len());
        for series in releases.chunk_by(|a, b| a.series == b.series) {
            openers.extend(std::iter::repeat_n(openers.len(), series.len()));
        }
        let mut higher_ancestors = vec![None; releases.len()];
        for higher in &releases {
            let lowest = higher.descendants.runs().first().map_or(higher.tag, |run| run.start);
            let from = releases.partition_point(|release| release.tag < lowest);
            for (index, lower) in releases.iter().enumerate().skip(from).take_while(|(_, it)| it.tag < higher.tag) {
                if higher.descendants.has(lower.tag) && !lower.descendants.has(higher.tag) {
                    higher_ancestors[index] = Some(higher.tag);
                }
            }
        }
        Self { releases, openers, higher_ancestors }
    }

    /// Whether the release before `tag` is in `span`. A patch of an older series is not what a new series builds on.
    pub fn is_inherited_by(&self, tag: usize, span: &Span) -> bool {
        let index = self.releases.partition_point(|release| release.tag < tag);
        let is_held = |index: usize| span.has(self.releases[index].tag);
        index > 0 && is_held(index - 1) && (self.openers[index] != index || is_held(self.openers[index - 1]))
    }

    /// The tags of the lowest release in `span`, and of each later one that its commits reached by a merge.
    pub fn of(&self, span: &Span) -> Vec<usize> {
        let mut tags = Vec::new();
        for run in span.runs() {
            let first = self.releases.partition_point(|release| release.tag < run.start);
            let mut in_run = self.releases.iter().enumerate().skip(first).take_while(|(_, it)| it.tag < run.end);
            let has_it_from_above = |index: usize| self.higher_ancestors[index].is_some_and(|tag| span.has(tag));
            let Some((index, release)) = in_run.find(|&(index, _)| !has_it_from_above(index)) else { continue };
            // A tag on unrelated history also breaks a run, but the release after it brings nothing anew.
            let is_arrival = || {
                let (previous, opener) = (&self.releases[index - 1], &self.releases[self.openers[index - 1]]);
                !span.has(previous.tag) && !span.has(opener.tag) && opener.descendants.has(release.tag)
            };
            if tags.is_empty() || is_arrival() {
                tags.push(release.tag);
            }
        }
        tags
    }
}
