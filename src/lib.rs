//! Turns changelogs into one SQLite file and answers questions about release history.
//!
//! The interface for programs is the command line and the store's public tables, which any SQLite library
//! reads. This crate offers that command line as one function, [`run`].

mod advisories;
mod cli;
mod config;
mod ctrl_c;
mod decode;
mod digest;
mod error;
mod forge;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
mod ingest;
mod model;
mod named_enum;
mod names;
mod output;
mod packages;
mod parallel;
mod parse;
mod project_name;
mod query;
mod reconcile;
mod review;
mod script;
mod secrets;
mod sets;
mod sources;
mod store;
mod suggest;
mod symbols;
mod value;
mod version;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs a `relhist` command line, whose first item is the program's name.
///
/// It uses the process's standard streams and environment, and handles Ctrl-C while a query runs.
/// The exit code is 0 when done, 1 on failure, 2 on wrong usage, 75 when trying later may help,
/// and 130 after Ctrl-C.
///
/// ```
/// use std::process::ExitCode;
///
/// assert_eq!(relhist::run(["relhist", "schema", "authors"]), ExitCode::SUCCESS);
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    cli::run(arguments.into_iter().map(Into::into).collect())
}
