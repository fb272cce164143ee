//! Works out what a source does not spell out about its entries. Pure.

mod meaning;

pub use self::meaning::classify;

/// Raise this when a change here gives other rows for the same releases: stored projects are then worked out again.
pub const REVISION: i64 = 1;
