//! Holds all witnesses of one project against each other, and gives its rows, each with its reason. Pure.
//!
//! It takes two steps, so that a run need not read notes that cannot have changed. [`releases::plan`] settles the
//! versions from the claims and the tags, and says whose notes it needs. [`rows`] makes everything else from those.

pub mod changes;
mod contributions;
mod entries;
pub mod explain;
pub mod history;
pub mod identity;
mod links;
mod meaning;
mod people;
pub mod releases;
mod rows;
mod settings;
pub mod tags;
mod words;

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::contributions::{GitRows, MergedRow};
pub use self::meaning::{TOPIC_NAMES, UserTopic, event_in, mentions, warnings_in};
pub use self::rows::{Notes, Rows, Testimony, changes_of_listings, rows};
pub use self::settings::{Correction, Organisation, Person, Settings};

/// Raise this when a change here gives other rows for the same releases: stored projects are then worked out again.
pub const REVISION: i64 = 5;

/// The values of each key, in the order that they came in.
fn grouped<Key: Hash + Eq, Value>(pairs: impl IntoIterator<Item = (Key, Value)>) -> FxHashMap<Key, Vec<Value>> {
    pairs.into_iter().into_group_map_with_hasher(FxBuildHasher)
}

/// The name of the first rule that holds.
fn first_rule<const COUNT: usize>(rules: [(&'static str, bool); COUNT]) -> Option<&'static str> {
    rules.into_iter().find_map(|(name, holds)| holds.then_some(name))
}
