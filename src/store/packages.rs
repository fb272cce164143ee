//! Rows of `packages`: what each lock file pins.

use rusqlite::{Connection, Row};

use super::Writer;
use crate::error::Result;

/// The project that holds a package's history.
pub struct LockedProject {
    pub ecosystem: String,
    pub package: String,
    pub project: String,
}

/// The columns of `packages`, in their order.
type NewPackage<'a> = (&'a str, &'a str, &'a str, &'a str, Option<bool>, Option<i64>, Option<&'a String>);

const LOCKED_PROJECTS: &str =
    "SELECT DISTINCT k.ecosystem, k.package, p.name FROM packages k JOIN projects p ON p.id = k.project_id";

pub fn locked_projects(db: &Connection) -> Result<Vec<LockedProject>> {
    Ok(db.prepare(LOCKED_PROJECTS)?.query_map([], read)?.collect::<rusqlite::Result<_>>()?)
}

impl Writer {
    pub fn locked_projects(&self) -> Result<Vec<LockedProject>> {
        self.all(LOCKED_PROJECTS, [], read)
    }

    pub fn lock_files(&self) -> Result<Vec<String>> {
        self.all("SELECT DISTINCT lock_file FROM packages", [], |row| row.get(0))
    }

    pub fn forget_lock_file(&self, lock_file: &str) -> Result<()> {
        self.run("DELETE FROM packages WHERE lock_file = ?", [lock_file])
    }

    /// Two commits may have one version, and are then one row.
    pub fn add_package(&self, package: NewPackage) -> Result<()> {
        self.run("INSERT OR REPLACE INTO packages VALUES (?, ?, ?, ?, ?, ?, ?)", package)
    }
}

fn read(row: &Row) -> rusqlite::Result<LockedProject> {
    Ok(LockedProject { ecosystem: row.get(0)?, package: row.get(1)?, project: row.get(2)? })
}
