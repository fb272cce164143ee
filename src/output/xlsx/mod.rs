//! An Excel workbook, with a sheet for each section.

mod drawings;
mod failures;
mod sheet;

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, Workbook, Worksheet, check_sheet_name};

use super::{Document, Section, Writer};
use crate::value::Value;
use failures::{FirstError, Room, io_error};
use sheet::{Rules, Sheet};

const LONGEST_SHEET_NAME: usize = 31;

pub struct Xlsx<W> {
    out: W,
    workbook: Workbook,
    document: Document,
    has_header: bool,
    room: Option<Room>,
    current: Option<(Sheet, Section)>,
    sheet_names: Vec<String>,
    /// For a text box on the current sheet. The first sheet also has the title, what was asked, and the notes
    /// of the whole document.
    notes: Vec<String>,
    notices: Vec<String>,
}

impl<W: Write + Send> Xlsx<W> {
    pub fn new(out: W, document: &Document, has_header: bool) -> Self {
        let asked = document.asked.iter().map(|(name, value)| format!("--{name} {value}"));
        Self {
            out,
            workbook: Workbook::new(),
            document: document.clone(),
            has_header,
            room: None,
            current: None,
            sheet_names: Vec::new(),
            notes: std::iter::once(document.heading().to_owned()).chain(asked).collect(),
            notices: Vec::new(),
        }
    }

    /// The section's name, as far as Excel allows it.
    fn sheet_name(&self, section: &Section) -> String {
        let own: String = section.name.chars().take(LONGEST_SHEET_NAME).collect();
        let own = self.document.has_sections.then_some(own);
        let numbered = (self.sheet_names.len() + 1..).map(|number| format!("Sheet{number}"));
        let is_free = |name: &String| self.sheet_names.iter().all(|taken| taken.to_lowercase() != name.to_lowercase());
        own.into_iter().chain(numbered).find(|name| check_sheet_name(name).is_ok() && is_free(name)).unwrap_or_default()
    }

    fn end_sheet(&mut self) -> io::Result<()> {
        let Some((mut sheet, section)) = self.current.take() else { return Ok(()) };
        let notes = std::mem::take(&mut self.notes);
        drawings::add(&mut sheet, &section, if self.document.has_sections { &notes } else { &[] }).map_err(io_error)?;
        self.workbook.push_worksheet(sheet.finish(&mut self.notices).map_err(io_error)?);
        Ok(())
    }

    fn reserve(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        self.room.as_mut().map_or(Ok(()), |room| room.reserve(sheet::most_xml_bytes(cells)))
    }
}

impl<W: Write + Send> Writer<W> for Xlsx<W> {
    fn section(&mut self, section: &Section, columns: &[String]) -> io::Result<()> {
        self.end_sheet()?;
        // A chart keeps a copy of its numbers for viewers that do not calculate, so they must stay in memory.
        let is_streamed = section.presentation.charts.is_empty();
        self.room = is_streamed.then(Room::new).transpose()?;
        self.reserve(&columns.iter().map(|name| Value::Text(name)).collect::<Vec<_>>())?;
        let mut worksheet = match is_streamed {
            true => self.workbook.new_worksheet_with_constant_memory().map_err(io_error)?,
            false => Worksheet::new(),
        };
        let name = self.sheet_name(section);
        worksheet.set_name(&name).map_err(io_error)?;
        self.sheet_names.push(name);
        let hidden = if self.document.has_sections { section.presentation.hidden(columns) } else { Vec::new() };
        let rules = Rules { hidden, has_header: self.has_header, cuts_long_cells: self.document.is_saved };
        self.current = Some((Sheet::new(worksheet, columns, rules).map_err(io_error)?, section.clone()));
        Ok(())
    }

    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        self.reserve(cells)?;
        self.current.as_mut().map_or(Ok(()), |(sheet, _)| sheet.row(cells))
    }

    fn note(&mut self, message: &str) {
        self.notes.push(message.to_owned());
    }

    fn finish(mut self: Box<Self>, notices: &mut Vec<String>) -> io::Result<W> {
        self.end_sheet()?;
        notices.append(&mut self.notices);
        self.workbook.set_properties(&DocProperties::new().set_title(super::printable(self.document.heading())));
        let mut out = FirstError::new(self.out);
        self.workbook.save_to_writer(&mut out).map_err(io_error)?;
        out.into_result()
    }
}

#[cfg(test)]
mod tests;
