//! A section's rows as a table. In a list, the sentence shares one cell with its badges and links.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::Page;
use super::filters::{values_of, version_ranks};
use crate::output::cell::{Cell, Content, width};
use crate::output::gathered::Gathered;
use crate::output::list::List;
use crate::output::spans;
use crate::output::text::as_label;

/// The least characters at which a list and a sentence read well.
const ITEMS_WIDTH: usize = 18;
const PROSE_WIDTH: usize = 30;

#[derive(Serialize)]
struct Column<'a> {
    label: String,
    /// The class of its cells: `change`, `number`, `truth`, `short`, `items` or `prose`.
    content: &'static str,
    /// The characters that it needs.
    width: usize,
    has_filter: bool,
    index: usize,
    #[serde(skip)]
    ranks: HashMap<&'a str, usize>,
}

impl Page<'_> {
    /// Adds the badges that it shows to `badges`.
    pub fn table(&self, gathered: &Gathered, badges: &mut BTreeSet<String>) -> Value {
        let list = List::of(gathered);
        let is_shown = |&index: &usize| match &list {
            Some(list) => list.text == index || list.others.contains(&index),
            None => !self.has_sections || gathered.texts(index).next().is_some(),
        };
        let column = |index| self.column(gathered, index, list.as_ref().is_some_and(|list| list.text == index));
        let columns: Vec<Column> = gathered.shown_columns().into_iter().filter(is_shown).map(column).collect();
        // A change that the notes word in two ways has two rows in a list, and counts once.
        let id = gathered.columns.iter().position(|name| name == "change_id").filter(|_| list.is_some());
        let repeats = id.map_or(0, |id| gathered.texts(id).count() - gathered.texts(id).unique().count());
        let mut row = |cells: &[Cell]| {
            let mut change = list.as_ref().map(|list| list.item(cells));
            if let Some(change) = &mut change {
                // A cell beside it may say the same, as the kind `security` does.
                change.flags.retain(|flag| columns.iter().all(|column| cells[column.index].text != *flag));
                badges.extend(change.flags.clone());
            }
            context! {
                change => Serde(change),
                change_id => id.map(|id| cells[id].text.as_str()),
                filters => Serde(self.filters.iter().map(|filter| values_of(gathered, cells, filter.column)).collect_vec()),
                cells => Value::from_iter(columns.iter().map(|column| cell(column, &cells[column.index]))),
            }
        };
        let groups = list.as_ref().map_or(vec![(String::new(), &gathered.rows[..])], |list| list.groups().collect());
        let group = |(heading, rows): (String, &[Vec<Cell>])| {
            context! { heading, rows => Value::from_iter(rows.iter().map(|cells| row(cells))) }
        };
        let (groups, count) = (Value::from_iter(groups.into_iter().map(group)), gathered.rows.len() - repeats);
        context! { groups, count, is_list => list.is_some(), columns => Serde(columns) }
    }

    fn column<'a>(&self, gathered: &'a Gathered, index: usize, is_sentence: bool) -> Column<'a> {
        let (name, filled) = (&gathered.columns[index], gathered.cells(index).filter(|cell| !cell.text.is_empty()));
        let widest = filled.clone().map(|cell| cell.width).max().unwrap_or(0);
        let is_truth = name.starts_with("is_") && gathered.texts(index).all(|text| ["0", "1"].contains(&text));
        let (content, cells_width) = match Content::of(filled.clone()) {
            _ if is_sentence => ("change", PROSE_WIDTH),
            _ if is_truth => ("truth", "yes".len()),
            _ if widest > 0 && filled.clone().all(|cell| cell.number.is_some()) => ("number", widest),
            Content::Short => ("short", widest),
            Content::List => ("items", ITEMS_WIDTH),
            Content::Link | Content::Prose => ("prose", PROSE_WIDTH),
        };
        let maybe_versions = gathered.texts(index).filter(|_| ["short", "items"].contains(&content));
        let ranks = version_ranks(maybe_versions, self.scheme).unwrap_or_default();
        let label = as_label(if content == "truth" { &name["is_".len()..] } else { name });
        // The name wraps, and its type is smaller.
        let name_width = label.split(' ').map(width).max().unwrap_or(0) * 7 / 8;
        let has_filter = self.filters.iter().any(|filter| filter.column == name);
        Column { label, content, width: cells_width.max(name_width), has_filter, index, ranks }
    }
}

fn cell(column: &Column, cell: &Cell) -> Value {
    let list = if column.content == "items" || cell.has_links() { spans::items(cell) } else { Vec::new() };
    context! { text => &*cell.text, list => Serde(list), rank => column.ranks.get(cell.text.as_str()).copied() }
}
