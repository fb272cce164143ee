//! Git repositories as sources. Each test makes its own, and the people in them are invented.

mod backports;
mod commits;
mod model;
mod people;
pub mod repo;
mod reports;
mod sources;
mod urls;
mod witnesses;
