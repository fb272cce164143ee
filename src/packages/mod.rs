//! Lock files, the packages in them, and where each package keeps its notes.

mod address;
mod bumps;
mod installed;
mod lock;
mod package;
mod whereabouts;

pub use self::bumps::{Bump, Step, bumps};
pub use self::lock::{Lock, LockKind};
pub use self::package::{Ecosystem, Package, leading_numbers};
pub use self::whereabouts::{Finder, Home, Override, Whereabouts};
