//! Holds a question against the store before it runs: what its names mean, and how much of it the notes can answer.

mod filters;
mod literals;
mod names;
mod needs;
mod scope;
mod topics;
mod versions;

use rusqlite::Connection;

pub use self::literals::literals;
pub use self::needs::lack;
pub use self::scope::{Notice, Scope};
use super::arguments::Arguments;
use crate::error::Result;

/// Puts the store's own names in the place of `latest`, a short project name and an author's other names.
/// Refuses an unknown project or SIG and a reversed range, and gives notices of whatever else may mislead.
pub fn check<'a>(db: &'a Connection, arguments: &mut Arguments) -> Result<(Scope<'a>, Vec<Notice>)> {
    names::resolve_projects(db, arguments)?;
    let scope = Scope::new(db, arguments)?;
    needs::require(&scope, arguments.report)?;
    let mut notices = names::check(&scope, arguments)?;
    notices.extend(topics::resolve(&scope, arguments)?);
    let span = versions::check(&scope, arguments, &mut notices)?;
    notices.extend(filters::check(&scope, arguments, &span)?);
    Ok((scope, notices))
}
