//! Tells whether the store has what a report's `@needs` names.

use super::scope::Scope;
use crate::error::{Error, Result};
use crate::query::report::{Need, Report};

/// Refuses a report that has no answer at all on this store.
pub fn require(scope: &Scope, report: &Report) -> Result<()> {
    match report.needs_git.then(|| lack(scope, Need::Git)).transpose()?.flatten() {
        Some(lack) => Err(Error::failed(format!("{} needs git: {lack}", report.name))),
        None => Ok(()),
    }
}

/// What to tell the user, if none of the projects has it.
pub fn lack(scope: &Scope, need: Need) -> Result<Option<&'static str>> {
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
    let sql = format!("SELECT 1 FROM {rows} WHERE v.project_id IN {}", scope.ids);
    Ok(if scope.db.prepare(&sql)?.exists([])? { None } else { Some(lack) })
}
