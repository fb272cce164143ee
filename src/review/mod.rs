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

pub struct Settings<'a> {
    pub ecosystem: Ecosystem,
    pub is_offline: bool,
    /// What the paths of `[[package]]` tables are relative to.
    pub config_folder: &'a Path,
    pub advisories: Database,
}

pub fn report() -> Result<Report> {
    Report::parse("deps", "deps", include_str!("review.sql"))
}

/// Also gives the warnings about the advisories. Whatever goes wrong with a package's notes is a note on its row.
pub fn review(
    bumps: &[Bump],
    finder: &Finder,
    settings: &Settings,
    progress: &dyn Fn(&str),
) -> Result<(Scratch, Vec<String>)> {
    let scratch = Scratch::new()?;
    if bumps.is_empty() {
        return Ok((scratch, Vec::new()));
    }
    let ends = bumps.iter().flat_map(|bump| [bump.from, bump.to]).flatten();
    let names: BTreeSet<&str> = ends.map(|package| package.name.as_str()).collect();
    let reading = settings.advisories.read(settings.ecosystem, &names, settings.is_offline, progress)?;
    let findings = notes::gather(&scratch, bumps, finder, settings, progress)?;
    scratch.add_bumps(settings.ecosystem, bumps.iter().zip(&findings))?;
    if let Some(flaws) = &reading.flaws {
        scratch.add_flaws(settings.ecosystem, &names, flaws)?;
    }
    Ok((scratch, reading.warnings))
}
