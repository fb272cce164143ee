//! Turns changelogs into one SQLite file and answers questions about release history.

mod cli;
mod error;
mod output;
mod sources;
mod value;
