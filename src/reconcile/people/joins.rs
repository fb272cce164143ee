//! Works out which signatures are one person.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::spelling::{are_alike, is_first_name, is_full_name, letters_of, plainer_forms, words_of};
use super::{Contributor, reason};
use crate::model::Reason;
use crate::model::snapshot::Signature;
use crate::names::{is_bot, is_no_name, likeness, squeezed};
use crate::reconcile::grouped;
use crate::sets::Sets;

/// An address with more names than this, which are not spellings of each other, belongs to a team or a machine.
const MAX_UNLIKE_NAMES: usize = 3;
/// Commits that are no further apart than this are of one period.
const MAX_SECONDS_OF_A_PAUSE: i64 = 90 * 24 * 60 * 60;
/// What stands before the `@` in an address that many people use.
const SHARED_MAILBOXES: &[&str] = &[
    "admin", "anonymous", "devnull", "email", "info", "nobody", "none", "noreply", "opensource", "root", "support",
    "team", "test", "ubuntu", "unknown", "user", "you", "youremail",
];

pub struct Joins<'a> {
    pub signatures: &'a [Signature],
    pub sets: Sets,
    /// By the root of each set. Its name is its handle, or empty.
    pub found: Vec<Contributor>,
}

impl<'a> Joins<'a> {
    pub fn new(signatures: &'a [Signature]) -> Self {
        let alone = |(index, signature): (usize, &Signature)| {
            let mut person = Contributor { signatures: vec![index], ..Contributor::default() };
            if let Some(handle) = &signature.handle {
                (person.name, person.accounts) = (handle.clone(), vec![handle.clone()]);
                let evidence = format!("{} commits as {handle}", signature.name);
                person.reasons.push(reason("the handle in a forge's noreply address", evidence));
            }
            if let Some(name) = [&signature.name, &person.name].into_iter().find(|name| is_bot(name)).cloned() {
                person.is_robot = true;
                person.reasons.push(reason("a robot by its name", name));
            }
            person
        };
        Self {
            signatures,
            sets: Sets::new(signatures.len()),
            found: signatures.iter().enumerate().map(alone).collect(),
        }
    }

    pub fn by_addresses_and_full_names(&mut self) {
        for (index, signature) in self.signatures.iter().enumerate() {
            signature.mapped_to.into_iter().for_each(|proper| self.join(proper, index, "joined by .mailmap"));
        }
        let shared: Vec<u32> = SHARED_MAILBOXES.iter().map(|mailbox| likeness(mailbox)).collect();
        for alike in self.groups(|signature| signature.address) {
            let first = &self.signatures[alike[0]];
            if first.handle.is_some() {
                // Also under a handle that it no longer has.
                alike.iter().for_each(|&index| self.join(alike[0], index, "one account's noreply address"));
            } else if first.mailbox.is_none_or(|mailbox| !shared.contains(&mailbox)) && self.has_few_names(&alike) {
                self.join_unless_unlike(&alike, "one personal address");
            }
        }
        let full_names = self.signatures.iter().filter(|it| is_full_name(&it.name));
        let full_names = FxHashSet::from_iter(full_names.map(|it| letters_of(&it.name)));
        let full_name =
            |it: &Signature| plainer_forms(&it.name).map(|name| letters_of(&name)).find(|it| full_names.contains(it));
        for alike in self.groups(full_name) {
            self.join_unless_unlike(&alike, "one full name");
        }
    }

    /// Joins those who go by one word: as their handle, as their only name, or before the `@` of their address.
    pub fn by_handles_and_short_names(&mut self) {
        let signatures = || self.signatures.iter().enumerate().filter(|(_, it)| it.mapped_to.is_none());
        // Many people have one first name, and any of them may have it for a handle or an address.
        // A family name is as good as a handle if all who have it also commit under it alone.
        let mut common = FxHashSet::default();
        for (index, it) in signatures().filter(|(_, it)| is_full_name(&it.name)) {
            let own = &self.found[self.sets.root(index)].signatures;
            let is_signed = |word: &str| own.iter().any(|&own| self.signatures[own].name == word);
            common.extend(
                words_of(&it.name).zip(0..).filter(|(word, at)| *at == 0 || !is_signed(word)).map(|(word, _)| word),
            );
        }
        let is_telling = |word: &str| !is_no_name(word) && !is_first_name(word) && !common.contains(&squeezed(word));

        let mut by_word: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        let mut by_handle: BTreeMap<String, usize> = BTreeMap::new();
        let handles = self.found.iter().map(|person| person.name.clone()).zip(0..).filter(|(name, _)| !name.is_empty());
        for (handle, root) in Vec::from_iter(handles) {
            self.join(*by_handle.entry(handle.to_lowercase()).or_insert(root), root, "one handle");
            if is_telling(&handle) {
                by_word.entry(likeness(&handle)).or_default().push(root);
            }
        }
        for (index, it) in signatures().filter(|(_, it)| !is_full_name(&it.name) && is_telling(&it.name)) {
            by_word.entry(likeness(&it.name)).or_default().push(index);
        }
        by_word.values().for_each(|bearers| self.join_unless_unlike(bearers, "one handle, also given as a name"));

        for (index, mailbox) in signatures().filter_map(|(index, it)| Some((index, it.mailbox?))) {
            by_word.entry(mailbox).and_modify(|bearers| bearers.push(index));
        }
        for bearers in by_word.values() {
            if self.have_one_full_name(bearers) {
                self.join_unless_unlike(bearers, "one handle, also before the @ of an address");
            }
        }
    }

