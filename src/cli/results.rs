//! Sends a result to the output that the user chose.

use std::path::PathBuf;

use super::location::Location;
use super::{console, overwrite};
use crate::error::Result;
use crate::output::{self, Document, Format, Options, ResultSet, Take};
use crate::query::{Arguments, Session};

pub struct Results<'a> {
    options: &'a Options,
    location: &'a Location,
    /// The files and folders that the command line names as sources.
    pub sources: &'a [PathBuf],
    /// Notices that stand before the report's own.
    pub notes: Vec<String>,
}

impl<'a> Results<'a> {
    pub fn new(options: &'a Options, location: &'a Location) -> Self {
        Self { options, location, sources: &[], notes: Vec::new() }
    }

    /// Whether a list is better shown under headings than as one table.
    pub fn are_for_people(&self) -> Result<bool> {
        Ok(self.options.format()? == Format::Table && !self.options.no_header)
    }

    pub fn of_report(self, session: &mut Session, arguments: Arguments) -> Result<()> {
        let format = self.options.format()?;
        self.write(|write| session.run(arguments, |section| format.shows(section), write))
    }

    pub fn of_sections(self, title: &str, sets: Vec<ResultSet>) -> Result<()> {
        self.write(|write| write(Document { title: title.into(), has_sections: true, sets, ..Document::default() }))
    }

    pub fn of_texts<const N: usize>(
        self,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [impl AsRef<str>; N]>,
    ) -> Result<()> {
        let sets = vec![ResultSet::of_texts("", "", columns, rows)];
        self.write(|write| write(Document { sets, ..Document::default() }))
    }

    fn write(self, make: impl FnOnce(Take) -> Result<()>) -> Result<()> {
        if let Some(target) = self.options.file() {
            overwrite::refuse(target, self.location, self.sources)?;
        }
        let notices = output::write(self.options, |write| {
            make(&mut |document| write(Document { notes: [&self.notes[..], &document.notes].concat(), ..document }))
        })?;
        // After the result, where a pager or a long table does not hide them.
        notices.iter().for_each(|note| console::note(note));
        Ok(())
    }
}
