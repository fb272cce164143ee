//! Writes rows to a terminal, a pipe or a file.

mod csv;
mod destination;
mod document;
mod feed;
mod format;
mod gathered;
mod in_turn;
mod json;
mod list;
mod markdown;
mod page;
mod pager;
pub mod paths;
mod presentation;
mod spans;
mod table;
mod templates;
mod text;
mod xlsx;

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::value::Value;
use destination::Destination;
pub use document::{Document, Section};
pub use format::Format;
use gathered::Gatherer;
pub use pager::is_paging;
pub use presentation::Presentation;
pub use text::{is_control, printable};

/// What a section with no rows says, unless it has a reason to give.
const NOTHING_HERE: &str = "None.";

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub format: Option<Format>,
    pub path: Option<PathBuf>,
    pub no_header: bool,
    pub delimiter: Option<u8>,
    pub bom: bool,
    pub verbatim: bool,
    pub no_pager: bool,
    /// Where Markdown is cut.
    pub max_bytes: Option<usize>,
}

pub fn takes_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

impl Options {
    /// Takes what is not set from `defaults`. A file's extension outranks their format.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            format: self.format.or(self.file().and_then(Format::from_extension)).or(defaults.format),
            path: self.path.or(defaults.path),
            no_header: self.no_header || defaults.no_header,
            delimiter: self.delimiter.or(defaults.delimiter),
            bom: self.bom || defaults.bom,
            verbatim: self.verbatim || defaults.verbatim,
            no_pager: self.no_pager || defaults.no_pager,
            max_bytes: self.max_bytes.or(defaults.max_bytes),
        }
    }

    /// Whether the result is a table in colour. Only then may text hold `MATCH_START` and `MATCH_END`.
    pub fn shows_colour(&self) -> bool {
        matches!(self.format(), Ok(Format::Table)) && self.file().is_none() && takes_colour(&io::stdout())
    }

    /// The path to write to, unless it is a name for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|&path| path != "-" && path != "/dev/stdout")
    }

    pub fn format(&self) -> Result<Format> {
        match (self.format, self.file()) {
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Table),
            (None, Some(path)) => Format::from_extension(path).ok_or_else(|| {
                let advice = "end it in .csv, .tsv, .json, .jsonl, .md, .xlsx, .html or .atom, or add --format";
                Error::usage(format!("the name does not say which format to write; {advice}")).at(path.display())
            }),
        }
    }

    fn csv_dialect(&self, format: Format, is_terminal: bool) -> csv::Dialect {
        let is_csv = format == Format::Csv;
        let is_csv_file = is_csv && self.file().and_then(Format::from_extension) == Some(Format::Csv);
        csv::Dialect {
            delimiter: self.delimiter.unwrap_or(if is_csv { b',' } else { b'\t' }),
            crlf: is_csv && !is_terminal,
            header: !self.no_header,
            bom: self.bom || is_csv_file,
            guards_formulas: !self.verbatim,
            escapes_controls: is_terminal,
        }
    }

    fn notices_of_unused_flags(&self, format: Format) -> Vec<String> {
        let is_csv = matches!(format, Format::Csv | Format::Tsv);
        let flags = [
            ("--delimiter", self.delimiter.is_some() && !is_csv, "csv and tsv"),
            ("--bom", self.bom && !is_csv, "csv and tsv"),
            ("--max-bytes", self.max_bytes.is_some() && format != Format::Markdown, "markdown"),
        ];
        let unused = flags.into_iter().filter(|&(_, is_unused, _)| is_unused);
        unused.map(|(flag, _, formats)| format!("{flag} has no effect here; it is for --format {formats}")).collect()
    }
}

/// One table in one format, writing to `W`.
trait RowWriter<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()>;

    /// Writes what is left and gives `W` back.
    fn finish(self: Box<Self>) -> io::Result<W>;
}

/// One document in one format.
trait Writer<W = Destination> {
    fn section(&mut self, section: &Section, columns: &[String]) -> io::Result<()>;

    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()>;

    /// About the section begun last, or before any section about the whole document.
    fn note(&mut self, message: &str);

    /// Writes what is left and gives `W` back. What the user should know about the writing goes to `notices`.
    fn finish(self: Box<Self>, notices: &mut Vec<String>) -> io::Result<W>;
}