    /// `ivo` alone is whoever else has that before the `@`, if no other Ivo worked on the project in those days. They
    /// must commit as `ivo` too, unless it has no address, as after an import from Subversion.
    /// `periods` has one for each signature.
    pub fn by_first_names(&mut self, periods: &[Option<(i64, i64)>]) {
        let names = self.signatures.iter().map(|it| &it.name).zip(0..);
        let by_word = grouped(names.flat_map(|(name, index)| words_of(name).map(move |word| (word, index))));
        for (index, short) in self.signatures.iter().enumerate().filter(|(_, it)| it.mapped_to.is_none()) {
            let root = self.sets.root(index);
            let bearers = by_word.get(&short.name.to_lowercase()).filter(|_| self.found[root].signatures.len() == 1);
            let is_of_its_days = |&other: &usize| {
                periods[index].zip(periods[other]).is_some_and(|((first, last), (from, until))| {
                    other != index
                        && from.saturating_sub(last).max(first.saturating_sub(until)) <= MAX_SECONDS_OF_A_PAUSE
                })
            };
            let active = bearers.into_iter().flatten().copied().filter(is_of_its_days);
            let Ok(other) = active.map(|other| self.sets.root(other)).all_equal_value() else { continue };
            let theirs = || self.found[other].signatures.iter().map(|&own| &self.signatures[own]);
            if theirs().any(|own| own.mailbox == Some(likeness(&short.name)))
                && theirs().any(|own| is_full_name(&own.name))
                && (short.address.is_none() || theirs().any(|own| own.name == short.name))
            {
                self.join_unless_unlike(&[other, index], "a short name that only they had at the time");
            }
        }
    }

    /// It shows for the person, unless they have a handle already.
    pub fn add_handle(&mut self, root: usize, handle: &str, why: Reason) {
        let person = &mut self.found[root];
        if person.name.is_empty() {
            person.name = handle.to_owned();
        }
        if !person.has_account(handle) {
            person.accounts.push(handle.to_owned());
            person.reasons.push(why);
        }
    }

    /// The signatures that share a key, where there are several. `.mailmap` speaks for those that it replaces.
    fn groups<K: Ord>(&self, key_of: impl Fn(&Signature) -> Option<K>) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
        for (index, signature) in self.signatures.iter().enumerate().filter(|(_, it)| it.mapped_to.is_none()) {
            key_of(signature).into_iter().for_each(|key| groups.entry(key).or_default().push(index));
        }
        groups.into_values().filter(|group| group.len() > 1).collect()
    }

    fn has_few_names(&self, alike: &[usize]) -> bool {
        let mut unlike: Vec<&str> = Vec::new();
        alike.iter().map(|&index| self.signatures[index].name.as_str()).all(|name| {
            if !is_no_name(name) && !unlike.iter().any(|other| are_alike(name, other)) {
                unlike.push(name);
            }
            unlike.len() <= MAX_UNLIKE_NAMES
        })
    }

    /// `jbirch` may be Jo Birch or Jay Birch, so at most one of these people may have a full name, or all one that
    /// starts alike.
    fn have_one_full_name(&mut self, signatures: &[usize]) -> bool {
        let roots: FxHashSet<usize> = signatures.iter().map(|&index| self.sets.root(index)).collect();
        let starts_of = |root: usize| -> FxHashSet<String> {
            let names = self.found[root].signatures.iter().map(|&index| &self.signatures[index].name);
            names.filter(|name| is_full_name(name)).map(|name| squeezed(name).chars().take(3).collect()).collect()
        };
        let starts = roots.into_iter().map(starts_of).filter(|starts| !starts.is_empty());
        starts.reduce(|a, b| &a & &b).is_none_or(|shared| !shared.is_empty())
    }

    /// A robot is not its owner. Where two accounts fit, those who have none belong to neither.
    fn join_unless_unlike(&mut self, alike: &[usize], rule: &'static str) {
        if alike.len() < 2 {
            return;
        }
        let mut people: Vec<(usize, usize)> = alike.iter().map(|&index| (index, self.sets.root(index))).collect();
        let is_human = |&(_, root): &(usize, usize)| !self.found[root].is_robot;
        if people.iter().any(is_human) {
            people.retain(is_human);
        }
        let handles = people.iter().map(|&(_, root)| self.found[root].name.to_lowercase());
        if !handles.filter(|handle| !handle.is_empty()).all_equal() {
            people.retain(|&(_, root)| self.found[root].name.is_empty());
        }
        people.iter().for_each(|&(index, _)| self.join(people[0].0, index, rule));
    }

    /// The handle of `first` wins.
    fn join(&mut self, first: usize, second: usize, rule: &'static str) {
        let roots = [first, second].map(|index| self.sets.root(index));
        if roots[0] == roots[1] {
            return;
        }
        let [mut person, other] = roots.map(|root| std::mem::take(&mut self.found[root]));
        if person.name.is_empty() {
            person.name = other.name;
        }
        person.is_robot |= other.is_robot;
        person.accounts.extend(other.accounts);
        person.signatures.extend(other.signatures);
        person.reasons.extend(other.reasons);
        let [first, second] = [first, second].map(|index| match &self.signatures[index] {
            Signature { name, domain: Some(domain), .. } => format!("{name} at {domain}"),
            Signature { name, .. } => name.clone(),
        });
        person.reasons.push(reason(rule, format!("{second} is {first}")));
        self.found[self.sets.join(roots[0], roots[1])] = person;
    }
}
