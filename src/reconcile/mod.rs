//! Holds all witnesses of one project against each other, and gives its rows. Pure.

pub mod changes;
mod enrich;
pub mod history;
mod meaning;
mod people;
pub mod repository;
mod settings;
pub mod tags;

pub use self::enrich::{Enricher, REVISION};
pub use self::meaning::{TOPIC_NAMES, Topics, UserTopic, classify, classify_all, event_in, mentions, warnings_in};
pub use self::settings::{Correction, Person, Settings};
