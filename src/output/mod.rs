//! Writes a document to a terminal, a pipe or a file. Each format is a function that takes the rows as it needs them.

mod cell;
mod csv;
mod destination;
mod feed;
mod gathered;
mod json;
mod markdown;
mod options;
mod page;
pub mod paths;
mod presentation;
mod table;
mod templates;
mod text;
mod xlsx;

use std::io::{BufWriter, Write};

use self::destination::Destination;
pub use self::json::without_raw_controls;
pub use self::options::{Format, Options, takes_colour};
pub use self::presentation::Presentation;
pub use self::text::printable;
use crate::ctrl_c;
use crate::error::{Error, Result};
use crate::value::Row;
use crate::version::Scheme;

/// What a section with no rows says, unless it has a reason to give.
const NOTHING_HERE: &str = "None.";
const BUFFER_BYTES: usize = 64 << 10;

/// An ordinary result is a document with one result set, and with `has_sections` off.
#[derive(Default)]
pub struct Document<'a> {
    /// The report's name.
    pub name: String,
    pub title: String,
    /// For SQL that was typed, the statement itself.
    pub description: String,
    /// The parameters that were given, by name.
    pub asked: Vec<(String, String)>,
    /// The projects and filters that tell this answer of a report from another.
    pub subject: Vec<String>,
    pub notes: Vec<String>,
    pub has_sections: bool,
    pub sets: Vec<ResultSet<'a>>,
    /// Whether it comes from a saved report, whose reader cannot simply change the SQL.
    pub is_saved: bool,
    /// How its versions are ordered, if all its projects agree.
    pub scheme: Option<Scheme>,
    pub find_links: Option<FindLinks<'a>>,
}

/// Gives the links of those texts that are references, as `#12` is. Of several for one label, the best is first.
pub type FindLinks<'a> = &'a dyn Fn(&[&str]) -> Result<Vec<Link>>;

pub struct Link {
    pub label: String,
    pub url: String,
    pub project: String,
    pub author: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Section {
    pub name: String,
    pub title: String,
    pub description: String,
    pub presentation: Presentation,
    /// Whether its statement has a LIMIT, so that the number of its rows says nothing.
    pub is_limited: bool,
}

/// A section with its rows, which are computed as they are taken.
pub struct ResultSet<'a> {
    pub section: Section,
    pub columns: Vec<String>,
    /// Its notices, and why it has no rows.
    pub notes: Vec<String>,
    pub first_row: Option<Row>,
    pub rows: Box<dyn Iterator<Item = Result<Row>> + 'a>,
}

impl Document<'_> {
    fn heading(&self) -> &str {
        [&self.title, &self.name].into_iter().find(|text| !text.is_empty()).map_or("Result", |text| text)
    }
}

impl Section {
    fn heading(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }
}

impl<'a> ResultSet<'a> {
    /// Computes the first row, so that a statement that fails at once does so before anything is written.
    pub fn new(
        section: Section,
        columns: Vec<String>,
        mut rows: impl Iterator<Item = Result<Row>> + 'a,
    ) -> Result<Self> {
        let first_row = rows.next().transpose()?;
        let rows = Box::new(first_row.clone().map(Ok).into_iter().chain(rows));
        Ok(Self { section, columns, notes: Vec::new(), first_row, rows })
    }

    pub fn of_texts<const N: usize>(
        title: &str,
        description: &str,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [impl AsRef<str>; N]>,
    ) -> Self {
        let rows: Vec<Row> = rows.into_iter().map(|row| row.map(|text| text.as_ref().into()).into()).collect();
        let section = Section { title: title.into(), description: description.into(), ..Section::default() };
        let (columns, first_row) = (columns.map(str::to_owned).into(), rows.first().cloned());
        Self { section, columns, notes: Vec::new(), first_row, rows: Box::new(rows.into_iter().map(Ok)) }
    }

    /// People are spared an optional section that has nothing to say.
    fn is_worth_showing(&self) -> bool {
        !self.section.presentation.is_optional || self.first_row.is_some() || !self.notes.is_empty()
    }
}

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
