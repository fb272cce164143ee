//! An Excel workbook: a sheet for each section, with its charts and notes beside the cells.

mod sheet;

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use rust_xlsxwriter::{
    Chart as Drawing, ChartAxisLabelPosition, ChartFont, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType,
    DocProperties, Shape, ShapeFormat, ShapeLine, ShapeSolidFill, Workbook, Worksheet, XlsxError,
};

use self::sheet::Sheet;
use super::presentation::{Chart, ChartKind, Role};
use super::text::{as_label, printable};
use super::{Document, Section};
use crate::error::{Error, Result};

const LONGEST_SHEET_NAME: usize = 31;
/// Excel keeps this name for itself.
const RESERVED_NAME: &str = "history";

/// The page's colours, in its light theme.
const COLOURS: [u32; 8] =
    [0x2F_6F_DE, 0xE0_8A_1E, 0x1B_9E_77, 0xD1_49_5B, 0x8B_62_D9, 0x8A_94_A3, 0x2A_A9_C9, 0xA5_7B_4F];
// In pixels.
const DRAWING_WIDTH: u32 = 760;
const CHART_HEIGHT: u32 = 380;
const TALLEST_CHART: u32 = 1600;
const ROW_HEIGHT: u32 = 20;
const CHARACTERS_IN_A_LINE: usize = 105;
/// Notes stand under a table that is no longer than this, and else beside it.
const MOST_ROWS_ABOVE_NOTES: u32 = 15;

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
        add_drawings(&mut sheet, &set.section, if document.has_sections { &notes } else { &[] })?;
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

/// Native charts, and a text box of notes. They take no cells, so that a program reads the table as it is.
fn add_drawings(sheet: &mut Sheet, section: &Section, notes: &[String]) -> Result<(), XlsxError> {
    let mut drawings = Vec::new();
    if sheet.next_row > u32::from(sheet.has_header) {
        drawings.extend(section.presentation.charts.iter().filter_map(|chart| draw(sheet, chart, section.heading())));
    }
    let beside = u16::try_from(sheet.columns.len() + 1).unwrap_or(u16::MAX);
    let is_short = drawings.is_empty() && sheet.next_row <= MOST_ROWS_ABOVE_NOTES;
    let (mut row, column) = if is_short { (sheet.next_row + 1, 0) } else { (1, beside) };
    for (drawing, height) in drawings {
        sheet.worksheet.insert_chart(row, column, &drawing)?;
        row += height / ROW_HEIGHT + 1;
    }
    if !notes.is_empty() {
        let text = printable(&notes.join("\n")).into_owned();
        let lines: usize = text.lines().map(|line| line.len() / CHARACTERS_IN_A_LINE + 1).sum();
        let text_box =
            Shape::textbox().set_text(text).set_width(DRAWING_WIDTH).set_height((lines as u32 + 1) * ROW_HEIGHT);
        let look = ShapeFormat::new()
            .set_solid_fill(&ShapeSolidFill::new().set_color(0xFF_F8_E6))
            .set_line(&ShapeLine::new().set_color(0xE6_D2_9A));
        sheet.worksheet.insert_shape(row, column, &text_box.set_format(&look))?;
    }
    Ok(())
}

/// With its height.
fn draw(sheet: &Sheet, chart: &Chart, title: &str) -> Option<(Drawing, u32)> {
    let (label, values) = chart.positions(&sheet.columns)?;
    let is_sideways = chart.is_sideways(sheet.is_scale[label]);
    let mut drawing = Drawing::new(match (chart.kind, is_sideways) {
        (ChartKind::Line, _) => ChartType::Line,
        (ChartKind::Bar, true) => ChartType::Bar,
        (ChartKind::Bar, false) => ChartType::Column,
        (ChartKind::Stacked, true) => ChartType::BarStacked,
        (ChartKind::Stacked, false) => ChartType::ColumnStacked,
    });
    let (name, first, last) = (sheet.worksheet.name(), u32::from(sheet.has_header), sheet.next_row - 1);
    let cells = |column: usize| (name.as_str(), first, column as u16, last, column as u16);
    for (&column, &colour) in values.iter().zip(COLOURS.iter().cycle()) {
        let series = drawing.add_series().set_categories(cells(label)).set_values(cells(column));
        series.set_name(&caption(&sheet.columns[column]));
        match chart.kind {
            ChartKind::Line => series.set_format(ChartLine::new().set_color(colour).set_width(2)),
            _ => series.set_format(ChartSolidFill::new().set_color(colour)).set_gap(40),
        };
    }
    let room_for_bars = ((last - first + 9) * ROW_HEIGHT).clamp(CHART_HEIGHT / 2, TALLEST_CHART);
    let height = if is_sideways { room_for_bars } else { CHART_HEIGHT };
    drawing.set_width(DRAWING_WIDTH).set_height(height).set_alt_text(printable(title));
    drawing.title().set_name(&caption(title)).set_font(ChartFont::new().set_size(13));
    drawing.legend().set_position(ChartLegendPosition::Bottom);
    let names = if is_sideways { drawing.y_axis().set_reverse().set_label_interval(1) } else { drawing.x_axis() };
    names.set_name(&caption(&sheet.columns[label])).set_label_position(ChartAxisLabelPosition::Low);
    let numbers = if is_sideways { drawing.x_axis() } else { drawing.y_axis() };
    numbers.set_major_gridlines_line(ChartLine::new().set_color(0xE3_E6_EA));
    Some((drawing, height))
}

/// The crate takes a name with `!` for a reference to cells.
fn caption(text: &str) -> String {
    as_label(&printable(text)).replace('!', "\u{1c3}")
}

#[cfg(test)]
mod tests;
