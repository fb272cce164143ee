//! Tests through the binary. All sample data is invented.

#[path = "../support/mod.rs"]
mod support;

mod formats;
mod jobs;
mod manual;
mod promises;
mod questions;
mod remote;
