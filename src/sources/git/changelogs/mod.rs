//! Gathers a project's notes: HEAD's files, as a folder would give them, and then others for the tags that those lack.

mod gaps;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use chrono::NaiveDate;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::repository::Repository;
use super::trees::{Objects, Tree};
use crate::decode::decode;
use crate::error::Result;
use crate::model::snapshot::{File, Package, PassedOver, Snapshot};
use crate::model::{Origin, Release};
use crate::parse::{self, Options};
use crate::reconcile::tags::{self, Choice, Tag};
use crate::sources::folder::{self, is_named_as_a_changelog, name_for_parser, slashed};
use crate::version::{Scheme, Version, name_key};

/// The reason against a file whose contents a partial clone lacks.
pub const MISSING: &str = "it is not in this partial clone";

pub struct Search<'a> {
    repository: &'a Repository<'a>,
    package: &'a Package,
    head: &'a Tree,
    /// The folders whose notes are the project's. The root is "".
    homes: Vec<String>,
    /// None if the files of tags are known from the previous snapshot.
    listing: Option<Listing<'a>>,
    files: Vec<File>,
    /// The last reason against each path.
    passed_over: BTreeMap<String, String>,
}

impl<'a> Search<'a> {
    /// This part needs no commits. `same_tags` is an earlier snapshot of this package with the tags that it has now.
    pub fn at_head(
        repository: &'a Repository,
        package: &'a Package,
        head: &'a Tree,
        same_tags: Option<&Snapshot>,
    ) -> Result<Self> {
        let homes = homes_of(package, head);
        let mut search =
            Self { repository, package, head, homes, listing: None, files: Vec::new(), passed_over: BTreeMap::new() };
        for home in search.homes.clone().iter().take(if package.folder.is_some() { 1 } else { usize::MAX }) {
            let mut files = search.notes_in(home)?;
            // The search of the root may have found this folder's guides already.
            files.retain(|file| search.files.iter().all(|found| found.path != file.path));
            search.files.extend(files);
            if search.files.iter().any(|file| !folder::is_guide(Path::new(&file.path))) {
                break;
            }
        }
        match same_tags.filter(|earlier| search.has_lost_nothing_since(earlier)) {
            Some(earlier) => {
                search.files.extend(earlier.files.iter().filter(|file| file.tag.is_some()).cloned());
                let at_head = earlier.passed_over.iter().filter(|file| head.contains_key(&file.path));
                at_head.for_each(|file| search.pass_over(file.path.clone(), &file.rule));
            }
            None => search.listing = Some(Listing::of(package, &search.files)),
        }
        Ok(search)
    }

    /// Gives the files, with those that tell of the snapshot's wanted tags where HEAD's do not.
    pub fn finish(
        mut self,
        snapshot: &Snapshot,
        is_wanted: impl Fn(&Tag) -> bool,
    ) -> Result<(Vec<File>, Vec<PassedOver>)> {
        if let Some(listing) = self.listing.take() {
            self.fill_gaps(listing, snapshot, is_wanted)?;
        }
        self.files.iter().filter(|file| file.tag.is_none()).for_each(|file| drop(self.passed_over.remove(&file.path)));
        let passed_over = self.passed_over.into_iter().map(|(path, rule)| PassedOver { path, rule }).collect();
        Ok((self.files, passed_over))
    }

    fn has_lost_nothing_since(&self, earlier: &Snapshot) -> bool {
        let is_kept =
            |old: &File| self.files.iter().any(|new| new.path == old.path && new.bytes.len() >= old.bytes.len());
        earlier.files.iter().filter(|file| file.tag.is_none()).all(is_kept)
            && earlier.passed_over.iter().all(|file| file.rule != MISSING)
    }

    /// HEAD's notes of the package in `home`, and not those of packages below it.
    fn notes_in(&mut self, home: &str) -> Result<Vec<File>> {
        let paths = self.head.keys().filter_map(|path| within(home, path)).map(Path::new);
        let paths: Vec<&Path> = paths.filter(|path| folder::may_hold_notes(path)).collect();
        let in_repository = |path: &Path| slashed(&folder::without_dots(&Path::new(home).join(path)));

        // The choice looks into a few files. Each round learns which, so that they come in one request.
        let (mut blobs, mut asked, head) = (Objects::default(), FxHashSet::default(), self.head);
        let choice = loop {
            let wanted = RefCell::new(Vec::new());
            let read = |path: &Path, max_size: u64| {
                let id = head.get(&in_repository(path))?;
                wanted.borrow_mut().push(id.as_str());
                blobs.get(id).filter(|bytes| bytes.len() as u64 <= max_size).cloned()
            };
            let name = self.package.name.rsplit('/').next().unwrap_or_default();
            let tree = folder::Tree { name, is_repository: true, read: &read };
            let choice = folder::choose_own(&tree, paths.iter().copied());
            let (mut wanted, chosen) =
                (wanted.take(), choice.notes.iter().map(|file| &head[&in_repository(&file.path)]));
            wanted.retain(|&id| asked.insert(id));
            let is_settled = wanted.is_empty();
            wanted.extend(chosen.map(String::as_str).filter(|&id| asked.insert(id)));
            blobs.extend(self.repository.blobs(wanted)?);
            if is_settled {
                break choice;
            }
        };
        choice.passed_over.iter().for_each(|(path, rule)| self.pass_over(in_repository(path), rule));
        let paths = choice.notes.iter().map(|file| in_repository(&file.path));
        Ok(paths.filter_map(|path| self.file(&path, None, blobs.get(&head[&path]))).collect())
    }

