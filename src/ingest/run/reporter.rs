//! Tells whoever is watching what becomes of a run's sources, and counts it.

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::ingest::discover::{Folder, Inputs};
use crate::model::{Claim, VersionRow, Warning};
use crate::store::{Counts, StoredSource, Writer};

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

/// Suggests a `git:` source where a checkout's notes lack what its repository knows.
///
/// At most one line, and none in a run that found nothing new. `store` is None if nothing could be read at all.
pub fn suggest_git(store: Option<&Writer>, inputs: &Inputs, reporter: &Reporter) -> Result<()> {
    let checkouts = Vec::from_iter(inputs.folders.iter().filter(|folder| folder.path.join(".git").exists()));
    if checkouts.is_empty() || reporter.counts.sources_read + reporter.counts.sources_failed == 0 && store.is_some() {
        return Ok(());
    }
    let rows = store.map_or(Ok(Vec::new()), Writer::all_sources)?;
    for checkout in checkouts {
        if let Some(lack) = store.map_or(Ok(Some("has no notes")), |store| lack_of(store, &rows, checkout))? {
            let path = checkout.path.display();
            (reporter.observe)(Event::Note(&format!("{path} {lack}; `relhist ingest git:{path}` adds what git knows")));
            break;
        }
    }
    Ok(())
}

fn lack_of(store: &Writer, rows: &[StoredSource], checkout: &Folder) -> Result<Option<&'static str>> {
    // The shortest home is the checkout's own, and not that of a package in it.
    let inside = rows.iter().filter(|row| row.project.is_some() && row.locator.is_within(&checkout.stored_path));
    let Some(own) = inside.min_by_key(|row| row.home.as_ref().map(String::len)) else {
        return Ok(Some("has no notes"));
    };
    let has_git = rows.iter().any(|row| row.project == own.project && row.locator.is_git());
    let Some((project_id, _)) = own.project.as_ref().filter(|_| !has_git) else { return Ok(None) };
    Ok(match store.lacks_dates_and_authors(*project_id)? {
        (true, true) => Some("has notes that lack dates and authors"),
        (true, false) => Some("has notes that lack dates"),
        (false, true) => Some("has notes that lack authors"),
        (false, false) => None,
    })
}
