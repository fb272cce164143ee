//! Where an answer goes.

use crate::error::Result;
use crate::output::{Document, Section};
use crate::value::Value;

/// An ordinary result is a document with one section.
pub trait Sink {
    /// Comes first, and once.
    fn document(&mut self, document: &Document) -> Result<()>;

    /// A section that is not wanted is not run.
    fn wants(&self, _section: &Section) -> bool {
        true
    }

    fn section(&mut self, section: &Section, columns: &[String]) -> Result<()>;

    fn row(&mut self, cells: &[Value]) -> Result<()>;

    /// A notice, or why there are no rows. It is about the section begun last, or about the document if there is none.
    fn note(&mut self, message: &str);
}
