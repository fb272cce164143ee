//! The formats, and the output flags that every command with a result shares.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Document, ResultSet, Section};
use crate::error::{Error, Result};
use crate::named_enum::named_enum;

// Set on each flag: `next_help_heading` would also catch the flags that a command declares after these.
const HEADING: &str = "Output";

named_enum!(Format {
    Table = "table", Csv = "csv", Tsv = "tsv", Json = "json", Jsonl = "jsonl", Markdown = "markdown", Xlsx = "xlsx",
    Html = "html", Atom = "atom",
});

impl Format {
    pub(super) fn from_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Whether it shows this section of a document. One that it does not show need not be computed.
    pub fn shows(self, section: &Section) -> bool {
        section.presentation.is_feed() == (self == Self::Atom)
    }

    /// For a format that holds one table.
    pub(super) fn only_set(self, mut document: Document<'_>) -> Result<ResultSet<'_>> {
        let names: Vec<&str> = document.sets.iter().map(|set| set.section.name.as_str()).collect();
        let advice = format!("{} holds one table; choose it with --section: {}", self.name(), names.join(", "));
        let only = document.sets.pop().filter(|_| !document.has_sections);
        only.ok_or_else(|| Error::usage(format!("this report has several sections, and {advice}")))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "ndjson" => Ok(Self::Jsonl),
            "md" => Ok(Self::Markdown),
            "htm" => Ok(Self::Html),
            known => Self::from_name(known).ok_or_else(|| {
                Error::usage(format!("unknown format '{name}'; the formats are {}", Self::NAMES.join(", ")))
            }),
        }
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Options {
    /// How to write the result [default: by the extension of --output, else table]
    #[arg(long, help_heading = HEADING, value_name = "FORMAT", ignore_case = true,
          value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    pub format: Option<Format>,

    /// Write to this file, replacing it only on success
    #[arg(short = 'o', long = "output", help_heading = HEADING, value_name = "FILE")]
    pub path: Option<PathBuf>,

    /// Leave out the column names
    #[arg(long, help_heading = HEADING)]
    pub no_header: bool,

    /// Separate CSV or TSV fields with this ASCII character, or `tab`
    #[arg(long, help_heading = HEADING, value_name = "C", value_parser = parse_delimiter)]
    pub delimiter: Option<u8>,

    /// Start CSV or TSV with the byte order mark that Excel needs, as -o FILE.csv does
    #[arg(long, help_heading = HEADING)]
    pub bom: bool,

    /// Put no apostrophe before CSV or TSV text that starts like a formula
    #[arg(long, help_heading = HEADING)]
    pub verbatim: bool,

    /// Print a long result without a pager
    #[arg(long, help_heading = HEADING)]
    pub no_pager: bool,

    /// Cut Markdown at a whole entry to stay within this size, such as 4000 or 1MiB
    #[arg(long, help_heading = HEADING, value_name = "SIZE", value_parser = parse_size)]
    pub max_bytes: Option<usize>,
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::parse_size(text).ok().and_then(|bytes| usize::try_from(bytes).ok());
    bytes.ok_or("give a number of bytes, or a size such as 64kB or 1MiB")
}

fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"\"" | b"\n" | b"\r" => Err("a quote or a line break cannot separate fields"),
        &[byte] => Ok(byte),
        _ => Err("give one ASCII character, or `tab`"),
    }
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

    pub(super) fn notices_of_unused_flags(&self, format: Format) -> Vec<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extensions_count_in_any_case() {
        let formats = ["A.CSV", "a.b.md", "a.ndjson", "a.xls", "csv"].map(|name| Format::from_extension(name.as_ref()));
        assert_eq!(formats, [Some(Format::Csv), Some(Format::Markdown), Some(Format::Jsonl), None, None]);
    }
}
