//! Decides where each column goes at a given width.

use super::Look;
use super::cell::width;
use super::column::{Column, Content};

pub const GUTTER: usize = 2;
/// With more columns than this under each row, records read better.
const MOST_BELOW: usize = 4;
/// Of a shortened column name, with its `…`.
const SHORTEST_NAME: usize = 3;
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
    /// The columns with one value throughout, shown once above the header.
    pub above: Vec<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Slot {
    pub column: usize,
    pub start: usize,
    pub width: usize,
    /// The room for a bar after the cell, with its gutter.
    pub bar: usize,
}

impl Slot {
    pub fn end(&self) -> usize {
        self.start + self.width
    }
}

impl Layout {
    /// The first arrangement that fits. `is_complete` says that `columns` were measured on all rows.
    pub fn plan(columns: &[Column], look: Look, is_complete: bool) -> Self {
        if look.as_records {
            return Self::Records;
        }
        let planner = Planner { columns, look };
        let Some(screen) = look.width else { return Self::Grid(planner.unwrapped()) };
        let grid = planner.side_by_side(Vec::new(), screen);
        let grid = grid.or_else(|| planner.tight(screen, is_complete)).or_else(|| planner.stacked(screen));
        grid.map_or(Self::Records, Self::Grid)
    }

    /// Whether a header written for one layout also serves the other.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Grid(one), Self::Grid(other)) => one.below == other.below,
            _ => self == other,
        }
    }
}

struct Planner<'a> {
    columns: &'a [Column],
    look: Look,
}

impl Planner<'_> {
    fn name_width(&self, index: usize) -> usize {
        if self.look.header { width(&self.columns[index].name) } else { 0 }
    }

    fn slots(&self, left_out: &[usize], width_of: impl Fn(usize, &Column) -> usize) -> Vec<Slot> {
        let kept = self.columns.iter().enumerate().filter(|(index, _)| !left_out.contains(index));
        kept.map(|(index, column)| Slot { column: index, start: 0, width: width_of(index, column).max(1), bar: 0 })
            .collect()
    }

    fn unwrapped(&self) -> Grid {
        let mut slots = self.slots(&[], |index, column| {
            let is_clipped = column.content == Content::List && self.look.is_ranking;
            let cells = if is_clipped { column.widest.min(CLIPPED_LIST_IN_A_PIPE) } else { column.padded };
            cells.max(self.name_width(index))
        });
        place(&mut slots);
        Grid { slots, ..Grid::default() }
    }

    fn side_by_side(&self, below: Vec<usize>, screen: usize) -> Option<Grid> {
        let mut slots = self.slots(&below, |index, column| column.least.max(self.name_width(index)));
        let mut spare = screen.checked_sub(place(&mut slots))?;
        if self.look.bars && self.look.is_ranking && spare >= GUTTER + NARROWEST_BAR {
            let is_count = |slot: &&mut Slot| slot.column > 0 && self.columns[slot.column].highest_count.is_some();
            if let Some(slot) = slots.iter_mut().find(is_count) {
                slot.bar = spare.min(GUTTER + (screen / 6).clamp(NARROWEST_BAR, WIDEST_BAR));
                spare -= slot.bar;
            }
        }
        self.share(&mut slots, &mut spare, |column| if column.content == Content::Link { column.widest } else { 0 });
        self.share(&mut slots, &mut spare, |column| column.usual);
        self.share(&mut slots, &mut spare, |column| column.widest);
        place(&mut slots);
        (!slots.is_empty()).then_some(Grid { slots, below, above: Vec::new() })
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

    /// Keeps a row of short cells on one line, by lifting constant columns out and shortening names.
    fn tight(&self, screen: usize, is_complete: bool) -> Option<Grid> {
        if !self.look.header || self.columns.iter().any(|column| column.content != Content::Short) {
            return None;
        }
        let is_liftable = |column: &Column| is_complete && !column.is_numeric && column.constant.is_some();
        let above: Vec<usize> = (0..self.columns.len()).filter(|&index| is_liftable(&self.columns[index])).collect();
        let mut slots =
            self.slots(&above, |index, column| column.widest.max(self.name_width(index).min(SHORTEST_NAME)));
        let mut spare = screen.checked_sub(place(&mut slots))?;
        // The narrowest first, so that as many names as possible stay recognisable.
        while spare > 0
            && let Some(slot) =
                slots.iter_mut().filter(|slot| slot.width < self.name_width(slot.column)).min_by_key(|slot| slot.width)
        {
            slot.width += 1;
            spare -= 1;
        }
        place(&mut slots);
        (!slots.is_empty()).then_some(Grid { slots, below: Vec::new(), above })
    }

    /// Moves long columns under the row until the others fit: sparse ones, links, prose, then lists, the widest first.
    fn stacked(&self, screen: usize) -> Option<Grid> {
        let of = |content| {
            let mut found: Vec<usize> =
                (0..self.columns.len()).filter(|&at| self.columns[at].content == content).collect();
            found.sort_by_key(|&index| std::cmp::Reverse(self.columns[index].usual));
            found
        };
        let mut movable = [Content::Link, Content::Prose, Content::List].map(of).concat();
        movable.sort_by_key(|&index| !self.columns[index].is_sparse);
        (1..=movable.len().min(MOST_BELOW)).find_map(|count| {
            let mut below = movable[..count].to_vec();
            below.sort_unstable();
            self.side_by_side(below, screen)
        })
    }
}

/// Sets where each slot starts, and gives the width of them all.
fn place(slots: &mut [Slot]) -> usize {
    let mut start = 0;
    for slot in slots {
        slot.start = start;
        start = slot.end() + slot.bar + GUTTER;
    }
    start.saturating_sub(GUTTER)
}
