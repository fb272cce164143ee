//! A GitHub-flavoured Markdown table.

use std::io::{self, Write};

use super::RowWriter;
use super::text::{has_controls, is_link, is_number, plain, printable};
use crate::value::Value;

pub struct Table<W> {
    out: W,
    /// The header waits for the first row, which shows the columns to align right.
    waiting_header: Option<Vec<String>>,
    line: String,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, columns: &[String], header: bool) -> Self {
        Self { out, waiting_header: header.then(|| columns.to_vec()), line: String::new() }
    }

    fn write_header(&mut self, first_row: &[Value<'_>]) -> io::Result<()> {
        let Some(columns) = self.waiting_header.take() else { return Ok(()) };
        self.write_line(&columns.iter().map(|name| Value::Text(name)).collect::<Vec<_>>())?;
        for index in 0..columns.len() {
            let is_numeric = first_row.get(index).is_some_and(|&cell| is_number(cell));
            self.out.write_all(if is_numeric { b"| --: " } else { b"| --- " })?;
        }
        self.out.write_all(b"|\n")
    }

    fn write_line(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        self.line.clear();
        for &cell in cells {
            self.line.push_str("| ");
            push_escaped(&mut self.line, &plain(cell));
            self.line.push(' ');
        }
        self.line.push_str("|\n");
        self.out.write_all(self.line.as_bytes())
    }
}

impl<W: Write> RowWriter<W> for Table<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        self.write_header(cells)?;
        self.write_line(cells)
    }

    fn finish(mut self: Box<Self>) -> io::Result<W> {
        self.write_header(&[])?;
        Ok(self.out)
    }
}

fn push_escaped(line: &mut String, text: &str) {
    if has_controls(text) {
        return push_escaped(line, &printable(&text.replace("\r\n", "\n")));
    }
    // A backslash in a bare address would become part of the link, while nothing in an autolink needs one.
    if is_link(text) && !text.contains(['<', '>', '|', '\\']) {
        return line.extend(["<", text, ">"]);
    }
    let bytes = text.as_bytes();
    let is_word_at = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_alphanumeric);
    let mut copied = 0;
    for (index, byte) in bytes.iter().enumerate() {
        let (insertion, resume_at) = match byte {
            b'_' if index > 0 && is_word_at(index - 1) && is_word_at(index + 1) => continue,
            b'\\' | b'|' | b'`' | b'*' | b'_' | b'~' | b'[' | b']' | b'<' | b'>' | b'&' | b'$' => ("\\", index),
            b'\n' => ("<br>", index + 1),
            _ => continue,
        };
        line.extend([&text[copied..index], insertion]);
        copied = resume_at;
    }
    line.push_str(&text[copied..]);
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
