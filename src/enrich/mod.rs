//! Works out what a source does not spell out about its entries. Pure.

mod meaning;

pub use self::meaning::classify;
use crate::model::Release;
use crate::symbols;

/// Raise this when a change here gives other rows for the same releases: stored projects are then worked out again.
pub const REVISION: i64 = 1;

pub fn release(release: &mut Release) {
    for entry in &mut release.entries {
        classify(entry);
        entry.symbols = symbols::named_in(entry);
    }
}
