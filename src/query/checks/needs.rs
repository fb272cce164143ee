//! Holds what a report needs against what the store has: git, authors and dates, and so what it can count.

use super::versions::AskedVersions;
use super::{Notice, Question};
use crate::error::{Error, Result};
use crate::query::report::Need;
use crate::query::types::Type;

impl Question<'_> {
    /// Refuses a report that has no answer at all on this store.
    pub(super) fn check_git(&mut self) -> Result<()> {
        match self.lack(Need::Git)? {
            Some(lack) if self.report.needs_git => {
                return Err(Error::failed(format!("{} needs git: {lack}", self.report.name)));
            }
            lack => self.has_git = lack.is_none(),
        }
        Ok(())
    }

    pub(super) fn check_unit(&mut self) -> Result<()> {
        let Some(unit) = self.arguments.texts(Type::Unit).next() else { return Ok(()) };
        let outside_git = format!("SELECT 1 FROM contributions WHERE project_id IN {} AND span_id IS NULL", self.ids);
        let counted = match (self.has_git, unit) {
            (false, _) => "the changes that the notes list; a git: source adds all merged work",
            (true, "notes") => "only the work that the notes tell of",
            _ if self.db.prepare(&outside_git)?.exists([])? => {
                "merged pull requests and lone commits, and the notes' changes where git has none"
            }
            _ => "merged pull requests and lone commits; --count notes counts only what the notes tell of",
        };
        self.notices.push(Notice::new(format!("counting {counted}")));
        Ok(())
    }

    pub(super) fn check_dates(&mut self) -> Result<()> {
        if !self.arguments.has(Type::Date) {
            return Ok(());
        }
        let needs_date = match self.arguments.texts(Type::Unit).next() {
            // Merged work has its own date.
            Some(_) => "v.id IN (SELECT home_version_id FROM contributions WHERE span_id IS NULL)",
            None => "true",
        };
        let sql = format!(
            "SELECT count(released_on), count(*) - count(released_on) FROM versions v
             WHERE project_id IN {} AND version <> 'Unreleased' AND NOT is_pending
             AND (released_on NOT NULL OR {needs_date}) AND {}",
            self.ids,
            AskedVersions::CONDITION
        );
        let (dated, undated): (i64, i64) = self.db.query_row(&sql, self.versions.params(), |row| row.try_into())?;
        let plural = if undated == 1 { "" } else { "s" };
        let message = format!("the date filter leaves out {undated} undated version{plural}");
        self.notices.extend((undated > 0).then_some(Notice { message, is_gap: undated >= dated }));
        Ok(())
    }

    /// What to tell the user, if none of the projects has it.
    pub fn lack(&self, need: Need) -> Result<Option<&'static str>> {
        let (rows, lack) = match need {
            Need::Authors => (
                "(SELECT project_id FROM contributions WHERE author NOT NULL) v",
                "no entry names its authors; `contributors` lists the people who are thanked for whole releases",
            ),
            Need::Sigs => (
                "versions v JOIN entries e ON e.version_id = v.id JOIN entry_sigs ON entry_id = e.id",
                "no entry names a SIG",
            ),
            Need::Breaking => (
                "versions v JOIN entries e ON e.version_id = v.id AND e.is_breaking",
                "this changelog marks nothing as breaking, which is no all-clear; read `deprecations` and `upgrade`",
            ),
            Need::Dependencies => {
                ("versions v JOIN dependency_changes ON version_id = v.id", "no release has a generated module list")
            }
            Need::Git => ("commits v", "no commits are stored; add them with `relhist ingest git:PATH` or `git:URL`"),
        };
        let sql = format!("SELECT 1 FROM {rows} WHERE v.project_id IN {}", self.ids);
        Ok(if self.db.prepare(&sql)?.exists([])? { None } else { Some(lack) })
    }
}
