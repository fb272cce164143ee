//! Finds what was reverted, and so which releases still have a piece of work.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::message::{pattern, speaks_of_copying, without_numbers};
use super::{Copies, History, Log, Span};
use crate::reconcile::grouped;

/// A line as git or GitHub writes it. "This partially reverts commit …" is none.
static REVERTING_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^(?:this )?reverts (?:commit (?<hash>[0-9a-f]{7,64})\b|(?:\S+/\S+)?#(?<number>\d+)\.?$)")
});
/// A title that says nothing else.
static REVERTING_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"^(?:\[[^\]]*\] )?(?:[Rr]evert:? (?:"(?<quoted>.+)"|(?:PR )?#(?<number>\d+))|revert: (?<bare>.+))$"#)
});

/// By original: what was reverted and not merged again under the same title, and where that revert stands.
type Withdrawals = FxHashMap<usize, Vec<(usize, Presence)>>;

/// `usize`s are indexes into what was merged.
#[derive(Default)]
pub struct Reverts {
    /// The revert that took it back and still stands.
    pub reverted_by: FxHashMap<usize, usize>,
    /// Work and its revert, where no release has the one without the other.
    pub cancelled: FxHashSet<usize>,
    /// What it brings back, if it reverts a revert.
    pub restored: FxHashMap<usize, usize>,
    withdrawals: Withdrawals,
    /// The commits that their own pull request reverts.
    pub taken_back: FxHashSet<usize>,
}

impl Reverts {
    pub fn find(log: &Log, copies: &Copies) -> Self {
        let (mut reverts, finder) = (Self::default(), Finder::new(log, copies));
        let targets = (0..log.merged.len()).map(|revert| finder.targets(revert, &mut reverts.taken_back)).collect_vec();
        let mut withdrawn = Vec::new();
        // The newest is first, so it is known by now whether a revert was itself reverted.
        for (revert, own) in targets.iter().enumerate().filter(|(_, own)| !own.is_empty()) {
            let title = log.title_of(revert);
            let does_nothing_else = REVERTING_TITLE.is_match(title) || title.starts_with("Reapply \"");
            if let [target] = own[..]
                && let [first] = targets[target][..]
                && does_nothing_else
            {
                reverts.restored.insert(revert, first);
            }
            let is_in_its_release = |&target: &usize| log.merged[target].span == log.merged[revert].span;
            if !reverts.cancelled.contains(&revert) {
                reverts.cancelled.extend(own.iter().copied().filter(|target| is_in_its_release(target)));
                reverts.cancelled.extend((does_nothing_else && own.iter().all(is_in_its_release)).then_some(revert));
            }
            if !reverts.reverted_by.contains_key(&revert) {
                reverts.reverted_by.extend(own.iter().map(|&target| (target, revert)));
            }
            let gone = own.iter().filter(|&&target| !finder.comes_again(target, revert));
            withdrawn.extend(gone.map(|&target| (target, revert)));
        }
        Self { withdrawals: withdrawals(log, copies, &withdrawn, &reverts), ..reverts }
    }
}

struct Finder<'a> {
    log: &'a Log,
    copies: &'a Copies,
    /// What was merged under each title that some revert quotes, the newest first.
    by_title: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Finder<'a> {
    fn new(log: &'a Log, copies: &'a Copies) -> Self {
        let titles = (0..log.merged.len()).map(|merged| (log.title_of(merged), merged));
        let quoted = FxHashSet::from_iter(titles.clone().filter_map(|(title, _)| quoted_in(title)?.0));
        Self { log, copies, by_title: grouped(titles.filter(|(title, _)| quoted.contains(title))) }
    }

    /// The things that it reverts in whole. Those of its own commits that it reverts go to `taken_back`.
    fn targets(&self, revert: usize, taken_back: &mut FxHashSet<usize>) -> Vec<usize> {
        let log = self.log;
        let bodies = log.commits_of(revert).map(|commit| &log.commits[commit].body);
        let (mut commits, mut named) = (FxHashSet::default(), Vec::new());
        for line in bodies.filter(|body| body.contains("everts ")).flat_map(|body| REVERTING_LINE.captures_iter(body)) {
            commits.extend(line.name("hash").and_then(|hash| log.commit_named(hash.as_str())));
            named.extend(line.name("number").and_then(|number| log.numbered(number.as_str().parse().ok()?).next()));
        }
        taken_back.extend(commits.iter().filter(|&&commit| log.merged_of[commit] == Some(revert)));
        let is_whole = |&target: &usize| {
            let merged = &log.merged[target];
            (log.is_merge(merged.commit) && commits.contains(&merged.commit))
                || merged.work.iter().all(|commit| commits.contains(commit))
        };
        named.extend(commits.iter().filter_map(|&commit| log.merged_of[commit]).filter(is_whole));
        // The hash is unknown where history was rebased, and forges leave the line out.
        if named.is_empty() && commits.is_empty() {
            named.extend(self.named_in_title(revert));
        }
        named.into_iter().filter_map(|target| self.copy_before(target, revert)).sorted().dedup().collect()
    }

    fn named_in_title(&self, revert: usize) -> Option<usize> {
        let (title, number) = quoted_in(self.log.title_of(revert))?;
        let Some(title) = title else { return self.log.numbered(number?).next() };
        let alike = self.by_title.get(title)?;
        let mut earlier = alike[alike.partition_point(|&merged| merged <= revert)..].iter().copied();
        earlier.find(|&merged| {
            self.is_before(merged, revert) && (number.is_none() || self.log.message_of(merged).number == number)
        })
    }

    /// A backported revert names the original, and takes back the copy on its own branch.
    fn copy_before(&self, target: usize, revert: usize) -> Option<usize> {
        let original = self.copies.originals[target];
        let copies = self.copies.backports_of(original).rev().filter(|&copy| self.copies.originals[copy] == original);
        [target, original].into_iter().chain(copies).find(|&copy| self.is_before(copy, revert))
    }

    fn comes_again(&self, target: usize, revert: usize) -> bool {
        let alike = self.by_title.get(self.log.title_of(target));
        alike.into_iter().flatten().any(|&again| self.is_before(revert, again))
    }

    fn is_before(&self, earlier: usize, later: usize) -> bool {
        earlier > later && self.log.merged[earlier].span.includes(&self.log.merged[later].span)
    }
}