/// One document on its way out. Dropped without `finish`, it leaves the `-o` file as it was.
pub struct Output {
    writer: Box<dyn Writer>,
    format: Format,
    has_sections: bool,
    /// The destination's name, for errors.
    place: String,
    may_page: bool,
    /// Whether a section's notes stand under it on the terminal, so that standard error need not repeat them.
    shows_notes: bool,
    /// The name of the section begun last, in a document that has several.
    section: Option<String>,
    notices: Vec<String>,
}

impl Output {
    pub fn open(options: &Options, document: &Document) -> Result<Output> {
        let format = options.format()?;
        if document.has_sections && matches!(format, Format::Csv | Format::Tsv | Format::Jsonl) {
            return Err(Error::usage(format!(
                "this report has several sections, and {} holds one table; choose it with --section: {}",
                format.name(),
                document.sections.join(", ")
            )));
        }
        let place = options.file().map_or("standard output".into(), |path| path.display().to_string());
        let out = match options.file() {
            Some(path) => Destination::file(path).map_err(|error| cannot_write(error, &place))?,
            None => Destination::stdout(!options.no_pager),
        };
        if format == Format::Xlsx && out.is_terminal() {
            return Err(Error::usage("a terminal cannot show a workbook; write it to a file with -o FILE.xlsx"));
        }
        let (may_page, shows_notes) = (out.may_page(), format == Format::Table && out.is_terminal());
        let writer = start(out, format, options, document);
        let notices = options.notices_of_unused_flags(format);
        let has_sections = document.has_sections;
        Ok(Output { writer, format, has_sections, place, may_page, shows_notes, section: None, notices })
    }

    /// Whether this format shows the section. One that it does not show need not be computed.
    pub fn wants(&self, section: &Section) -> bool {
        !self.has_sections || section.presentation.is_feed() == (self.format == Format::Atom)
    }

    pub fn section(&mut self, section: &Section, columns: &[String]) -> Result<()> {
        if self.format == Format::Atom && !section.presentation.is_feed() {
            return Err(no_feed());
        }
        self.section = self.has_sections.then(|| section.name.clone());
        self.writer.section(section, columns).map_err(|error| cannot_write(error, &self.place))
    }

    /// Fails with `PipeClosed` once the reader has gone or the pager was quit, so that the query can stop.
    pub fn row(&mut self, cells: &[Value<'_>]) -> Result<()> {
        self.writer.row(cells).map_err(|error| cannot_write(error, &self.place))
    }

    /// About the section begun last, or before any section about the whole document.
    pub fn note(&mut self, message: &str) {
        self.writer.note(message);
        match &self.section {
            Some(_) if self.shows_notes => {}
            Some(section) => self.notices.push(format!("{section}: {message}")),
            None => self.notices.push(message.to_owned()),
        }
    }

    /// Puts the file in place or waits for the pager. Gives the notices for standard error.
    pub fn finish(self) -> Result<Vec<String>> {
        if self.format == Format::Atom && self.has_sections && self.section.is_none() {
            return Err(no_feed());
        }
        let Output { writer, place, may_page, mut notices, .. } = self;
        match writer.finish(&mut notices).and_then(Destination::finish).map_err(|error| cannot_write(error, &place)) {
            Err(error) if !(may_page && error.kind == ErrorKind::PipeClosed) => Err(error),
            _ => Ok(notices),
        }
    }
}

fn start(out: Destination, format: Format, options: &Options, document: &Document) -> Box<dyn Writer> {
    let (has_header, max_bytes) = (!options.no_header, options.max_bytes);
    match format {
        Format::Xlsx => Box::new(xlsx::Xlsx::new(out, document, has_header)),
        Format::Html => Box::new(Gatherer::new(out, document, |gathered, _| page::render(gathered))),
        Format::Atom => Box::new(Gatherer::new(out, document, |gathered, _| feed::render(gathered))),
        Format::Markdown if document.has_sections || max_bytes.is_some() => {
            Box::new(Gatherer::new(out, document, move |gathered, notices| {
                Ok(markdown::render(gathered, has_header, max_bytes, notices))
            }))
        }
        _ => Box::new(in_turn::InTurn::new(out, format, options, document)),
    }
}

fn no_feed() -> Error {
    Error::usage(
        "this result has no feed to write as Atom; `digest` has one, and a report gets one with `-- @show feed`",
    )
}

fn cannot_write(error: io::Error, place: &str) -> Error {
    Error::from(error).at(format_args!("cannot write to {place}"))
}

#[cfg(test)]
mod tests;
