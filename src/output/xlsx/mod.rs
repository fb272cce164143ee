//! An Excel workbook of one sheet, whose rows wait in a temporary file.

mod failures;

use std::io::{self, Write};

use rust_xlsxwriter::{Format as Style, FormatAlign, FormatBorder, FormatUnderline, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::RowWriter;
use super::text::{is_link, plain};
use crate::value::Value;

// Excel's limits.
const MOST_ROWS: u32 = 1_048_576;
const MOST_CELL_CHARACTERS: usize = 32_767;
const MOST_LINKS: usize = 65_530;
const LARGEST_EXACT_INTEGER: u64 = 1 << 53;

/// In characters. Longer text wraps.
const WIDEST_COLUMN: usize = 80;
const FILTER_BUTTON_WIDTH: usize = 3;
const LINE_POINTS: usize = 15;
const TALLEST_ROW_POINTS: usize = 409;
/// Each height stays in memory, so later rows are left to the spreadsheet.
const ROWS_WITH_A_HEIGHT: u32 = 100_000;

pub struct Xlsx<W> {
    out: W,
    workbook: Workbook,
    sheet: Worksheet,
    styles: Styles,
    columns: Vec<String>,
    widths: Vec<usize>,
    has_header: bool,
    next_row: u32,
    links: usize,
    links_left_as_text: usize,
}

struct Styles {
    header: Style,
    plain: Style,
    number: Style,
    wrapped: Style,
    link: Style,
}

impl Styles {
    fn new() -> Self {
        let top = || Style::new().set_align(FormatAlign::Top);
        Self {
            header: Style::new().set_bold().set_background_color(0xEE_EE_EE).set_border_bottom(FormatBorder::Thin),
            plain: top(),
            number: top().set_align(FormatAlign::Right).set_indent(1),
            wrapped: top().set_text_wrap(),
            link: top().set_font_color(0x05_63_C1).set_underline(FormatUnderline::Single),
        }
    }
}

impl<W: Write + Send> Xlsx<W> {
    pub fn new(out: W, columns: &[String], has_header: bool) -> io::Result<Self> {
        let mut workbook = Workbook::new();
        let mut sheet = workbook.new_worksheet_with_constant_memory().map_err(io_error)?;
        let styles = Styles::new();
        let mut widths = vec![0; columns.len()];
        if has_header {
            for ((column, name), width) in (0..=u16::MAX).zip(columns).zip(&mut widths) {
                sheet.write_string_with_format(0, column, name, &styles.header).map_err(io_error)?;
                *width = name.width() + FILTER_BUTTON_WIDTH;
            }
        }
        let (columns, next_row) = (columns.to_vec(), has_header.into());
        Ok(Self {
            out,
            workbook,
            sheet,
            styles,
            columns,
            widths,
            has_header,
            next_row,
            links: 0,
            links_left_as_text: 0,
        })
    }

    fn write_cell(&mut self, column: u16, cell: Value<'_>) -> Result<(), XlsxError> {
        let row = self.next_row;
        let text = plain(cell);
        let width = text.lines().map(str::width).max().unwrap_or(0);
        if let Some(widest) = self.widths.get_mut(usize::from(column)) {
            *widest = width.max(*widest);
        }
        let number = match cell {
            Value::Integer(number) if number.unsigned_abs() <= LARGEST_EXACT_INTEGER => Some(number as f64),
            Value::Real(number) if number.is_finite() => Some(number),
            _ => None,
        };
        if let Some(number) = number {
            self.sheet.write_number_with_format(row, column, number, &self.styles.number)?;
        } else if !(text.is_empty() || is_link(&text) && self.write_link(column, &text)) {
            let wraps = width > WIDEST_COLUMN || text.contains('\n');
            let style = if wraps { &self.styles.wrapped } else { &self.styles.plain };
            self.sheet.write_string_with_format(row, column, text, style)?;
        }
        Ok(())
    }

    /// LibreOffice does not always fit a row to its wrapped text, and then draws it over the next row.
    fn fit_height(&mut self, cells: &[Value<'_>]) -> Result<(), XlsxError> {
        let lines_of = |cell: &Value<'_>| match cell {
            Value::Text(text) if !is_link(text) => {
                text.lines().map(|line| line.width().div_ceil(WIDEST_COLUMN).max(1)).sum()
            }
            _ => 1,
        };
        let lines = cells.iter().map(lines_of).max().unwrap_or(1);
        if lines > 1 && self.next_row < ROWS_WITH_A_HEIGHT {
            self.sheet.set_row_height(self.next_row, (lines * LINE_POINTS).min(TALLEST_ROW_POINTS) as f64)?;
        }
        Ok(())
    }

    /// Says whether Excel's limits allowed it.
    fn write_link(&mut self, column: u16, link: &str) -> bool {
        let is_written = self.links < MOST_LINKS
            && self.sheet.write_url_with_format(self.next_row, column, link, &self.styles.link).is_ok();
        *(if is_written { &mut self.links } else { &mut self.links_left_as_text }) += 1;
        is_written
    }

    fn explain(&self, error: XlsxError, column: u16) -> io::Error {
        let XlsxError::MaxStringLengthExceeded = error else { return io_error(error) };
        let row = self.next_row + 1 - u32::from(self.has_header);
        let name = self.columns.get(usize::from(column)).map_or("", String::as_str);
        io::Error::other(format!(
            "'{name}' in row {row} is longer than the {MOST_CELL_CHARACTERS} characters that an xlsx cell holds; \
             shorten it with substr(), or write CSV or JSON"
        ))
    }

    fn save(mut self) -> Result<W, XlsxError> {
        for (column, &width) in (0..=u16::MAX).zip(&self.widths) {
            self.sheet.set_column_width(column, (width.clamp(4, WIDEST_COLUMN) + 2) as f64)?;
        }
        if self.has_header && !self.columns.is_empty() {
            let last_column = u16::try_from(self.columns.len() - 1).unwrap_or(u16::MAX);
            self.sheet.set_freeze_panes(1, 0)?.autofilter(0, 0, self.next_row - 1, last_column)?;
        }
        self.sheet.set_landscape().set_print_fit_to_pages(1, 0);
        self.workbook.push_worksheet(self.sheet);
        let mut out = failures::FirstError::new(self.out);
        self.workbook.save_to_writer(&mut out)?;
        Ok(out.into_result()?)
    }
}

impl<W: Write + Send> RowWriter<W> for Xlsx<W> {
    fn row(&mut self, cells: &[Value<'_>]) -> io::Result<()> {
        if self.next_row >= MOST_ROWS {
            return Err(io::Error::other(format!(
                "the result has more than the {MOST_ROWS} rows that an xlsx sheet holds; narrow the query, or write CSV"
            )));
        }
        failures::guarded(|| {
            self.fit_height(cells).map_err(io_error)?;
            let mut cells = (0..=u16::MAX).zip(cells);
            cells.try_for_each(|(column, &cell)| {
                self.write_cell(column, cell).map_err(|error| self.explain(error, column))
            })
        })?;
        self.next_row += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, notices: &mut Vec<String>) -> io::Result<W> {
        if self.links_left_as_text > 0 {
            notices.push(format!(
                "links written as plain text: {} (Excel allows {MOST_LINKS} in a sheet, of up to 2080 characters each)",
                self.links_left_as_text
            ));
        }
        failures::guarded(|| self.save().map_err(io_error))
    }
}

fn io_error(error: XlsxError) -> io::Error {
    match error {
        XlsxError::IoError(cause) => cause,
        _ => io::Error::other(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::output::tests::names;
    use Value::*;

    fn open(columns: &str) -> Box<Xlsx<Vec<u8>>> {
        Box::new(Xlsx::new(Vec::new(), &names(columns), true).unwrap())
    }

    /// In a zip file, a member's data follows its name.
    fn sheet_xml(zip: &[u8]) -> String {
        let name = b"xl/worksheets/sheet1.xml";
        let start = memchr::memmem::find(zip, name).unwrap() + name.len();
        let mut xml = String::new();
        flate2::read::DeflateDecoder::new(&zip[start..]).read_to_string(&mut xml).unwrap();
        xml
    }

    #[test]
    fn cells_keep_their_types() {
        let mut xlsx = open("a b c d e f");
        let link = Text("https://example.org/1");
        xlsx.row(&[Text("1.10"), Text("=1+1"), Integer(-3), Integer(i64::MIN), Null, link]).unwrap();
        let xml = sheet_xml(&xlsx.finish(&mut Vec::new()).unwrap());
        let cells = ["<t>1.10</t>", "<t>=1+1</t>", "<v>-3</v>", "<t>-9223372036854775808</t>"];
        for part in cells.into_iter().chain(["<hyperlink ref=\"F2\"", "<autoFilter ref=\"A1:F2\"", "state=\"frozen\""])
        {
            assert!(xml.contains(part), "{part} in {xml}");
        }
        assert!(!xml.contains("<f>") && !xml.contains("r=\"E2\""));
    }

    #[test]
    fn a_row_is_as_tall_as_its_wrapped_text() {
        let mut xlsx = open("text");
        xlsx.row(&[Text(&format!("first\n{}", "word ".repeat(20)))]).unwrap();
        assert!(sheet_xml(&xlsx.finish(&mut Vec::new()).unwrap()).contains("<row r=\"2\" ht=\"45\""));
    }

    #[test]
    fn links_past_a_limit_stay_text() {
        let mut xlsx = open("url");
        xlsx.links = MOST_LINKS - 1;
        let long = format!("https://example.org/{}", "a".repeat(2080));
        for link in [&long, "https://example.org/1", "https://example.org/2"] {
            xlsx.row(&[Text(link)]).unwrap();
        }
        let mut notices = Vec::new();
        let xml = sheet_xml(&xlsx.finish(&mut notices).unwrap());
        assert_eq!(xml.matches("<hyperlink ").count(), 1);
        assert!(xml.contains(&long) && xml.contains("<t>https://example.org/2</t>"));
        assert!(notices[0].starts_with("links written as plain text: 2 "));
    }

    #[test]
    fn nothing_is_cut_to_fit() {
        let mut xlsx = open("text");
        xlsx.row(&[Text(&"é".repeat(MOST_CELL_CHARACTERS))]).unwrap();
        let error = xlsx.row(&[Text(&"é".repeat(MOST_CELL_CHARACTERS + 1))]).unwrap_err();
        assert!(error.to_string().starts_with("'text' in row 2 is longer"), "{error}");
        xlsx.next_row = MOST_ROWS - 1;
        xlsx.row(&[Integer(1)]).unwrap();
        assert!(xlsx.row(&[Integer(2)]).unwrap_err().to_string().contains("1048576 rows"));
    }
}
