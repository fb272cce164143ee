//! Joins what was read of one repository at different times.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Commit, Signature, Snapshot};

impl Snapshot {
    /// Whether it has the commit that was HEAD in `older`.
    pub fn continues(&self, older: &Self) -> bool {
        older.head.as_ref().is_none_or(|head| self.commits.iter().any(|commit| commit.hash == *head))
    }

    /// Takes over the version tags that are gone since `older`, with their commits and notes, so that a release keeps
    /// its date and its changes. They come after the live tags.
    pub fn keep_deleted_tags_of(&mut self, older: &Self) {
        let live: FxHashSet<&str> = self.tags.iter().map(|tag| tag.name.as_str()).collect();
        let is_deleted = |name: &str| !live.contains(name) && name.contains(|c: char| c.is_ascii_digit());
        let mut tags: Vec<_> = older.tags.iter().filter(|tag| is_deleted(&tag.name)).cloned().collect();
        if tags.is_empty() {
            return;
        }
        let files: Vec<_> = older.files.iter().filter(|file| file.tag.as_deref().is_some_and(is_deleted)).collect();
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        self.tags.extend(tags);
        self.files.extend(files.into_iter().cloned());
        self.add_commits_of(older);
        self.tidy();
    }

    /// Adds those that it lacks. Call `tidy` afterwards.
    fn add_commits_of(&mut self, other: &Self) {
        let mut own = self.places();
        let place_of = |commit: &Commit| own.remove(commit.hash.as_str());
        let places: Vec<Option<usize>> = other.commits.iter().map(place_of).collect();
        let mut unused = self.commits.len()..;
        let new_places: Vec<usize> = places.iter().filter_map(|place| place.or_else(|| unused.next())).collect();

        let shift = self.signatures.len();
        let shifted =
            |found: &Signature| Signature { mapped_to: found.mapped_to.map(|to| to + shift), ..found.clone() };
        self.signatures.extend(other.signatures.iter().map(shifted));
        for (commit, _) in other.commits.iter().zip(places).filter(|(_, place)| place.is_none()) {
            let mut commit = commit.clone();
            commit.renumber(&new_places, |signature| signature + shift);
            self.commits.push(commit);
        }
    }

    /// Each commit's index, by its hash.
    pub fn places(&self) -> FxHashMap<&str, usize> {
        self.commits.iter().map(|commit| commit.hash.as_str()).zip(0..).collect()
    }

    /// The hashes that HEAD and the tags point at.
    pub fn tips(&self) -> impl Iterator<Item = &str> {
        self.head.iter().chain(self.tags.iter().map(|tag| &tag.commit_hash)).map(String::as_str)
    }

    /// Drops what no tip reaches, and puts the rest in an order that does not depend on when it was read.
    pub fn tidy(&mut self) {
        let is_reached = self.reached();
        let mut commits: Vec<(usize, Commit)> = self.commits.drain(..).enumerate().collect();
        commits.retain(|&(index, _)| is_reached[index]);
        commits.sort_by(|(_, a), (_, b)| (Reverse(a.committed_at), &a.hash).cmp(&(Reverse(b.committed_at), &b.hash)));
        let mut new_places = vec![0; is_reached.len()];
        commits.iter().enumerate().for_each(|(place, &(index, _))| new_places[index] = place);

        let old = std::mem::take(&mut self.signatures);
        let mut distinct: FxHashMap<Signature, usize> = FxHashMap::default();
        let mut keep = |index: usize, mapped_to: Option<usize>| {
            *distinct.entry(Signature { mapped_to, ..old[index].clone() }).or_insert_with_key(|signature| {
                self.signatures.push(signature.clone());
                self.signatures.len() - 1
            })
        };
        let mut new_signatures: Vec<Option<usize>> = vec![None; old.len()];
        for (_, mut commit) in commits {
            commit.renumber(&new_places, |index| {
                *new_signatures[index].get_or_insert_with(|| {
                    let proper = old[index].mapped_to.map(|proper| keep(proper, None));
                    keep(index, proper)
                })
            });
            self.commits.push(commit);
        }
    }

    fn reached(&self) -> Vec<bool> {
        let tips: FxHashSet<&str> = self.tips().collect();
        let mut is_reached: Vec<bool> = self.commits.iter().map(|commit| tips.contains(commit.hash.as_str())).collect();
        let mut next: Vec<usize> = (0..is_reached.len()).filter(|&commit| is_reached[commit]).collect();
        while let Some(commit) = next.pop() {
            let parents = self.commits[commit].parents.iter();
            next.extend(parents.filter(|&&parent| !std::mem::replace(&mut is_reached[parent], true)));
        }
        is_reached
    }
}

impl Commit {
    fn renumber(&mut self, new_places: &[usize], mut new_signature: impl FnMut(usize) -> usize) {
        self.parents.iter_mut().for_each(|parent| *parent = new_places[*parent]);
        for signature in std::iter::once(&mut self.author).chain(&mut self.co_authors) {
            *signature = new_signature(*signature);
        }
    }
}