/// The title and the number of what a title says it reverts.
fn quoted_in(title: &str) -> Option<(Option<&str>, Option<u32>)> {
    let found = title.contains("evert").then(|| REVERTING_TITLE.captures(title))??;
    let Some(quoted) = found.name("quoted").or(found.name("bare")) else {
        return Some((None, found["number"].parse().ok()));
    };
    let (title, mut numbers) = without_numbers(quoted.as_str());
    Some((Some(title), numbers.pop()))
}

/// Where git shows a piece of work to be: in what descends from it or from a copy, but not from a revert of that.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Presence {
    pub tags: Span,
    pub is_in_head: bool,
    /// It calls itself a backport, and git does not show of what. So a later series is likely to have it.
    pub has_an_unseen_original: bool,
}

impl Presence {
    /// That of one commit alone.
    pub fn new(tags: &Span, is_in_head: bool) -> Self {
        Self { tags: tags.clone(), is_in_head, has_an_unseen_original: false }
    }

    pub fn union(self, other: Self) -> Self {
        let has_an_unseen_original = self.has_an_unseen_original && other.has_an_unseen_original;
        let tags = self.tags.union(&other.tags);
        Self { tags, is_in_head: self.is_in_head || other.is_in_head, has_an_unseen_original }
    }

    fn without(&self, other: &Self) -> Self {
        Self { tags: self.tags.without(&other.tags), is_in_head: self.is_in_head && !other.is_in_head, ..*self }
    }
}

/// Whether a revert of the original takes the work away, as one of a copy always does.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnRevert {
    Counts,
    /// Reverted work often comes back in other words, and a note that is hidden for that would mislead.
    IsIgnored,
}

/// `withdrawn` is what was reverted, each with its revert.
fn withdrawals(log: &Log, copies: &Copies, withdrawn: &[(usize, usize)], reverts: &Reverts) -> Withdrawals {
    let own = |merged: usize| Presence::new(&log.merged[merged].span, log.graph.is_in_head(log.merged[merged].commit));
    let reverted = FxHashSet::from_iter(withdrawn.iter().map(|&(target, _)| target));
    grouped(withdrawn.iter().map(|&(target, revert)| {
        let original = copies.originals[target];
        // A release that merges both a reverted backport and the original still has the work.
        let others = copies.backports_of(original).chain([original]).filter(|other| !reverted.contains(other));
        let others = others.filter(|&other| target != original && copies.originals[other] == original);
        let ends = others.chain(reverts.reverted_by.get(&revert).copied());
        let stands = ends.fold(own(revert), |left, it| left.without(&own(it)));
        (original, (target, stands))
    }))
}

impl History {
    pub fn presence(&self, merged: usize, own_revert: OwnRevert) -> Presence {
        let original = self.copies.originals[merged];
        let is_in_head = self.log.graph.is_in_head(self.log.merged[original].commit);
        let has_an_unseen_original = !is_in_head
            && !self.copies.carriers.contains(&original)
            && self.log.commits_of(original).any(|commit| speaks_of_copying(&self.log.commits[commit]));
        let whole = Presence { tags: self.copies.spans[merged].clone(), is_in_head, has_an_unseen_original };
        let reverts = self.reverts.withdrawals.get(&original).into_iter().flatten();
        let counted = reverts.filter(|(target, _)| *target != original || own_revert == OwnRevert::Counts);
        counted.fold(whole, |left, (_, revert)| left.without(revert))
    }
}
