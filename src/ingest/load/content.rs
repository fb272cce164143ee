//! A source's bytes, new or kept, parsed and ready to be compared with the store.

use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::{NewBytes, repository};
use crate::decode::decode;
use crate::digest::digest_of;
use crate::error::{Error, Result};
use crate::ingest::discover::Options;
use crate::model::snapshot::Snapshot;
use crate::model::{Claim, Document, Entry, NotesFile, Origin, Release, Warning};
use crate::parse::parse;
use crate::sources::Locator;
use crate::store::Writer;
use crate::version::{Scheme, UNNAMED, Version};

pub struct Content {
    /// The name of the format that it was read as.
    pub format: &'static str,
    /// What kind of witness the source is.
    pub role: Origin,
    pub packages: Vec<Package>,
    pub warnings: Vec<Warning>,
}

pub struct Package {
    /// The name that the source gives it.
    pub name: Option<String>,
    /// What tells it from other packages that the source has or may get.
    pub key: Option<String>,
    pub scheme: Scheme,
    pub releases: Vec<Release>,
    /// One for each release.
    pub claims: Vec<Claim>,
    /// The tags and commits of a repository.
    pub snapshot: Option<Snapshot>,
}

/// What is recorded of a package that this run has parsed.
#[derive(Clone, Default)]
pub struct Read {
    /// What messages call its source.
    pub shown: String,
    pub format: &'static str,
    pub role: Origin,
    /// None after a reparse.
    pub bytes: Option<Rc<NewBytes>>,
    /// A source's own warnings go with its first package.
    pub warnings: Vec<Warning>,
    pub last_line: Option<u32>,
    pub root_commit: Option<String>,
    /// A source with several packages counts as read only once.
    pub is_counted_already: bool,
}

impl Content {
    pub fn read(bytes: &[u8], locator: &Locator, options: &Options) -> Result<Self> {
        let read = || if locator.is_git() { repository::read(bytes, options) } else { Self::of_text(bytes, options) };
        // A fault in a reader costs this source, and not the run.
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
            Err(Error::failed("relhist failed while reading it; please report that, with the source"))
        })
    }

    fn of_text(bytes: &[u8], options: &Options) -> Result<Self> {
        let (text, bad_bytes) = decode(bytes, options.encoding.as_deref())?;
        let parser_options = options.for_parser()?;
        let parsed = parse(&text, &parser_options)?;
        let Some(first) = parsed.documents.first().and_then(|document| document.releases.first()) else {
            return Err(Error::failed(format!("no release found; {}", options.advice_for(parsed.format))));
        };
        let role = first.origin;
        // A changelog is about its first package. In a list of release pages, all packages are equals.
        let package = |(index, document): (usize, Document)| {
            let key = document.package.clone().filter(|_| index > 0 || role == Origin::ReleasePage);
            let mut package = Package::new(document.package, key, document.scheme);
            document.releases.into_iter().for_each(|release| package.add(release, None, options));
            package
        };
        Ok(Self {
            format: parsed.format.name(),
            role,
            packages: parsed.documents.into_iter().enumerate().map(package).collect(),
            warnings: bad_bytes.into_iter().chain(parsed.warnings).collect(),
        })
    }

    /// Where the last release starts, if the source is text whose end could be lost unnoticed.
    pub fn last_line(&self) -> Option<u32> {
        let claims = self.packages.iter().flat_map(|package| &package.claims);
        claims.map(|claim| claim.line).max().filter(|_| self.role == Origin::Changelog)
    }

    /// Gives each package with what is recorded of it.
    pub fn split(self, shown: String, bytes: Option<Rc<NewBytes>>) -> impl Iterator<Item = (Package, Read)> {
        let (last_line, Self { format, role, packages, mut warnings }) = (self.last_line(), self);
        let read = Read { shown, format, role, bytes, last_line, ..Read::default() };
        packages.into_iter().map(move |package| (package, Read { warnings: take(&mut warnings), ..read.clone() }))
    }
}

