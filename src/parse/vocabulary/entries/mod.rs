//! The words of sections, entries and credits.

mod credits;
mod kinds;
mod references;
mod sections;
mod warnings;

pub use self::credits::*;
pub use self::kinds::*;
pub use self::references::*;
pub use self::sections::*;
pub use self::warnings::*;
