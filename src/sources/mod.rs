//! Finds sources and fetches their bytes.

pub mod remote;
