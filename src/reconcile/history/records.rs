//! The commits and what was merged, as the store keeps them.

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use super::citations::Listing;
use super::message::{closed_numbers, title_key};
use super::span::Span;
use super::{History, day_of};
use crate::model::{Entry, Ref};

pub struct CommitRecord<'a> {
    pub hash: &'a str,
    pub author: &'a str,
    pub committed_on: Option<NaiveDate>,
    pub subject: &'a str,
    pub pull_request: Option<u32>,
    pub is_merge: bool,
    /// The releases that descend from it.
    pub span: &'a Span,
    /// The index of what it is part of.
    pub merged: Option<usize>,
}

pub struct MergedRecord<'a> {
    pub index: usize,
    /// The index of the one that it copies, or else its own.
    pub original: usize,
    pub commit_hash: &'a str,
    pub reference: Ref,
    pub title: &'a str,
    pub author: Option<&'a str>,
    /// The releases that hold it or a copy.
    pub span: &'a Span,
    /// For itself and for each copy, the releases that descend from that.
    pub landings: Vec<&'a Span>,
    /// Its entry, if it is an original that no note tells of.
    pub unlisted: Option<Entry>,
}

impl History {
    /// The project's commits, each after its parents. In a monorepo, those of what touches the package.
    pub fn commits(&self) -> impl Iterator<Item = CommitRecord<'_>> {
        let log = &self.log;
        let is_own = |&commit: &usize| match log.merged_of[commit] {
            Some(merged) if log.merged[merged].commit == commit => self.is_in_folder(merged),
            _ => log.commits[commit].is_in_folder,
        };
        log.graph.order.iter().copied().filter(is_own).map(move |commit| CommitRecord {
            hash: &log.commits[commit].hash,
            author: self.name_of(commit),
            committed_on: day_of(&log.commits[commit]),
            subject: &log.commits[commit].subject,
            pull_request: log.merged_of[commit].and_then(|merged| log.messages[log.merged[merged].commit].number),
            is_merge: log.is_merge(commit),
            span: &log.graph.spans[commit],
            merged: log.merged_of[commit],
        })
    }

    /// `listings` are all the entries of the project.
    pub fn merged<'a>(&'a self, listings: &[Listing]) -> impl Iterator<Item = MergedRecord<'a>> + use<'a> {
        let (log, originals) = (&self.log, &self.copies.originals);
        let is_listed = self.listed_originals(listings);
        let mut landings: Vec<Vec<&Span>> = vec![Vec::new(); log.merged.len()];
        let copies = (0..log.merged.len()).map(|merged| (merged, merged)).chain(self.copies.carried.iter().copied());
        copies.for_each(|(copy, original)| landings[originals[original]].push(&log.merged[copy].span));
        // A backport of several things is told of by those.
        let carriers: FxHashSet<usize> = self.copies.carried.iter().map(|&(copy, _)| copy).collect();
        let is_unlisted = move |merged: usize| {
            originals[merged] == merged
                && !is_listed[merged]
                && !carriers.contains(&merged)
                && self.is_worth_an_entry(merged)
        };
        (0..log.merged.len()).filter(|&merged| self.is_in_folder(merged)).map(move |index| MergedRecord {
            index,
            original: originals[index],
            commit_hash: &log.commits[log.merged[index].commit].hash,
            reference: self.reference_to(index),
            title: self.title_of(index),
            author: self.author_of(index),
            span: &self.copies.spans[index],
            landings: landings[originals[index]].clone(),
            unlisted: is_unlisted(index).then(|| self.entry(index)),
        })
    }

    /// For each original, whether a note cites it or a copy, cites an issue that it closes, or repeats its title.
    fn listed_originals(&self, listings: &[Listing]) -> Vec<bool> {
        let (log, originals) = (&self.log, &self.copies.originals);
        let mut is_listed = vec![false; log.merged.len()];
        let mut numbers: FxHashSet<u32> = FxHashSet::default();
        let mut titles: FxHashSet<u64> = FxHashSet::default();
        for listing in listings {
            let cited: Vec<_> =
                listing.refs.iter().filter_map(|reference| self.resolve(reference, &listing.raw)).collect();
            cited.iter().for_each(|cited| is_listed[originals[cited.merged]] = true);
            numbers.extend(listing.refs.iter().filter_map(|reference| self.own_number(reference)));
            titles.extend(cited.is_empty().then(|| title_key(&listing.text)).flatten());
        }
        for (index, merged) in log.merged.iter().enumerate() {
            let has_cited_number = |commit: usize| {
                let message = &log.messages[commit];
                let in_subject =
                    message.earlier_numbers.iter().copied().chain(message.number.filter(|_| commit != merged.commit));
                in_subject.chain(closed_numbers(&log.commits[commit])).any(|number| numbers.contains(&number))
            };
            let is_repeated =
                || !titles.is_empty() && title_key(self.title_of(index)).is_some_and(|key| titles.contains(&key));
            is_listed[originals[index]] =
                is_listed[originals[index]] || log.commits_of(merged).any(has_cited_number) || is_repeated();
        }
        for &(copy, original) in &self.copies.carried {
            is_listed[originals[original]] |= is_listed[originals[copy]];
        }
        is_listed
    }
}
