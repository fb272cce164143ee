//! What the user asked of the output.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::Format;
use crate::error::{Error, Result};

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
