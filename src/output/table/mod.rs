//! The table for people: measured on its first rows, after which the others stream.

mod bullets;
mod cell;
mod column;
mod draw;
mod header;
mod layout;
mod line;
pub mod prose;
mod wrap;

use std::io::{self, Write};

use super::RowWriter;
use super::text::printable;
use crate::value::Value;
pub use bullets::Bullets;
use cell::Cell;
use column::Column;
use draw::Pen;
use layout::Layout;

const SAMPLE_ROWS: usize = 2000;
const SAMPLE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Default)]
pub struct Look {
    /// Without one, nothing is wrapped.
    pub width: Option<usize>,
    pub header: bool,
    pub colour: bool,
    /// Whether a ranking may draw its counts as bars.
    pub bars: bool,
    pub is_ranking: bool,
    pub as_records: bool,
}

pub struct Table<W> {
    out: W,
    look: Look,
    names: Vec<String>,
    sample: Vec<Vec<Cell>>,
    sample_bytes: usize,
    columns: Vec<Column>,
    /// `None` while the sample is gathered.
    layout: Option<Layout>,
    page: String,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, columns: &[String], look: Look) -> Self {
        let on_one_line =
            |name: &String| printable(&name.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
        let names = columns.iter().map(on_one_line).collect();
        Self {
            out,
            look,
            names,
            sample: Vec::new(),
            sample_bytes: 0,
            columns: Vec::new(),
            layout: None,
            page: String::new(),
        }
    }

    fn write_sample(&mut self) -> io::Result<()> {
        let sample = std::mem::take(&mut self.sample);
        let cells_of = |index: usize| sample.iter().map(|row| &row[index]).collect::<Vec<_>>();
        self.columns =
            self.names.iter().enumerate().map(|(index, name)| Column::measure(name, &cells_of(index))).collect();
        let layout = Layout::plan(&self.columns, self.look);
        let layout = if sample.len() == 1 { layout.or_record() } else { layout };
        if self.look.header && !self.columns.is_empty() {
            self.draw(|pen| pen.header(&layout, !sample.is_empty()))?;
        }
        for (index, cells) in sample.iter().enumerate() {
            self.draw(|pen| pen.row(&layout, cells, index == 0))?;
        }
        self.layout = Some(layout);
        Ok(())
    }

    fn write_later_row(&mut self, mut layout: Layout, cells: &[Cell]) -> io::Result<()> {
        let mut has_changed = false;
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            has_changed |= column.make_room_for(cell);
        }
        let mut needs_header = false;
        if has_changed {
            let wider = Layout::plan(&self.columns, self.look);
            needs_header = self.look.header && !wider.has_shape_of(&layout);
            layout = wider;
        }
        let outcome = self.draw(|pen| {
            if needs_header {
                pen.page.push('\n');
                pen.header(&layout, true);
            }
            pen.row(&layout, cells, needs_header);
        });
        self.layout = Some(layout);
        outcome
    }

    fn draw(&mut self, draw: impl FnOnce(&mut Pen<'_>)) -> io::Result<()> {
        self.page.clear();
        draw(&mut Pen { columns: &self.columns, look: self.look, page: &mut self.page });
        self.out.write_all(self.page.as_bytes())
    }
}

impl<W: Write> RowWriter<W> for Table<W> {
    fn row(&mut self, values: &[Value<'_>]) -> io::Result<()> {
        let values = values.iter().copied().chain(std::iter::repeat(Value::Null)).take(self.names.len());
        let cells: Vec<Cell> = values.map(|value| Cell::new(value, self.look.colour)).collect();
        if let Some(layout) = self.layout.take() {
            return self.write_later_row(layout, &cells);
        }
        self.sample_bytes += cells.iter().map(|cell| size_of::<Cell>() + cell.text.len()).sum::<usize>();
        self.sample.push(cells);
        if self.sample.len() >= SAMPLE_ROWS || self.sample_bytes >= SAMPLE_BYTES {
            self.write_sample()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<W> {
        if self.layout.is_none() {
            self.write_sample()?;
        }
        Ok(self.out)
    }
}

#[cfg(test)]
mod tests;
