//! Symbols are the identifiers that release notes name: flags, functions, types, settings and the like.
//!
//! Ingest keeps the symbols of each entry. A report with `--uses` then looks for them in the user's code.

mod code;
mod common;
mod finder;
mod named;
mod shape;
mod token;
mod words;

pub use code::uses_as_json;
pub use named::named_in;
