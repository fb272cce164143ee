//! A run's hold on the store, taken when it is first needed, so that a run whose sources all fail makes no store.

use super::Request;
use super::history::History;
use crate::error::Result;
use crate::store::{self, Writer};

pub struct Transaction<'a> {
    request: &'a Request<'a>,
    history: Option<History>,
}

impl<'a> Transaction<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self { request, history: None }
    }

    pub fn has_begun(&self) -> bool {
        self.history.is_some()
    }

    pub fn history(&mut self) -> Result<&mut History> {
        let history = self.history.take().map_or_else(|| self.begin(), Ok)?;
        Ok(self.history.insert(history))
    }

    pub fn store(&mut self) -> Result<&mut Writer> {
        Ok(&mut self.history()?.store)
    }

    /// None if it never began.
    pub fn into_history(self) -> Option<History> {
        self.history
    }

    fn begin(&self) -> Result<History> {
        let db = match self.request.store.filter(|path| !self.request.is_dry_run || path.exists()) {
            Some(path) => store::open_writer(path, self.request.wait)?,
            None => store::open_in_memory()?,
        };
        let mut store = Writer::begin(db)?;
        store.start_run()?;
        Ok(History::new(store))
    }
}
