//! Holds notes against commits: which work a note means, and which releases hold it.

mod citations;
mod holders;
mod presence;
mod releases;
mod silent_backports;

pub use self::citations::{Link, Linker};
pub use self::holders::{Holders, Run};
pub use self::presence::{OwnRevert, Presence, Presences};
pub use self::releases::{Bounds, TaggedVersions};
pub use self::silent_backports::add_silent_backports;
