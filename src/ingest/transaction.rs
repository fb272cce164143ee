//! A run's hold on the store, taken when it is first needed, so that a run that stores nothing makes no store.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::history::History;
use super::{Request, settings};
use crate::error::Result;
use crate::store::{self, Writer};

pub struct Transaction<'a> {
    request: &'a Request<'a>,
    wait: Duration,
    history: Option<History>,
    /// The file that this run has made, and that nothing has been stored in.
    new_file: Option<&'a Path>,
}

impl<'a> Transaction<'a> {
    pub fn new(request: &'a Request, wait: Duration) -> Self {
        Self { request, wait, history: None, new_file: None }
    }

    pub fn has_begun(&self) -> bool {
        self.history.is_some()
    }

    pub fn history(&mut self) -> Result<&mut History> {
        let history = self.history.take().map_or_else(|| self.begin(), Ok)?;
        Ok(self.history.insert(history))
    }

    /// Gives the store if the transaction has begun, and the file to [`abandon`] with it.
    pub fn finish(self) -> Result<Option<(Writer, Option<&'a Path>)>> {
        self.history.map(|history| Ok((history.finish()?, self.new_file))).transpose()
    }

    fn begin(&mut self) -> Result<History> {
        let path = self.request.store.filter(|path| !self.request.is_dry_run || path.exists());
        let is_new = path.is_some_and(|path| !path.exists());
        let db = path.map_or_else(store::open_in_memory, |path| store::open_writer(path, self.wait))?;
        let mut store = Writer::begin(db)?;
        self.new_file = path.filter(|_| is_new && store.run_id() == 0);
        store.start_run()?;
        store.defer_indexes()?;
        let config = self.request.store.zip(self.request.config);
        let has_new_settings = config.map_or(Ok(false), |(path, config)| settings::keep(&store, path, config))?;
        let mut history = History::new(store)?;
        history.has_new_settings = has_new_settings;
        Ok(history)
    }
}

/// Rolls back. A new file is deleted while it is still locked, so that no other run has stored anything in it.
pub fn abandon(store: Writer, new_file: Option<&Path>) {
    if let Some(path) = new_file {
        // Where an open file cannot be deleted, an empty one stays, which counts as no store.
        let _ = fs::remove_file(path);
    }
    drop(store);
}
