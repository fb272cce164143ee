//! What a run is asked to do, and what came of it.

use std::path::Path;
use std::time::Duration;

use super::discover::Spec;
use crate::config::Config;
use crate::error::Result;
use crate::store::{self, Connection, Counts, Totals};

#[derive(Default)]
pub struct Request<'a> {
    pub specs: Vec<Spec>,
    /// None for a store that lives in memory.
    pub store: Option<&'a Path>,
    /// For other connections, in all.
    pub wait: Duration,
    pub is_strict: bool,
    pub prunes: bool,
    pub is_dry_run: bool,
    /// Reads the kept bytes again first.
    pub reparses: bool,
    /// The `--project` flag, which narrows a reparse and a run from `relhist.toml`.
    pub project: Option<&'a str>,
    /// The `--advisories` flag.
    pub advisories: Option<&'a str>,
    /// `relhist.toml`, also if the sources do not come from it.
    pub config: Option<&'a Config>,
}

impl Request<'_> {
    /// For what must be known before the store is locked. None if there is no store yet.
    pub(super) fn read_store_if(&self, is_needed: bool) -> Result<Option<Connection>> {
        self.store.filter(|_| is_needed).map_or(Ok(None), |path| store::open_reader(path, self.wait))
    }
}

#[derive(Default)]
pub struct Outcome {
    pub counts: Counts,
    /// None when there is no store, since nothing could be read.
    pub totals: Option<Totals>,
    /// None when nothing was stored.
    pub run_id: Option<i64>,
    /// The store, if it lives in memory.
    pub memory: Option<Connection>,
}
