//! Decides where each column goes at a given width.

use super::Look;
use super::column::{Column, Content};
use crate::output::cell::width;
use crate::output::presentation::Form;

pub const GUTTER: usize = 2;
/// With more columns than this under each row, records read better.
const MOST_BELOW: usize = 4;
/// Leads from a raised name down to its column.
pub const HOOK: &str = " ┐";
/// With more raised names than this, a single row reads better as a record.
const MOST_RAISED_OVER_ONE_ROW: usize = 4;
const NARROWEST_BAR: usize = 8;
const WIDEST_BAR: usize = 24;
const CLIPPED_LIST_IN_A_PIPE: usize = 60;

#[derive(Debug, PartialEq)]
pub enum Layout {
    Grid(Grid),
    /// A `name: value` line for each cell.
    Records,
}

#[derive(Debug, Default, PartialEq)]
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

#[derive(Debug, Default, PartialEq)]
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

impl Layout {
    /// The first arrangement that fits.
    pub fn plan(columns: &[Column], look: Look) -> Self {
        if look.form == Some(Form::Figures) {
            return Self::Records;
        }
        let mut planner = Planner { columns, look, above: Vec::new() };
        let Some(screen) = look.width else { return Self::Grid(planner.unwrapped()) };
        planner.above = planner.liftable(screen);
        let stackings = planner.stackings();
        let raised = |below: &[usize]| {
            [GUTTER, 1].into_iter().find_map(|gutter| planner.with_raised_names(below, gutter, screen))
        };
        let grid = planner.side_by_side(&[], screen);
        let grid = grid.or_else(|| stackings.iter().find_map(|below| planner.side_by_side(below, screen)));
        grid.or_else(|| raised(stackings.last().map_or(&[], Vec::as_slice))).map_or(Self::Records, Self::Grid)
    }

    /// For a table of one row, whose header should not be taller than a record.
    pub fn or_record(self) -> Self {
        match &self {
            Self::Grid(grid) if grid.slots.iter().filter(|slot| slot.is_raised).count() > MOST_RAISED_OVER_ONE_ROW => {
                Self::Records
            }
            _ => self,
        }
    }

    /// Whether a header written for one layout also serves the other.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Grid(one), Self::Grid(other)) => {
                let is_raised = |grid: &Grid| grid.slots.iter().map(|slot| slot.is_raised).collect::<Vec<_>>();
                (&one.below, &one.above, is_raised(one)) == (&other.below, &other.above, is_raised(other))
            }
            _ => self == other,
        }
    }
}

struct Planner<'a> {
    columns: &'a [Column],
    look: Look,
    above: Vec<usize>,
}

