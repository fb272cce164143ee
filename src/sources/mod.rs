//! Finds sources and fetches their bytes.

pub mod folder;
pub mod read;
pub mod remote;
