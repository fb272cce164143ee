//! A run's hold on the store, taken when it is first needed, so that a run that stores nothing makes no store.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::updater::Updater;
use crate::error::Result;
use crate::ingest::Request;
use crate::ingest::write::settings;
use crate::sources::paths::file_id;
use crate::store::{self, Writer};

pub struct Transaction<'a> {
    request: &'a Request<'a>,
    wait: Duration,
    updater: Option<Updater>,
    /// The file that this run has made, and that nothing has been stored in.
    new_file: Option<&'a Path>,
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

    /// Gives the store if the transaction has begun, and the file to [`abandon`] with it.
    pub fn finish(self) -> Result<Option<(Writer, Option<&'a Path>)>> {
        self.updater.map(|updater| Ok((updater.finish()?, self.new_file))).transpose()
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
        let mut updater = Updater::new(store)?;
        updater.has_new_settings = has_new_settings;
        Ok(updater)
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

/// Rolls back. A new file is deleted while it is still locked, so that no other run has stored anything in it.
pub fn abandon(store: Writer, new_file: Option<&Path>) {
    if let Some(path) = new_file {
        // Where an open file cannot be deleted, an empty one stays, which counts as no store.
        let _ = fs::remove_file(path);
    }
    drop(store);
}
