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

pub type Take<'a> = &'a mut dyn FnMut(Document) -> Result<()>;

/// Writes the document that `make` hands over, and gives the notices for standard error.
///
/// The destination is opened before `make` computes anything, and a slow reader is waited for only after `make` has let
/// go of the store. On failure, the `-o` file stays as it was.
pub fn write(options: &Options, make: impl FnOnce(Take) -> Result<()>) -> Result<Vec<String>> {
    ctrl_c::catch();
    let (format, mut destination) = (options.format()?, Destination::open(options.file(), !options.no_pager)?);
    let (is_terminal, width, header) = (destination.is_terminal, destination.width(), !options.no_header);
    if format == Format::Xlsx && is_terminal {
        return Err(Error::usage("a terminal cannot show a workbook; write it to a file with -o FILE.xlsx"));
    }
    let look = table::Look { width, header, colour: options.shows_colour(), bars: is_terminal };
    let mut notices = options.notices_of_unused_flags(format);
    make(&mut |document| {
        notices.extend(document.notes.iter().cloned());
        for ResultSet { section, notes, .. } in &document.sets {
            match document.has_sections {
                // They stand under their section, on the same screen.
                true if format == Format::Table && is_terminal => {}
                true => notices.extend(notes.iter().map(|note| format!("{}: {note}", section.name))),
                false => notices.extend(notes.iter().cloned()),
            }
        }
        let out = &mut BufWriter::with_capacity(BUFFER_BYTES, &mut destination);
        match format {
            Format::Table => table::write(out, document, look),
            Format::Csv | Format::Tsv => csv::write(out, format.only_set(document)?, options, is_terminal),
            Format::Jsonl => json::write_lines(out, format.only_set(document)?),
            Format::Json => json::write(out, document),
            Format::Markdown => markdown::write(out, document, options, &mut notices),
            Format::Xlsx => xlsx::write(out, document, header, &mut notices),
            Format::Html => page::write(out, document),
            Format::Atom => feed::write(out, document),
        }?;
        Ok(out.flush()?)
    })?;
    destination.finish().or_else(|error| ctrl_c::check().and(Err(error.into())))?;
    Ok(notices)
}

#[cfg(test)]
mod tests;
