//! Symbols are the identifiers that release notes name: flags, functions, types, settings and the like.
//!
//! Ingest keeps the symbols of each entry. A report with `--uses` then looks for them in the user's code.

mod named;
mod scan;
mod shape;
mod token;
mod uses;

pub use self::named::named_in;
pub use self::shape::is_file_or_host;
pub use self::token::{has_token, places_of, tokens};
pub use self::uses::uses_as_json;
