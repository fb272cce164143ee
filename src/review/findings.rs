//! What a package's notes say of one bump.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::coverage::{self, Coverage, Release};
use crate::error::{Error, Result};
use crate::query::{Arguments, Report, Session};
use crate::store::Connection;

static REPORT: LazyLock<Result<Report>> =
    LazyLock::new(|| Report::parse("findings", "findings", include_str!("sql/findings.sql")));

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub coverage: Coverage,
    /// The kind of source that most of the releases' notes come from.
    pub origin: Option<String>,
    /// What the reader should know of how far to trust this.
    pub notes: Vec<String>,
    /// Whether a repository's tags might show releases that these notes skip.
    pub may_skip_releases: bool,
    /// The rows of `upgrade`, as a JSON array that only SQL reads.
    pub changes: Option<String>,
    /// Every symbol of the package's notes with its entry, likewise.
    pub symbols: Option<String>,
    #[serde(skip)]
    pub releases: Vec<Release>,
}

impl Findings {
    pub fn none(reason: impl Into<String>) -> Self {
        Self::default().with_note(reason)
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// `store` holds the one package. `from` is the lower version.
    pub fn read(store: Connection, [from, to]: [&str; 2]) -> Result<Self> {
        let report = REPORT.as_ref().map_err(Clone::clone)?;
        let given = [("from", from), ("to", to)].map(|(name, version)| (name.to_owned(), version.to_owned()));
        let row = Session::new(store)?.rows(report, &Arguments::new(report, &given)?)?.concat();
        let [releases, changes, symbols] =
            [0, 1, 2].map(|at| row.get(at).map(|it| it.text().into_owned()).unwrap_or_default());
        let releases: Vec<Release> =
            serde_json::from_str(&releases).map_err(|error| Error::failed(error.to_string()))?;
        let verdict = coverage::judge(&releases, [from, to]);
        let has_notes = verdict.coverage != Coverage::None;
        Ok(Self {
            coverage: verdict.coverage,
            origin: verdict.origin,
            notes: verdict.notes,
            may_skip_releases: verdict.may_skip_releases,
            changes: has_notes.then_some(changes),
            symbols: has_notes.then_some(symbols),
            releases,
        })
    }

    pub fn is_certain(&self) -> bool {
        self.coverage == Coverage::Full && !self.may_skip_releases
    }
}
