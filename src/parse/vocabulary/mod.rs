//! The words that changelogs use, as data. All but `NOT_TRACKERS` are in lower case.

mod entries;
mod guides;
mod releases;

pub use self::entries::*;
pub use self::guides::*;
pub use self::releases::*;
