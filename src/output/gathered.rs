//! A whole document in memory, for the formats that must see all of it before they write.

use std::io::{self, Write};

use super::text::{plain, printable};
use super::{Document, Section, Writer};
use crate::value::Value;

/// Of one section. No browser, feed reader or chat takes more.
const MOST_ROWS: usize = 200_000;
const MOST_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Gathered {
    pub document: Document,
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
}

/// A section with its rows.
pub struct Part {
    pub section: Section,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub notes: Vec<String>,
    bytes: usize,
}

pub struct Cell {
    /// Printable, and empty for NULL.
    pub text: String,
    pub number: Option<f64>,
}

impl Gathered {
    /// Without the optional sections that have nothing to say.
    pub fn shown_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts
            .iter()
            .filter(|part| !(part.section.presentation.is_optional && part.rows.is_empty() && part.notes.is_empty()))
    }
}

impl Part {
    pub fn new(section: &Section, columns: &[String]) -> Self {
        let section =
            Section { title: shown(&section.title), description: shown(&section.description), ..section.clone() };
        let columns = columns.iter().map(|name| shown(name)).collect();
        Self { section, columns, rows: Vec::new(), notes: Vec::new(), bytes: 0 }
    }

    pub fn push(&mut self, values: &[Value<'_>]) -> io::Result<()> {
        let values = values.iter().copied().chain(std::iter::repeat(Value::Null)).take(self.columns.len());
        let cells: Vec<Cell> = values.map(Cell::new).collect();
        self.bytes += cells.iter().map(|cell| size_of::<Cell>() + cell.text.len()).sum::<usize>();
        if self.rows.len() >= MOST_ROWS || self.bytes > MOST_BYTES {
            return Err(io::Error::other(format!(
                "in this format a section holds up to {MOST_ROWS} rows and {} MiB; narrow the query, or write CSV, JSON or xlsx",
                MOST_BYTES >> 20
            )));
        }
        self.rows.push(cells);
        Ok(())
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().map(move |row| &row[column])
    }

    /// The columns that people see in a table.
    pub fn shown_columns(&self) -> Vec<usize> {
        let hidden = self.section.presentation.hidden(&self.columns);
        (0..self.columns.len()).filter(|index| !hidden.contains(index)).collect()
    }

    /// The texts of a column that are not empty.
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.cells(column).map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }
}

impl Cell {
    fn new(value: Value<'_>) -> Self {
        let number = match value {
            Value::Integer(number) => Some(number as f64),
            Value::Real(number) if number.is_finite() => Some(number),
            _ => None,
        };
        Self { text: shown(&plain(value)), number }
    }
}

/// XML also refuses the two characters that Unicode reserves at the end of its first plane.
fn shown(text: &str) -> String {
    printable(&text.replace("\r\n", "\n")).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Turns a document into text, and may add notices for standard error.
type Render = Box<dyn FnOnce(&Gathered, &mut Vec<String>) -> io::Result<String>>;

pub struct Gatherer<W> {
    out: W,
    render: Render,
    gathered: Gathered,
}

impl<W: Write> Gatherer<W> {
    pub fn new(
        out: W,
        document: &Document,
        render: impl FnOnce(&Gathered, &mut Vec<String>) -> io::Result<String> + 'static,
    ) -> Self {
        let document = Document {
            title: shown(&document.title),
            description: shown(&document.description),
            asked: document.asked.iter().map(|(name, value)| (shown(name), shown(value))).collect(),
            ..document.clone()
        };
        Self { out, render: Box::new(render), gathered: Gathered { document, ..Gathered::default() } }
    }
}

impl<W: Write> Writer<W> for Gatherer<W> {
    fn section(&mut self, section: &Section, columns: &[String]) -> io::Result<()> {
        self.gathered.parts.push(Part::new(section, columns));
        Ok(())
    }

    fn row(&mut self, values: &[Value<'_>]) -> io::Result<()> {
        self.gathered.parts.last_mut().map_or(Ok(()), |part| part.push(values))
    }

    fn note(&mut self, message: &str) {
        self.gathered.parts.last_mut().map_or(&mut self.gathered.notes, |part| &mut part.notes).push(shown(message));
    }

    fn finish(mut self: Box<Self>, notices: &mut Vec<String>) -> io::Result<W> {
        self.out.write_all((self.render)(&self.gathered, notices)?.as_bytes())?;
        Ok(self.out)
    }
}
