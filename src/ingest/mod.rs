//! Brings sources into the store: discover → load → plan → reconcile → write.
//!
//! A run is one transaction. Slow sources are fetched before it begins. Then the projects are taken in turn, each with
//! all its sources at once, while other threads read and parse those that come next.

mod discover;
mod load;
mod plan;
mod run;
mod write;

use std::path::Path;
use std::time::{Duration, Instant};

pub use self::discover::{Options, Spec};
#[cfg(test)]
pub use self::load::Content;
use self::load::Downloads;
use self::run::Transaction;
pub use self::run::{Event, Outline, explain, remove, upgraded_copy};
use crate::config::Config;
use crate::error::Result;
use crate::store::{self, Connection, Counts, Totals};

/// What a run is asked to do.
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
    fn read_store_if(&self, is_needed: bool) -> Result<Option<Connection>> {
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

/// A source that fails is an `Event`, and the others are stored. An error here means that nothing was.
pub fn ingest(request: &Request, observe: &dyn Fn(Event)) -> Result<Outcome> {
    let asked_at = Instant::now();
    let inputs = discover::discover(request)?;
    // The store says what to ask servers and repositories for. An older one does not, so then all is fetched anew.
    let db = match request.read_store_if(inputs.list.iter().any(load::is_slow))? {
        Some(db) if store::format_of(&db)? == store::CURRENT_FORMAT => Some(db),
        _ => None,
    };
    let wait = request.wait.saturating_sub(asked_at.elapsed());
    let progress = |source: &str| observe(Event::Progress { done: 0, total: inputs.list.len(), source });
    let advisories = load::advisories(request, &inputs, &progress)?;
    let downloads = Downloads::fetch(&inputs.list, db, request, &progress)?;

    let outcome = run::store_all(Transaction::new(request, wait), &inputs, &downloads, &advisories, observe);
    outcome.map_err(|error| match request.store {
        Some(path) => error.at(path.display()),
        None => error,
    })
}
