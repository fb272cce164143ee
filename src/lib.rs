//! Turns changelogs into one SQLite file and answers questions about release history.

mod cli;
mod decode;
mod error;
mod model;
mod names;
mod output;
mod parse;
mod sources;
mod value;
mod version;
