//! Symbols are the identifiers that release notes name: flags, functions, types, settings and the like.
//!
//! Ingest keeps the symbols of each entry. A report with `--uses` then looks for them in the user's code.

mod common;
mod context;
mod finder;
mod named;
mod nested_keys;
mod scan;
mod shape;
mod token;
mod uses;

pub use common::is_file_or_host;
pub use named::named_in;
pub use token::{has_token, places_of, tokens};
pub use uses::uses_as_json;
