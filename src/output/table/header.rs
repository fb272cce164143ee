//! What stands above the rows: the columns that need saying only once, and the names of the others.

use itertools::Itertools;

use super::Table;
use super::layout::{Grid, HOOK, Slot};
use super::pen::{FAINT, NAME, Pen};
use crate::output::cell::width;

impl Table {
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
