//! Finds the notes that HEAD no longer has, or never had, in the trees of tags.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::listing::{self, Listing, is_named_in};
use super::{MISSING, Search, within};
use crate::error::Result;
use crate::parse::version_text::version_in_name;
use crate::reconcile::tags::Tag;
use crate::sources::folder;

/// The files of no more tags than this are read at once. The first few usually fill all gaps, so the rounds start small.
const MAX_ROUND: usize = 64;
/// Notes that were forgotten are added within so many releases, if at all.
const MAX_RELEASES_LATE: usize = 3;

impl Search<'_> {
    /// Notes that were trimmed or deleted, or written on a release branch, are in the tree of their own tag. Those that
    /// were written late are in that of one of the next few, or in that of the last of their series.
    pub(super) fn add_from_tags(
        &mut self,
        listing: &mut Listing,
        tags: &[&Tag],
        is_gap: impl Fn(&Listing, &Tag) -> bool,
    ) -> Result<()> {
        let gaps_at = |listing: &Listing, at: usize| {
            let is_of_its_series = |tag: &&&Tag| tag.version.series == tags[at].version.series;
            let is_last = !tags.get(at + 1).as_ref().is_some_and(is_of_its_series);
            let before = if is_last { tags[..at].iter().rev().take_while(is_of_its_series).count() } else { 0 };
            let first = at.saturating_sub(before.max(MAX_RELEASES_LATE));
            Vec::from_iter(tags[first..=at].iter().copied().filter(|tag| is_gap(listing, tag)))
        };
        let places: Vec<usize> = (0..tags.len()).rev().filter(|&at| !gaps_at(listing, at).is_empty()).collect();
        let commits: Vec<&str> = places.iter().map(|&at| tags[at].commit_hash.as_str()).collect();
        let trees = self.repository.parts_of_trees(&commits, |path| self.may_have_had_notes(path))?;
        if trees.contains(&None) {
            self.pass_over("the tree of a release".to_owned(), MISSING);
        }

        let mut taken: FxHashSet<&String> = self.files.iter().filter_map(|file| self.head.get(&file.path)).collect();
        let (mut pending, mut size) = (places.into_iter().zip(&trees), 1);
        loop {
            let candidates = pending.by_ref().map(|(at, tree)| {
                let gaps = gaps_at(listing, at);
                let is_open = |(path, id): &(&String, &String)| {
                    !taken.contains(id) && gaps.iter().any(|tag| may_be_about(path, tag))
                };
                Vec::from_iter(tree.iter().flatten().filter(is_open).map(|(path, id)| (at, path, id)))
            });
            let round: Vec<_> = candidates.filter(|files| !files.is_empty()).take(size).flatten().collect();
            if round.is_empty() {
                return Ok(());
            }
            let blobs = self.repository.blobs(round.iter().map(|(.., id)| id.as_str()))?;
            for (at, path, id) in round {
                let gaps = gaps_at(listing, at);
                let may_help = |tag: &&Tag| {
                    is_named_in(path.as_bytes(), tag) || blobs.get(id).is_none_or(|it| is_named_in(it, tag))
                };
                if !gaps.iter().any(may_help) {
                    continue;
                }
                let Some(file) = self.file(path, Some(&tags[at].name), blobs.get(id)) else { continue };
                let (_, releases) = listing::read(&file, self.package);
                let of_file = Listing::keys_with_notes(&releases);
                if gaps.iter().any(|tag| of_file.contains(&listing::key_of(&tag.version))) {
                    listing.with_notes.extend(of_file);
                    taken.insert(id);
                    self.files.push(file);
                }
            }
            size = MAX_ROUND.min(size * 4);
        }
    }

    /// Whether a file, or a folder with a `/` at its end, is where this project may have kept notes at some time.
    fn may_have_had_notes(&self, path: &str) -> bool {
        let at_head = || self.files.iter().map(|file| file.path.as_str());
        let in_homes = || self.homes.iter().filter_map(|home| within(home, path)).map(Path::new);
        if path.ends_with('/') {
            return at_head().any(|own| own.starts_with(path))
                || self.homes.iter().any(|home| format!("{home}/").starts_with(path))
                || in_homes().any(folder::may_lead_to_notes);
        }
        let is_likely =
            |path: &Path| folder::may_hold_notes(path) && folder::is_own_notes(path) && folder::is_likely_notes(path);
        (at_head().any(|own| own == path) && !folder::is_guide(Path::new(path))) || in_homes().any(is_likely)
    }
}

/// A file that is named for a version tells of no other series.
fn may_be_about(path: &str, tag: &Tag) -> bool {
    version_in_name(path.rsplit('/').next().unwrap_or(path))
        .is_none_or(|named| named.version.series == tag.version.series)
}