impl Planner<'_> {
    fn name_width(&self, index: usize) -> usize {
        if self.look.header { width(&self.columns[index].name) } else { 0 }
    }

    fn slots(&self, below: &[usize], width_of: impl Fn(usize, &Column) -> usize) -> Vec<Slot> {
        let kept =
            self.columns.iter().enumerate().filter(|(index, _)| !below.contains(index) && !self.above.contains(index));
        kept.map(|(index, column)| Slot { column: index, width: width_of(index, column).max(1), ..Slot::default() })
            .collect()
    }

    fn grid(&self, mut slots: Vec<Slot>, below: &[usize], gutter: usize) -> Grid {
        place(&mut slots, gutter);
        Grid { slots, below: below.to_vec(), above: self.above.clone(), gutter }
    }

    /// The columns that tell no row from another, if the screen has no room to spare for them.
    fn liftable(&self, screen: usize) -> Vec<usize> {
        let mut whole = self.slots(&[], |index, column| column.widest.max(self.name_width(index)));
        // Ranks and counts are what a ranking is read for, even where all are tied.
        let is_dull = |column: &Column| column.constant.is_some() && !(self.look.is_ranking() && column.is_numeric);
        let dull: Vec<usize> = (0..self.columns.len()).filter(|&index| is_dull(&self.columns[index])).collect();
        let is_needed = self.look.header && place(&mut whole, GUTTER) > screen && dull.len() < self.columns.len();
        if is_needed { dull } else { Vec::new() }
    }

    fn unwrapped(&self) -> Grid {
        let slots = self.slots(&[], |index, column| {
            let is_clipped = column.content == Content::List && self.look.is_ranking();
            let cells = if is_clipped { column.widest.min(CLIPPED_LIST_IN_A_PIPE) } else { column.padded };
            cells.max(self.name_width(index))
        });
        self.grid(slots, &[], GUTTER)
    }

    fn side_by_side(&self, below: &[usize], screen: usize) -> Option<Grid> {
        let mut slots = self.slots(below, |index, column| column.least.max(self.name_width(index)));
        let mut spare = screen.checked_sub(place(&mut slots, GUTTER))?;
        if self.look.bars && self.look.is_ranking() && spare >= GUTTER + NARROWEST_BAR {
            let is_count = |slot: &&mut Slot| slot.column > 0 && self.columns[slot.column].highest_count.is_some();
            if let Some(slot) = slots.iter_mut().find(is_count) {
                slot.bar = spare.min(GUTTER + (screen / 6).clamp(NARROWEST_BAR, WIDEST_BAR));
                spare -= slot.bar;
            }
        }
        self.share(&mut slots, &mut spare, |column| if column.content == Content::Link { column.widest } else { 0 });
        self.share(&mut slots, &mut spare, |column| column.usual);
        self.share(&mut slots, &mut spare, |column| column.widest);
        (!slots.is_empty()).then(|| self.grid(slots, below, GUTTER))
    }

    /// Hands out spare width in turns until each slot has what it wants. Prose gains most from it.
    fn share(&self, slots: &mut [Slot], spare: &mut usize, wanted: impl Fn(&Column) -> usize) {
        loop {
            let before = *spare;
            for slot in slots.iter_mut() {
                let column = &self.columns[slot.column];
                let turn = if column.content == Content::Prose { 6 } else { 1 };
                let gain = wanted(column).saturating_sub(slot.width).min(turn).min(*spare);
                slot.width += gain;
                *spare -= gain;
            }
            if *spare == before {
                return;
            }
        }
    }

    /// Narrows columns to their cells until the row fits, first those whose names waste most.
    fn with_raised_names(&self, below: &[usize], gutter: usize, screen: usize) -> Option<Grid> {
        let mut slots = self.slots(below, |index, column| column.least.max(self.name_width(index)));
        let cells = |slot: &Slot| self.columns[slot.column].least.max(1);
        while place(&mut slots, gutter) > screen {
            // A raised name reaches to the left, where the first column has no room.
            let wasteful = slots.iter_mut().skip(1).filter(|slot| slot.width > cells(slot));
            let slot = wasteful.max_by_key(|slot| slot.width - cells(slot))?;
            (slot.width, slot.is_raised) = (cells(slot), true);
        }
        let has_room = |slot: &Slot| !slot.is_raised || self.name_width(slot.column) + width(HOOK) <= slot.end();
        (!slots.is_empty() && slots.iter().all(has_room)).then(|| self.grid(slots, below, gutter))
    }

    /// Ever more long columns to move under the row: sparse ones, links, prose, then lists, the widest first.
    fn stackings(&self) -> Vec<Vec<usize>> {
        let of = |content| {
            let mut found: Vec<usize> = (0..self.columns.len())
                .filter(|&at| self.columns[at].content == content && !self.above.contains(&at))
                .collect();
            found.sort_by_key(|&index| std::cmp::Reverse(self.columns[index].usual));
            found
        };
        let mut movable = [Content::Link, Content::Prose, Content::List].map(of).concat();
        movable.sort_by_key(|&index| !self.columns[index].is_sparse);
        let stackings = (1..=movable.len().min(MOST_BELOW)).map(|count| {
            let mut below = movable[..count].to_vec();
            below.sort_unstable();
            below
        });
        stackings.collect()
    }
}

/// Sets where each slot starts, and gives the width of them all.
fn place(slots: &mut [Slot], gutter: usize) -> usize {
    let mut start = 0;
    for slot in slots {
        slot.start = start;
        start = slot.end() + slot.bar + gutter;
    }
    start.saturating_sub(gutter)
}
