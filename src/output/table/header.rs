//! What stands above the rows: the columns that need saying only once, and the names of the others.

use super::draw::Pen;
use super::layout::{Grid, HOOK, Layout, Slot};
use super::line::{FAINT, NAME};
use super::wrap::wrap;
use crate::output::cell::width;

impl Pen<'_> {
    pub fn header(&mut self, layout: &Layout, has_rows: bool) {
        match layout {
            _ if !self.look.header => {}
            Layout::Grid(grid) => {
                self.lifted_columns(grid);
                self.raised_names(grid);
                self.names_and_rule(grid);
            }
            Layout::Records if has_rows => {}
            Layout::Records => self.names(0..self.columns.len(), 0),
        }
    }

    fn lifted_columns(&mut self, grid: &Grid) {
        let columns = self.columns;
        let mut empty = Vec::new();
        for column in grid.above.iter().map(|&index| &columns[index]) {
            match column.constant.as_deref().unwrap_or_default() {
                "" => empty.push(column.name.as_str()),
                text => {
                    let indent = width(&column.name) + 2;
                    self.labelled(&column.name, 0, indent, &wrap(text, self.room_after(indent), self.screen()));
                }
            }
        }
        if !empty.is_empty() {
            self.paragraph(0, &format!("empty: {}", empty.join(", ")), FAINT);
        }
        if !grid.above.is_empty() {
            self.blank_line();
        }
    }

    /// Each ends over its column, one line above any name that it would run into.
    fn raised_names(&mut self, grid: &Grid) {
        let start_of = |slot: &Slot| slot.end() - width(HOOK) - width(&self.columns[slot.column].name);
        let mut raised: Vec<(&Slot, usize)> = Vec::new();
        for slot in grid.slots.iter().filter(|slot| slot.is_raised) {
            let in_the_way = raised.iter().filter(|(other, _)| other.end() >= start_of(slot));
            raised.push((slot, in_the_way.map(|(_, level)| level + 1).max().unwrap_or(1)));
        }
        for level in (1..=raised.iter().map(|&(_, level)| level).max().unwrap_or(0)).rev() {
            let mut line = self.line();
            for &(slot, own_level) in raised.iter().filter(|(_, own_level)| *own_level >= level) {
                if own_level == level {
                    line.put(start_of(slot), 0, &self.columns[slot.column].name, NAME);
                    line.put(slot.end() - width(HOOK), 0, HOOK, FAINT);
                } else {
                    line.put(slot.end() - 1, 0, "│", FAINT);
                }
            }
            line.end_in(&mut self.page);
        }
    }

    fn names_and_rule(&mut self, grid: &Grid) {
        let (mut names, mut rule) = (self.line(), self.line());
        for slot in &grid.slots {
            let column = &self.columns[slot.column];
            let (name, style) = if slot.is_raised { ("│", FAINT) } else { (column.name.as_str(), NAME) };
            let start =
                if column.is_numeric || slot.is_raised { slot.end().saturating_sub(width(name)) } else { slot.start };
            names.put(start, grid.gutter, name, style);
            rule.put(slot.start, grid.gutter, &"─".repeat(slot.width + slot.bar), FAINT);
        }
        names.end_in(&mut self.page);
        self.names(grid.below.iter().copied(), self.indent_below(grid));
        rule.end_in(&mut self.page);
    }

    fn names(&mut self, indexes: impl Iterator<Item = usize>, indent: usize) {
        let names: Vec<&str> = indexes.map(|index| self.columns[index].name.as_str()).collect();
        self.paragraph(indent, &names.join(", "), NAME);
    }
}
