//! The formats whose rows stream: an ordinary result, or a document's sections one after the other.

use std::io::{self, Write};

use super::destination::Destination;
use super::presentation::Form;
use super::{Document, Format, Options, RowWriter, Section, Writer, csv, json, markdown, table};
use crate::value::Value;

pub struct InTurn {
    format: Format,
    options: Options,
    document: Document,
    /// The destination, unless `rows` has it.
    out: Option<Destination>,
    rows: Option<Box<dyn RowWriter<Destination>>>,
    /// A section of a table document, which is begun only when it is known whether it has rows.
    waiting: Option<(Section, Vec<String>)>,
    /// About the current section.
    notes: Vec<String>,
    sections_begun: usize,
}

impl InTurn {
    pub fn new(out: Destination, format: Format, options: &Options, document: &Document) -> Self {
        let (options, document) = (options.clone(), document.clone());
        Self {
            format,
            options,
            document,
            out: Some(out),
            rows: None,
            waiting: None,
            notes: Vec::new(),
            sections_begun: 0,
        }
    }

    fn has_headings(&self) -> bool {
        self.document.has_sections && self.format == Format::Table
    }

    fn take_out(&mut self) -> io::Result<Destination> {
        match self.rows.take() {
            Some(rows) => rows.finish(),
            None => self.out.take().ok_or_else(|| io::Error::other("an earlier write has failed")),
        }
    }

    fn look(&self, out: &Destination, form: Option<Form>) -> table::Look {
        table::Look {
            width: out.width(),
            header: !self.options.no_header,
            colour: self.options.shows_colour(),
            bars: out.is_terminal(),
            is_ranking: form == Some(Form::Ranking),
            as_records: form == Some(Form::Figures),
        }
    }

    /// Writes what stands before a section's rows.
    fn introduce(&mut self, section: &Section, out: &mut Destination) -> io::Result<()> {
        let is_first = self.sections_begun == 0;
        self.sections_begun += 1;
        if self.has_headings() {
            let look = self.look(out, None);
            let has_title = !self.document.title.is_empty();
            if is_first && has_title {
                table::prose::title(out, look, &self.document.title)?;
            }
            if !is_first || has_title {
                out.write_all(b"\n")?;
            }
            table::prose::heading(out, look, section.heading(), &section.description)?;
        } else if self.document.has_sections {
            out.write_all(if is_first { b"{\n  " } else { b",\n  " })?;
            json::write_string(out, &section.name)?;
            out.write_all(b": ")?;
        }
        Ok(())
    }

    fn begin(&mut self, section: &Section, columns: &[String]) -> io::Result<()> {
        let mut out = self.take_out()?;
        self.introduce(section, &mut out)?;
        let look = self.look(&out, section.presentation.form);
        self.rows = Some(match self.format {
            Format::Csv | Format::Tsv => {
                let dialect = self.options.csv_dialect(self.format, out.is_terminal());
                Box::new(csv::Csv::new(out, columns, dialect)?)
            }
            Format::Json if self.document.has_sections => Box::new(json::Json::new(out, columns, json::Shape::Member)?),
            Format::Json => Box::new(json::Json::new(out, columns, json::Shape::Array)?),
            Format::Jsonl => Box::new(json::Json::new(out, columns, json::Shape::Lines)?),
            Format::Markdown => Box::new(markdown::Table::new(out, columns, !self.options.no_header)),
            _ if self.document.has_sections && section.presentation.is_list(columns) => {
                Box::new(table::Bullets::new(out, section, columns, look))
            }
            _ => Box::new(table::Table::new(out, columns, look)),
        });
        Ok(())
    }

    fn end_section(&mut self) -> io::Result<Destination> {
        let mut out = self.take_out()?;
        let mut notes = std::mem::take(&mut self.notes);
        match self.waiting.take() {
            Some((section, _)) if section.presentation.is_optional && notes.is_empty() => {}
            Some((section, _)) => {
                self.introduce(&section, &mut out)?;
                notes.extend(notes.is_empty().then(|| super::NOTHING_HERE.to_owned()));
            }
            None if notes.is_empty() => {}
            None => out.write_all(b"\n")?,
        }
        let look = self.look(&out, None);
        notes.iter().try_for_each(|note| table::prose::note(&mut out, look, note))?;
        Ok(out)
    }
}

impl Writer for InTurn {
    fn section(&mut self, section: &Section, columns: &[String]) -> io::Result<()> {
        self.out = Some(self.end_section()?);
        if self.has_headings() {
            self.waiting = Some((section.clone(), columns.to_vec()));
            return Ok(());
        }
        self.begin(section, columns)
    }

    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        if let Some((section, columns)) = self.waiting.take() {
            self.begin(&section, &columns)?;
        }
        self.rows.as_mut().map_or(Ok(()), |rows| rows.row(cells))
    }

    fn note(&mut self, message: &str) {
        if self.has_headings() && (self.waiting.is_some() || self.rows.is_some()) {
            self.notes.push(message.to_owned());
        }
    }

    fn finish(mut self: Box<Self>, _: &mut Vec<String>) -> io::Result<Destination> {
        let mut out = self.end_section()?;
        if self.document.has_sections && self.format == Format::Json {
            out.write_all(if self.sections_begun == 0 { b"{}\n" } else { b"\n}\n" })?;
        }
        Ok(out)
    }
}
