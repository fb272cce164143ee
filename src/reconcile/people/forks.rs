//! Learns handles from the forks that pull requests came from.
//!
//! A fork may also be a company's, the repository's under a former owner, or a visitor's to which a maintainer added
//! commits. So its owner's name must look like the person's name or address as well.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::joins::Joins;
use super::reason;
use super::spelling::{is_made_of, words_of};
use crate::model::snapshot::Signature;
use crate::names::{is_bot, likeness};
use crate::reconcile::history::{Copies, Log};

/// People make an organisation such as `dev-a-forks` to keep their forks in.
const STORAGE_WORDS: &[&str] = &["archive", "contrib", "fork", "forks"];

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
