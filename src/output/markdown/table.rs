//! A Markdown table.

use std::io::{self, Write};

use super::escape::push_cell;
use crate::output::RowWriter;
use crate::output::text::{is_number, plain};
use crate::value::Value;

pub struct Table<W> {
    out: W,
    /// The header waits for the first row, which shows the columns to align right.
    waiting_header: Option<Vec<String>>,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, columns: &[String], header: bool) -> Self {
        Self { out, waiting_header: header.then(|| columns.to_vec()) }
    }

    fn write_header(&mut self, first_row: &[Value<'_>]) -> io::Result<()> {
        let Some(columns) = self.waiting_header.take() else { return Ok(()) };
        let is_numeric = |column: usize| first_row.get(column).is_some_and(|&cell| is_number(cell));
        self.out.write_all(header(&columns, is_numeric).as_bytes())
    }
}

impl<W: Write> RowWriter<W> for Table<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        self.write_header(cells)?;
        self.out.write_all(line(cells.iter().map(|&cell| plain(cell))).as_bytes())
    }

    fn finish(mut self: Box<Self>) -> io::Result<W> {
        self.write_header(&[])?;
        Ok(self.out)
    }
}

pub fn header(columns: &[String], is_numeric: impl Fn(usize) -> bool) -> String {
    line(columns) + &line((0..columns.len()).map(|column| if is_numeric(column) { "--:" } else { "---" }))
}

pub fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    for cell in cells {
        line.push_str("| ");
        push_cell(&mut line, cell.as_ref());
        line.push(' ');
    }
    line + "|\n"
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;
    use crate::output::tests::{names, written};
    use Value::*;

    fn markdown(columns: &str, rows: &[&[Value<'_>]]) -> String {
        written(Table::new(Vec::new(), &names(columns), true), rows)
    }

    #[test]
    fn numbers_align_right_and_rows_stay_on_one_line() {
        let table = markdown("n is_x url", &[&[Integer(1), Text("a|b\r\nc\x1b"), Text("https://example.org/_a_")]]);
        assert_eq!(
            table,
            "| n | is_x | url |\n| --: | --- | --- |\n| 1 | a\\|b<br>c\\\\x1b | <https://example.org/_a_> |\n"
        );
        assert_eq!(markdown("a", &[]), "| a |\n| --- |\n");
    }

    #[test]
    fn markup_reads_back_as_text() {
        for text in [r"a\|b\", "<img src=x> &amp;", "**a** _b_ __init__ `c` ~~d~~ $e$", "![a](b) [c]", "http://a/|<b>"]
        {
            let table = markdown("h", &[&[Text(text)]]);
            let events = Parser::new_ext(&table, Options::all());
            let read: String = events
                .filter_map(|event| if let Event::Text(text) = event { Some(text.to_string()) } else { None })
                .collect();
            assert_eq!(read, format!("h{text}"));
        }
    }
}
