//! Decides where each column goes at a given width, by what the first rows say about it.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Table;
use super::pen::words;
use crate::output::cell::{Cell, Content, SHORT, width};

pub const GUTTER: usize = 2;
/// With more columns than this under each row, records read better.
const MOST_BELOW: usize = 4;
/// Leads from a raised name down to its column.
pub const HOOK: &str = " ┐";
const NARROWEST_BAR: usize = 8;
const WIDEST_BAR: usize = 24;
const CLIPPED_LIST_IN_A_PIPE: usize = 60;

const READABLE_PROSE: usize = 44;
const READABLE_LIST: usize = 20;
/// Without a width to fit, longer cells stick out, so that they do not pad all the others.
const WIDEST_PADDING: usize = 64;
const SPARSE_ONE_IN: usize = 4;

/// What the first rows say about a column.
pub struct Column {
    pub name: String,
    pub content: Content,
    pub is_numeric: bool,
    /// Wide, and empty in most rows, so that it would waste its room.
    pub is_sparse: bool,
    /// The width of the widest cell.
    widest: usize,
    /// The width that nine cells in ten keep to.
    pub usual: usize,
    /// The least width at which the cells read well.
    pub least: usize,
    /// The width to pad to when nothing is wrapped.
    padded: usize,
    /// The text of all cells, if they are empty, or several and the same.
    pub constant: Option<String>,
    /// The highest value, if all are whole numbers.
    pub highest_count: Option<f64>,
}

impl Column {
    pub fn measure(name: &str, cells: &[&Cell]) -> Self {
        let filled: Vec<&Cell> = cells.iter().copied().filter(|cell| !cell.text.is_empty()).collect();
        let widths = || filled.iter().map(|cell| cell.width);
        let (widest, usual) = (widths().max().unwrap_or(0), percentile(widths(), 90));
        let content = Content::of(filled.iter().copied());
        let long_word = || percentile(filled.iter().map(|cell| longest_word(cell)), 95).min(READABLE_PROSE);
        let least = match content {
            Content::Short => widest,
            Content::Link => percentile(widths(), 95),
            Content::List => READABLE_LIST.max(long_word()),
            Content::Prose => usual.clamp(SHORT, READABLE_PROSE).max(long_word()),
        };
        let is_constant = (cells.len() > 1 || filled.is_empty()) && cells.iter().map(|cell| &cell.text).all_equal();
        let counts: Option<Vec<f64>> = filled.iter().map(|cell| cell.number.filter(|it| it.fract() == 0.0)).collect();
        Self {
            name: name.to_string(),
            content,
            is_numeric: !filled.is_empty() && filled.iter().all(|cell| cell.number.is_some()),
            is_sparse: content != Content::Short && filled.len() * SPARSE_ONE_IN < cells.len(),
            widest,
            usual,
            least,
            padded: widths().filter(|&width| width <= WIDEST_PADDING).max().unwrap_or(widest.min(WIDEST_PADDING)),
            constant: cells.first().filter(|_| is_constant).map(|cell| cell.text.clone()),
            highest_count: counts.and_then(|counts| counts.into_iter().reduce(f64::max)),
        }
    }

    /// Takes in a later cell, such as an id that has gained a digit. Says whether anything changed.
    pub fn make_room_for(&mut self, cell: &Cell) -> bool {
        let was_constant = self.constant.take_if(|text| *text != cell.text).is_some();
        if self.content != Content::Short || cell.width <= self.widest {
            return was_constant;
        }
        if cell.width > SHORT || self.widest == 0 {
            *self = Self::measure(&self.name, &[cell]);
        } else {
            (self.widest, self.least, self.padded) = (cell.width, cell.width, cell.width);
        }
        true
    }
}

fn longest_word(cell: &Cell) -> usize {
    cell.text.lines().flat_map(words).map(|word| word.width).max().unwrap_or(0)
}

fn percentile(widths: impl Iterator<Item = usize>, percent: usize) -> usize {
    let mut widths = widths.sorted_unstable();
    widths.nth(widths.len() * percent / 100).unwrap_or(0)
}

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
