//! Holds a question against the store before it runs: what its names mean, and how much of it the notes can answer.

mod gaps;
mod literals;
mod names;
mod needs;
mod scope;
mod versions;

use rusqlite::Connection;

pub use self::gaps::Survey;
pub use self::literals::literals;
pub use self::needs::lack;
pub use self::scope::{Notice, Scope};
use super::arguments::Arguments;
use super::report::Need;
use crate::error::Result;

/// Puts the store's own names in the place of `latest`, a short project name and an author's other names.
/// Refuses an unknown project or SIG and a reversed range, and gives notices of whatever else may mislead.
/// The survey, which reads all the rows that the question is about, is left for the caller to run.
pub fn check<'a>(db: &'a Connection, arguments: &mut Arguments) -> Result<(Scope<'a>, Vec<Notice>, Survey)> {
    names::resolve_projects(db, arguments)?;
    let scope = Scope::new(db, arguments)?;
    needs::require(&scope, arguments.report)?;
    let mut notices = names::check(&scope, arguments)?;
    notices.extend(names::resolve_topics(&scope, arguments)?);
    let versions = versions::check(&scope, arguments, &mut notices)?;
    let has_git = lack(&scope, Need::Git)?.is_none();
    notices.extend(needs::unit(&scope, arguments, has_git)?);
    notices.extend(needs::undated(&scope, arguments, &versions)?);
    let survey = Survey::new(&scope, arguments, versions, has_git);
    Ok((scope, notices, survey))
}
