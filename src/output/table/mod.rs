//! The table for people: measured on its first rows, after which the others stream.

mod column;
mod draw;
mod header;
mod layout;
mod line;
mod sections;
mod wrap;

use std::io::Write;

use self::column::Column;
use self::draw::Pen;
use self::layout::Layout;
use super::cell::Cell;
use super::presentation::Form;
use super::{Document, ResultSet, printable};
use crate::error::Result;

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
    pub form: Option<Form>,
}

impl Look {
    fn is_ranking(self) -> bool {
        self.form == Some(Form::Ranking)
    }
}

pub fn write(out: &mut impl Write, document: Document, look: Look) -> Result<()> {
    match document.has_sections {
        true => sections::write(out, document, look),
        false => document.sets.into_iter().try_for_each(|set| write_table(out, set, look, SAMPLE_ROWS)),
    }
}

fn write_table(out: &mut impl Write, set: ResultSet, look: Look, sample_rows: usize) -> Result<()> {
    let look = Look { form: set.section.presentation.form, ..look };
    let mut rows = set.rows.map(|row| row.map(|row| Cell::all_of(&row))).fuse();
    let (mut sample, mut bytes) = (Vec::new(), 0);
    while sample.len() < sample_rows
        && bytes < SAMPLE_BYTES
        && let Some(cells) = rows.next().transpose()?
    {
        bytes += cells.iter().map(Cell::bytes).sum::<usize>();
        sample.push(cells);
    }
    let measure = |(index, name): (usize, &String)| {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        Column::measure(&printable(&name), &sample.iter().map(|row| &row[index]).collect::<Vec<_>>())
    };
    let mut columns: Vec<Column> = set.columns.iter().enumerate().map(measure).collect();
    let layout = Layout::plan(&columns, look);
    let mut layout = if sample.len() == 1 { layout.or_record() } else { layout };

    let mut pen = Pen::new(&columns, look);
    pen.header(&layout, !sample.is_empty());
    sample.iter().enumerate().for_each(|(index, cells)| pen.row(&layout, cells, index == 0));
    pen.finish(out)?;
    for cells in rows {
        let cells = cells?;
        let changed = columns.iter_mut().zip(&cells).map(|(column, cell)| column.make_room_for(cell));
        let wider = (changed.filter(|&has_changed| has_changed).count() > 0).then(|| Layout::plan(&columns, look));
        let needs_header = look.header && wider.as_ref().is_some_and(|wider| !wider.has_shape_of(&layout));
        layout = wider.unwrap_or(layout);
        let mut pen = Pen::new(&columns, look);
        if needs_header {
            pen.blank_line();
            pen.header(&layout, true);
        }
        pen.row(&layout, &cells, needs_header);
        pen.finish(out)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
