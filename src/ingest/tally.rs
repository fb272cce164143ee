//! Counts what became of a run's sources, and tells whoever is watching.

use rustc_hash::FxHashSet;

use super::Event;
use crate::error::{Error, Result};
use crate::model::Warning;
use crate::store::{Counts, Writer};

pub struct Tally<'a> {
    pub observe: &'a dyn Fn(Event),
    /// Only those of sources and warnings. The store counts the rows.
    pub counts: Counts,
}

impl Tally<'_> {
    pub fn fail(&mut self, source: &str, error: &Error) {
        self.counts.sources_failed += 1;
        (self.observe)(Event::Failure { source, error });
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
