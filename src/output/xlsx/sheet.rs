//! One sheet: a frozen header with a filter, and typed cells.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_xlsxwriter::{
    ExcelDateTime, Format as Style, FormatAlign, FormatBorder, FormatUnderline, Url, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};
use crate::output::text::{has_shape, is_day, is_link, is_list, is_on_a_scale};
use crate::value::Value;

// Excel's limits.
pub const MOST_ROWS: u32 = 1_048_576;
pub const MOST_CELL_CHARACTERS: usize = 32_767;
pub const MOST_LINKS: usize = 65_530;
const LARGEST_EXACT_INTEGER: u64 = 1 << 53;

const CUT_MARK: &str = " … [cut]";
/// In characters. Longer text wraps.
const WIDEST_COLUMN: usize = 80;
const FILTER_BUTTON_WIDTH: usize = 3;
const LINE_POINTS: usize = 15;
/// The lines that a row shows of a cell. The rest is there when the cell is opened.
const MOST_LINES_OF_PROSE: usize = 12;
const MOST_LINES_OF_A_LIST: usize = 3;
/// Each height stays in memory, so later rows are left to the spreadsheet.
const ROWS_WITH_A_HEIGHT: u32 = 100_000;

static PLAIN: LazyLock<Style> = LazyLock::new(|| Style::new().set_align(FormatAlign::Top));
static NUMBER: LazyLock<Style> = LazyLock::new(|| PLAIN.clone().set_align(FormatAlign::Right).set_indent(1));
static DATE: LazyLock<Style> =
    LazyLock::new(|| PLAIN.clone().set_align(FormatAlign::Left).set_num_format("yyyy-mm-dd"));
static TIME: LazyLock<Style> = LazyLock::new(|| DATE.clone().set_num_format("yyyy-mm-dd hh:mm:ss"));
static WRAPPED: LazyLock<Style> = LazyLock::new(|| PLAIN.clone().set_text_wrap());
static LINK: LazyLock<Style> =
    LazyLock::new(|| PLAIN.clone().set_font_color(0x05_63_C1).set_underline(FormatUnderline::Single));

#[derive(Default)]
pub struct Sheet {
    pub worksheet: Worksheet,
    pub columns: Vec<String>,
    pub has_header: bool,
    /// Otherwise a cell past Excel's limit is an error.
    pub cuts_long_cells: bool,
    /// The columns that keep their cells but are out of sight.
    pub hidden: Vec<usize>,
    pub next_row: u32,
    /// For each column, whether all its values are periods, versions or the like.
    pub is_scale: Vec<bool>,
    pub links: usize,
    widths: Vec<usize>,
    links_left_as_text: usize,
    cells_cut: usize,
}

impl Sheet {
    pub fn new(mut worksheet: Worksheet, columns: &[String], has_header: bool) -> Result<Self, XlsxError> {
        if has_header {
            let style = Style::new().set_bold().set_background_color(0xEE_EE_EE).set_border_bottom(FormatBorder::Thin);
            worksheet.write_row_with_format(0, 0, columns, &style)?;
        }
        let widths =
            columns.iter().map(|name| if has_header { name.width() + FILTER_BUTTON_WIDTH } else { 0 }).collect();
        let (is_scale, columns, next_row) = (vec![true; columns.len()], columns.to_vec(), has_header.into());
        Ok(Self { worksheet, columns, has_header, next_row, is_scale, widths, ..Self::default() })
    }

