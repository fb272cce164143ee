//! The table for people: measured on its first rows, after which the others stream.

mod column;
mod draw;
mod header;
mod layout;
mod pen;
mod sections;
mod wrap;

use std::io::Write;
use std::ops::BitOr;

use itertools::Itertools;

use self::column::Column;
use self::layout::Grid;
use self::pen::Pen;
use super::cell::Cell;
use super::presentation::Form;
use super::{Document, ResultSet, printable};
use crate::error::Result;

const SAMPLE_ROWS: usize = 2000;
const SAMPLE_BYTES: usize = 16 << 20;
/// With more raised names than this, a single row reads better as a record.
const MOST_RAISED_OVER_ONE_ROW: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Look {
    /// Without one, nothing is wrapped.
    pub width: Option<usize>,
    pub header: bool,
    pub colour: bool,
    /// Whether a ranking may draw its counts as bars.
    pub bars: bool,
}

struct Table {
    columns: Vec<Column>,
    look: Look,
    is_ranking: bool,
    /// Figures are always records, and have no line for an empty cell.
    is_figures: bool,
    /// Without one, each row is a record: a `name: value` line for each cell.
    grid: Option<Grid>,
}

pub fn write(out: &mut impl Write, document: Document, look: Look) -> Result<()> {
    match document.has_sections {
        true => sections::write(out, document, look),
        false => document.sets.into_iter().try_for_each(|set| write_table(out, set, look, SAMPLE_ROWS)),
    }
}

fn write_table(out: &mut impl Write, set: ResultSet, look: Look, sample_rows: usize) -> Result<()> {
    let mut rows = set.rows.fuse();
    let sample = Cell::take(&mut rows, sample_rows, SAMPLE_BYTES)?;
    let measure = |(index, name): (usize, &String)| {
        let cells = sample.iter().map(|row| &row[index]).collect_vec();
        Column::measure(&printable(&name.split_whitespace().join(" ")), &cells)
    };
    let (columns, form) = (set.columns.iter().enumerate().map(measure).collect(), set.section.presentation.form);
    let (is_ranking, is_figures) = (form == Some(Form::Ranking), form == Some(Form::Figures));
    let mut table = Table { columns, look, is_ranking, is_figures, grid: None };
    table.grid = table.plan().filter(|grid| sample.len() != 1 || grid.raised().len() <= MOST_RAISED_OVER_ONE_ROW);

    let pen = &mut Pen::new(look);
    table.header(pen, !sample.is_empty());
    sample.iter().enumerate().for_each(|(index, cells)| table.row(pen, cells, index == 0));
    pen.flush_to(out)?;
    for row in rows {
        let (cells, shape) = (Cell::all_of(&row?), table.grid.as_ref().map(Grid::shape));
        let has_changed = table.columns.iter_mut().zip(&cells).map(|(column, cell)| column.make_room_for(cell));
        if has_changed.fold(false, BitOr::bitor) {
            table.grid = table.plan();
        }
        let needs_header = look.header && table.grid.as_ref().map(Grid::shape) != shape;
        if needs_header {
            pen.end_line();
            table.header(pen, true);
        }
        table.row(pen, &cells, needs_header);
        pen.flush_to(out)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