    fn file(&mut self, path: &str, tag: Option<&str>, bytes: Option<&Vec<u8>>) -> Option<File> {
        if bytes.is_none() {
            self.pass_over(tag.map_or(path.to_owned(), |tag| format!("{path} at {tag}")), MISSING);
        }
        Some(File::new(path.to_owned(), tag.map(str::to_owned), bytes?.clone()))
    }

    fn pass_over(&mut self, path: String, rule: &str) {
        self.passed_over.insert(path, rule.to_owned());
    }
}

/// A package's folders, from the newest on. A workspace often keeps its main package, and with it the notes, in a
/// folder of its own name.
fn homes_of(package: &Package, head: &Tree) -> Vec<String> {
    /// `packages/lamp` may be that folder, but not `src/main/java/org/acme/lamp`.
    const MAX_DEPTH: usize = 2;
    if package.folder.is_some() {
        return package.folders().chain(package.left_root_with.as_ref().map(|_| "")).map(str::to_owned).collect();
    }
    let key_of = |path: &str| name_key(path.rsplit('/').next().unwrap_or_default());
    let folders = head.keys().filter_map(|path| Some(path.rsplit_once('/')?.0)).dedup();
    let folders = folders.filter(|folder| folder.split('/').count() <= MAX_DEPTH && package.tag_prefix.is_none());
    let names = [&package.name].into_iter().chain(&package.other_names).map(|name| key_of(name));
    let named = names.filter(|key| !key.is_empty()).filter_map(|key| {
        folders.clone().filter(|folder| key_of(folder) == key).min_by_key(|folder| (folder.contains('/'), *folder))
    });
    [""].into_iter().chain(named).unique().map(str::to_owned).collect()
}

/// The rest of a path that lies in `folder`.
fn within<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Which versions the files that were found so far tell of.
struct Listing<'a> {
    package: &'a Package,
    /// The first scheme that a file shows, other than the semantic or the calendar one.
    scheme: Option<Scheme>,
    versions: Vec<(Version, Option<NaiveDate>)>,
    /// The sort keys, in the semantic scheme, of the versions that have notes.
    with_notes: FxHashSet<String>,
}

impl<'a> Listing<'a> {
    fn of(package: &'a Package, files: &[File]) -> Self {
        let mut listing = Self { package, scheme: None, versions: Vec::new(), with_notes: FxHashSet::default() };
        files.iter().for_each(|file| listing.add(file));
        listing
    }

    fn add(&mut self, file: &File) {
        let (scheme, releases) = releases_in(file, self.package);
        self.scheme = self.scheme.or(scheme);
        self.versions.extend(releases.iter().map(|release| (release.version.clone(), release.released_on)));
        self.with_notes.extend(Self::keys_with_notes(&releases));
    }

    fn keys_with_notes(releases: &[Release]) -> FxHashSet<String> {
        releases.iter().filter(|release| release.has_notes()).map(|release| key_of(&release.version)).collect()
    }

    fn lacks(&self, version: &Version) -> bool {
        !self.with_notes.contains(&key_of(version))
    }

    fn choose_tags(&self, snapshot: &Snapshot) -> Choice {
        let listed: Vec<_> = self.versions.iter().map(|(version, date)| (version, *date)).collect();
        tags::choose(snapshot, &listed, self.scheme)
    }
}

/// A file's numbered releases, and its scheme if it shows one. A guide or a packager's log gives none.
fn releases_in(file: &File, package: &Package) -> (Option<Scheme>, Vec<Release>) {
    let options = Options { file_name: &name_for_parser(Path::new(&file.path)), ..Options::default() };
    let parsed = decode(&file.bytes, None).and_then(|(text, _)| parse::parse(&text, &options));
    // A reference manual names a version for each thing that it describes, and so lists each again and again.
    let is_a_manual = |parsed: &parse::Parsed| {
        let releases = parsed.documents.iter().map(|document| document.releases.len()).sum();
        parsed.warnings.len() > releases && !is_named_as_a_changelog(file.path.as_ref())
    };
    let own_part = parsed.ok().filter(|it| !is_a_manual(it)).and_then(|it| package.own_part(it.documents));
    let document = own_part.filter(|it| it.scheme != Scheme::Debian);
    let scheme = document.as_ref().map(|it| it.scheme).filter(|it| !matches!(it, Scheme::Semantic | Scheme::Calendar));
    let releases = document.into_iter().flat_map(|document| document.releases);
    (scheme, releases.filter(|it| it.origin != Origin::Guide && !it.version.is_unreleased()).collect())
}

fn key_of(version: &Version) -> String {
    version.in_scheme(Scheme::Semantic).sort_key
}

/// Parsing is the costly part, and most files do not even name a version that is looked for.
fn is_named_in(bytes: &[u8], tag: &Tag) -> bool {
    let text = &tag.version.text;
    let short = text.strip_suffix(".0").filter(|short| short.contains('.')).unwrap_or(text);
    memchr::memmem::find(bytes, short.as_bytes()).is_some()
}
