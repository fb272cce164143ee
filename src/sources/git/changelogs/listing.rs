//! Which versions the files that were found so far tell of.

use std::path::Path;

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use crate::decode::decode;
use crate::model::snapshot::{File, Package, Snapshot};
use crate::model::{Origin, Release};
use crate::parse::{self, Options};
use crate::reconcile::tags::{self, Choice, Tag};
use crate::sources::folder::{is_named_as_a_changelog, name_for_parser};
use crate::version::{Scheme, Version};

pub struct Listing<'a> {
    package: &'a Package,
    /// The first scheme that a file shows, other than the semantic or the calendar one.
    scheme: Option<Scheme>,
    versions: Vec<(Version, Option<NaiveDate>)>,
    /// The sort keys, in the semantic scheme, of the versions that have notes.
    pub with_notes: FxHashSet<String>,
}

impl<'a> Listing<'a> {
    pub fn of(package: &'a Package, files: &[File]) -> Self {
        let mut listing = Self { package, scheme: None, versions: Vec::new(), with_notes: FxHashSet::default() };
        files.iter().for_each(|file| listing.add(file));
        listing
    }

    pub fn add(&mut self, file: &File) {
        let (scheme, releases) = read(file, self.package);
        self.scheme = self.scheme.or(scheme);
        self.versions.extend(releases.iter().map(|release| (release.version.clone(), release.released_on)));
        self.with_notes.extend(Self::keys_with_notes(&releases));
    }

    pub fn keys_with_notes(releases: &[Release]) -> FxHashSet<String> {
        releases.iter().filter(|release| release.has_notes()).map(|release| key_of(&release.version)).collect()
    }

    pub fn lacks(&self, version: &Version) -> bool {
        !self.with_notes.contains(&key_of(version))
    }

    pub fn choose_tags(&self, snapshot: &Snapshot) -> Choice {
        let listed: Vec<_> = self.versions.iter().map(|(version, date)| (version, *date)).collect();
        tags::choose(snapshot, &listed, self.scheme)
    }
}

/// A file's numbered releases, and its scheme if it shows one. A guide or a packager's log gives none.
pub fn read(file: &File, package: &Package) -> (Option<Scheme>, Vec<Release>) {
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

pub fn key_of(version: &Version) -> String {
    version.in_scheme(Scheme::Semantic).sort_key
}

/// Parsing is the costly part, and most files do not even name a version that is looked for.
pub fn is_named_in(bytes: &[u8], tag: &Tag) -> bool {
    let text = &tag.version.text;
    let short = text.strip_suffix(".0").filter(|short| short.contains('.')).unwrap_or(text);
    memchr::memmem::find(bytes, short.as_bytes()).is_some()
}
