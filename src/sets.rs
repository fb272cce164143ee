//! Disjoint sets of indexes.

pub struct Sets {
    /// Never above the index itself, so each set's root is its lowest member.
    parents: Vec<usize>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    /// Gives the root of the joined set.
    pub fn join(&mut self, a: usize, b: usize) -> usize {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
        a.min(b)
    }

    /// In the order of their lowest members.
    pub fn into_groups(mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.parents.len()];
        (0..groups.len()).for_each(|index| groups[self.root(index)].push(index));
        groups.retain(|group| !group.is_empty());
        groups
    }
}
