//! A source's bytes, parsed and ready to be compared with the store.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::decode::decode;
use crate::error::{Error, Result};
use crate::ingest::options::Options;
use crate::model::{Claim, Document, Entry, Origin, Release, Warning};
use crate::parse::parse;
use crate::reconcile::history::History;
use crate::reconcile::repository::{self, Repository};
use crate::sources::Locator;
use crate::version::{Scheme, Version};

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
    pub evidence: Option<Evidence>,
}

/// What a repository knows beside its releases.
pub struct Evidence {
    pub history: History,
    /// The address of its web pages.
    pub url: Option<String>,
}

impl Content {
    pub fn read(bytes: &[u8], locator: &Locator, options: &Options) -> Result<Self> {
        match locator {
            Locator::Git(_) => Self::of_repository(bytes, options),
            _ => Self::of_text(bytes, options),
        }
    }

    fn of_repository(bytes: &[u8], options: &Options) -> Result<Self> {
        let Repository { name, url, document, warnings, history } =
            repository::read(bytes, &options.for_parser()?, options.encoding.as_deref())?;
        let key = options.selection.package.clone().or_else(|| options.selection.path.clone());
        let package = Package {
            name: Some(name),
            evidence: Some(Evidence { history, url }),
            ..Package::new(document, key, options)
        };
        Ok(Self { format: "git", role: Origin::Commits, packages: vec![package], warnings })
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
            Package::new(document, key, options)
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
}

impl Package {
    fn new(mut document: Document, key: Option<String>, options: &Options) -> Self {
        let claims = document.releases.iter_mut().map(|release| claim_of(release, document.scheme, options)).collect();
        Self {
            name: document.package,
            key,
            scheme: document.scheme,
            releases: document.releases,
            claims,
            evidence: None,
        }
    }
}

fn claim_of(release: &mut Release, scheme: Scheme, options: &Options) -> Claim {
    let is_prerelease_by_number = Version::parse(&release.version.text, scheme).is_some_and(|own| own.is_prerelease());
    Claim {
        version: release.version.clone(),
        scheme,
        origin: release.origin,
        released_on: release.released_on,
        is_yanked: release.is_yanked,
        is_pending: release.is_pending,
        is_marked_prerelease: release.version.is_prerelease() && !is_prerelease_by_number,
        has_heading: release.has_heading,
        is_fragment: !release.has_heading && options.release.is_some(),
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
    let Release { origin, file, summary, entries, contributors, dependency_changes, .. } = &*release;
    let digest = digest_of((origin, file, summary, entries, contributors, dependency_changes));
    release.entries.iter_mut().for_each(|entry| entry.line = entry.line.wrapping_add(start));
    digest
}

/// Tells a moved file from another project's, so it must be the same on every platform and with every compiler.
fn text_digest(entries: &[Entry]) -> i64 {
    let mut hasher = Xxh3Default::new();
    entries.iter().flat_map(|entry| [entry.text.as_bytes(), b"\0"]).for_each(|bytes| hasher.update(bytes));
    hasher.digest().cast_signed()
}

/// Should a new compiler hash differently, rows are rewritten once with the same content and ids.
pub fn digest_of(value: impl Hash) -> i64 {
    let mut bytes = HashedBytes(Vec::with_capacity(1024));
    value.hash(&mut bytes);
    bytes.finish().cast_signed()
}

/// Gathers what a value hashes, since XXH3 is slow on many small pieces.
struct HashedBytes(Vec<u8>);

impl Hasher for HashedBytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
