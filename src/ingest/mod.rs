//! Brings sources into the store: discover → load → plan → reconcile → write.
//!
//! A run is one transaction. Slow sources are fetched before it begins. Then the projects are taken in turn, each with
//! all its sources at once, while other threads read and parse those that come next.

mod discover;
mod load;
mod plan;
mod request;
mod run;
mod write;

use std::time::Instant;

pub use self::discover::{Options, Spec};
#[cfg(test)]
pub use self::load::Content;
use self::load::Downloads;
pub use self::request::{Outcome, Request};
use self::run::Transaction;
pub use self::run::{Event, Outline, explain, remove, upgraded_copy};
use crate::error::Result;
use crate::store;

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
