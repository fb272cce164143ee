//! Brings sources into the store: discover → load → plan → apply.
//!
//! A run is one transaction. Slow sources are fetched before it begins. Then the projects are taken in turn, each with
//! all its sources at once, while other threads read and parse those that come next.

mod apply;
mod batches;
mod discover;
mod failures;
mod hints;
mod history;
mod load;
mod lock_files;
mod naming;
mod options;
mod plan;
mod remove;
mod reparse;
mod reporter;
mod request;
mod run;
mod settings;
mod transaction;
mod update;

use std::path::Path;
use std::time::Instant;

use self::discover::Inputs;
pub use self::discover::Spec;
use self::history::History;
use self::load::{Downloads, Known};
pub use self::options::{Options, parse_size};
pub use self::remove::remove;
pub use self::reporter::Event;
use self::reporter::Reporter;
pub use self::request::{Outcome, Request};
use self::run::Run;
use self::transaction::Transaction;
use crate::error::{Error, Result};
use crate::parallel::{self, Pace};
use crate::sources::paths::real_folder;
use crate::store::{self, Counts};

/// Parsed sources are large, so few may wait for their turn.
const SOURCES_AHEAD: usize = 4;

/// A source that fails is an `Event`, and the others are stored. An error here means that nothing was.
pub fn ingest(request: &Request, observe: &dyn Fn(Event)) -> Result<Outcome> {
    let asked_at = Instant::now();
    let inputs = discover::discover(&request.specs, &mut lock_files::follower(request)?);
    let total = inputs.list.len();

    let known = known_before_fetching(request, &inputs)?;
    let wait = request.wait.saturating_sub(asked_at.elapsed());
    let progress = |source: &str| observe(Event::Progress { done: 0, total, source });
    let downloads = Downloads::fetch(&inputs.list, &known, request, &progress);

    let write = || {
        let (mut transaction, mut reporter) =
            (Transaction::new(request, wait), Reporter { observe, counts: Counts::default() });
        let known = match request.store.is_some_and(Path::exists) {
            true => prepare(transaction.history()?, request, &inputs, &mut reporter)?,
            false if request.reparses && request.specs.is_empty() => {
                return Err(Error::failed("there is no store to reparse; `relhist ingest SOURCE` creates one"));
            }
            false => Known::default(),
        };
        let batches = batches::batches(&inputs.list, &known);
        let load =
            |index: usize| load::load(&inputs.list[index], downloads.take(index, &inputs.list[index]), &known, request);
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
        run.finish()
    };
    write().map_err(|error: Error| match request.store {
        Some(path) => error.at(path.display()),
        None => error,
    })
}

/// What servers need to be asked whether anything has changed. An older store does not say, so all is fetched anew.
fn known_before_fetching(request: &Request, inputs: &Inputs) -> Result<Known> {
    let path = request.store.filter(|_| inputs.list.iter().any(load::is_slow));
    match path.map(|path| store::open_reader(path, request.wait)).transpose()?.flatten() {
        Some(db) if store::format_of(&db)? == store::CURRENT_FORMAT => Ok(Known::new(store::all_sources(&db)?)),
        _ => Ok(Known::default()),
    }
}

/// Brings what is stored up to date before anything new is taken.
fn prepare(history: &mut History, request: &Request, inputs: &Inputs, reporter: &mut Reporter) -> Result<Known> {
    reparse::catch_up(history, reporter)?;
    if request.reparses {
        let projects = match request.project {
            // Sources that are named too may be the project's first.
            Some(name) if !request.specs.is_empty() => Vec::from_iter(history.store.project_named(name)?),
            Some(name) => vec![history.store.existing_project(name)?],
            None => history.store.forget_index().and_then(|()| history.store.all_projects())?,
        };
        projects.iter().try_for_each(|project| reparse::reparse_project(history, &project.name, reporter))?;
    }
    if let Some(config_folder) = request.config.map(|config| real_folder(config.folder())) {
        for input in &inputs.list {
            if let Some(alias) = input.alias(&config_folder).filter(|alias| !inputs.has(alias)) {
                history.store.rename_source(&alias, &input.locator, input.home_place())?;
            }
        }
    }
    Ok(Known::new(history.store.all_sources()?))
}
