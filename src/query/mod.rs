//! Runs reports and users' SQL against a store that is open for reading.

mod arguments;
mod catalog;
mod convert;
mod diagnose;
mod functions;
mod lexer;
mod no_rows;
mod parameter;
mod report;
pub mod schema;
pub mod search;
mod session;
mod verify;

pub use self::arguments::Arguments;
pub use self::catalog::{Catalog, is_sql_file};
pub use self::lexer::{is_blank, statement_end};
pub use self::parameter::{Parameter, Type};
pub use self::report::Report;
pub use self::session::{Session, Sink, interrupt};
use crate::error::Result;

pub fn status_report() -> Result<Report> {
    Report::parse("status", "status", include_str!("status.sql"))
}
