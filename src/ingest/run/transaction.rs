//! A run's hold on the store, taken when it is first needed, so that a run that stores nothing makes no store.

use std::path::Path;
use std::time::Duration;

use super::updater::Updater;
use crate::error::Result;
use crate::ingest::Request;
use crate::ingest::write::settings;
use crate::sources::paths::file_id;
use crate::store::{self, Writer};

pub struct Transaction<'a> {
    pub request: &'a Request<'a>,
    wait: Duration,
    pub updater: Option<Updater>,
    /// The file that this run has made, and that nothing has been stored in.
    pub new_file: Option<&'a Path>,
}

impl<'a> Transaction<'a> {
    pub fn new(request: &'a Request, wait: Duration) -> Self {
        Self { request, wait, updater: None, new_file: None }
    }

    pub fn has_begun(&self) -> bool {
        self.updater.is_some()
    }

    pub fn updater(&mut self) -> Result<&mut Updater> {
        let updater = self.updater.take().map_or_else(|| self.begin(), Ok)?;
        Ok(self.updater.insert(updater))
    }

    fn begin(&mut self) -> Result<Updater> {
        let path = self.request.store.filter(|path| !self.request.is_dry_run || path.exists());
        let (mut store, is_new) = match path {
            Some(path) => lock(path, self.wait)?,
            None => (Writer::begin(store::open_in_memory()?)?, false),
        };
        self.new_file = path.filter(|_| is_new && store.run_id() == 0);
        store.start_run()?;
        store.defer_indexes()?;
        let config = self.request.store.zip(self.request.config);
        let has_new_settings = config.map_or(Ok(false), |(path, config)| settings::keep(&store, path, config))?;
        Ok(Updater { has_new_settings, ..Updater::new(store)? })
    }
}

/// Also says whether there was no such file. A first run that stores nothing deletes its file while others wait for
/// it, and those then start again with a new one.
fn lock(path: &Path, wait: Duration) -> Result<(Writer, bool)> {
    loop {
        let is_new = !path.exists();
        let db = store::open_writer(path, wait);
        let opened = file_id(path);
        let store = db.and_then(Writer::begin);
        if file_id(path) == opened && (opened.is_some() || is_new && store.is_err()) {
            return Ok((store?, is_new));
        }
    }
}
