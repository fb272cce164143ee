//! A report: SQL, with comments that declare its help, parameters, sections and notices.

mod model;
mod reader;
mod standalone;

pub use self::model::{Need, Occasion, Provenance, Query, Report};
