//! Finds sources and fetches their bytes.

pub mod advisories;
pub mod folder;
pub mod git;
mod locator;
pub mod paths;
pub mod read;
pub mod remote;
pub mod toml;

pub use self::locator::Locator;
