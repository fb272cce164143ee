//! Decides where each column goes at a given width.

use std::cmp::Reverse;

use super::Table;
use super::column::Column;
use crate::output::cell::{Content, width};

pub const GUTTER: usize = 2;
/// With more columns than this under each row, records read better.
const MOST_BELOW: usize = 4;
/// Leads from a raised name down to its column.
pub const HOOK: &str = " ┐";
const NARROWEST_BAR: usize = 8;
const WIDEST_BAR: usize = 24;
const CLIPPED_LIST_IN_A_PIPE: usize = 60;

pub struct Grid {
    /// The columns that stand side by side.
    pub slots: Vec<Slot>,
    /// The columns that have lines of their own under each row.
    pub below: Vec<usize>,
    /// The columns that are empty or have one value throughout, which is said once above the header.
    pub above: Vec<usize>,
    /// The space between two slots.
    pub gutter: usize,
}

#[derive(Default)]
pub struct Slot {
    pub column: usize,
    pub start: usize,
    pub width: usize,
    /// The room for a bar after the cell, with its gutter.
    pub bar: usize,
    /// Whether the column's name stands on a line above the other names, since it is wider than the slot.
    pub is_raised: bool,
}

impl Slot {
    pub fn end(&self) -> usize {
        self.start + self.width
    }
}

impl Grid {
    /// Sets where each slot starts, and gives the width of them all.
    fn place(&mut self) -> usize {
        let mut start = 0;
        for slot in &mut self.slots {
            slot.start = start;
            start = slot.end() + slot.bar + self.gutter;
        }
        start.saturating_sub(self.gutter)
    }

    pub fn raised(&self) -> Vec<usize> {
        self.slots.iter().filter(|slot| slot.is_raised).map(|slot| slot.column).collect()
    }

    /// A header that is written for one grid also serves another of the same shape.
    pub fn shape(&self) -> [Vec<usize>; 3] {
        [self.above.clone(), self.below.clone(), self.raised()]
    }
}

impl Table {
    /// The first arrangement that fits, if any does.
    pub fn plan(&self) -> Option<Grid> {
        let screen = match self.look.width {
            _ if self.is_figures => return None,
            Some(screen) => screen,
            None => return Some(self.arranged(&[], &[], |index| self.unwrapped_width(index))),
        };
        let (above, all) = (self.constant_if_tight(screen), 0..self.columns.len());
        // Long columns move under the row one by one: sparse ones, links, prose, then lists, the widest first.
        let mut long =
            Vec::from_iter(all.filter(|at| self.columns[*at].content != Content::Short && !above.contains(at)));
        long.sort_by_key(|&at| {
            (!self.columns[at].is_sparse, self.columns[at].content, Reverse(self.columns[at].usual))
        });
        long.truncate(MOST_BELOW);
        let narrowest = |below: &[usize]| self.arranged(&above, below, |index| self.columns[index].least);
        let grid = (0..=long.len()).find_map(|count| self.widened(narrowest(&long[..count]), screen));
        let with_raised_names = |gutter| self.with_raised_names(Grid { gutter, ..narrowest(&long) }, screen);
        grid.or_else(|| [GUTTER, 1].into_iter().find_map(with_raised_names)).filter(|grid| !grid.slots.is_empty())
    }

    pub fn is_clipped(&self, index: usize) -> bool {
        self.columns[index].content == Content::List && self.is_ranking
    }

    fn unwrapped_width(&self, index: usize) -> usize {
        let column = &self.columns[index];
        if self.is_clipped(index) { column.widest.min(CLIPPED_LIST_IN_A_PIPE) } else { column.padded }
    }

    fn name_width(&self, index: usize) -> usize {
        if self.look.header { width(&self.columns[index].name) } else { 0 }
    }

    /// Each slot has room for its name and for `cell_width`.
    fn arranged(&self, above: &[usize], below: &[usize], cell_width: impl Fn(usize) -> usize) -> Grid {
        let kept = (0..self.columns.len()).filter(|index| !below.contains(index) && !above.contains(index));
        let slot =
            |column| Slot { column, width: cell_width(column).max(self.name_width(column)).max(1), ..Slot::default() };
        let mut grid =
            Grid { slots: kept.map(slot).collect(), below: below.into(), above: above.into(), gutter: GUTTER };
        grid.below.sort_unstable();
        grid.place();
        grid
    }

    /// The columns that tell no row from another, if the screen has no room to spare for them.
    fn constant_if_tight(&self, screen: usize) -> Vec<usize> {
        let is_tight = self.arranged(&[], &[], |index| self.columns[index].widest).place() > screen;
        // Ranks and counts are what a ranking is read for, even where all are tied.
        let is_dull = |column: &Column| column.constant.is_some() && !(self.is_ranking && column.is_numeric);
        let dull: Vec<usize> = (0..self.columns.len()).filter(|&index| is_dull(&self.columns[index])).collect();
        if self.look.header && is_tight && dull.len() < self.columns.len() { dull } else { Vec::new() }
    }

    /// Hands out the spare width: to a ranking's bar, to links, to the usual cells, and then to the widest.
    fn widened(&self, mut grid: Grid, screen: usize) -> Option<Grid> {
        let mut spare = screen.checked_sub(grid.place())?;
        let is_count = |slot: &&mut Slot| slot.column > 0 && self.columns[slot.column].highest_count.is_some();
        let has_bar = self.look.bars && self.is_ranking && spare >= GUTTER + NARROWEST_BAR;
        if let Some(slot) = grid.slots.iter_mut().find(is_count).filter(|_| has_bar) {
            slot.bar = spare.min(GUTTER + (screen / 6).clamp(NARROWEST_BAR, WIDEST_BAR));
            spare -= slot.bar;
        }
        let whole_link: fn(&Column) -> usize = |column| if column.content == Content::Link { column.widest } else { 0 };
        for wanted in [whole_link, |column| column.usual, |column| column.widest] {
            let lack = |slot: &Slot| wanted(&self.columns[slot.column]).saturating_sub(slot.width);
            while spare > 0 && grid.slots.iter().any(|slot| lack(slot) > 0) {
                for slot in &mut grid.slots {
                    // Prose gains most from it.
                    let share = if self.columns[slot.column].content == Content::Prose { 6 } else { 1 };
                    let gain = lack(slot).min(share).min(spare);
                    (slot.width, spare) = (slot.width + gain, spare - gain);
                }
            }
        }
        grid.place();
        Some(grid)
    }

    /// Narrows columns to their cells until the row fits, first those whose names waste most.
    fn with_raised_names(&self, mut grid: Grid, screen: usize) -> Option<Grid> {
        let cells = |slot: &Slot| self.columns[slot.column].least.max(1);
        while grid.place() > screen {
            // A raised name reaches to the left, where the first column has no room.
            let wasteful = grid.slots.iter_mut().skip(1).filter(|slot| slot.width > cells(slot));
            let slot = wasteful.max_by_key(|slot| slot.width - cells(slot))?;
            (slot.width, slot.is_raised) = (cells(slot), true);
        }
        let has_room = |slot: &Slot| !slot.is_raised || self.name_width(slot.column) + width(HOOK) <= slot.end();
        grid.slots.iter().all(has_room).then_some(grid)
    }
}
