//! The table for people: measured on its first rows, after which the others stream.

mod draw;
mod layout;
mod pen;

use std::io::Write;
use std::ops::BitOr;

use itertools::Itertools;

use self::layout::{Column, Grid};
use self::pen::{FAINT, HEADING, NAME, PLAIN, Pen, wrap};
use super::cell::{Cell, width};
use super::gathered::{Gathered, Item, List};
use super::presentation::{Form, Role};
use super::{Document, NOTHING_HERE, ResultSet, printable};
use crate::error::Result;

const BULLET: &str = "• ";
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
    if document.has_sections {
        return write_sections(out, document, look);
    }
    document.sets.into_iter().try_for_each(|set| write_table(out, set, look, SAMPLE_ROWS))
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

/// The sections in turn, with changes as bullets.
fn write_sections(out: &mut impl Write, document: Document, look: Look) -> Result<()> {
    let mut pen = Pen::new(look);
    pen.paragraph(0, &document.title, NAME);
    pen.paragraph(0, &"═".repeat(width(&document.title).min(pen.screen)), FAINT);
    for (index, mut set) in document.sets.into_iter().filter(ResultSet::is_worth_showing).enumerate() {
        if index > 0 || !document.title.is_empty() {
            pen.end_line();
        }
        pen.paragraph(0, &format!("▌ {}", set.section.heading()), HEADING);
        pen.paragraph(0, &set.section.description, FAINT);
        pen.end_line();
        let (notes, has_rows) = (std::mem::take(&mut set.notes), set.first_row.is_some());
        let presentation = &set.section.presentation;
        if presentation.form == Some(Form::List) && !presentation.columns_with(Role::Text, &set.columns).is_empty() {
            List::of(&Gathered::of(set)?).inspect(|list| bullets(&mut pen, list));
        } else if has_rows {
            pen.flush_to(out)?;
            write_table(out, set, look, SAMPLE_ROWS)?;
        }
        match (has_rows, notes.is_empty()) {
            (true, false) => pen.end_line(),
            (false, true) => pen.paragraph(0, NOTHING_HERE, PLAIN),
            _ => {}
        }
        notes.iter().for_each(|note| pen.paragraph(0, note, PLAIN));
    }
    Ok(pen.flush_to(out)?)
}

fn bullets(pen: &mut Pen, list: &List) {
    for (number, (heading, rows)) in list.groups().enumerate() {
        if number > 0 {
            pen.end_line();
        }
        pen.paragraph(0, &heading, NAME);
        for (index, row) in rows.iter().enumerate() {
            if index > 0 || !heading.is_empty() {
                pen.end_line();
            }
            bullet(pen, &list.item(row));
        }
    }
}

/// The sentence, with its details and its address under it.
fn bullet(pen: &mut Pen, item: &Item) {
    let badges: String = item.marks.iter().chain(&item.flags).map(|badge| format!("[{badge}] ")).collect();
    let colon = if item.prefix.is_empty() { "" } else { ": " };
    let (indent, sentence) = (width(BULLET), format!("{badges}{}{colon}{}\n", item.prefix, item.text));
    pen.put(0, 0, BULLET.trim(), FAINT);
    for line in wrap(&sentence, pen.room_after(indent), pen.room_after(indent)) {
        pen.put(indent, 1, &line, PLAIN);
        pen.end_line();
    }
    let refs = item.refs.iter().map(|span| span.href.unwrap_or(span.text));
    let details: Vec<&str> = item.details.iter().map(String::as_str).chain(refs).collect();
    pen.paragraph(indent, &details.join(" · "), FAINT);
}

#[cfg(test)]
mod tests;
