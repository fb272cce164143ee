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
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut group_of = vec![0; self.parents.len()];
        for index in 0..group_of.len() {
            let root = self.root(index);
            if root == index {
                group_of[root] = groups.len();
                groups.push(Vec::new());
            }
            groups[group_of[root]].push(index);
        }
        groups
    }
}
