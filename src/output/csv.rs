//! CSV and TSV.

use std::io::{self, Write};

use csv::{ByteRecord, Terminator, WriterBuilder};

use super::{Format, Options, ResultSet, printable};
use crate::error::Result;
use crate::value::Value;

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_TRIGGERS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

pub fn write(out: &mut impl Write, set: ResultSet, options: &Options, is_terminal: bool) -> Result<()> {
    let is_csv = options.format()? == Format::Csv;
    if options.bom || is_csv && options.file().and_then(Format::from_extension) == Some(Format::Csv) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = WriterBuilder::new()
        .delimiter(options.delimiter.unwrap_or(if is_csv { b',' } else { b'\t' }))
        .terminator(if is_csv && !is_terminal { Terminator::CRLF } else { Terminator::Any(b'\n') })
        .from_writer(out);
    let header = (!options.no_header).then(|| Ok(set.columns.into_iter().map(Value::Text).collect()));
    let mut record = ByteRecord::new();
    for row in header.into_iter().chain(set.rows) {
        record.clear();
        for value in &row? {
            let mut text = value.text();
            if !options.verbatim && value.number().is_none() && text.starts_with(FORMULA_TRIGGERS) {
                text.to_mut().insert(0, '\'');
            }
            record.push_field(if is_terminal { printable(&text) } else { text }.as_bytes());
        }
        writer.write_byte_record(&record).map_err(io_error)?;
    }
    Ok(writer.flush()?)
}

/// The crate's own conversion hides the kind, and with it a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), cause.to_string()),
        _ => io::Error::other(error),
    }
}
