//! Reviews what changed between two lock files.
//!
//! `notes` ingests each bump's notes into one scratch store, as a project of its own. The packages' advisories and a
//! table of the bumps go there too, and `review.sql` is an ordinary report on that store.

mod coverage;
mod notes;
mod release_pages;
mod scratch;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::scratch::Scratch;
use crate::error::Result;
use crate::packages::{Bump, Ecosystem, Finder};
use crate::query::Report;
use crate::sources::advisories::Database;

pub struct Reviewer<'a> {
    pub ecosystem: Ecosystem,
    pub is_offline: bool,
    pub finder: Finder<'a>,
    /// What the paths of `[[package]]` tables are relative to.
    pub config_folder: &'a Path,
    pub advisories: Database,
    pub progress: &'a dyn Fn(&str),
}

pub fn report() -> Result<Report> {
    Report::parse("deps", "deps", include_str!("review.sql"))
}

impl Reviewer<'_> {
    /// Also gives the warnings about the advisories. Whatever goes wrong with a package's notes is a note on its row.
    pub fn review(&self, bumps: &[Bump]) -> Result<(Scratch, Vec<String>)> {
        let scratch = Scratch::new()?;
        if bumps.is_empty() {
            return Ok((scratch, Vec::new()));
        }
        let names: BTreeSet<&str> =
            bumps.iter().flat_map(|bump| [bump.from, bump.to]).flatten().map(|end| &*end.name).collect();
        let reading = self.advisories.read(self.ecosystem, &names, self.is_offline, self.progress)?;
        scratch.add_bumps(bumps, &self.gather_notes(&scratch, bumps)?)?;
        if let Some(flaws) = &reading.flaws {
            scratch.add_flaws(self.ecosystem, &names, flaws)?;
        }
        Ok((scratch, reading.warnings))
    }
}
