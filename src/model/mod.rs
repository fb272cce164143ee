//! What a changelog says, whatever its format. Parsers make these records and the store keeps them.

mod claim;
mod entry;
mod reason;
mod release;
pub mod snapshot;

pub use self::claim::{Claim, DateSource, NotesFile, VersionRow};
pub use self::entry::*;
pub use self::reason::{Fact, Reason, Reasons};
pub use self::release::*;
