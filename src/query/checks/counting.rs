//! Says what a report counts, and what a date filter cannot count.

use super::scope::{Notice, Scope};
use super::versions::AskedVersions;
use crate::error::Result;
use crate::query::arguments::Arguments;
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
