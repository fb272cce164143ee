//! Works out which signatures are one person, and the name that shows for each.
//!
//! Only exact evidence joins them: `.mailmap`, one address, one handle or one full name. Likeness never does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::snapshot::{Commit, Signature};
use crate::names::is_bot;
use crate::sets::Sets;

/// An address with more names than this belongs to a team or a machine.
const MAX_NAMES_OF_AN_ADDRESS: usize = 4;

pub struct People {
    sets: Sets,
    /// By the root of each set.
    handles: Vec<Option<String>>,
}

/// What the people are called.
pub struct Names {
    /// For each signature, its person's handle, or else their most used name.
    pub shown: Vec<String>,
    /// A person's other name, and the one that shows.
    pub aliases: Vec<(String, String)>,
}

impl People {
    pub fn new(signatures: &[Signature]) -> Self {
        let handles = signatures.iter().map(|signature| signature.handle.clone()).collect();
        let mut people = Self { sets: Sets::new(signatures.len()), handles };
        for (index, signature) in signatures.iter().enumerate() {
            signature.mapped_to.into_iter().for_each(|proper| people.join(proper, index));
        }
        // `.mailmap` may give the names under one address to different people.
        let proper = |index: usize| &signatures[signatures[index].mapped_to.unwrap_or(index)];
        for alike in groups(signatures.len(), |index| proper(index).address) {
            let names: BTreeSet<String> = alike.iter().map(|&index| proper(index).name.to_lowercase()).collect();
            // A noreply address is one account, also under a handle that it no longer has.
            if proper(alike[0]).handle.is_some() {
                alike.iter().for_each(|&index| people.join(alike[0], index));
            } else if names.len() <= MAX_NAMES_OF_AN_ADDRESS && !names.iter().any(|name| is_bot(name)) {
                people.join_unless_handles_differ(&alike);
            }
        }
        for alike in groups(signatures.len(), |index| full_name(proper(index))) {
            people.join_unless_handles_differ(&alike);
        }
        people
    }

    /// `pull_requests` has the author's signature and the fork's owner for each pull request that was new work.
    ///
    /// A fork's owner is the handle of whoever wrote most of its pull requests. One that many people share is a
    /// company's, or the project's own.
    pub fn learn_handles(&mut self, pull_requests: &[(usize, &str)]) {
        let mut counts: BTreeMap<(usize, &str), usize> = BTreeMap::new();
        let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
        for &(author, owner) in pull_requests {
            *counts.entry((self.sets.root(author), owner)).or_default() += 1;
            *totals.entry(owner).or_default() += 1;
        }
        let mut counts: Vec<_> =
            counts.into_iter().filter(|&((_, owner), count)| count * 3 >= totals[owner] * 2).collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        for ((person, owner), _) in counts {
            self.handles[person].get_or_insert_with(|| owner.to_owned());
        }
    }

    pub fn into_names(mut self, signatures: &[Signature], commits: &[Commit]) -> Names {
        let mut uses = vec![0_usize; signatures.len()];
        commits.iter().for_each(|commit| uses[signatures[commit.author].mapped_to.unwrap_or(commit.author)] += 1);
        let mut shown = vec![String::new(); signatures.len()];
        let mut handles = std::mem::take(&mut self.handles);
        for person in self.sets.into_groups() {
            let most_used = person.iter().min_by_key(|&&index| Reverse(uses[index]));
            let name =
                handles[person[0]].take().unwrap_or_else(|| signatures[*most_used.unwrap_or(&person[0])].name.clone());
            person.iter().for_each(|&index| shown[index].clone_from(&name));
        }

        // A single word is too likely to be somebody else's handle, and a name that two people have is neither's.
        let mut bearers: BTreeMap<String, (&str, BTreeSet<&str>)> = BTreeMap::new();
        for (signature, shown) in signatures.iter().zip(&shown) {
            for name in full_name(signature).map(|_| &signature.name).into_iter().chain(&signature.handle) {
                bearers.entry(name.to_lowercase()).or_insert((name, BTreeSet::new())).1.insert(shown);
            }
        }
        let aliases = bearers.into_values().filter_map(|(name, people)| {
            let shown = people.first().filter(|shown| people.len() == 1 && !shown.eq_ignore_ascii_case(name))?;
            Some((name.to_owned(), (*shown).to_owned()))
        });
        Names { aliases: aliases.collect(), shown }
    }

    /// The handle of `first` wins.
    fn join(&mut self, first: usize, second: usize) {
        let [first, second] = [first, second].map(|index| self.sets.root(index));
        let handle = self.handles[first].take().or(self.handles[second].take());
        self.handles[self.sets.join(first, second)] = handle;
    }

    fn join_unless_handles_differ(&mut self, alike: &[usize]) {
        let handles =
            alike.iter().filter_map(|&index| self.handles[self.sets.root(index)].as_deref().map(str::to_lowercase));
        if handles.collect::<BTreeSet<_>>().len() <= 1 {
            alike.iter().for_each(|&index| self.join(alike[0], index));
        }
    }
}

/// In lower case. Many people have one first name.
fn full_name(signature: &Signature) -> Option<String> {
    signature.name.contains(' ').then(|| signature.name.to_lowercase())
}

/// The indexes that share a key, where there are several.
fn groups<K: Ord>(count: usize, key_of: impl Fn(usize) -> Option<K>) -> impl Iterator<Item = Vec<usize>> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    (0..count).for_each(|index| key_of(index).into_iter().for_each(|key| groups.entry(key).or_default().push(index)));
    groups.into_values().filter(|group| group.len() > 1)
}
