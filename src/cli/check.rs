//! `relhist check`

use super::console;
use super::location::{Location, open_existing};
use crate::error::{Error, Result};
use crate::store;

/// Verify the store's integrity, foreign keys and full-text index
#[derive(clap::Args)]
#[command(after_help = "Example:
  relhist check --db backup.db")]
pub struct Args {
    /// Print nothing when all is well
    #[arg(short, long)]
    quiet: bool,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        let path = location.store()?;
        match &store::check(&open_existing(&path)?).map_err(|error| error.at(path.display()))?[..] {
            [] if self.quiet => Ok(()),
            [] => console::say(&format!("{}: ok", path.display())),
            faults => {
                Err(Error::failed(format!("the store is damaged:\n  {}", faults.join("\n  "))).at(path.display()))
            }
        }
    }
}
