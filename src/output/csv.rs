//! CSV and TSV.

use std::io::{self, Write};

use super::RowWriter;
use super::text::{plain, printable};
use crate::value::Value;

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_TRIGGERS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    pub crlf: bool,
    pub header: bool,
    pub bom: bool,
    pub guards_formulas: bool,
    pub escapes_controls: bool,
}

pub struct Csv<W: Write> {
    writer: csv::Writer<W>,
    dialect: Dialect,
}

impl<W: Write> Csv<W> {
    pub fn new(mut out: W, columns: &[String], dialect: Dialect) -> io::Result<Self> {
        if dialect.bom {
            out.write_all("\u{feff}".as_bytes())?;
        }
        let terminator = if dialect.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let writer = csv::WriterBuilder::new().delimiter(dialect.delimiter).terminator(terminator).from_writer(out);
        let mut this = Self { writer, dialect };
        if dialect.header {
            this.row(&columns.iter().map(|name| Value::Text(name)).collect::<Vec<_>>())?;
        }
        Ok(this)
    }
}

impl<W: Write> RowWriter<W> for Csv<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        for &cell in cells {
            let mut text = plain(cell);
            if self.dialect.guards_formulas && text.starts_with(FORMULA_TRIGGERS) && !is_finite_number(cell) {
                text.to_mut().insert(0, '\'');
            }
            let field = if self.dialect.escapes_controls { printable(&text) } else { text };
            self.writer.write_field(field.as_bytes()).map_err(io_error)?;
        }
        self.writer.write_record(None::<&[u8]>).map_err(io_error)
    }

    fn finish(self: Box<Self>) -> io::Result<W> {
        self.writer.into_inner().map_err(|error| error.into_error())
    }
}

fn is_finite_number(value: Value<'_>) -> bool {
    matches!(value, Value::Integer(_)) || matches!(value, Value::Real(number) if number.is_finite())
}

/// The crate's own conversion hides the kind, and with it a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), cause.to_string()),
        _ => io::Error::other(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::tests::{names, written};
    use Value::*;

    const CSV: Dialect = Dialect {
        delimiter: b',',
        crlf: true,
        header: true,
        bom: false,
        guards_formulas: true,
        escapes_controls: false,
    };

    fn csv(dialect: Dialect, columns: &str, rows: &[&[Value<'_>]]) -> String {
        written(Csv::new(Vec::new(), &names(columns), dialect).unwrap(), rows)
    }

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        let row = [Text("=1+1"), Text("＠x"), Text("-3"), Integer(-3), Real(-0.5), Real(-f64::INFINITY)];
        assert_eq!(csv(CSV, "-a b c d e f", &[&row]), "'-a,b,c,d,e,f\r\n'=1+1,'＠x,'-3,-3,-0.5,'-Inf\r\n");
    }

    #[test]
    fn quotes_follow_the_delimiter() {
        let dialect = Dialect { delimiter: b';', header: false, guards_formulas: false, ..CSV };
        let row = [Text("=a,b"), Text("a;\"b\"\nc"), Null];
        assert_eq!(csv(dialect, "a b c", &[&row]), "=a,b;\"a;\"\"b\"\"\nc\";\r\n");
    }

    #[test]
    fn no_rows_still_give_a_header() {
        assert_eq!(csv(Dialect { bom: true, ..CSV }, "a b", &[]), "\u{feff}a,b\r\n");
    }

    #[test]
    fn controls_are_kept_for_files_only() {
        assert_eq!(csv(CSV, "a", &[&[Text("\x1b")]]), "a\r\n\x1b\r\n");
        assert_eq!(csv(Dialect { escapes_controls: true, crlf: false, ..CSV }, "a", &[&[Text("\x1b")]]), "a\n\\x1b\n");
    }
}
