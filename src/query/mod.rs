//! Runs reports and users' SQL against a store that is open for reading.
//!
//! `report` reads a file, `arguments` takes the user's values, and `checks` holds them against the store of a
//! `Session`, which gives a `Question`. `answer` runs its statements and makes a document of them.

mod answer;
mod arguments;
mod catalog;
mod checks;
mod functions;
mod lexer;
mod math;
mod parameter;
mod prune;
mod report;
pub mod schema;
pub mod search;
mod session;
mod sql;
mod types;

pub use self::arguments::Arguments;
pub use self::catalog::{Catalog, is_sql_file};
pub use self::lexer::{is_blank, statement_end};
pub use self::parameter::Parameter;
pub use self::report::{Provenance, Report};
pub use self::session::Session;
pub use self::types::Type;
use crate::error::Result;

pub fn status_report() -> Result<Report> {
    Report::parse("status", "status", include_str!("status.sql"))
}
