//! Looks further for the notes of tagged releases that a project's own files at HEAD lack.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{self, Listing, has_notes, key_of};
use super::{MISSING, Search, within};
use crate::error::Result;
use crate::model::Release;
use crate::model::snapshot::{File, Snapshot};
use crate::parse::version_text::version_in_name;
use crate::reconcile::tags::Tag;
use crate::sources::folder::{self, is_in_documentation};

/// A tree with more changelogs in other folders is a monorepo, where none of them is the root's.
const MAX_OTHER_CHANGELOGS: usize = 8;
/// Of the files at the top of a tree and of its documentation, no more are read to see whether they hold notes.
const MAX_PAGES: usize = 100;
/// How many tags' files are read at once. The first few usually fill all gaps, so the rounds start small.
const ROUNDS: [usize; 4] = [1, 4, 16, 64];

impl Search<'_> {
    /// `is_wanted` says whether a tag's release is to be looked for.
    pub fn fill_gaps(&mut self, snapshot: &Snapshot, is_wanted: impl Fn(&Tag) -> bool) -> Result<()> {
        let Some(mut listing) = self.listing.take() else { return Ok(()) };
        let choice = listing.choose_tags(snapshot);
        // Pre-releases seldom keep their notes, so one is looked for only while it has no final release.
        let next = |at: usize| choice.tags.get(at + 1).map(|tag| tag.version.base_key());
        let is_last = |(at, tag): &(usize, &Tag)| next(*at) != Some(tag.version.base_key());
        let tags: Vec<&Tag> = choice.tags.iter().enumerate().filter(is_last).map(|(_, tag)| tag).collect();
        let is_gap = |listing: &Listing, tag: &Tag| is_wanted(tag) && listing.lacks(&tag.version);

        if tags.iter().any(|tag| is_gap(&listing, tag)) {
            match self.package.folder {
                Some(_) if choice.is_shared => self.add_shared_notes(&mut listing)?,
                Some(_) => {}
                None => self.add_from_another_folder(&mut listing, &choice.tags)?,
            }
        }
        self.add_from_tags(&mut listing, &tags, is_gap)
    }

    /// Packages that are released together often have only the root's notes.
    fn add_shared_notes(&mut self, listing: &mut Listing) -> Result<()> {
        let mut files = self.notes_in("")?;
        files.retain(|file| self.files.iter().all(|own| own.path != file.path));
        let is_named = files.iter().any(|file| self.package.is_named_in(&String::from_utf8_lossy(&file.bytes)));
        // For a bump, the notes of all packages say more than none.
        if !is_named && self.package.known_versions.is_empty() {
            files.into_iter().for_each(|file| self.pass_over(file.path, "it does not name the package"));
            return Ok(());
        }
        files.into_iter().for_each(|file| self.take(file, listing));
        self.homes.push(String::new());
        Ok(())
    }

    /// A changelog in any other folder is the project's if its tags agree with it, and it lies in the documentation or
    /// is the only such one. Where most releases lack notes, a page of any name may be that one.
    fn add_from_another_folder(&mut self, listing: &mut Listing, tags: &[Tag]) -> Result<()> {
        let untaken = self.head.iter().filter(|(path, _)| folder::may_hold_notes(Path::new(path)));
        let untaken = untaken.filter(|(path, _)| self.files.iter().all(|own| own.path != **path));
        let (mut others, mut pages): (Vec<_>, Vec<_>) =
            untaken.partition(|(path, _)| folder::is_named_as_a_changelog(Path::new(path)));
        others.retain(|(path, _)| !folder::is_own_notes(Path::new(path)));
        pages.retain(|(path, _)| folder::is_a_main_page(Path::new(path)));
        if others.len() > MAX_OTHER_CHANGELOGS {
            others.clear();
        }
        let gaps: Vec<&Tag> =
            tags.iter().filter(|tag| !tag.version.is_prerelease() && listing.lacks(&tag.version)).collect();
        if gaps.len() * 2 > tags.len() && pages.len() <= MAX_PAGES {
            others.extend(pages);
        }
        let blobs = self.reader.blobs(others.iter().map(|(_, id)| id.as_str()))?;
        let tags: FxHashMap<String, &Tag> = tags.iter().map(|tag| (key_of(&tag.version), tag)).collect();
        let tag_of = |release: &Release| {
            tags.get(&key_of(&release.version)).filter(|tag| release.released_on.is_none_or(|day| tag.is_near(day)))
        };
        let mut in_other_folders = Vec::new();
        for (path, id) in others {
            let Some(bytes) = blobs.get(id).filter(|bytes| gaps.iter().any(|tag| is_named(tag, "", bytes))) else {
                continue;
            };
            let file = File::new(path.clone(), None, bytes.clone());
            let is_changelog = folder::is_named_as_a_changelog(Path::new(path));
            let (_, releases) = listing::read(&file, self.package);
            let tagged: Vec<_> = releases.iter().filter(|it| has_notes(it)).filter_map(tag_of).collect();
            let filling = tagged.iter().filter(|tag| listing.lacks(&tag.version)).count();
            let is_most = |count: usize| count * 3 > releases.len() * 2;
            if is_changelog && is_in_documentation(Path::new(path)) && filling > 0 && is_most(tagged.len()) {
                self.take(file, listing);
            } else if filling > (if is_changelog { 1 } else { 3 }) && is_most(filling) {
                in_other_folders.push(file);
            } else if is_changelog {
                self.pass_over(file.path, "the tags do not show it to be this project's");
            }
        }
        match <[_; 1]>::try_from(in_other_folders) {
            Ok([only]) => self.take(only, listing),
            Err(all) => all.into_iter().for_each(|file| self.pass_over(file.path, "it is one package's of several")),
        }
        Ok(())
    }

    fn take(&mut self, file: File, listing: &mut Listing) {
        listing.add(&file);
        self.passed_over.retain(|passed| passed.path != file.path);
        self.files.push(file);
    }

    /// Notes that were trimmed or deleted, or written on a release branch, are in the tree of their own tag. Those that
    /// were written late are in the next one's, or in that of the last of their series.
    fn add_from_tags(
        &mut self,
        listing: &mut Listing,
        tags: &[&Tag],
        is_gap: impl Fn(&Listing, &Tag) -> bool,
    ) -> Result<()> {
        let gaps_at = |listing: &Listing, at: usize| {
            let is_of_its_series = |tag: &&&Tag| tag.version.series == tags[at].version.series;
            let is_last = !tags.get(at + 1).as_ref().is_some_and(is_of_its_series);
            let before = if is_last { tags[..at].iter().rev().take_while(is_of_its_series).count() } else { 0 };
            Vec::from_iter(
                tags[at.saturating_sub(before.max(1))..=at].iter().copied().filter(|tag| is_gap(listing, tag)),
            )
        };
        let places: Vec<usize> = (0..tags.len()).rev().filter(|&at| !gaps_at(listing, at).is_empty()).collect();
        let commits: Vec<&str> = places.iter().map(|&at| tags[at].commit_hash.as_str()).collect();
        let trees = self.reader.parts_of_trees(&commits, |path| self.may_have_had_notes(path))?;
        if trees.contains(&None) {
            self.pass_over("the tree of a release".to_owned(), MISSING);
        }

        let mut read: FxHashSet<&str> =
            self.files.iter().filter_map(|file| self.head.get(&file.path)).map(String::as_str).collect();
        let (mut pending, mut sizes) = (places.into_iter().zip(&trees), ROUNDS.into_iter());
        loop {
            let size = sizes.next().unwrap_or(ROUNDS[ROUNDS.len() - 1]);
            let candidates = pending.by_ref().map(|(at, tree)| {
                let gaps = gaps_at(listing, at);
                let is_open = |(path, id): &(&String, &String)| {
                    !read.contains(id.as_str()) && gaps.iter().any(|tag| may_be_about(path, tag))
                };
                Vec::from_iter(tree.iter().flatten().filter(is_open).map(|(path, id)| (at, path, id)))
            });
            let round: Vec<_> = candidates.filter(|files| !files.is_empty()).take(size).flatten().collect();
            if round.is_empty() {
                return Ok(());
            }
            let blobs = self.reader.blobs(round.iter().map(|(.., id)| id.as_str()))?;
            for (at, path, id) in round {
                let gaps = gaps_at(listing, at);
                // Parsing is the costly part, and most files do not even name a version that is looked for.
                let may_help = gaps.iter().any(|tag| blobs.get(id).is_none_or(|bytes| is_named(tag, path, bytes)));
                if !may_help || !read.insert(id) {
                    continue;
                }
                let Some(file) = self.file(path, Some(&tags[at].name), blobs.get(id)) else { continue };
                let (_, releases) = listing::read(&file, self.package);
                let told: FxHashSet<String> =
                    releases.iter().filter(|it| has_notes(it)).map(|it| key_of(&it.version)).collect();
                if gaps.iter().any(|tag| told.contains(&key_of(&tag.version))) {
                    listing.add_told(&releases);
                    self.files.push(file);
                } else {
                    read.remove(id.as_str());
                }
            }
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

fn is_named(tag: &Tag, path: &str, bytes: &[u8]) -> bool {
    let text = &tag.version.text;
    let short = text.strip_suffix(".0").filter(|short| short.contains('.')).unwrap_or(text);
    path.contains(short) || memchr::memmem::find(bytes, short.as_bytes()).is_some()
}
