//! Reviews what changed between two lock files.
//!
//! `notes` ingests each bump's notes into one scratch store, as a project of its own. The packages' advisories and a
//! table of the bumps go there too, and `review.sql` is an ordinary report on that store.

mod coverage;
mod notes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rusqlite::params;
use tempfile::TempDir;

use self::coverage::{Extent, Release};
use crate::advisories::Flaw;
use crate::error::{Error, Result};
use crate::model::Origin;
use crate::packages::{Bump, Ecosystem, Finder};
use crate::query::Report;
use crate::sources::advisories::Database;
use crate::store::{self, Connection, Writer};

const RELEASES: &str = "
    SELECT v.version, v.sort_key, v.is_prerelease, v.tag, coalesce(
        (SELECT origin FROM entries WHERE version_id = v.id ORDER BY origin IN ('guide', 'commits'), origin LIMIT 1),
        -- A release without entries is known all the same if it has prose, or if git shows that nothing changed.
        CASE WHEN v.summary <> '' THEN iif(s.role = 'release', 'release', 'changelog') WHEN v.tag NOT NULL THEN 'commits' END)
    FROM projects p
    JOIN versions v ON v.project_id = p.id
    JOIN sources s ON s.id = v.source_id
    WHERE p.name = ? AND v.version <> 'Unreleased'
    ORDER BY v.sort_key";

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

/// The store of one review. It is a temporary file, so that memory does not grow with the number of packages.
pub struct Scratch {
    db: Connection,
    pub path: PathBuf,
    /// Also for other files that are to go with the store.
    folder: TempDir,
}

impl Scratch {
    fn new() -> Result<Self> {
        let folder = TempDir::with_prefix("relhist-")
            .map_err(|error| Error::failed(format!("cannot make a temporary folder: {error}; check TMPDIR")))?;
        let path = folder.path().join("review.db");
        let db = Writer::begin(store::open_writer(&path, store::DEFAULT_WAIT)?)?.commit()?;
        db.execute_batch(include_str!("scratch.sql"))?;
        Ok(Self { db, path, folder })
    }

    /// In version order.
    fn releases(&self, project: &str) -> Result<Vec<Release>> {
        let mut statement = self.db.prepare_cached(RELEASES)?;
        let releases = statement.query_map([project], |row| {
            let (version, sort_key, is_prerelease, tag, origin) = row.try_into()?;
            let origin = Option::<String>::as_deref(&origin).and_then(Origin::from_name);
            Ok(Release { version, sort_key, is_prerelease, tag, origin })
        })?;
        Ok(releases.collect::<Result<_, _>>()?)
    }

    fn add_bumps(&self, bumps: &[Bump], extents: &[Extent]) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        let mut insert = self.db.prepare(
            "INSERT INTO bumps VALUES (NULL, (SELECT id FROM projects WHERE name = ?), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        for (bump, extent) in bumps.iter().zip(extents) {
            let [from, to] = [bump.from, bump.to].map(|end| end.map(|package| &package.version));
            let [from_release, to_release] = [bump.from, bump.to].map(|end| Some(end?.parsed()?.text));
            insert.execute(params![
                extent.project,
                bump.package().ecosystem.name(),
                bump.package().name,
                bump.from.map(|package| &package.name),
                from,
                to,
                from_release,
                to_release,
                bump.package().is_direct,
                bump.step().name(),
                extent.origin.map(Origin::name),
                extent.coverage.name(),
                Some(extent.notes.join("; ")).filter(|note| !note.is_empty()),
            ])?;
        }
        Ok(transaction.commit()?)
    }

    fn add_flaws(&self, ecosystem: Ecosystem, packages: &BTreeSet<&str>, flaws: &[Flaw]) -> Result<()> {
        let store = Writer::begin(store::open_writer(&self.path, store::DEFAULT_WAIT)?)?;
        store.replace_advisories(ecosystem, packages, flaws)?;
        store.commit().map(drop)
    }
}
