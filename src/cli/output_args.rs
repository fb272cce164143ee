//! The output flags that every command with a result shares.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::output::{self, Format};

// Set on each flag: `next_help_heading` would also catch the flags that a command declares after these.
const HEADING: &str = "Output";

#[derive(Debug, Clone, clap::Args)]
pub struct OutputArgs {
    /// How to write the result [default: by the extension of --output, else table]
    #[arg(long, help_heading = HEADING, value_name = "FORMAT", ignore_case = true,
          value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,

    /// Write to this file, replacing it only on success
    #[arg(short, long, help_heading = HEADING, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Leave out the column names
    #[arg(long, help_heading = HEADING)]
    no_header: bool,

    /// Separate CSV or TSV fields with this ASCII character, or `tab`
    #[arg(long, help_heading = HEADING, value_name = "C", value_parser = parse_delimiter)]
    delimiter: Option<u8>,

    /// Start CSV or TSV with the byte order mark that Excel needs, as -o FILE.csv does
    #[arg(long, help_heading = HEADING)]
    bom: bool,

    /// Put no apostrophe before CSV or TSV text that starts like a formula
    #[arg(long, help_heading = HEADING)]
    verbatim: bool,

    /// Print a long result without a pager
    #[arg(long, help_heading = HEADING)]
    no_pager: bool,

    /// Cut Markdown at a whole entry to stay within this size, such as 4000 or 1MiB
    #[arg(long, help_heading = HEADING, value_name = "SIZE", value_parser = parse_size)]
    max_bytes: Option<usize>,
}

impl OutputArgs {
    pub fn options(&self) -> output::Options {
        output::Options {
            format: self.format,
            path: self.output.clone(),
            no_header: self.no_header,
            delimiter: self.delimiter,
            bom: self.bom,
            verbatim: self.verbatim,
            no_pager: self.no_pager,
            max_bytes: self.max_bytes,
        }
    }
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