    pub fn row(&mut self, cells: &[Value]) -> Result<()> {
        if self.next_row >= MOST_ROWS {
            return Err(Error::failed(format!(
                "the result has more than the {MOST_ROWS} rows that an xlsx sheet holds; narrow the query, or write CSV"
            )));
        }
        self.fit_height(cells)?;
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            self.write_cell(column, cell).map_err(|error| self.explain(error, column))?;
        }
        self.next_row += 1;
        Ok(())
    }

    fn write_cell(&mut self, column: u16, cell: &Value) -> Result<(), XlsxError> {
        let (row, index) = (self.next_row, usize::from(column));
        let text = cell.text();
        let width = text.lines().map(str::width).max().unwrap_or(0);
        self.widths[index] = width.max(self.widths[index]);
        self.is_scale[index] &= is_on_a_scale(&text);
        let is_exact = !matches!(cell, Value::Integer(number) if number.unsigned_abs() > LARGEST_EXACT_INTEGER);
        if let Some(number) = cell.number().filter(|_| is_exact) {
            self.worksheet.write_number_with_format(row, column, number, &NUMBER)?;
        } else if let Some(moment) = moment(&text) {
            let style = if text.contains('T') { &TIME } else { &DATE };
            self.worksheet.write_datetime_with_format(row, column, moment, style)?;
        } else if !(text.is_empty() || is_link(&text) && self.write_link(column, &text)) {
            let text = self.cut(text);
            let wraps = width > WIDEST_COLUMN || text.contains('\n');
            self.worksheet.write_string_with_format(row, column, text, if wraps { &WRAPPED } else { &PLAIN })?;
        }
        Ok(())
    }

    /// Excel counts in UTF-16, where a character is never longer than in UTF-8.
    fn cut<'a>(&mut self, text: Cow<'a, str>) -> Cow<'a, str> {
        let is_too_long = text.len() > MOST_CELL_CHARACTERS && text.encode_utf16().count() > MOST_CELL_CHARACTERS;
        if !(is_too_long && self.cuts_long_cells) {
            return text;
        }
        self.cells_cut += 1;
        let mut length = CUT_MARK.chars().count();
        let kept = text.chars().take_while(|character| {
            length += character.len_utf16();
            length <= MOST_CELL_CHARACTERS
        });
        kept.chain(CUT_MARK.chars()).collect()
    }

    /// LibreOffice does not always fit a row to its wrapped text, and then draws it over the next row.
    fn fit_height(&mut self, cells: &[Value]) -> Result<(), XlsxError> {
        let lines_of = |cell: &Value| match cell {
            Value::Text(text) if !is_link(text) => {
                let lines: usize = text.lines().map(|line| line.width().div_ceil(WIDEST_COLUMN).max(1)).sum();
                lines.min(if lines > 1 && is_list(text) { MOST_LINES_OF_A_LIST } else { MOST_LINES_OF_PROSE })
            }
            _ => 1,
        };
        let shown = (0..).zip(cells).filter(|(column, _)| !self.hidden.contains(column));
        let lines = shown.map(|(_, cell)| lines_of(cell)).max().unwrap_or(1);
        if lines > 1 && self.next_row < ROWS_WITH_A_HEIGHT {
            self.worksheet.set_row_height(self.next_row, (lines * LINE_POINTS) as f64)?;
        }
        Ok(())
    }

    /// Says whether Excel's limits allowed it.
    fn write_link(&mut self, column: u16, link: &str) -> bool {
        let is_written = self.links < MOST_LINKS
            && self.worksheet.write_url_with_format(self.next_row, column, url(link), &LINK).is_ok();
        *(if is_written { &mut self.links } else { &mut self.links_left_as_text }) += 1;
        is_written
    }

    fn explain(&self, error: XlsxError, column: u16) -> Error {
        let XlsxError::MaxStringLengthExceeded = error else { return error.into() };
        let row = self.next_row + 1 - u32::from(self.has_header);
        let name = &self.columns[usize::from(column)];
        Error::failed(format!(
            "'{name}' in row {row} is longer than the {MOST_CELL_CHARACTERS} characters that an xlsx cell holds; \
             shorten it with substr(), or write CSV or JSON"
        ))
    }

    pub fn finish(mut self, notices: &mut Vec<String>) -> Result<Worksheet, XlsxError> {
        if self.links_left_as_text > 0 {
            let limit = format!("Excel allows {MOST_LINKS} in a sheet, of up to 2080 characters each");
            notices.push(format!("links written as plain text: {} ({limit})", self.links_left_as_text));
        }
        if self.cells_cut > 0 {
            let cut =
                format!("cells cut to the {MOST_CELL_CHARACTERS} characters that Excel allows: {}", self.cells_cut);
            notices.push(format!("{cut}; each ends in \"{}\", and CSV and JSON keep them whole", CUT_MARK.trim()));
        }
        for (column, &width) in (0..=u16::MAX).zip(&self.widths) {
            self.worksheet.set_column_width(column, (width.clamp(4, WIDEST_COLUMN) + 2) as f64)?;
        }
        for &column in &self.hidden {
            self.worksheet.set_column_hidden(column as u16)?;
        }
        if self.has_header {
            let last_column = u16::try_from(self.columns.len() - 1).unwrap_or(u16::MAX);
            self.worksheet.set_freeze_panes(1, 0)?.autofilter(0, 0, self.next_row - 1, last_column)?;
            self.worksheet.set_repeat_rows(0, 0)?;
        }
        self.worksheet.set_landscape().set_print_fit_to_pages(1, 0);
        Ok(self.worksheet)
    }
}

/// A day, or a time in UTC, exactly as the store writes them.
fn moment(text: &str) -> Option<ExcelDateTime> {
    (is_day(text) || has_shape(text, "0000-00-00T00:00:00Z")).then(|| ExcelDateTime::parse_from_str(text).ok())?
}

/// The crate turns `%40` into `%2540`, unless it sees one of a few escapes that it knows, such as `%20`. So such a link
/// gets the step `/%20/..`, which leads nowhere and which every browser drops.
fn url(link: &str) -> Url {
    let has_escapes = link.split('#').next().is_some_and(|address| address.contains('%') && !address.contains("%20"));
    let end_of_host = link.match_indices(['/', '?']).nth(2).map(|(at, _)| at).filter(|_| has_escapes);
    Url::new(end_of_host.map_or(link.to_owned(), |at| format!("{}/%20/..{}", &link[..at], &link[at..]))).set_text(link)
}
