//! What a changelog says, whatever its format. Parsers make these records and the store keeps them.

use chrono::NaiveDate;

use crate::named_enum::named_enum;
use crate::version::{Scheme, Version};

/// The releases of one package in one source.
#[derive(Debug, Clone)]
pub struct Document {
    /// The name that the source itself gives, as a Debian stanza or a monorepo's tag does.
    pub package: Option<String>,
    pub scheme: Scheme,
    /// In the source's order, each version once.
    pub releases: Vec<Release>,
}

#[derive(Debug, Clone)]
pub struct Release {
    pub version: Version,
    pub released_on: Option<NaiveDate>,
    pub is_yanked: bool,
    /// False when the version comes from the file's name or `--release`.
    pub has_heading: bool,
    pub line: u32,
    pub summary: String,
    pub entries: Vec<Entry>,
    pub contributors: Vec<String>,
    pub dependency_changes: Vec<DependencyChange>,
}

impl Release {
    pub fn new(version: Version, line: u32) -> Self {
        Self {
            version,
            released_on: None,
            is_yanked: false,
            has_heading: true,
            line,
            summary: String::new(),
            entries: Vec::new(),
            contributors: Vec::new(),
            dependency_changes: Vec::new(),
        }
    }

    pub fn add_to_summary(&mut self, paragraph: &str) {
        if !self.summary.is_empty() && !paragraph.is_empty() {
            self.summary.push_str("\n\n");
        }
        self.summary.push_str(paragraph);
    }
}

#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub kind: Kind,
    pub kind_source: KindSource,
    pub is_breaking: bool,
    pub section: Option<String>,
    pub component: Option<String>,
    pub text: String,
    pub raw: String,
    pub line: u32,
    pub authors: Vec<String>,
    /// Normalized names, such as `api-machinery`.
    pub sigs: Vec<String>,
    pub refs: Vec<Ref>,
    /// The tracker id that the entry starts with, such as `KT-55528`.
    pub ticket: Option<String>,
    pub fixed_versions: Vec<Version>,
    /// Parsers leave these empty; `changes::assign_keys` fills them in.
    pub keys: Keys,
}

/// What tells an entry's change apart from others. Hashes are stored, so how they are made must not change
/// without a new parser revision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Keys {
    /// The first own pull request. Those of the project's own repository keep their numbers and sort first.
    pub pr: Option<i64>,
    pub ticket: Option<i64>,
    /// None for a text too short to match on.
    pub text: Option<i64>,
    /// How well the entry says who made the change; lower is better.
    pub credit_rank: i64,
    /// The same release has this note once more, in a place that says more about it.
    pub is_repeat: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Ref {
    pub kind: RefKind,
    /// None for the project's own repository.
    pub repo: Option<String>,
    pub key: String,
    pub url: Option<String>,
    /// Names this entry, and is not merely mentioned in it.
    pub is_own: bool,
}

impl Ref {
    /// As lists show it: `#12`, `owner/repo#12`, `KT-1` or a short hash.
    pub fn label(&self) -> String {
        match self.kind {
            RefKind::Commit => self.key.chars().take(7).collect(),
            _ if self.key.starts_with(|c: char| c.is_ascii_digit()) => {
                [self.repo.as_deref().unwrap_or_default(), "#", &self.key].concat()
            }
            _ => self.key.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DependencyChange {
    pub module: String,
    pub action: DependencyAction,
    pub old_version: Option<String>,
    pub new_version: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub line: Option<u32>,
    pub message: String,
}

impl Warning {
    pub fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub fn whole_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}

named_enum!(
    #[derive(Default)]
    Kind {
        Feature = "feature", Fix = "fix", Security = "security", Deprecation = "deprecation", Removal = "removal",
        Api = "api", Change = "change", Performance = "performance", Docs = "docs", Test = "test",
        Dependency = "dependency", Cleanup = "cleanup", #[default] Other = "other",
    }
);

named_enum!(
    /// How an entry's kind is known, the most reliable first.
    #[derive(Default)]
    KindSource { Section = "section", Tag = "tag", Text = "text", #[default] None = "none" }
);

named_enum!(RefKind { Pr = "pr", Issue = "issue", Cve = "cve", Commit = "commit" });

named_enum!(DependencyAction { Added = "added", Changed = "changed", Removed = "removed" });
