//! The store of one review. It is a temporary file, so that memory does not grow with the number of packages.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rusqlite::params;
use tempfile::TempDir;

use super::coverage::{Extent, Release};
use crate::advisories::Flaw;
use crate::error::{Error, Result};
use crate::model::Origin;
use crate::packages::{Bump, Ecosystem};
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

pub struct Scratch {
    db: Connection,
    pub path: PathBuf,
    /// Also for other files that are to go with the store.
    pub(super) folder: TempDir,
}

impl Scratch {
    pub(super) fn new() -> Result<Self> {
        let folder = TempDir::with_prefix("relhist-")
            .map_err(|error| Error::failed(format!("cannot make a temporary folder: {error}; check TMPDIR")))?;
        let path = folder.path().join("review.db");
        let db = Writer::begin(store::open_writer(&path, store::DEFAULT_WAIT)?)?.commit()?;
        db.execute_batch(include_str!("scratch.sql"))?;
        Ok(Self { db, path, folder })
    }

    /// In version order.
    pub(super) fn releases(&self, project: &str) -> Result<Vec<Release>> {
        let mut statement = self.db.prepare_cached(RELEASES)?;
        let releases = statement.query_map([project], |row| {
            let (version, sort_key, is_prerelease, tag, origin) = row.try_into()?;
            let origin = Option::<String>::as_deref(&origin).and_then(Origin::from_name);
            Ok(Release { version, sort_key, is_prerelease, tag, origin })
        })?;
        Ok(releases.collect::<Result<_, _>>()?)
    }

    pub(super) fn add_bumps(&self, bumps: &[Bump], extents: &[Extent]) -> Result<()> {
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

    pub(super) fn add_flaws(&self, ecosystem: Ecosystem, packages: &BTreeSet<&str>, flaws: &[Flaw]) -> Result<()> {
        let store = Writer::begin(store::open_writer(&self.path, store::DEFAULT_WAIT)?)?;
        store.replace_advisories(ecosystem, packages, flaws)?;
        store.commit().map(drop)
    }
}
