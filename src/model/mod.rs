//! What a changelog says, whatever its format. Parsers make these records and the store keeps them.

mod claim;
mod entry;
mod release;
mod warning;

pub use self::claim::{Claim, DateSource, VersionRow};
pub use self::entry::*;
pub use self::release::*;
pub use self::warning::Warning;
