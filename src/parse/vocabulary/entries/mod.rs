//! The words of sections, entries and credits.

mod credits;
mod grammar;
mod kinds;
mod references;
mod removals;
mod sections;
mod warnings;

pub use self::credits::*;
pub use self::grammar::*;
pub use self::kinds::*;
pub use self::references::*;
pub use self::removals::*;
pub use self::sections::*;
pub use self::warnings::*;