impl Package {
    pub(super) fn new(name: Option<String>, key: Option<String>, scheme: Scheme) -> Self {
        Self { name, key, scheme, releases: Vec::new(), claims: Vec::new(), snapshot: None }
    }

    pub(super) fn add(&mut self, mut release: Release, file: Option<NotesFile>, options: &Options) {
        self.claims.push(Claim { file, ..claim_of(&mut release, self.scheme, options) });
        self.releases.push(release);
    }
}

fn claim_of(release: &mut Release, scheme: Scheme, options: &Options) -> Claim {
    let is_given = |given: &str| given != UNNAMED || release.version.is_unnamed();
    let is_prerelease_by_number = Version::parse(&release.version.text, scheme).is_some_and(|own| own.is_prerelease());
    Claim {
        version: release.version.clone(),
        scheme,
        origin: release.origin,
        file: None,
        has_summary: release.entries.is_empty() && release.has_notes(),
        released_on: release.released_on,
        is_yanked: release.is_yanked,
        is_pending: release.is_pending,
        is_marked_prerelease: release.version.is_prerelease() && !is_prerelease_by_number,
        has_heading: release.has_heading,
        is_fragment: !release.has_heading && options.release.as_deref().is_some_and(is_given),
        line: release.line,
        entry_count: release.entries.len(),
        digest: release_digest(release),
        text_digest: text_digest(&release.entries),
        snapshot_id: None,
        changed_run_id: 0,
        seen_run_id: 0,
    }
}

/// Counts lines from the heading, so that a release that has only moved has the same digest.
fn release_digest(release: &mut Release) -> i64 {
    let start = release.line;
    release.entries.iter_mut().for_each(|entry| entry.line = entry.line.wrapping_sub(start));
    let Release { origin, summary, entries, contributors, dependency_changes, .. } = &*release;
    let digest = digest_of((origin, summary, entries, contributors, dependency_changes));
    release.entries.iter_mut().for_each(|entry| entry.line = entry.line.wrapping_add(start));
    digest
}

/// Tells a moved file from another project's, so it must be the same on every platform and with every compiler.
fn text_digest(entries: &[Entry]) -> i64 {
    let mut hasher = Xxh3Default::new();
    entries.iter().flat_map(|entry| [entry.text.as_bytes(), b"\0"]).for_each(|bytes| hasher.update(bytes));
    hasher.digest().cast_signed()
}

/// Parses the bytes that the store keeps. It holds a snapshot's other packages until their projects ask for them, so
/// that it is parsed once and not once a package.
#[derive(Default)]
pub struct Kept {
    waiting: FxHashMap<(i64, Option<String>), (Package, Read)>,
}

impl Kept {
    /// One package of the snapshot `id`. It is empty if the snapshot does not have it.
    pub fn take(&mut self, store: &Writer, id: i64, locator: &Locator, key: Option<&str>) -> Result<(Package, Read)> {
        let wanted = (id, key.map(str::to_owned));
        if let Some(found) = self.waiting.remove(&wanted) {
            return Ok(found);
        }
        let snapshot = store.snapshot(id)?;
        let content = Content::read(&snapshot.bytes()?, locator, &Options::from_json(&snapshot.options)?)?;
        let mut absent = Read::default();
        for (package, read) in content.split(locator.to_string(), None) {
            absent = Read { warnings: Vec::new(), ..read.clone() };
            self.waiting.insert((id, package.key.clone()), (package, read));
        }
        Ok(self.waiting.remove(&wanted).unwrap_or((Package::new(None, None, Scheme::Semantic), absent)))
    }

    /// The keys of the packages that were found in a changelog's snapshot, and not asked for.
    pub fn other_packages(&self, snapshot_id: i64, role: Option<Origin>) -> Vec<String> {
        let keys = self.waiting.keys().take_while(|_| role == Some(Origin::Changelog));
        keys.filter(|(id, _)| *id == snapshot_id).filter_map(|(_, key)| key.clone()).sorted().collect()
    }
}
