//! The words that changelogs use, as data. They are in lower case, unless their case matters.

mod credits;
mod releases;
mod sections;

pub use self::{credits::*, releases::*, sections::*};
