//! Git repositories as sources. Each test makes its own, and the people in them are invented.

mod backports;
mod commits;
mod contributions;
mod explain;
mod history;
mod model;
mod notes;
mod numbers;
mod people;
mod releases;
pub mod repo;
mod reports;
mod reverts;
mod sources;
mod urls;
mod witnesses;
