//! The words of sections, entries and credits.

mod credits;
mod kinds;
mod references;
mod sections;

pub use self::credits::*;
pub use self::kinds::*;
pub use self::references::*;
pub use self::sections::*;
