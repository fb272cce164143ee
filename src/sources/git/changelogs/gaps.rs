//! Looks further for the notes of tagged releases that a project's own files at HEAD lack: in other folders, and in
//! the trees of tags.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Listing, MISSING, Search, is_named_in, key_of, releases_in, within};
use crate::error::Result;
use crate::model::Release;
use crate::model::snapshot::{File, Snapshot};
use crate::parse::version_text::version_in_name;
use crate::reconcile::tags::Tag;
use crate::sources::folder::{self, is_in_documentation, is_named_as_a_changelog};
use crate::version::{Scheme, TagName, name_key};

/// A tree with more changelogs in other folders is a monorepo, where none of them is the root's.
const MAX_OTHER_CHANGELOGS: usize = 8;
/// A tree with more pages at its top and that of its documentation is not read through for notes.
const MAX_PAGES: usize = 100;
/// Any page may name fewer releases than this.
const MIN_NAMED_RELEASES: usize = 4;

impl Search<'_> {
    pub(super) fn fill_gaps(
        &mut self,
        mut listing: Listing,
        snapshot: &Snapshot,
        is_wanted: impl Fn(&Tag) -> bool,
    ) -> Result<()> {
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
                None => self.add_from_another_folder(&mut listing, &choice.tags, snapshot)?,
            }
        }
        self.add_from_tags(&mut listing, &tags, is_gap)?;
        self.add_unread_notes(&Vec::from_iter(tags.iter().copied().filter(|tag| is_gap(&listing, tag))), tags.len())
    }

    /// A file that gave no release, yet names most of them, holds notes in a form that is not read. Taken, it gets a warning.
    fn add_unread_notes(&mut self, gaps: &[&Tag], releases: usize) -> Result<()> {
        let is_most = |count: usize| count >= MIN_NAMED_RELEASES && count * 2 > releases;
        let empty = self.passed_over.iter().filter(|(_, rule)| *rule == folder::NO_RELEASE && is_most(gaps.len()));
        let empty = Vec::from_iter(empty.filter_map(|(path, _)| self.head.get_key_value(path)));
        let blobs = self.repository.blobs(empty.iter().map(|(_, id)| id.as_str()))?;
        for (path, bytes) in empty.into_iter().filter_map(|(path, id)| Some((path, blobs.get(id)?))) {
            if is_most(gaps.iter().filter(|tag| is_named_in(bytes, tag)).count()) {
                self.files.push(File::new(path.clone(), None, bytes.clone()));
            }
        }
        Ok(())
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

    /// Another file is the project's if its tags agree with it, and it is the only such one or a changelog in the
    /// documentation.
    fn add_from_another_folder(&mut self, listing: &mut Listing, tags: &[Tag], snapshot: &Snapshot) -> Result<()> {
        let gaps =
            Vec::from_iter(tags.iter().filter(|tag| !tag.version.is_prerelease() && listing.lacks(&tag.version)));
        let untaken = |is_wanted: &dyn Fn(&Path) -> bool, most: usize| {
            let found =
                self.head.iter().filter(|(path, _)| is_wanted(path.as_ref()) && folder::may_hold_notes(path.as_ref()));
            let found = Vec::from_iter(found.filter(|(path, _)| self.files.iter().all(|own| own.path != **path)));
            if found.len() > most { Vec::new() } else { found }
        };
        let mut others =
            untaken(&|path| is_named_as_a_changelog(path) && !folder::is_own_notes(path), MAX_OTHER_CHANGELOGS);
        // Any young package's versions agree with the project's first tags, so those with tags of their own go first.
        let own: FxHashSet<String> = tags.iter().filter_map(|tag| package_of(&tag.name)).collect();
        let tagged: FxHashSet<String> = snapshot.tags.iter().filter_map(|tag| package_of(&tag.name)).collect();
        let is_released_apart = |folder: String| tagged.contains(&folder) && !own.contains(&folder);
        others.retain(|(path, _)| !path.rsplit('/').skip(1).map(name_key).any(is_released_apart));
        // Where most releases lack notes, a page of any name may have them.
        if gaps.len() * 2 > tags.len() {
            others.extend(untaken(&|path| !is_named_as_a_changelog(path) && folder::is_a_main_page(path), MAX_PAGES));
        }
        let blobs = self.repository.blobs(others.iter().map(|(_, id)| id.as_str()))?;
        let tags: FxHashMap<String, &Tag> = tags.iter().map(|tag| (key_of(&tag.version), tag)).collect();
        let tag_of = |release: &Release| {
            let tag = tags.get(&key_of(&release.version)).filter(|_| release.has_notes())?;
            release.released_on.is_none_or(|day| tag.is_near(day)).then_some(tag)
        };
        let mut rivals = Vec::new();
        for (path, id) in others {
            let Some(bytes) = blobs.get(id).filter(|bytes| gaps.iter().any(|tag| is_named_in(bytes, tag))) else {
                continue;
            };
            let (file, is_changelog) =
                (File::new(path.clone(), None, bytes.clone()), is_named_as_a_changelog(path.as_ref()));
            let (_, releases) = releases_in(&file, self.package);
            let tagged: Vec<_> = releases.iter().filter_map(tag_of).collect();
            let filling = tagged.iter().filter(|tag| listing.lacks(&tag.version)).count();
            let is_most = |count: usize| count * 3 > releases.len() * 2;
            if is_changelog && is_in_documentation(path.as_ref()) && filling > 0 && is_most(tagged.len()) {
                self.take(file, listing);
            } else if is_most(filling) && filling > if is_changelog { 1 } else { 3 } {
                rivals.push(file);
            } else if is_changelog {
                self.pass_over(file.path, "the tags do not show it to be this project's");
            }
        }
        match <[_; 1]>::try_from(rivals) {
            Ok([only]) => self.take(only, listing),
            Err(all) => all.into_iter().for_each(|file| self.pass_over(file.path, "it is one package's of several")),
        }
        Ok(())
    }

    fn take(&mut self, file: File, listing: &mut Listing) {
        listing.add(&file);
        self.files.push(file);
    }
}

/// The key of `wick` for `wick-1.0`, `@acme/wick@1.0` and `parts/wick/v1.0`.
fn package_of(tag: &str) -> Option<String> {
    TagName::parse(tag, Scheme::Semantic)?.package()?.rsplit('/').next().map(name_key)
}

/// The files of no more tags than this are read at once. The first few usually fill all gaps, so the rounds start small.
const MAX_ROUND: usize = 64;
/// Notes that were forgotten are added within so many releases, if at all.
const MAX_RELEASES_LATE: usize = 3;

impl Search<'_> {
    /// Notes that were trimmed or deleted, or written on a release branch, are in the tree of their own tag. Those that
    /// were written late are in that of one of the next few, or in that of the last of their series.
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
                let (_, releases) = releases_in(&file, self.package);
                let of_file = Listing::keys_with_notes(&releases);
                if gaps.iter().any(|tag| of_file.contains(&key_of(&tag.version))) {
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
