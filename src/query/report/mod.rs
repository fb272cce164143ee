//! A report: SQL, with comments that declare its help, parameters, sections and notices.

mod directives;
mod implied;
mod model;
mod reader;
mod standalone;

pub use self::model::{Need, Occasion, Part, Provenance, Report};
