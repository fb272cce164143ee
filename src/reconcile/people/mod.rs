//! Makes persons of names, addresses and handles. A name is never wrong, so in doubt it stays as it is.

mod aliases;
mod directory;
mod joins;
mod robots;
mod spelling;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

pub use self::aliases::Aliases;
use self::directory::{Directory, SIGNS};
use self::joins::Joins;
use self::spelling::{are_alike, is_first_name, is_full_name, is_made_of_family_name, key_of};
use super::history::{Copies, Log};
use crate::forge;
use crate::model::snapshot::{Commit, Package, Signature};
use crate::model::{Fact, Reason};
use crate::names::is_no_name;

/// The people of one repository.
pub struct People {
    signatures: Vec<Signature>,
    /// For each signature, an index into `all`.
    indexes: Vec<usize>,
    all: Vec<Contributor>,
    directory: Directory,
    /// The account that the repository belongs to, and the project's names, which its organisation often has.
    own_accounts: Vec<String>,
}

#[derive(Default)]
pub struct Contributor {
    /// Their handle, or else their most used name. Empty if they gave none.
    pub name: String,
    pub is_robot: bool,
    /// Most of their commits are bumps, copies, releases or alike.
    pub does_chores: bool,
    /// The names of their accounts. Some of these are only likely.
    accounts: Vec<String>,
    signatures: Vec<usize>,
    reasons: Vec<Reason>,
}

impl Contributor {
    /// Reports show them under the name of an account.
    fn has_handle(&self) -> bool {
        self.has_account(&self.name)
    }

    pub fn has_account(&self, handle: &str) -> bool {
        self.accounts.iter().any(|own| own.eq_ignore_ascii_case(handle))
    }
}

impl People {
    pub fn find(signatures: Vec<Signature>, log: &Log, copies: &Copies, url: Option<&str>, package: &Package) -> Self {
        let owner = url.and_then(forge::split).and_then(|(_, path)| path.split('/').next());
        let names = package.other_names.iter().chain([&package.name, &package.repository]).map(String::as_str);
        let own_accounts = Vec::from_iter(names.chain(owner).map(str::to_lowercase));
        let mut joins = Joins::new(&signatures);
        joins.by_addresses();
        joins.by_full_names(&joins::own_forks(&signatures, log, &own_accounts));
        let likely_accounts = joins::learn_handles(&mut joins, log, copies, &own_accounts);
        let directory = joins.by_signs();

        let (mut uses, mut periods) = (vec![0_usize; signatures.len()], vec![None; signatures.len()]);
        for &Commit { author, authored_at, .. } in &log.commits {
            uses[signatures[author].mapped_to.unwrap_or(author)] += 1;
            let (first, last) = periods[author].unwrap_or((authored_at, authored_at));
            periods[author] = Some((authored_at.min(first), authored_at.max(last)));
        }
        joins.by_first_names(&periods);
        let mut all = joins.found;
        all.retain(|person| !person.signatures.is_empty());
        let mut indexes = vec![0; signatures.len()];
        for (index, person) in all.iter_mut().enumerate() {
            person.signatures.iter().for_each(|&signature| indexes[signature] = index);
            if person.name.is_empty() {
                take_most_used_name(person, &signatures, &uses);
            }
        }
        for (signature, account) in likely_accounts {
            let person = &mut all[indexes[signature]];
            person.accounts.push(account.to_owned());
            let rule = "probably has this account, but nothing confirms it";
            person.reasons.push(reason(rule, format!("{} wrote all that came from {account}'s fork", person.name)));
        }
        let mut people = Self { signatures, indexes, all, directory, own_accounts };
        robots::find_by_their_work(&mut people, log, copies);
        people
    }

    pub fn index_of(&self, signature: usize) -> usize {
        self.indexes[signature]
    }

    pub fn of(&self, signature: usize) -> &Contributor {
        &self.all[self.indexes[signature]]
    }

    pub fn domain_of(&self, signature: usize) -> Option<&str> {
        self.signatures[signature].domain.as_deref()
    }

