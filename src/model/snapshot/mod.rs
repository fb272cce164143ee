//! What is kept of a repository, so that it can be read again when the repository is gone.
//!
//! The bytes are a line that names the format, a line of JSON, and then the changelog files back to back. Stores keep
//! them for ever, so a later format must go on reading the earlier ones. They hold no mail address of a commit.

mod join;
mod package;

use chrono::{DateTime, NaiveDate};
use serde::{Deserialize, Serialize, Serializer};

pub use self::package::Package;
use crate::error::{Error, Result};

pub const FORMAT: &str = "relhist git snapshot 2\n";
/// It lacks the fields that have defaults.
const FORMAT_1: &str = "relhist git snapshot 1\n";
/// Raise this when more is kept of a commit, as when the rules for warnings change: all are then read again.
pub const LOG_REVISION: u32 = 3;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub package: Package,
    /// The address of the repository's web pages.
    pub url: Option<String>,
    /// The hash of HEAD's commit.
    pub head: Option<String>,
    pub tags: Vec<RawTag>,
    /// HEAD's files, then those of tags, the newest first.
    pub files: Vec<File>,
    /// Those of the newest commits first.
    pub signatures: Vec<Signature>,
    /// The newest first.
    pub commits: Vec<Commit>,
    #[serde(default)]
    pub log_revision: u32,
    /// The id of the `.mailmap` that was applied to the signatures.
    #[serde(default)]
    pub mailmap: Option<String>,
    #[serde(default)]
    pub passed_over: Vec<PassedOver>,
    /// The main branch lacks HEAD's commit, so what HEAD's notes add may be a draft.
    #[serde(default)]
    pub is_on_a_work_branch: bool,
}

/// A file that looked like notes, and the reason why it was not taken.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PassedOver {
    pub path: String,
    pub rule: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RawTag {
    pub name: String,
    pub commit_hash: String,
    /// The tagger's day, as in `2025-01-31`. A lightweight tag has none.
    pub tagged_on: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct File {
    pub path: String,
    /// None for a file of HEAD.
    pub tag: Option<String>,
    length: usize,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl File {
    pub fn new(path: String, tag: Option<String>, bytes: Vec<u8>) -> Self {
        Self { path, tag, length: bytes.len(), bytes }
    }
}

/// One name and mail address that commits were made under.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    /// A hash of the address. None for one that a machine made up, which tells nobody apart.
    pub address: Option<u64>,
    /// The account that a forge's noreply address names.
    pub handle: Option<String>,
    /// The signature that `.mailmap` puts in its place.
    pub mapped_to: Option<usize>,
    /// In lower case. None for an address that a forge or a machine made up.
    #[serde(default)]
    pub domain: Option<String>,
    /// The `names::likeness` of what stands before the `@`.
    #[serde(default)]
    pub mailbox: Option<u32>,
    /// What stands before the `@` is named as a robot is.
    #[serde(default)]
    pub has_robot_mailbox: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Commit {
    pub hash: String,
    /// Indexes into the commits.
    pub parents: Vec<usize>,
    /// An index into the signatures.
    pub author: usize,
    /// Seconds since 1970.
    pub authored_at: i64,
    pub committed_at: i64,
    /// The committer's time zone, in minutes east.
    pub zone: i64,
    /// It changes a file in the package's folder. Always so where there is no folder.
    pub is_in_folder: bool,
    /// On one line, also where it was wrapped.
    pub subject: String,
    /// Only the lines that tell of pull requests, copies, reverts and advisories.
    pub body: String,
    /// The sentences of its body that warn of a break, a removal or a deprecation.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// Indexes into the signatures.
    #[serde(default)]
    pub co_authors: Vec<usize>,
    /// The files of code that it changes. They are looked up only where its subject tells of no work, as "1.2.0" does.
    #[serde(default)]
    pub changed_code: Option<ChangedCode>,
    /// It changes only tests, docs or tooling. That is looked up only where its words would alarm users.
    #[serde(default)]
    pub is_upkeep: bool,
}

impl Commit {
    /// In the committer's own time zone.
    pub fn day(&self) -> Option<NaiveDate> {
        let moment = DateTime::from_timestamp(self.committed_at.saturating_add(self.zone.saturating_mul(60)), 0)?;
        Some(moment.date_naive())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ChangedCode {
    pub count: usize,
    /// The first few of them.
    pub paths: Vec<String>,
}

/// As a list in the order of the fields, since their names would be a third of the bytes.
impl Serialize for Commit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { hash, parents, author, authored_at, committed_at, zone, is_in_folder, subject, body, .. } = self;
        let Self { warnings, co_authors, changed_code, is_upkeep, .. } = self;
        let fields = (
            hash, parents, author, authored_at, committed_at, zone, is_in_folder, subject, body, warnings, co_authors,
            changed_code, is_upkeep,
        );
        fields.serialize(serializer)
    }
}

impl Snapshot {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = FORMAT.as_bytes().to_vec();
        serde_json::to_writer(&mut bytes, self).map_err(|error| Error::failed(error.to_string()))?;
        bytes.push(b'\n');
        self.files.iter().for_each(|file| bytes.extend_from_slice(&file.bytes));
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes).filter(Self::has_valid_indexes).ok_or_else(|| {
            Error::failed("what the store kept of this repository is damaged, or from a newer relhist; ingest it again")
        })
    }

    /// It keeps less of each commit than a new one would.
    pub fn is_outdated(&self) -> bool {
        self.log_revision != LOG_REVISION
    }

    /// The hash of the commit that HEAD's history began with. A repository keeps it when it moves or is renamed.
    pub fn root_commit(&self) -> Option<&str> {
        let tip = self.commits.iter().find(|commit| Some(&commit.hash) == self.head.as_ref());
        let first_parent = |commit: &&Commit| commit.parents.first().map(|&parent| &self.commits[parent]);
        let line = std::iter::successors(tip.or(self.commits.first()), first_parent);
        line.take(self.commits.len()).last().map(|root| root.hash.as_str())
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let of_format_1 = bytes.strip_prefix(FORMAT_1.as_bytes());
        let rest = bytes.strip_prefix(FORMAT.as_bytes()).or(of_format_1)?;
        let (json, mut rest) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
        let mut snapshot: Self = serde_json::from_str(str::from_utf8(json).ok()?).ok()?;
        for file in &mut snapshot.files {
            file.bytes = rest.split_off(..file.length)?.to_vec();
        }
        for commit in snapshot.commits.iter_mut().filter(|_| of_format_1.is_some()) {
            let footers = commit.body.lines().filter(|line| line.starts_with("BREAKING"));
            commit.warnings = footers.map(str::to_owned).collect();
        }
        Some(snapshot)
    }

    fn has_valid_indexes(&self) -> bool {
        let is_signature = |index: usize| index < self.signatures.len();
        let is_valid = |commit: &Commit| {
            commit.co_authors.iter().copied().chain([commit.author]).all(is_signature)
                && commit.parents.iter().all(|&parent| parent < self.commits.len())
        };
        self.commits.iter().all(is_valid)
            && self.signatures.iter().filter_map(|found| found.mapped_to).all(is_signature)
    }
}

#[cfg(test)]
mod tests;
