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

use std::path::Path;
use std::time::Instant;

use self::discover::Inputs;
pub use self::discover::{Options, Spec};
#[cfg(test)]
pub use self::load::Content;
use self::load::{Downloads, Known};
pub use self::request::{Outcome, Request};
pub use self::run::{Event, Outline, explain, remove, upgraded_copy};
use self::run::{Reporter, Run, Transaction, Updater};
use self::write::settings;
use crate::error::{Error, Result};
use crate::parallel::{self, Pace};
use crate::store::{self, Counts};

/// Parsed sources are large, so few may wait for their turn.
const SOURCES_AHEAD: usize = 4;

/// A source that fails is an `Event`, and the others are stored. An error here means that nothing was.
pub fn ingest(request: &Request, observe: &dyn Fn(Event)) -> Result<Outcome> {
    let asked_at = Instant::now();
    let inputs = discover::discover(request)?;
    let total = inputs.list.len();

    // The store says what to ask servers and repositories for. An older one does not, so then all is fetched anew.
    let db = match request.read_store_if(inputs.list.iter().any(load::is_slow))? {
        Some(db) if store::format_of(&db)? == store::CURRENT_FORMAT => Some(db),
        _ => None,
    };
    let wait = request.wait.saturating_sub(asked_at.elapsed());
    let progress = |source: &str| observe(Event::Progress { done: 0, total, source });
    let advisories = load::advisories(request, &inputs, &progress)?;
    let downloads = Downloads::fetch(&inputs.list, db, request, &progress)?;

    let write = || {
        let (mut transaction, mut reporter) =
            (Transaction::new(request, wait), Reporter { observe, counts: Counts::default() });
        let known = match request.store.is_some_and(Path::exists) {
            true => prepare(transaction.updater()?, request, &inputs, &mut reporter)?,
            false if request.reparses && request.specs.is_empty() => {
                return Err(Error::failed("there is no store to reparse; `relhist ingest SOURCE` creates one"));
            }
            false => Known::default(),
        };
        let batches = discover::batches(&inputs.list, &known);
        let load = |index: usize| {
            load::load(&inputs.list[index], downloads.take(index, &inputs.list[index])?, &known, request)
        };
        let mut run = Run::new(request, &inputs, &known, transaction, reporter);
        parallel::map_in_order(batches.concat(), Pace::of_cores(SOURCES_AHEAD), load, |loaded| {
            let mut loaded = loaded.enumerate();
            for batch in &batches {
                for (&index, (done, loaded)) in batch.iter().zip(&mut loaded) {
                    observe(Event::Progress { done, total, source: &inputs.list[index].shown });
                    run.take(&inputs.list[index], loaded)?;
                }
                run.finish_batch()?;
            }
            Ok::<(), Error>(())
        })?;
        run.finish(&advisories)
    };
    write().map_err(|error: Error| match request.store {
        Some(path) => error.at(path.display()),
        None => error,
    })
}

/// Brings what is stored up to date before anything new is taken.
fn prepare(updater: &mut Updater, request: &Request, inputs: &Inputs, reporter: &mut Reporter) -> Result<Known> {
    run::catch_up(updater, reporter)?;
    if request.reparses {
        let projects = match request.project {
            // Sources that are named too may be the project's first.
            Some(name) if !request.specs.is_empty() => Vec::from_iter(updater.store.project_named(name)?),
            Some(name) => vec![updater.store.existing_project(name)?],
            None => updater.store.forget_index().and_then(|()| updater.store.all_projects())?,
        };
        projects.iter().try_for_each(|project| run::reparse_project(updater, &project.name, reporter))?;
    }
    if let Some((path, config)) = request.store.zip(request.config) {
        settings::adopt_sources(&updater.store, path, config, inputs)?;
    }
    Ok(Known::new(updater.store.all_sources()?))
}
