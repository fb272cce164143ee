//! Writes a document to a terminal, a pipe or a file. Each format is a function that takes the rows as it needs them.

mod cell;
mod csv;
mod destination;
mod document;
mod feed;
mod format;
mod gathered;
mod json;
mod list;
mod markdown;
mod options;
mod page;
mod pager;
pub mod paths;
mod presentation;
mod spans;
mod spool;
mod table;
mod templates;
mod text;
mod xlsx;

use std::io::{BufWriter, Write};

use self::destination::Destination;
pub use self::document::{Document, Link, ResultSet, Section};
pub use self::format::Format;
pub use self::json::without_raw_controls;
pub use self::options::{Options, takes_colour};
pub use self::presentation::Presentation;
pub use self::text::printable;
use crate::ctrl_c;
use crate::error::{Error, Result};

/// What a section with no rows says, unless it has a reason to give.
const NOTHING_HERE: &str = "None.";
const BUFFER_BYTES: usize = 64 << 10;

/// One document on its way out. Dropped without `finish`, it leaves the `-o` file as it was.
pub struct Output<'a> {
    options: &'a Options,
    format: Format,
    destination: Destination,
    /// For standard error.
    notices: Vec<String>,
}

impl<'a> Output<'a> {
    pub fn open(options: &'a Options) -> Result<Self> {
        ctrl_c::catch();
        let format = options.format()?;
        let destination = Destination::open(options.file(), !options.no_pager)?;
        if format == Format::Xlsx && destination.is_terminal {
            return Err(Error::usage("a terminal cannot show a workbook; write it to a file with -o FILE.xlsx"));
        }
        Ok(Self { options, format, destination, notices: options.notices_of_unused_flags(format) })
    }

    pub fn write(&mut self, document: Document) -> Result<()> {
        self.take_notes(&document);
        let (options, is_terminal, width) = (self.options, self.destination.is_terminal, self.destination.width());
        let out = &mut BufWriter::with_capacity(BUFFER_BYTES, &mut self.destination);
        match self.format {
            Format::Csv | Format::Tsv => csv::write(out, self.format.only_set(document)?, options, is_terminal),
            Format::Jsonl => json::write_lines(out, self.format.only_set(document)?),
            Format::Json => json::write(out, document),
            Format::Markdown => markdown::write(out, document, options, &mut self.notices),
            Format::Xlsx => xlsx::write(out, document, !options.no_header, &mut self.notices),
            Format::Html => page::write(out, document),
            Format::Atom => feed::write(out, document),
            Format::Table => {
                let (header, colour) = (!options.no_header, options.shows_colour());
                table::write(out, document, table::Look { width, header, colour, bars: is_terminal, form: None })
            }
        }?;
        Ok(out.flush()?)
    }

    fn take_notes(&mut self, document: &Document) {
        self.notices.extend(document.notes.iter().cloned());
        for ResultSet { section, notes, .. } in &document.sets {
            match document.has_sections {
                // They stand under their section, on the same screen.
                true if self.format == Format::Table && self.destination.is_terminal => {}
                true => self.notices.extend(notes.iter().map(|note| format!("{}: {note}", section.name))),
                false => self.notices.extend(notes.iter().cloned()),
            }
        }
    }

    /// Puts the file in place or waits for the reader. Gives the notices for standard error.
    pub fn finish(self) -> Result<Vec<String>> {
        self.destination.finish().or_else(|error| ctrl_c::check().and(Err(error.into())))?;
        Ok(self.notices)
    }
}

#[cfg(test)]
mod tests;
