//! Turns the header and each row into lines, as the table's grid says.

use std::borrow::Cow;

use itertools::Itertools;

use super::Table;
use super::layout::{Column, GUTTER, Grid, HOOK, Slot};
use super::pen::{BAR, FAINT, NAME, PLAIN, Pen, clip_list, wrap};
use crate::output::cell::{Cell, Content, SHORT, width};

const INDENT: usize = 4;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

impl Table {
    pub fn row(&self, pen: &mut Pen, cells: &[Cell], is_first: bool) {
        if !is_first && self.grid.as_ref().is_none_or(|grid| self.has_tall_rows(grid)) {
            pen.end_line();
        }
        let Some(grid) = &self.grid else { return self.record(pen, cells) };
        self.side_by_side(pen, grid, cells);
        self.below(pen, grid, cells);
    }

    /// Such rows need a blank line between them.
    fn has_tall_rows(&self, grid: &Grid) -> bool {
        let wraps = |slot: &Slot| self.columns[slot.column].usual > slot.width && !self.is_clipped(slot.column);
        !grid.below.is_empty() || self.look.width.is_some() && grid.slots.iter().any(wraps)
    }

    fn text_of<'a>(&self, cells: &'a [Cell], index: usize, room: usize) -> Cow<'a, str> {
        if self.is_clipped(index) { clip_list(&cells[index].text, room).into() } else { (&cells[index].text).into() }
    }

    fn side_by_side(&self, pen: &mut Pen, grid: &Grid, cells: &[Cell]) {
        let lines_of = |slot: &Slot| {
            let room = self.look.width.map_or(usize::MAX, |_| slot.width);
            wrap(&self.text_of(cells, slot.column, slot.width), room, pen.screen)
        };
        let wrapped: Vec<Vec<String>> = grid.slots.iter().map(lines_of).collect();
        for depth in 0..wrapped.iter().map(Vec::len).max().unwrap_or(0).max(1) {
            let mut too_wide = Vec::new();
            for (slot, lines) in grid.slots.iter().zip(&wrapped) {
                let (Some(text), number) = (lines.get(depth), cells[slot.column].number) else { continue };
                match slot.width.checked_sub(width(text)) {
                    None if self.look.width.is_some() => too_wide.push((slot.start, &lines[depth..=depth])),
                    Some(slack) if number.is_some() => pen.put(slot.start + slack, grid.gutter, text, PLAIN),
                    _ => pen.put(slot.start, grid.gutter, text, PLAIN),
                }
                if depth == 0 && slot.bar > 0 {
                    let bar = bar(number, self.columns[slot.column].highest_count, slot.bar - GUTTER);
                    pen.put(slot.end() + GUTTER, GUTTER, &bar, BAR);
                }
            }
            if pen.filled > 0 || too_wide.is_empty() {
                pen.end_line();
            }
            too_wide.into_iter().for_each(|(start, line)| pen.lines(start, line, PLAIN));
        }
    }

    /// Links line up under the prose that they belong to, where that has stayed in the row.
    fn indent_below(&self, pen: &Pen, grid: &Grid) -> usize {
        let fits_under = |slot: &Slot, column: &Column| {
            is_aside(column) || column.content == Content::Link && column.least <= pen.room_after(slot.start)
        };
        let mut prose = grid.slots.iter().filter(|slot| self.columns[slot.column].content == Content::Prose);
        let slot = prose.find(|slot| grid.below.iter().all(|&index| fits_under(slot, &self.columns[index])));
        slot.map_or(INDENT.min(pen.screen / 8), |slot| slot.start)
    }

    fn below(&self, pen: &mut Pen, grid: &Grid, cells: &[Cell]) {
        let indent = self.indent_below(pen, grid);
        for &index in grid.below.iter().filter(|&&index| !cells[index].text.is_empty()) {
            let column = &self.columns[index];
            // The header is enough to tell one text from one link.
            let is_like = |other: &Column| other.content == column.content && !is_aside(other);
            if is_aside(column) || grid.below.iter().any(|&other| other != index && is_like(&self.columns[other])) {
                let start = indent + width(&column.name) + 2;
                pen.labelled(&column.name, indent, start, &self.text_of(cells, index, pen.room_after(start)));
            } else {
                let style = if column.content == Content::Link { FAINT } else { PLAIN };
                pen.paragraph(indent, &self.text_of(cells, index, pen.room_after(indent)), style);
            }
        }
    }

    fn record(&self, pen: &mut Pen, cells: &[Cell]) {
        let longest_name = self.columns.iter().map(|column| width(&column.name)).filter(|&name| name <= SHORT).max();
        let indent = (longest_name.unwrap_or(0) + 2).min(pen.screen / 2);
        for (index, column) in self.columns.iter().enumerate() {
            if !self.is_figures || !cells[index].text.is_empty() {
                pen.labelled(&column.name, 0, indent, &self.text_of(cells, index, pen.room_after(indent)));
            }
        }
    }

    pub fn header(&self, pen: &mut Pen, has_rows: bool) {
        match &self.grid {
            Some(grid) if self.look.header => {
                self.constant_columns(pen, grid);
                self.raised_names(pen, grid);
                self.names_and_rule(pen, grid);
            }
            None if self.look.header && !has_rows => pen.paragraph(0, &self.names(0..self.columns.len()), NAME),
            _ => {}
        }
    }

    fn constant_columns(&self, pen: &mut Pen, grid: &Grid) {
        let mut empty = Vec::new();
        for (index, column) in grid.above.iter().map(|&index| (index, &self.columns[index])) {
            match column.constant.as_deref().unwrap_or_default() {
                "" => empty.push(index),
                text => pen.labelled(&column.name, 0, width(&column.name) + 2, text),
            }
        }
        if !empty.is_empty() {
            pen.paragraph(0, &format!("empty: {}", self.names(empty)), FAINT);
        }
        if !grid.above.is_empty() {
            pen.end_line();
        }
    }

    /// Each ends over its column, one line above any name that it would run into.
    fn raised_names(&self, pen: &mut Pen, grid: &Grid) {
        let start_of = |slot: &Slot| slot.end() - width(HOOK) - width(&self.columns[slot.column].name);
        let mut raised: Vec<(&Slot, usize)> = Vec::new();
        for slot in grid.slots.iter().filter(|slot| slot.is_raised) {
            let in_the_way = raised.iter().filter(|(other, _)| other.end() >= start_of(slot));
            raised.push((slot, in_the_way.map(|(_, level)| level + 1).max().unwrap_or(1)));
        }
        for level in (1..=raised.iter().map(|&(_, level)| level).max().unwrap_or(0)).rev() {
            for &(slot, own_level) in &raised {
                if own_level == level {
                    pen.put(start_of(slot), 0, &self.columns[slot.column].name, NAME);
                    pen.put(slot.end() - width(HOOK), 0, HOOK, FAINT);
                } else if own_level > level {
                    pen.put(slot.end() - 1, 0, "│", FAINT);
                }
            }
            pen.end_line();
        }
    }

    fn names_and_rule(&self, pen: &mut Pen, grid: &Grid) {
        for slot in &grid.slots {
            let column = &self.columns[slot.column];
            let (name, style) = if slot.is_raised { ("│", FAINT) } else { (column.name.as_str(), NAME) };
            let is_right = column.is_numeric || slot.is_raised;
            let start = if is_right { slot.end().saturating_sub(width(name)) } else { slot.start };
            pen.put(start, grid.gutter, name, style);
        }
        pen.end_line();
        pen.paragraph(self.indent_below(pen, grid), &self.names(grid.below.clone()), NAME);
        grid.slots.iter().for_each(|slot| pen.put(slot.start, grid.gutter, &"─".repeat(slot.width + slot.bar), FAINT));
        pen.end_line();
    }

    fn names(&self, indexes: impl IntoIterator<Item = usize>) -> String {
        indexes.into_iter().map(|index| self.columns[index].name.as_str()).join(", ")
    }
}

/// Rare enough under a row that it needs its name.
fn is_aside(column: &Column) -> bool {
    column.is_sparse && column.content != Content::Link
}

/// Any count above zero gets at least a sliver.
fn bar(count: Option<f64>, highest: Option<f64>, room: usize) -> String {
    let (Some(count @ 1.0..), Some(highest @ 1.0..)) = (count, highest) else { return String::new() };
    let eighths = (((count / highest).min(1.0) * (room * 8) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
