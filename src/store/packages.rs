//! Rows of `packages`: what each lock file pins.

use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::writer::all;
use crate::error::Result;

const LOCKED: &str = "SELECT DISTINCT ecosystem, package, name FROM packages JOIN projects p ON p.id = project_id";

/// The project that holds each package's history, by the package's ecosystem and name.
pub type LockedProjects = FxHashMap<(String, String), String>;

/// The columns of `packages`, in their order.
type NewPackage<'a> = (&'a str, &'a str, &'a str, &'a str, Option<bool>, Option<i64>, Option<&'a String>);

pub fn locked_projects(db: &Connection) -> Result<LockedProjects> {
    Ok(all(db, LOCKED, [], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?.into_iter().collect())
}

impl Writer {
    /// The names of the projects that some lock file follows.
    pub fn followed_projects(&self) -> Result<FxHashSet<String>> {
        Ok(self.all(LOCKED, [], |row| row.get(2))?.into_iter().collect())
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
