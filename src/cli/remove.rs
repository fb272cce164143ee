//! `relhist remove`

use std::time::Duration;

use super::location::{Location, open_existing_within};
use super::{command_line, console};
use crate::error::Result;
use crate::ingest::{self, Event};
use crate::store;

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
        let db = store::open_writer(&path, wait);
        let counts = db
            .and_then(|db| ingest::remove(db, &self.project, self.source.as_deref(), &show_warning))
            .map_err(|error| error.at(path.display()))?;
        console::say(&format!(
            "Removed {} and {}.",
            console::count(counts.versions_removed, "version"),
            console::count(counts.entries_removed, "entry")
        ))
    }
}

pub fn show_warning(event: Event) {
    if let Event::Warning { source, warning, .. } = event {
        console::warning(source, warning.line, &warning.message);
    }
}
