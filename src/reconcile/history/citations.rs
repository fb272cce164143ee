//! What git knows of the pull requests and commits that notes cite.

use super::History;
use super::span::Span;
use crate::forge;
use crate::model::{Entry, Ref, RefKind};
use crate::names::is_bot;

/// What one reference names.
#[derive(Clone, Copy)]
pub(super) struct Cited {
    pub merged: usize,
    /// Where it names one of several commits of a pull request.
    pub commit: Option<usize>,
}

/// One entry of a change, as the store has it.
pub struct Listing {
    /// The index of its release among the tags.
    pub tag: Option<usize>,
    pub refs: Vec<Ref>,
    pub raw: String,
    pub text: String,
}

/// The releases that hold one of the pull requests that a change is made of.
pub struct Holders {
    pub shown_by_git: Span,
    /// Also the patches that list it, in a series where git sees no copy. Backports by hand often leave no trace.
    pub with_listed: Span,
}

impl History {
    /// Who wrote the pull requests or commits that the entry cites.
    pub fn authors_of(&self, entry: &Entry) -> Vec<String> {
        let mut authors: Vec<String> = Vec::new();
        for cited in self.cited(&entry.refs, &entry.raw) {
            let of_commit = cited.commit.map(|commit| self.name_of(commit)).filter(|name| !is_bot(name));
            let author = of_commit.or_else(|| self.author_of(cited.merged));
            authors.extend(author.filter(|&name| !authors.iter().any(|other| other == name)).map(str::to_owned));
        }
        authors
    }

    /// The same for an entry that cites an original and one that cites its copy. It is the start of the original's hash.
    pub fn change_key(&self, entry: &Entry) -> Option<i64> {
        let first = *self.cited(&entry.refs, &entry.raw).first()?;
        let original = match first.commit {
            Some(commit) => self.copies.original_commits[commit],
            None => self.log.merged[self.copies.originals[first.merged]].commit,
        };
        u64::from_str_radix(self.log.commits[original].hash.get(..16)?, 16).ok().map(u64::cast_signed)
    }

    /// `listings` are the entries of one change. Empty if git knows nothing that they cite.
    pub fn holders(&self, listings: &[Listing]) -> Vec<Holders> {
        let cited: Vec<Vec<Cited>> = listings.iter().map(|listing| self.cited(&listing.refs, &listing.raw)).collect();
        let span_of = |cited: &Cited| &self.copies.spans[cited.merged];
        // The entries are one change by what each cites first. Whatever else one cites is a further part.
        let firsts = cited.iter().filter_map(|cited| cited.first()).map(span_of);
        let Some(main_part) = firsts.cloned().reduce(|a, b| a.union(&b)) else { return Vec::new() };
        let mut parts = vec![(main_part, listings)];
        for (index, cited) in cited.iter().enumerate() {
            let further = cited.iter().skip(1).filter(|further| span_of(further) != span_of(&cited[0]));
            parts.extend(further.map(|further| (span_of(further).clone(), &listings[index..=index])));
        }
        let with_listed = |span: &Span, listings: &[Listing]| {
            let tags = listings.iter().filter_map(|listing| listing.tag);
            let unseen = tags.filter(|&tag| self.is_unseen_backport(span, tag));
            unseen.fold(span.clone(), |span, tag| span.union(self.descendants_of(tag)))
        };
        parts
            .into_iter()
            .map(|(span, listings)| Holders { with_listed: with_listed(&span, listings), shown_by_git: span })
            .collect()
    }

    /// Whether the release `tag`, which lists a change that the releases in `span` hold, has a copy that git missed.
    fn is_unseen_backport(&self, span: &Span, tag: usize) -> bool {
        let series = &self.tags[tag].version.series;
        let same_series = self.tags[tag..].iter().take_while(|other| other.version.series == *series).count();
        // If the change was merged on top of this release, the note only stands under the wrong heading.
        let was_merged_later = !span.is_empty() && self.descendants_of(tag).includes(span);
        self.tags[tag].version.is_patch && !span.has_any(&(tag..tag + same_series)) && !was_merged_later
    }

    pub(super) fn cited(&self, refs: &[Ref], raw: &str) -> Vec<Cited> {
        let mut own: Vec<&Ref> = refs.iter().filter(|reference| reference.is_own).collect();
        own.sort_by_key(|reference| reference.kind != RefKind::Pr);
        let mut cited: Vec<Cited> = own.into_iter().filter_map(|reference| self.resolve(reference, raw)).collect();
        // A note with a pull request and its commit is about the pull request.
        cited.dedup_by_key(|cited| cited.merged);
        cited
    }

    pub(super) fn resolve(&self, reference: &Ref, raw: &str) -> Option<Cited> {
        if reference.kind == RefKind::Commit {
            let commit = self.index.commit(&self.log, &reference.key)?;
            let merged = self.log.merged_of[commit]?;
            let is_one_of_several = self.log.merged[merged].work.len() > 1 && !self.log.is_merge(commit);
            return Some(Cited { merged, commit: is_one_of_several.then_some(commit) });
        }
        let merged = self.index.pull_request(self.own_number(reference)?)?;
        let url = reference.url.as_deref().unwrap_or_default();
        let cites_a_merge_request = || url.contains("/merge_requests/") || raw.contains(&format!("!{}", reference.key));
        let is_merge_request = self.log.messages[self.log.merged[merged].commit].is_merge_request;
        (!is_merge_request || cites_a_merge_request()).then_some(Cited { merged, commit: None })
    }

    /// The number of an issue or a pull request of this repository, and not of another one or another tracker.
    pub(super) fn own_number(&self, reference: &Ref) -> Option<u32> {
        let own = self.url.as_deref().and_then(forge::split).map_or(self.repository.as_str(), |(_, path)| path);
        // A repository keeps its numbers when it moves to another owner.
        let name = |path: &str| path.rsplit('/').next().map(str::to_lowercase);
        let is_own_repository = reference.repo.as_deref().is_none_or(|repo| name(repo) == name(own));
        let is_on_a_forge = |url: &str| ["/pull", "/issues/", "/merge_requests/"].iter().any(|page| url.contains(page));
        let is_own = is_own_repository && reference.url.as_deref().is_none_or(is_on_a_forge);
        reference.key.parse().ok().filter(|_| is_own && reference.kind != RefKind::Commit)
    }
}
