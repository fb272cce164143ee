//! `relhist remove`

use std::time::Duration;

use super::command_line;
use super::console::{self, count};
use super::location::{Location, open_existing_within};
use crate::error::Result;
use crate::{ingest, store};

/// Delete a project, or one of its sources, from the store
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist remove kotlin
  relhist remove kubernetes --source github:kubernetes/kubernetes")]
pub struct Args {
    project: String,

    /// Only this source, as `status` shows it; versions that another source lists stay
    #[arg(long, value_name = "LOCATOR")]
    source: Option<String>,

    /// How long to wait for a busy store [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = command_line::duration)]
    wait: Option<Duration>,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let path = location.store()?;
        let wait = self.wait.unwrap_or(store::DEFAULT_WAIT);
        open_existing_within(&path, wait)?;
        let remove = |db| ingest::remove(db, &self.project, self.source.as_deref(), &console::warning);
        let counts = store::open_writer(&path, wait).and_then(remove).map_err(|error| error.at(path.display()))?;
        let (versions, entries) = (count(counts.versions_removed, "version"), count(counts.entries_removed, "entry"));
        console::say(&format!("Removed {versions} and {entries}."))
    }
}
