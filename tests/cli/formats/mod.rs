//! Changelogs in each markup and convention.

mod fixtures;
mod options;
mod saved_differently;
