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
}

impl<'a> Arrivals<'a> {
    pub fn new(releases: Vec<Release<'a>>) -> Self {
        let mut openers = Vec::with_capacity(releases.len());
        for series in releases.chunk_by(|a, b| a.series == b.series) {
            openers.extend(std::iter::repeat_n(openers.len(), series.len()));
        }
        Self { releases, openers }
    }

    /// The tags of the lowest release in `span`, and of each later one that its commits reached by a merge.
    pub fn of(&self, span: &Span) -> Vec<usize> {
        let mut tags = Vec::new();
        for run in span.runs() {
            let index = self.releases.partition_point(|release| release.tag < run.start);
            let Some(release) = self.releases.get(index).filter(|release| release.tag < run.end) else { continue };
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