    /// Whether two signatures are of people with like names. Many have one first name, so two full names must share more.
    pub fn may_be_one(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|signature| self.of(signature));
        let are_like = |a: &str, b: &str| match is_full_name(a) && is_full_name(b) {
            true => is_made_of_family_name(a, b),
            false => are_alike(a, b),
        };
        !a.is_robot && self.names_of(a).any(|own| self.names_of(b).any(|other| are_like(own, other)))
    }

    pub fn is_projects_own(&self, account: &str) -> bool {
        self.own_accounts.contains(&account.to_lowercase())
    }

    /// The one person whom notes can mean by a name, and the rule that says so.
    fn called(&self, written: &str) -> Option<(usize, &'static str)> {
        let (name, key) = (written.to_lowercase(), key_of(written));
        let signs = SIGNS.iter().zip(0..).filter(|(sign, _)| self.directory.is_telling(&name, sign));
        let (sign, bearers) =
            signs.map(|(sign, at)| (sign, self.directory.bearers(at, key))).find(|(_, it)| !it.is_empty())?;
        let index = bearers.iter().map(|&it| self.indexes[it]).all_equal_value().ok()?;
        let person = &self.all[index];
        // Whoever has a handle is unlikely to have a second that is only like their name.
        let is_sure = !sign.is_weak
            || (self.names_of(person).any(is_full_name) && (is_full_name(written) || !person.has_handle()));
        is_sure.then_some((index, sign.rule))
    }

    /// Each other name of a person, with the name that shows for them.
    ///
    /// A first name may be somebody else's handle, and a name that two people have is neither's.
    fn aliases(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut bearers: BTreeMap<String, (&str, Option<&str>)> = BTreeMap::new();
        for person in self.all.iter().filter(|person| !person.name.is_empty()) {
            let names = self.names_of(person).filter(|name| !is_first_name(name) && !is_no_name(name));
            for name in names.chain(person.accounts.iter().map(String::as_str)) {
                let (_, bearer) = bearers.entry(name.to_lowercase()).or_insert((name, Some(&person.name)));
                bearer.take_if(|other| *other != person.name);
            }
        }
        let pairs = bearers.into_values().filter_map(|(name, shown)| Some((name, shown?)));
        pairs.filter(|(name, shown)| !name.eq_ignore_ascii_case(shown))
    }

    /// The names that show for those who are known by nothing else. In another project, they are someone else's.
    pub fn first_names(&self) -> impl Iterator<Item = &str> {
        let has_only_that = |person: &&Contributor| is_first_name(&person.name) && !person.has_handle();
        self.all.iter().filter(has_only_that).map(|person| person.name.as_str())
    }

    /// Of whoever has this name in git, or shows under one for which `is_theirs` is true.
    fn reasons_for(&self, name: &str, is_theirs: impl Fn(&str) -> bool) -> Vec<Reason> {
        let has_name = |person: &&Contributor| {
            is_theirs(&person.name) || self.names_of(person).any(|own| own.eq_ignore_ascii_case(name))
        };
        self.all.iter().filter(has_name).flat_map(|it| it.reasons.clone()).dedup().collect()
    }

    fn names_of<'a>(&'a self, person: &'a Contributor) -> impl Iterator<Item = &'a str> {
        person.signatures.iter().map(|&signature| self.signatures[signature].name.as_str())
    }
}

/// A name that `.mailmap` gives comes first, and then a full one.
fn take_most_used_name(person: &mut Contributor, signatures: &[Signature], uses: &[usize]) {
    let mut by_name: BTreeMap<&str, usize> = BTreeMap::new();
    for &index in person.signatures.iter().filter(|&&index| signatures[index].mapped_to.is_none()) {
        *by_name.entry(&signatures[index].name).or_default() += uses[index];
    }
    let is_proper = |name: &str| {
        person.signatures.iter().filter_map(|&index| signatures[index].mapped_to).any(|to| signatures[to].name == name)
    };
    let names = by_name.into_iter().filter(|(name, _)| !is_no_name(name));
    let best = names.min_by_key(|&(name, count)| (!is_proper(name), !is_full_name(name), Reverse(count)));
    if let Some((name, _)) = best {
        person.name = name.to_owned();
        person.reasons.push(reason("shows under the most used name in git, since no handle is sure", name.to_owned()));
    }
}

fn reason(rule: &'static str, evidence: String) -> Reason {
    Reason { fact: Fact::Person, rule, evidence }
}
