//! Tells whoever is watching what becomes of a run's sources, and counts it.

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::model::{Claim, VersionRow, Warning};
use crate::store::{Counts, Writer};

/// What happens during a run, for whoever shows it.
pub enum Event<'a> {
    /// `done` of `total` sources are read, and this one is next.
    Progress {
        done: usize,
        total: usize,
        source: &'a str,
    },
    Understood {
        source: &'a str,
        project: &'a str,
        format: &'a str,
        outlines: Vec<Outline>,
    },
    /// `is_new` unless the store already has this warning for this source.
    Warning {
        source: &'a str,
        warning: &'a Warning,
        is_new: bool,
    },
    Failure {
        source: &'a str,
        /// The one that the source was given for, if any.
        project: Option<&'a str>,
        error: &'a Error,
    },
    /// Worth knowing, and no fault.
    Note(&'a str),
}

/// What a dry run shows of a release.
pub struct Outline {
    pub version: String,
    pub released_on: Option<NaiveDate>,
    pub is_yanked: bool,
    pub is_pending: bool,
    pub line: u32,
    pub entry_count: usize,
}

impl Outline {
    pub fn of_claim(claim: &Claim) -> Self {
        let &Claim { released_on, is_yanked, is_pending, line, entry_count, .. } = claim;
        Self { version: claim.version.text.clone(), released_on, is_yanked, is_pending, line, entry_count }
    }

    pub fn of_version(row: &VersionRow, entry_count: usize) -> Self {
        let (&VersionRow { is_yanked, is_pending, line, .. }, version) = (row, row.version.text.clone());
        Self { version, released_on: row.released_on.map(|(date, _)| date), is_yanked, is_pending, line, entry_count }
    }
}

pub struct Reporter<'a> {
    pub observe: &'a dyn Fn(Event),
    /// Only those of sources and warnings. The store counts the rows.
    pub counts: Counts,
}

impl<'a> Reporter<'a> {
    pub fn new(observe: &'a dyn Fn(Event)) -> Self {
        Self { observe, counts: Counts::default() }
    }

    pub fn fail(&mut self, source: &str, project: Option<&str>, error: &Error) {
        self.counts.sources_failed += 1;
        (self.observe)(Event::Failure { source, project, error });
    }

    pub fn warn(&mut self, source: &str, warning: &Warning, is_new: bool) {
        self.counts.warnings += 1;
        (self.observe)(Event::Warning { source, warning, is_new });
    }

    /// Not counted as a warning: it is said once, and `--strict` could otherwise never get past it.
    pub fn mention(&self, source: &str, message: String) {
        (self.observe)(Event::Warning { source, warning: &Warning::whole_file(message), is_new: true });
    }

    /// Makes these the source's current warnings.
    pub fn record_warnings(&mut self, store: &Writer, id: i64, source: &str, warnings: &[Warning]) -> Result<()> {
        let earlier: FxHashSet<String> = store.warnings_of(id)?.into_iter().map(|warning| warning.message).collect();
        for warning in warnings {
            self.warn(source, warning, !earlier.contains(&warning.message));
        }
        store.replace_warnings(id, warnings)
    }
}
