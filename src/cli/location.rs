//! Where the store is.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ingest;
use crate::query::Session;
use crate::store::{self, Connection};

const DEFAULT_STORE: &str = "relhist.db";

#[derive(clap::Args)]
pub struct Location {
    /// The store [default: RELHIST_DB, else `db` in relhist.toml, else ./relhist.db]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Store")]
    db: Option<PathBuf>,

    /// The file that lists the store and its sources [default: ./relhist.toml]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Store")]
    config: Option<PathBuf>,
}

impl Location {
    pub fn config(&self) -> Result<Option<Config>> {
        Config::find(self.config.as_deref())
    }

    pub fn store(&self) -> Result<PathBuf> {
        let from_environment = std::env::var_os("RELHIST_DB").filter(|path| !path.is_empty());
        match self.db.clone().or(from_environment.map(PathBuf::from)) {
            Some(path) => Ok(path),
            None => Ok(self.config()?.and_then(|config| config.db).unwrap_or_else(|| DEFAULT_STORE.into())),
        }
    }

    pub fn session(&self) -> Result<Session> {
        let path = self.store()?;
        let db = open_existing(&path)?;
        if store::format_of(&db)? == store::CURRENT_FORMAT {
            return Session::new(db);
        }
        console::note(
            "this store has an older format, so a temporary copy is upgraded first; an ingest would save that time",
        );
        Session::new(ingest::upgraded_copy(&db).map_err(|error| error.at(path.display()))?)
    }
}

pub fn open_existing(path: &Path) -> Result<Connection> {
    open_existing_within(path, store::DEFAULT_WAIT)
}

pub fn open_existing_within(path: &Path, wait: Duration) -> Result<Connection> {
    let missing = "there is no store here yet; make one with `relhist ingest SOURCE`, or name one with --db";
    store::open_reader(path, wait)?.ok_or_else(|| Error::failed(missing).at(path.display()))
}
