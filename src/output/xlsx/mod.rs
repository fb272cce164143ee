//! An Excel workbook, with a sheet for each section.

mod drawings;
mod sheet;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use rust_xlsxwriter::{DocProperties, Workbook, Worksheet, XlsxError};

use self::sheet::Sheet;
use super::presentation::Role;
use super::{Document, printable};
use crate::error::{Error, Result};

const LONGEST_SHEET_NAME: usize = 31;
/// Excel keeps this name for itself.
const RESERVED_NAME: &str = "history";

pub fn write(out: &mut impl Write, document: Document, has_header: bool, notices: &mut Vec<String>) -> Result<()> {
    // The crate panics if it cannot write a sheet's temporary file.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(AssertUnwindSafe(|| build(document, has_header, notices)));
    panic::set_hook(hook);
    Ok(out.write_all(&built.map_err(|_| no_room("is the disk full?"))??)?)
}

fn build(document: Document, has_header: bool, notices: &mut Vec<String>) -> Result<Vec<u8>> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_title(printable(document.heading())));
    let mut taken = vec![RESERVED_NAME.to_owned()];
    // The first sheet also has the title, what was asked, and the notes of the whole document.
    let mut notes = vec![document.heading().to_owned()];
    notes.extend(document.asked.iter().map(|(name, value)| format!("--{name} {value}")).chain(document.notes.clone()));
    for mut set in document.sets {
        // A chart keeps a copy of its numbers for viewers that do not calculate, so they must stay in memory.
        let mut worksheet = match set.section.presentation.charts.is_empty() {
            true => workbook.new_worksheet_with_constant_memory().map_err(no_room)?,
            false => Worksheet::new(),
        };
        worksheet.set_name(free_name(if document.has_sections { &set.section.name } else { "Sheet1" }, &mut taken))?;
        let mut sheet = Sheet::new(worksheet, &set.columns, has_header)?;
        sheet.cuts_long_cells = document.is_saved;
        if document.has_sections {
            sheet.hidden = set.section.presentation.columns_with(Role::Hidden, &set.columns);
        }
        set.rows.try_for_each(|row| sheet.row(&row?))?;
        notes.append(&mut set.notes);
        drawings::add(&mut sheet, &set.section, if document.has_sections { &notes } else { &[] })?;
        notes.clear();
        workbook.push_worksheet(sheet.finish(notices)?);
    }
    Ok(workbook.save_to_buffer()?)
}

/// As much of `wanted` as Excel allows, with a number if that is taken.
fn free_name(wanted: &str, taken: &mut Vec<String>) -> String {
    let ending_in =
        |end: String| wanted[..wanted.floor_char_boundary(LONGEST_SHEET_NAME - end.len())].to_owned() + &end;
    let mut names = [String::new()].into_iter().chain((1..).map(|number| format!(" {number}"))).map(ending_in);
    let name = names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default();
    taken.push(name.to_lowercase());
    name
}

fn no_room(cause: impl std::fmt::Display) -> Error {
    let folder = std::env::temp_dir();
    Error::failed(format!("cannot build the workbook in {} ({cause}); set TMPDIR to another folder", folder.display()))
}

impl From<XlsxError> for Error {
    fn from(error: XlsxError) -> Self {
        Self::failed(format!("cannot build the workbook: {error}"))
    }
}

#[cfg(test)]
mod tests;
