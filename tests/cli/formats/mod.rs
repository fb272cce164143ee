//! Changelogs in each markup and convention.

mod fixtures;
mod look_alikes;
mod misreads;
mod options;
mod revisions;
mod saved_differently;
