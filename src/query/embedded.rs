//! The SQL files of `queries/`, which `build.rs` puts into the program, as `(name, text)`.

pub const REPORTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/reports.rs"));

/// Pieces of SQL that reports share. `$1` and `$2` stand for the words after the name in `@include`.
pub const INCLUDES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/includes.rs"));
