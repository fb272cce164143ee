//! Sets of releases.

use std::ops::Range;
use std::sync::Arc;

/// A set of tagged releases, as runs of their places in version order.
///
/// The releases that hold a commit are nearly always a few runs: the rest of some series, then everything from one
/// release on. So a span stays small however many tags there are, and commits with the same span share it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Span(Arc<[Range<usize>]>);

/// The runs may overlap, and come in any order.
impl FromIterator<Range<usize>> for Span {
    fn from_iter<Runs: IntoIterator<Item = Range<usize>>>(runs: Runs) -> Self {
        Self::in_at_least(1, [&Self(runs.into_iter().filter(|run| !run.is_empty()).collect())])
    }
}

impl Span {
    pub fn of(release: usize) -> Self {
        Self(std::iter::once(release..release + 1).collect())
    }

    /// In order. No two of them touch.
    pub fn runs(&self) -> &[Range<usize>] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, release: usize) -> bool {
        self.has_any(&(release..release + 1))
    }

    pub fn has_any(&self, releases: &Range<usize>) -> bool {
        self.run_from(releases.start).is_some_and(|run| run.start < releases.end)
    }

    pub fn includes(&self, other: &Self) -> bool {
        let has_all = |inner: &Range<usize>| {
            self.run_from(inner.start).is_some_and(|run| run.start <= inner.start && inner.end <= run.end)
        };
        Arc::ptr_eq(&self.0, &other.0) || other.0.iter().all(has_all)
    }

    pub fn union(&self, other: &Self) -> Self {
        let larger = [(self, other), (other, self)].into_iter().find(|(outer, inner)| outer.includes(inner));
        larger.map_or_else(|| Self::in_at_least(1, [self, other]), |(outer, _)| outer.clone())
    }

    /// The releases that are in `count` or more of the spans.
    pub fn in_at_least<'a>(count: usize, spans: impl IntoIterator<Item = &'a Self>) -> Self {
        let runs = spans.into_iter().flat_map(Self::runs);
        let mut edges: Vec<(usize, isize)> = runs.flat_map(|run| [(run.start, 1), (run.end, -1)]).collect();
        edges.sort_unstable();
        let (mut runs, mut depth, mut start) = (Vec::new(), 0, None);
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            depth += edges.iter().map(|(_, step)| step).sum::<isize>();
            if depth >= count.max(1).cast_signed() {
                start.get_or_insert(edges[0].0);
            } else {
                runs.extend(start.take().map(|start| start..edges[0].0));
            }
        }
        Self(runs.into())
    }

    pub fn without(&self, other: &Self) -> Self {
        let starts = std::iter::once(0).chain(other.0.iter().map(|run| run.end));
        let ends = other.0.iter().map(|run| run.start).chain([usize::MAX]);
        Self::in_at_least(2, [self, &starts.zip(ends).map(|(start, end)| start..end).collect()])
    }

    /// The run that has this release, or else the next one.
    fn run_from(&self, release: usize) -> Option<&Range<usize>> {
        self.0.get(self.0.partition_point(|run| run.end <= release))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn from_bits(bits: u16) -> Span {
        (0..16).filter(|bit| bits >> bit & 1 == 1).fold(Span::default(), |span, bit| span.union(&Span::of(bit)))
    }

    proptest! {
        #![proptest_config(crate::fuzzing::seeded(256))]

        #[test]
        fn spans_agree_with_bits(a: u16, b: u16, c: u16) {
            let spans = [a, b, c].map(from_bits);
            prop_assert!((0..16).all(|bit| spans[0].has(bit) == (a >> bit & 1 == 1)));
            prop_assert_eq!(spans[0].union(&spans[1]), from_bits(a | b));
            prop_assert_eq!(Span::in_at_least(2, &spans), from_bits(a & b | a & c | b & c));
            prop_assert_eq!(spans[0].includes(&from_bits(b & c)), a & b & c == b & c);
        }
    }
}
