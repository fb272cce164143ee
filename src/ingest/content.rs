//! A source's bytes, parsed and ready to be compared with the store.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use super::options::Options;
use crate::changes::assign_keys;
use crate::decode::decode;
use crate::error::{Error, Result};
use crate::model::{Entry, Release, Warning};
use crate::parse::{Format, parse};
use crate::store::Snapshot;
use crate::version::Scheme;

pub struct Content {
    pub format: Format,
    pub packages: Vec<Package>,
    pub warnings: Vec<Warning>,
}

pub struct Package {
    /// The name that the source gives it.
    pub name: Option<String>,
    /// What tells it from the other packages in a list of releases.
    pub tag_prefix: Option<String>,
    pub scheme: Scheme,
    pub releases: Vec<Digested>,
}

/// A release with the digests that tell whether it differs from a stored one. Should a new compiler hash
/// differently for `digest`, rows are rewritten once with the same content and ids.
pub struct Digested {
    pub release: Release,
    pub digest: i64,
    pub text_digest: i64,
    pub entry_digests: Vec<i64>,
}

impl Content {
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self> {
        let (text, bad_bytes) = decode(bytes, options.encoding.as_deref())?;
        let parsed = parse(&text, &options.for_parser()?)?;
        if parsed.documents.is_empty() {
            let advice = match parsed.format {
                Format::Github => "the list has no published release whose tag holds a version",
                Format::Relnotes => "name the version with --release",
                _ if options.release.is_some() => "there is no entry in it",
                _ if options.version_pattern.is_some() => "no heading matches --version-pattern",
                _ => {
                    "if it is one release's notes, give --release VERSION; if its headings are unusual, --version-pattern"
                }
            };
            return Err(Error::failed(format!("no release found; {advice}")));
        }
        let packages = parsed.documents.into_iter().map(|document| Package {
            tag_prefix: document.package.clone().filter(|_| parsed.format == Format::Github),
            name: document.package,
            scheme: document.scheme,
            releases: document.releases.into_iter().map(Digested::new).collect(),
        });
        Ok(Self {
            format: parsed.format,
            packages: packages.collect(),
            warnings: bad_bytes.into_iter().chain(parsed.warnings).collect(),
        })
    }

    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self> {
        let options = serde_json::from_str(&snapshot.options)
            .map_err(|error| Error::failed(format!("its kept options cannot be read: {error}")))?;
        Self::read(&snapshot.bytes()?, &options)
    }

    /// The releases of the package that a source row stands for.
    pub fn into_releases(self, tag_prefix: Option<&str>) -> Vec<Digested> {
        let package = self.packages.into_iter().find(|package| package.tag_prefix.as_deref() == tag_prefix);
        package.map_or_else(Vec::new, |package| package.releases)
    }
}

impl Digested {
    fn new(mut release: Release) -> Self {
        release.entries.iter_mut().for_each(crate::enrich::classify);
        assign_keys(&mut release.entries);
        let entry_digests: Vec<i64> = release.entries.iter().map(entry_digest).collect();
        let lines: Vec<u32> = release.entries.iter().map(|entry| entry.line.wrapping_sub(release.line)).collect();
        let digest = digest_of((
            &release.version, &release.summary, &release.contributors, &release.dependency_changes, &entry_digests,
            lines,
        ));
        let text_digest = text_digest(&release.entries);
        Self { release, digest, text_digest, entry_digests }
    }

    pub fn sort_key(&self) -> &str {
        &self.release.version.sort_key
    }
}

/// Tells a moved file from another project's, so it must be the same on every platform and with every compiler.
fn text_digest(entries: &[Entry]) -> i64 {
    let mut hasher = Xxh3Default::new();
    entries.iter().flat_map(|entry| [entry.text.as_bytes(), b"\0"]).for_each(|bytes| hasher.update(bytes));
    hasher.digest().cast_signed()
}

fn entry_digest(entry: &Entry) -> i64 {
    digest_of(Entry { line: 0, ..entry.clone() })
}

fn digest_of(value: impl Hash) -> i64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish().cast_signed()
}
