//! Works out which signatures are one person, and which handle is theirs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::directory::{Directory, MAILBOX, SIGNS};
use super::spelling::{are_alike, is_full_name, is_made_of, is_one_person, key_of, plainer_forms, words_of};
use super::{Contributor, reason};
use crate::model::Reason;
use crate::model::snapshot::Signature;
use crate::names::{is_bot, is_no_name, likeness};
use crate::reconcile::grouped;
use crate::reconcile::history::{Copies, Log};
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

/// People make an organisation such as `dev-a-forks` to keep their forks in.
const STORAGE_WORDS: &[&str] = &["archive", "contrib", "fork", "forks"];

pub struct Joins<'a> {
    signatures: &'a [Signature],
    sets: Sets,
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
        let found = signatures.iter().enumerate().map(alone).collect();
        Self { signatures, sets: Sets::new(signatures.len()), found }
    }

    pub fn by_addresses(&mut self) {
        for (index, signature) in self.signatures.iter().enumerate() {
            signature.mapped_to.into_iter().for_each(|proper| self.join(proper, index, "joined by .mailmap"));
        }
        let shared: Vec<u32> = SHARED_MAILBOXES.iter().map(|mailbox| likeness(mailbox)).collect();
        for alike in self.groups(|signature| signature.address) {
            let first = &self.signatures[alike[0]];
            let is_shared = first.mailbox.is_some_and(|mailbox| shared.contains(&mailbox));
            if first.handle.is_some() {
                // Also under a handle that it no longer has.
                alike.iter().for_each(|&index| self.join(alike[0], index, "one account's noreply address"));
            } else if self.has_few_names(&alike, if is_shared { 1 } else { MAX_UNLIKE_NAMES }) {
                self.join_unless_unlike(&alike, "one personal address");
            }
        }
    }

    /// `own_forks` are the signatures with a fork named like their address. Two of those are only namesakes.
    pub fn by_full_names(&mut self, own_forks: &FxHashSet<usize>) {
        let full_names = self.signatures.iter().filter(|it| is_full_name(&it.name));
        let full_names = FxHashSet::from_iter(full_names.map(|it| key_of(&it.name)).filter(|&it| it != key_of("")));
        let full_name =
            |it: &Signature| plainer_forms(&it.name).map(|it| key_of(&it)).find(|it| full_names.contains(it));
        for alike in self.groups(|it| full_name(it).map(u64::from)) {
            if alike.iter().filter(|it| own_forks.contains(it)).map(|&it| self.signatures[it].mailbox).all_equal() {
                self.join_unless_unlike(&alike, "one full name");
            }
        }
    }

    /// Joins those who go by a name or a handle with those who show a sign of it.
    pub fn by_signs(&mut self) -> Directory {
        // A renamed account has several.
        let people = self.found.iter().zip(0..);
        let handles = people.flat_map(|(person, root)| person.accounts.iter().map(move |it| (it.to_lowercase(), root)));
        let by_handle = BTreeMap::from_iter(grouped(handles));
        for roots in by_handle.values() {
            roots.iter().for_each(|&root| self.join(roots[0], root, "one handle"));
        }
        let directory = Directory::new(self.signatures, &self.found);
        let names = self.signatures.iter().filter(|it| is_one_person(it)).map(|it| &it.name).chain(by_handle.keys());
        let names = Vec::from_iter(names.map(|name| (name, key_of(name))));
        for (at, sign) in SIGNS.iter().enumerate() {
            let shown = names.iter().filter(|&&(_, key)| !directory.bearers(at, key).is_empty());
            for key in shown.filter(|(name, _)| directory.is_telling(name, sign)).map(|&(_, key)| key).unique() {
                let person = directory.bearers(at, key).iter().map(|&it| self.sets.root(it)).all_equal_value();
                let is_sure = !sign.is_weak || person.is_ok_and(|root| self.full_names_of(root).next().is_some());
                let all = (0..at.min(MAILBOX)).chain([at]).map(|at| directory.bearers(at, key).to_vec()).concat();
                if is_sure && (at == 0 || self.have_one_full_name(&all)) {
                    self.join_unless_unlike(&all, sign.rule);
                }
            }
        }
        directory
    }

    /// `ivo` alone is the only other Ivo of those days, if they commit as `ivo` too. Where it has no address, as after an
    /// import from Subversion, it is enough that one of the two has `ivo` before the `@`.
    /// `periods` has one for each signature.
    pub fn by_first_names(&mut self, periods: &[Option<(i64, i64)>]) {
        let names = self.signatures.iter().map(|it| &it.name).zip(0..);
        let by_word = grouped(names.flat_map(|(name, index)| words_of(name).map(move |word| (word, index))));
        let named = self.signatures.iter().enumerate().filter(|(_, it)| is_one_person(it) && it.name.len() > 1);
        for (index, short) in named {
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
            let theirs = || self.signatures_of(other);
            let is_imported = short.address.is_none()
                && theirs().chain([short]).any(|own| own.mailbox == Some(likeness(&short.name)))
                && self.full_names_of(other).next().is_some();
            if !is_no_name(&short.name) && (is_imported || theirs().any(|own| own.name == short.name)) {
                self.join_unless_unlike(&[other, index], "a short name that only they had at the time");
            }
        }
    }

    /// It shows for the person, unless they have a handle already.
    fn add_handle(&mut self, root: usize, handle: &str, why: Reason) {
        let person = &mut self.found[root];
        if person.name.is_empty() {
            person.name = handle.to_owned();
        }
        if !person.has_account(handle) {
            person.accounts.push(handle.to_owned());
            person.reasons.push(why);
        }
    }

    /// The signatures that share a key, where there are several.
    fn groups(&self, key_of: impl Fn(&Signature) -> Option<u64>) -> Vec<Vec<usize>> {
        let signatures = self.signatures.iter().zip(0..).filter(|(it, _)| is_one_person(it));
        let groups = grouped(signatures.filter_map(|(it, index)| Some((key_of(it)?, index))));
        groups.into_values().filter(|group| group.len() > 1).sorted().collect()
    }

    fn has_few_names(&self, alike: &[usize], max_unlike: usize) -> bool {
        let mut unlike: Vec<&str> = Vec::new();
        alike.iter().map(|&index| self.signatures[index].name.as_str()).all(|name| {
            if !is_no_name(name) && !unlike.iter().any(|other| are_alike(name, other)) {
                unlike.push(name);
            }
            unlike.len() <= max_unlike
        })
    }

    fn signatures_of(&self, root: usize) -> impl Iterator<Item = &Signature> {
        self.found[root].signatures.iter().map(|&index| &self.signatures[index])
    }

    fn full_names_of(&self, root: usize) -> impl Iterator<Item = &String> {
        self.signatures_of(root).map(|it| &it.name).filter(|name| is_full_name(name))
    }

    /// `jbirch` may be Jo Birch or Jay Birch, so at most one of these people may have a full name, or all one that
    /// starts alike or has the same words.
    fn have_one_full_name(&mut self, signatures: &[usize]) -> bool {
        let roots: FxHashSet<usize> = signatures.iter().map(|&index| self.sets.root(index)).collect();
        let marks_of =
            |name: &String| [words_of(name).join("").chars().take(3).collect(), words_of(name).sorted().join(" ")];
        let is_spelt_out = |name: &&String| words_of(name).next().is_some_and(|first| first.len() > 1);
        let names = roots.into_iter().map(|root| self.full_names_of(root).filter(is_spelt_out));
        let marks = names.map(|names| FxHashSet::from_iter(names.flat_map(marks_of)));
        marks.filter(|marks| !marks.is_empty()).reduce(|a, b| &a & &b).is_none_or(|shared| !shared.is_empty())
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

/// Of one person's pull requests from one fork.
#[derive(Default)]
struct Counts {
    begun: usize,
    /// Nobody else has a commit in them, and somebody else merged them.
    alone: usize,
}

/// The signatures that began a pull request from a fork which is named like their address.
pub fn own_forks(signatures: &[Signature], log: &Log, own_accounts: &[String]) -> FxHashSet<usize> {
    let own = |merged: usize| {
        let (owner, &first) = log.message_of(merged).fork_owner.as_ref().zip(log.merged[merged].work.first())?;
        Some(log.commits[first].author).filter(|&it| has_address_like(&signatures[it], owner, own_accounts))
    };
    (0..log.merged.len()).filter_map(own).collect()
}

/// People also make up an address for each project, and name it after that.
fn has_address_like(signature: &Signature, owner: &str, own_accounts: &[String]) -> bool {
    signature.mailbox == Some(likeness(owner)) && !own_accounts.contains(&owner.to_lowercase())
}

/// Learns handles from the forks that pull requests came from.
///
/// A fork may also be a company's, the repository's under a former owner, or a visitor's to which a maintainer added
/// commits. So its owner's name must look like the person's name or address as well.
///
/// Gives the accounts that nothing confirms, each with a signature of the person who probably has it.
pub fn learn_handles<'l>(
    joins: &mut Joins,
    log: &'l Log,
    copies: &Copies,
    own_accounts: &[String],
) -> Vec<(usize, &'l str)> {
    let mut counts: BTreeMap<(usize, &str), Counts> = BTreeMap::new();
    let (mut of_fork, mut of_person) = (BTreeMap::<&str, usize>::new(), BTreeMap::<usize, usize>::new());
    for (index, merged) in log.merged.iter().enumerate() {
        let Some((owner, &first)) = log.message_of(index).fork_owner.as_deref().zip(merged.work.first()) else {
            continue;
        };
        // A backport comes from the fork of someone other than its author.
        if copies.originals[index] != index || copies.original_commits[first] != first {
            continue;
        }
        let mut person_of = |commit: usize| joins.sets.root(log.commits[commit].author);
        let person = person_of(first);
        let is_alone =
            merged.work.iter().all(|&commit| person_of(commit) == person) && person_of(merged.commit) != person;
        let found = counts.entry((person, owner)).or_default();
        (found.begun, found.alone) = (found.begun + 1, found.alone + usize::from(is_alone));
        *of_fork.entry(owner).or_default() += 1;
        *of_person.entry(person).or_default() += 1;
    }

    let mut counts: Vec<_> = counts.into_iter().collect();
    let is_personal =
        |owner: &str| !is_bot(owner) && !words_of(owner).any(|word| STORAGE_WORDS.contains(&word.as_str()));
    counts.retain(|&((person, owner), _)| !joins.found[person].is_robot && is_personal(owner));
    // The first that is confirmed shows, and a name is a surer sign than an address.
    counts.sort_by_cached_key(|&((person, owner), Counts { begun, .. })| {
        Reverse((joins.signatures_of(person).any(|it| is_made_of(owner, &it.name)), begun))
    });
    let mut likely = Vec::new();
    for ((person, owner), Counts { begun, alone }) in counts {
        let is_projects_own = own_accounts.contains(&owner.to_lowercase());
        let by_name = joins.signatures_of(person).find(|it| is_made_of(owner, &it.name)).map(|it| (it, "name"));
        let by_address = || joins.signatures_of(person).find(|it| has_address_like(it, owner, own_accounts));
        match by_name.or_else(|| Some((by_address()?, "address"))).filter(|_| begun * 2 >= of_fork[owner]) {
            Some((signature, sign)) => {
                let evidence = format!("{} began {begun} from {owner}, which is like their {sign}", signature.name);
                joins.add_handle(person, owner, reason("the owner of the fork of their pull requests", evidence));
            }
            None if alone == of_fork[owner] && alone * 2 >= of_person[&person] && !is_projects_own => {
                likely.extend(joins.found[person].name.is_empty().then_some((person, owner)));
            }
            None => {}
        }
    }
    likely
}
