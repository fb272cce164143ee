//! Keeps the findings of all packages in temporary tables, and gives the reports that show them.

use std::path::Path;

use super::findings::Findings;
use crate::error::Result;
use crate::named_enum::named_enum;
use crate::packages::{Bump, Package, Step};
use crate::query::{Report, Session};
use crate::store::{self, Connection};
use crate::symbols;

named_enum!(
    /// What a CI job can be made to fail on.
    Concern { Breaking = "breaking", Security = "security", Unknown = "unknown" }
);

/// What is shown of a review.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Packages,
    Changes,
    /// The changes that touch the user's code, with where.
    UsedChanges,
    /// The packages and their changes, in sections.
    Document,
}

impl View {
    pub fn report(self) -> Result<Report> {
        let mut report = Report::parse("deps", "deps", include_str!("sql/review.sql"))?;
        match self {
            Self::Packages => report.only_section("packages"),
            Self::Changes => report.only_section("notes"),
            Self::UsedChanges => report.only_section("uses"),
            Self::Document => {
                report.sections.retain(|part| !["notes", "uses"].contains(&part.section.name.as_str()));
                Ok(report)
            }
        }
    }
}

pub struct Ledger(Connection);

impl Ledger {
    pub(super) fn new() -> Result<Self> {
        let db = store::open_empty()?;
        db.execute_batch(include_str!("sql/ledger.sql"))?;
        Ok(Self(db))
    }

    /// `index` is the bump's place in the order of names.
    pub(super) fn add(&self, index: usize, bump: &Bump, findings: &Findings) -> Result<()> {
        let (id, package, step) = (index as i64, bump.package(), bump.step());
        let [from, to] = [bump.from, bump.to].map(|end| end.map(|end: &Package| end.version.clone()));
        let note = Some(findings.notes.join("; ")).filter(|note| !note.is_empty());
        let (origin, coverage) = (&findings.origin, findings.coverage.name());
        let row = (id, &package.name, from, to, package.is_direct, step.name(), origin, coverage, note);
        self.0.prepare_cached("INSERT INTO bumps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
        let changes = (id, &findings.changes, step == Step::Downgrade);
        self.0.prepare_cached(include_str!("sql/add_changes.sql"))?.execute(changes)?;
        let sql = "INSERT INTO symbols SELECT (?1 << 32) + (value ->> 0), value ->> 1 FROM json_each(?2)";
        self.0.prepare_cached(sql)?.execute((id, &findings.symbols))?;
        Ok(())
    }

    /// The names of the packages that give cause for a concern.
    pub fn packages_with(&self, concern: Concern) -> Result<Vec<String>> {
        self.texts(match concern {
            Concern::Breaking => "SELECT DISTINCT package FROM reviewed WHERE breaking ORDER BY 1",
            Concern::Security => "SELECT DISTINCT package FROM reviewed WHERE security ORDER BY 1",
            Concern::Unknown => "SELECT DISTINCT package FROM reviewed WHERE is_unknown ORDER BY 1",
        })
    }

    /// The value for the report's parameter `uses`. The code is read once for all packages.
    pub fn uses_in(&self, code: &Path) -> Result<String> {
        symbols::uses_as_json(code, &self.texts("SELECT symbol FROM symbols")?)
    }

    pub fn into_session(self) -> Result<Session> {
        Session::new(self.0)
    }

    fn texts(&self, sql: &str) -> Result<Vec<String>> {
        Ok(self.0.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}
