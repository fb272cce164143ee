//! Holds what a report needs against what the store has: git, authors and dates, and so what it can count.

use super::scope::{Notice, Scope};
use super::versions::AskedVersions;
use crate::error::{Error, Result};
use crate::query::arguments::Arguments;
use crate::query::report::{Need, Report};
use crate::query::types::Type;

pub fn unit(scope: &Scope, arguments: &Arguments, has_git: bool) -> Result<Option<Notice>> {
    let Some((_, unit)) = arguments.texts(Type::Unit).next() else { return Ok(None) };
    let outside_git = format!("SELECT 1 FROM contributions WHERE project_id IN {} AND span_id IS NULL", scope.ids);
    let counted = match (has_git, unit) {
        (false, _) => "the changes that the notes list; a git: source adds all merged work",
        (true, "notes") => "only the work that the notes tell of",
        _ if scope.db.prepare(&outside_git)?.exists([])? => {
            "merged pull requests and lone commits, and the notes' changes where git has none"
        }
        _ => "merged pull requests and lone commits; --count notes counts only what the notes tell of",
    };
    Ok(Some(Notice::new(format!("counting {counted}"))))
}

pub fn undated(scope: &Scope, arguments: &Arguments, versions: &AskedVersions) -> Result<Option<Notice>> {
    if arguments.texts(Type::Date).next().is_none() {
        return Ok(None);
    }
    let needs_date = match arguments.texts(Type::Unit).next() {
        // Merged work has its own date.
        Some(_) => "v.id IN (SELECT home_version_id FROM contributions WHERE span_id IS NULL)",
        None => "true",
    };
    let sql = format!(
        "SELECT count(released_on), count(*) - count(released_on) FROM versions v
         WHERE project_id IN {} AND version <> 'Unreleased' AND NOT is_pending AND (released_on NOT NULL OR {needs_date}) AND {}",
        scope.ids,
        AskedVersions::CONDITION
    );
    let (dated, undated): (i64, i64) = scope.db.query_row(&sql, versions.params(), |row| row.try_into())?;
    let message =
        format!("the date filter leaves out {undated} undated version{}", if undated == 1 { "" } else { "s" });
    Ok((undated > 0).then_some(Notice { message, is_gap: undated >= dated }))
}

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
