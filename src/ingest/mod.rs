//! Drives sources through the parser into the store.
//!
//! A run is one transaction. Slow sources are fetched before it begins, and local files are read and parsed
//! on other threads while it writes.

mod content;
mod cut_off;
mod fetch;
mod gone;
mod history;
mod inputs;
mod known;
mod locator;
mod matching;
mod naming;
mod options;
mod pipeline;
mod regroup;
mod remove;
mod reparse;
mod run;
mod setbacks;
mod survey;
mod tally;
mod transaction;

use std::path::Path;
use std::time::Duration;

use self::fetch::Waiting;
use self::inputs::Access;
pub use self::inputs::Spec;
use self::known::Known;
pub use self::options::{Options, parse_size};
pub use self::remove::remove;
use self::run::Run;
use crate::error::{Error, Result};
use crate::model::{Release, Warning};
use crate::parse::Format;
use crate::store::{self, Connection, Counts, Totals};

pub struct Request<'a> {
    pub specs: Vec<Spec>,
    /// None for a store that lives in memory.
    pub store: Option<&'a Path>,
    pub wait: Duration,
    pub is_strict: bool,
    pub prunes: bool,
    pub is_dry_run: bool,
    /// Reads the kept bytes again first.
    pub reparses: bool,
    /// The `--project` flag, which narrows a reparse and a run from `relhist.toml`.
    pub project: Option<&'a str>,
    /// Where `relhist.toml` is, also if the sources do not come from it.
    pub config_folder: Option<&'a Path>,
}

/// What happens during a run, for whoever shows it.
pub enum Event<'a> {
    /// `done` of `total` sources are stored, and this one is next.
    Progress {
        done: usize,
        total: usize,
        source: &'a str,
    },
    Understood {
        source: &'a str,
        project: &'a str,
        format: Format,
        releases: Vec<&'a Release>,
    },
    /// `is_new` unless the store already has this warning for this source.
    Warning {
        source: &'a str,
        warning: &'a Warning,
        is_new: bool,
    },
    Failure {
        source: &'a str,
        error: &'a Error,
    },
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
    let inputs = inputs::expand(request);
    let total = inputs.list.len();
    let has_remote = inputs.list.iter().any(|input| matches!(input.access, Access::Remote(_)));
    let reader =
        request.store.filter(|_| has_remote).map(|path| store::open_reader(path, request.wait)).transpose()?.flatten();
    let known = Known::new(reader.map_or(Ok(Vec::new()), |db| store::known_sources(&db))?, request);
    let waiting = Waiting::fetch(
        &inputs.list,
        |input| known.etag_of(input),
        |input| observe(Event::Progress { done: 0, total, source: &input.shown }),
    );

    let work = || {
        let mut run = Run::start(request, &inputs, observe)?;
        let known = run.known.clone();
        let survey =
            |index: usize| survey::survey(&inputs.list[index], waiting.take(index, &inputs.list[index]), &known);
        pipeline::in_order(total, survey, |done, finding| {
            observe(Event::Progress { done, total, source: &inputs.list[done].shown });
            run.apply(&inputs.list[done], finding)
        })?;
        run.finish()
    };
    work().map_err(|error: Error| match request.store {
        Some(path) => error.at(path.display()),
        None => error,
    })
}
