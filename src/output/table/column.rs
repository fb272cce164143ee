//! What the first rows say about a column.

use itertools::Itertools;

use super::wrap::words;
use crate::output::cell::{Cell, Content, SHORT};

const READABLE_PROSE: usize = 44;
const READABLE_LIST: usize = 20;
/// Without a width to fit, longer cells stick out, so that they do not pad all the others.
const WIDEST_PADDING: usize = 64;
const SPARSE_ONE_IN: usize = 4;

pub struct Column {
    pub name: String,
    pub content: Content,
    pub is_numeric: bool,
    /// Wide, and empty in most rows, so that it would waste its room.
    pub is_sparse: bool,
    /// The width of the widest cell.
    pub widest: usize,
    /// The width that nine cells in ten keep to.
    pub usual: usize,
    /// The least width at which the cells read well.
    pub least: usize,
    /// The width to pad to when nothing is wrapped.
    pub padded: usize,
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
