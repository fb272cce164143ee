//! The words that changelogs use, as data. They are in lower case, unless their case matters.

mod credits;
mod guides;
mod kinds;
mod references;
mod releases;
mod sections;
mod warnings;

pub use self::{credits::*, guides::*, kinds::*, references::*, releases::*, sections::*, warnings::*};
