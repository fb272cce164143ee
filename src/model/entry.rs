//! One note in one release.

use super::{Origin, Reasons};
use crate::named_enum::named_enum;
use crate::version::Version;

/// Stands between the names in `Entry::section`.
pub const SECTION_SEPARATOR: &str = " > ";

/// Parsers fill in what is written. `reconcile::meaning` adds the kind and the flags, unless the source states them.
#[derive(Debug, Clone, Default, Hash)]
pub struct Entry {
    pub origin: Origin,
    pub kind: Kind,
    pub kind_source: KindSource,
    pub is_breaking: bool,
    pub is_security: bool,
    pub is_removal: bool,
    pub is_deprecation: bool,
    /// A known issue, or prose that warns of the release. It fixes nothing, whatever it refers to.
    pub is_warning: bool,
    /// Told in paragraphs with no credit, as the opening words of a release are.
    pub is_prose: bool,
    /// Git shows that its work changes only tests, docs or tooling.
    pub is_upkeep: bool,
    /// The names of the sections around it, the outermost first.
    pub section: Option<String>,
    pub component: Option<String>,
    pub text: String,
    pub raw: String,
    pub line: u32,
    pub authors: Vec<String>,
    /// Those whom a commit names with `Co-authored-by`.
    pub co_authors: Vec<String>,
    /// Those who are credited only with finding the fault or asking for the change.
    pub reporters: Vec<String>,
    pub author_source: AuthorSource,
    /// The source names only who committed it, which git may know better.
    pub credits_its_committer: bool,
    /// Normalized names, such as `api-machinery`.
    pub sigs: Vec<String>,
    pub refs: Vec<Ref>,
    /// The tracker id that the entry starts with, such as `KT-55528`.
    pub ticket: Option<String>,
    pub fixed_versions: Vec<Version>,
    /// The identifiers that the text names.
    pub symbols: Vec<String>,
    /// The topics that it is a fix about.
    pub topics: Vec<String>,
    /// Parsers leave these empty; `changes::assign_keys` fills them in.
    pub keys: Keys,
    pub reasons: Reasons,
}

/// An entry as the store has it: without its people, references and symbols.
pub struct StoredEntry {
    pub id: i64,
    pub entry: Entry,
    pub change_id: i64,
    pub digest: i64,
    /// These two are None where they are its version's.
    pub source_id: Option<i64>,
    pub file: Option<String>,
    pub first_run_id: i64,
    pub is_backfill: bool,
}

/// What tells an entry's change apart from others. Hashes are stored, so how they are made must not change
/// without a new parser revision.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Keys {
    /// The same release has this note once more, in a place that says more about it.
    pub is_repeat: bool,
    /// None for a text too short to match on.
    pub text: Option<i64>,
    /// The first own pull request. Those of the project's own repository keep their numbers and sort first.
    pub pr: Option<i64>,
    pub ticket: Option<i64>,
    /// What git knows a commit and all its copies by.
    pub git: Option<i64>,
    /// Of the people that it credits. None if it names only robots, or nobody.
    pub authors: Option<u32>,
    /// How well the entry says who made the change; lower is better.
    pub credit_rank: i64,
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
    /// `written` is a label, with or without its `#`, or the start of a hash.
    pub fn is_named_by(&self, written: &str) -> bool {
        let written = written.trim();
        let is_same_commit = written.len() >= 7 && (self.key.starts_with(written) || written.starts_with(&self.key));
        self.label().trim_start_matches('#').eq_ignore_ascii_case(written.trim_start_matches('#'))
            || (self.kind == RefKind::Commit && is_same_commit)
    }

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

named_enum!(
    #[derive(Default)]
    Kind {
        Feature = "feature", Fix = "fix", Security = "security", Deprecation = "deprecation", Removal = "removal",
        Api = "api", Change = "change", Performance = "performance", Docs = "docs", Test = "test",
        Dependency = "dependency", Cleanup = "cleanup", KnownIssue = "known-issue",
        #[default] Other = "other",
    }
);

impl Kind {
    /// An entry of any kind may warn of these, with a flag such as `is_security`. A filter for one also finds that entry.
    pub const FLAGGED: [Self; 3] = [Self::Security, Self::Removal, Self::Deprecation];
}

named_enum!(
    /// How an entry's kind is known, the most reliable first.
    #[derive(Default)]
    KindSource { Correction = "correction", Section = "section", Tag = "tag", Text = "text", #[default] None = "none" }
);

named_enum!(RefKind { Pr = "pr", Issue = "issue", Cve = "cve", Commit = "commit", Advisory = "advisory" });

impl RefKind {
    /// A CVE id, or the id of an advisory in another database.
    pub fn is_advisory(self) -> bool {
        matches!(self, Self::Cve | Self::Advisory)
    }
}

named_enum!(
    #[derive(Default)]
    AuthorSource { #[default] Text = "text", Git = "git", Correction = "correction" }
);
