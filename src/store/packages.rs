//! Rows about packages: what each lock file pins, what a project is published as, and the advisories of both.

use std::collections::{BTreeSet, HashMap};

use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Writer;
use super::writer::all;
use crate::advisories::Flaw;
use crate::error::Result;
use crate::packages::{Ecosystem, Package};

const LOCKED: &str = "SELECT DISTINCT ecosystem, package, name FROM packages JOIN projects p ON p.id = project_id";

const ADVISORIES_OF_PACKAGE: &str = "SELECT id FROM advisories WHERE ecosystem = ?1 AND package = ?2";

/// The project that holds each package's history, by the package's ecosystem and name.
pub type LockedProjects = FxHashMap<(String, String), String>;

/// The columns of `packages`, in their order.
type NewPackage<'a> = (&'a str, &'a str, &'a str, &'a str, Option<bool>, Option<i64>, Option<&'a String>);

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

    /// Makes `flaws` all that these packages have. A flaw keeps its row's id while it keeps any of its own ids, so
    /// that it is no news when it gets a CVE.
    pub fn replace_advisories(&self, ecosystem: Ecosystem, packages: &BTreeSet<&str>, flaws: &[Flaw]) -> Result<()> {
        let mut rows = HashMap::<(&str, String), i64>::new();
        for &package in packages {
            let (named, owned) = ((ecosystem.name(), package), format!("advisory_id IN ({ADVISORIES_OF_PACKAGE})"));
            let delete = format!("DELETE FROM advisory_aliases WHERE {owned} RETURNING alias, advisory_id");
            rows.extend(self.all(&delete, named, |row| Ok(((package, row.get(0)?), row.get::<_, i64>(1)?)))?);
            self.run(&format!("DELETE FROM advisory_ranges WHERE {owned}"), named)?;
            self.run("DELETE FROM advisories WHERE ecosystem = ? AND package = ?", named)?;
            self.run("INSERT OR REPLACE INTO advisory_checks VALUES (?, ?, ?)", (named.0, package, &self.now))?;
        }
        let mut taken = BTreeSet::new();
        for flaw in flaws {
            let mut earlier = flaw.aliases.iter().filter_map(|alias| rows.get(&(&flaw.package, alias.clone())));
            self.add_advisory(earlier.find(|&&id| taken.insert(id)).copied(), ecosystem, flaw)?;
        }
        self.run("DELETE FROM locked_advisories WHERE advisory_id NOT IN (SELECT id FROM advisories)", [])
    }

    fn add_advisory(&self, id: Option<i64>, ecosystem: Ecosystem, flaw: &Flaw) -> Result<()> {
        let Flaw { package, id: advisory, summary, severity, url, notice, .. } = flaw;
        let id: i64 = self.one(
            "INSERT INTO advisories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            params![id, ecosystem.name(), package, advisory, summary, severity, url, notice, ecosystem.scheme().name()],
        )?;
        for alias in &flaw.aliases {
            self.run("INSERT OR IGNORE INTO advisory_aliases VALUES (?, ?)", (id, alias))?;
        }
        flaw.ranges.iter().try_for_each(|range| {
            let row = (id, &range.low_key, &range.high_key, &range.introduced, &range.fixed_in);
            self.run("INSERT INTO advisory_ranges VALUES (?, ?, ?, ?, ?)", row)
        })
    }

    /// Holds the stored advisories against all that a lock file pins. One that already affected it stays old news.
    pub fn match_lock_file(&self, lock_file: &str, ecosystem: Ecosystem, locked: &[Package]) -> Result<()> {
        let delete = "DELETE FROM locked_advisories WHERE lock_file = ? RETURNING advisory_id, first_run_id";
        let earlier: Vec<(i64, i64)> = self.all(delete, [lock_file], |row| row.try_into())?;
        let first_runs: HashMap<i64, i64> = earlier.into_iter().collect();
        let select = format!(
            "SELECT advisory_id, fixed_in FROM advisory_ranges
             WHERE advisory_id IN ({ADVISORIES_OF_PACKAGE}) AND low_key <= ?3 AND ?3 < high_key"
        );
        for package in locked {
            let asked = (ecosystem.name(), &package.name, package.parsed().map(|version| version.sort_key));
            for (id, fixed_in) in self.all::<(i64, Option<String>)>(&select, asked, |row| row.try_into())? {
                let row = (lock_file, id, &package.version, fixed_in, first_runs.get(&id).unwrap_or(&self.run_id));
                self.run("INSERT OR IGNORE INTO locked_advisories VALUES (?, ?, ?, ?, ?)", row)?;
            }
        }
        Ok(())
    }

    /// Makes these the current warnings about advisories, and gives those that were there before.
    pub fn replace_advisory_warnings(&self, warnings: &[String]) -> Result<Vec<String>> {
        let earlier = self.all("DELETE FROM _advisory_warnings RETURNING message", [], |row| row.get(0))?;
        warnings.iter().try_for_each(|message| self.run("INSERT INTO _advisory_warnings VALUES (?)", [message]))?;
        Ok(earlier)
    }

    /// A project that a lock file follows is published as that package, and what affected a lock file goes with it.
    pub fn follow_lock_files(&self) -> Result<()> {
        Ok(self.db.execute_batch(
            "INSERT OR IGNORE INTO project_packages
                 SELECT project_id, ecosystem, package FROM packages WHERE project_id NOT NULL;
             DELETE FROM locked_advisories WHERE lock_file NOT IN (SELECT lock_file FROM packages)",
        )?)
    }

    /// Makes these the packages that the project is published as.
    pub fn name_packages(&self, project_id: i64, packages: &[(Ecosystem, String)]) -> Result<()> {
        self.run("DELETE FROM project_packages WHERE project_id = ?", [project_id])?;
        packages.iter().try_for_each(|(ecosystem, package)| {
            self.run("INSERT OR IGNORE INTO project_packages VALUES (?, ?, ?)", (project_id, ecosystem.name(), package))
        })
    }
}

pub fn locked_projects(db: &Connection) -> Result<LockedProjects> {
    Ok(all(db, LOCKED, [], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?.into_iter().collect())
}
