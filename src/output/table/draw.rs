//! Turns rows into lines, as a layout says.

use std::io::{self, Write};

use anstyle::Style;

use super::Look;
use super::column::{Column, Content, SHORT};
use super::layout::{GUTTER, Grid, Layout, Slot};
use super::line::{BAR, FAINT, Line, NAME, PLAIN};
use super::wrap::{clip_list, wrap};
use crate::output::cell::{Cell, width};
use crate::output::presentation::Form;
use crate::output::printable;

const INDENT: usize = 4;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub struct Pen<'a> {
    pub columns: &'a [Column],
    pub look: Look,
    pub page: String,
}

impl<'a> Pen<'a> {
    pub fn new(columns: &'a [Column], look: Look) -> Self {
        Self { columns, look, page: String::new() }
    }

    /// Writes out what has been drawn.
    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(std::mem::take(&mut self.page).as_bytes())
    }

    pub fn blank_line(&mut self) {
        self.page.push('\n');
    }

    pub fn paragraph(&mut self, indent: usize, text: &str, style: Style) {
        wrap(&printable(text), self.room_after(indent), self.screen())
            .iter()
            .for_each(|line| self.alone(indent, line, style));
    }

    pub fn row(&mut self, layout: &Layout, cells: &[Cell], is_first: bool) {
        if !is_first && self.has_tall_rows(layout) {
            self.blank_line();
        }
        match layout {
            Layout::Grid(grid) => {
                self.side_by_side(grid, cells);
                self.below(grid, cells);
            }
            Layout::Records => self.record(cells),
        }
    }

    pub fn screen(&self) -> usize {
        self.look.width.unwrap_or(usize::MAX)
    }

    pub fn line(&self) -> Line {
        Line::new(self.look.colour)
    }

    fn is_clipped(&self, index: usize) -> bool {
        self.columns[index].content == Content::List && self.look.is_ranking()
    }

    /// Such rows need a blank line between them.
    fn has_tall_rows(&self, layout: &Layout) -> bool {
        let Layout::Grid(grid) = layout else { return true };
        let wraps = |slot: &Slot| self.columns[slot.column].usual > slot.width && !self.is_clipped(slot.column);
        !grid.below.is_empty() || self.look.width.is_some() && grid.slots.iter().any(wraps)
    }

    fn lines_of(&self, index: usize, cell: &Cell, room: usize) -> Vec<String> {
        let wrap_at = if self.look.width.is_some() { room } else { usize::MAX };
        if self.is_clipped(index) {
            return wrap(&clip_list(&cell.text, room), wrap_at, self.screen());
        }
        wrap(&cell.text, wrap_at, self.screen())
    }

    fn side_by_side(&mut self, grid: &Grid, cells: &[Cell]) {
        let wrapped: Vec<Vec<String>> =
            grid.slots.iter().map(|slot| self.lines_of(slot.column, &cells[slot.column], slot.width)).collect();
        for depth in 0..wrapped.iter().map(Vec::len).max().unwrap_or(0).max(1) {
            let mut line = self.line();
            let mut too_wide = Vec::new();
            for (slot, lines) in grid.slots.iter().zip(&wrapped) {
                let Some(text) = lines.get(depth) else { continue };
                let cell = &cells[slot.column];
                match slot.width.checked_sub(width(text)) {
                    None if self.look.width.is_some() => too_wide.push((slot.start, text)),
                    Some(slack) if cell.number.is_some() => line.put(slot.start + slack, grid.gutter, text, PLAIN),
                    _ => line.put(slot.start, grid.gutter, text, PLAIN),
                }
                if depth == 0 && slot.bar > 0 {
                    let bar = bar(cell.number, self.columns[slot.column].highest_count, slot.bar - GUTTER);
                    line.put(slot.end() + GUTTER, GUTTER, &bar, BAR);
                }
            }
            if !line.is_empty() || too_wide.is_empty() {
                line.end_in(&mut self.page);
            }
            for (start, text) in too_wide {
                self.alone(start, text, PLAIN);
            }
        }
    }

    /// Links line up under the prose that they belong to, where that has stayed in the row.
    pub fn indent_below(&self, grid: &Grid) -> usize {
        let fits = |slot: &&Slot| {
            let is_fitting_link =
                |column: &Column| column.content == Content::Link && column.least <= self.room_after(slot.start);
            self.columns[slot.column].content == Content::Prose
                && grid
                    .below
                    .iter()
                    .map(|&index| &self.columns[index])
                    .all(|column| is_fitting_link(column) || is_aside(column))
        };
        grid.slots.iter().find(fits).map_or(INDENT.min(self.screen() / 8), |slot| slot.start)
    }

    fn below(&mut self, grid: &Grid, cells: &[Cell]) {
        let columns = self.columns;
        let indent = self.indent_below(grid);
        for &index in grid.below.iter().filter(|&&index| !cells[index].text.is_empty()) {
            let column = &columns[index];
            // The header is enough to tell one text from one link.
            let is_like = |other: &Column| other.content == column.content && !is_aside(other);
            if is_aside(column) || grid.below.iter().any(|&other| other != index && is_like(&columns[other])) {
                let value_start = indent + width(&column.name) + 2;
                let lines = self.lines_of(index, &cells[index], self.room_after(value_start));
                self.labelled(&column.name, indent, value_start, &lines);
            } else {
                for text in self.lines_of(index, &cells[index], self.room_after(indent)) {
                    self.alone(indent, &text, if column.content == Content::Link { FAINT } else { PLAIN });
                }
            }
        }
    }

    fn record(&mut self, cells: &[Cell]) {
        let columns = self.columns;
        let longest_name = columns.iter().map(|column| width(&column.name)).filter(|&name| name <= SHORT).max();
        let indent = (longest_name.unwrap_or(0) + 2).min(self.screen() / 2);
        for (index, (column, cell)) in columns.iter().zip(cells).enumerate() {
            if self.look.form == Some(Form::Figures) && cell.text.is_empty() {
                continue;
            }
            let lines = self.lines_of(index, cell, self.room_after(indent));
            self.labelled(&column.name, 0, indent, &lines);
        }
    }

    pub fn room_after(&self, indent: usize) -> usize {
        self.screen().saturating_sub(indent).max(1)
    }

    /// `name: value`, with the value on the next line if it does not fit beside the name.
    pub fn labelled(&mut self, name: &str, start: usize, value_start: usize, lines: &[String]) {
        let label = format!("{name}:");
        let mut rest = lines;
        match lines.split_first() {
            Some((first, others))
                if start + width(&label) < value_start && value_start + width(first) <= self.screen() =>
            {
                let mut line = self.line();
                line.put(start, 1, &label, NAME);
                line.put(value_start, 1, first, PLAIN);
                line.end_in(&mut self.page);
                rest = others;
            }
            _ => self.paragraph(start, &label, NAME),
        }
        rest.iter().for_each(|text| self.alone(value_start, text, PLAIN));
    }

    /// Text on a line of its own, moved left as far as it takes to stay on the screen.
    pub fn alone(&mut self, start: usize, text: &str, style: Style) {
        let mut line = self.line();
        line.put(start.min(self.screen().saturating_sub(width(text))), 0, text, style);
        line.end_in(&mut self.page);
    }
}

/// Rare enough under a row that it needs its name.
fn is_aside(column: &Column) -> bool {
    column.is_sparse && column.content != Content::Link
}

/// Any count above zero gets at least a sliver.
fn bar(count: Option<f64>, highest: Option<f64>, room: usize) -> String {
    let (Some(count @ 1.0..), Some(highest @ 1.0..)) = (count, highest) else { return String::new() };
    let share = (count / highest).min(1.0);
    let eighths = ((share * (room * 8) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
