//! Who made what was merged. It is never the author of a merge, who only pressed a button.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Copies, History, Log};
use crate::reconcile::people::People;

/// Who a thing merged belongs to.
#[derive(Clone, Copy)]
pub struct Writer {
    /// Their first commit in it.
    commit: Option<usize>,
    pub rule: &'static str,
}

impl History {
    /// Empty where git has no name.
    pub fn name_of(&self, commit: usize) -> &str {
        &self.people.of(self.log.commits[commit].author).name
    }

    pub fn is_by_a_robot(&self, commit: usize) -> bool {
        self.people.of(self.log.commits[commit].author).is_robot
    }

    pub fn author_of(&self, merged: usize) -> Option<&str> {
        self.writers[merged].commit.map(|commit| self.name_of(commit)).filter(|name| !name.is_empty())
    }

    /// The one under which its author wrote it.
    pub fn signature_of(&self, merged: usize) -> Option<usize> {
        Some(self.log.commits[self.writers[merged].commit?].author)
    }

    /// The other people whom its commits name with `Co-authored-by`. A forge also names the author there, if they
    /// committed under an address that their account lacks.
    pub fn co_authors_of(&self, merged: usize) -> Vec<String> {
        let named = self.log.commits_of(merged).flat_map(|commit| &self.log.commits[commit].co_authors);
        let author = self.signature_of(merged);
        let others = named.filter(|&&it| !author.is_some_and(|author| self.people.may_be_one(author, it)));
        let names = others.map(|&it| self.people.of(it)).filter(|person| !person.is_robot).map(|person| &person.name);
        let names = names.filter(|name| !name.is_empty() && Some(name.as_str()) != self.author_of(merged));
        names.unique().cloned().collect()
    }
}

/// One for each thing merged.
pub fn writers(log: &Log, copies: &Copies, people: &People) -> Vec<Writer> {
    let own: Vec<Writer> = (0..log.merged.len()).map(|merged| writer(log, people, merged)).collect();
    let is_human =
        |writer: &Writer| writer.commit.is_some_and(|commit| !people.of(log.commits[commit].author).is_robot);
    let or_originals = |(writer, &original): (&Writer, &usize)| match own[original] {
        first if !is_human(writer) && is_human(&first) => Writer { rule: "wrote what a robot backported", ..first },
        _ => *writer,
    };
    own.iter().zip(&copies.originals).map(or_originals).collect()
}

fn writer(log: &Log, people: &People, merged: usize) -> Writer {
    let (work, merge) = (&log.merged[merged].work, log.merged[merged].commit);
    if work.len() <= 1 {
        let tip = log.commits[merge].parents.get(1).filter(|&&tip| !log.is_merge(tip));
        return Writer { commit: work.first().or(tip).copied(), rule: "wrote the commit" };
    }
    let person = |commit: usize| people.index_of(log.commits[commit].author);
    let found = |commit: usize| people.of(log.commits[commit].author);
    let fork = log.message_of(merged).fork_owner.as_deref().filter(|&owner| !people.is_projects_own(owner));
    if let Some(&commit) = work.iter().find(|&&commit| fork.is_some_and(|owner| found(commit).has_account(owner))) {
        return Writer { commit: Some(commit), rule: "owns the fork that it came from" };
    }
    let counts = work.iter().map(|&commit| person(commit)).counts();
    // A maintainer may add more commits to a visitor's branch than the visitor did.
    let only_helped =
        |commit: usize| fork.is_some() && person(commit) == person(merge) && person(commit) != person(work[0]);
    let rank = |&commit: &usize| (found(commit).is_robot, only_helped(commit), Reverse(counts[&person(commit)]));
    let commit = work.iter().copied().min_by_key(rank);
    Writer { commit, rule: "wrote most of its commits, apart from whoever merged it" }
}
