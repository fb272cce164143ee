//! Tests through the binary. All sample data is invented.

#[path = "../support/mod.rs"]
mod support;

mod dependencies;
mod documents;
mod entries;
mod formats;
mod git;
mod jobs;
mod manual;
mod promises;
mod questions;
mod remote;
mod symbols;
