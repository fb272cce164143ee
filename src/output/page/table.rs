//! A section's rows as a table. In a list, the sentence shares one cell with its badges and links.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::filters::{Filter, values_of};
use super::order::version_ranks;
use crate::output::Document;
use crate::output::cell::{Cell, Content, width};
use crate::output::gathered::Gathered;
use crate::output::list::{Item, List};
use crate::output::spans::{self, Span};
use crate::output::text::as_label;

/// The least characters at which a list and a sentence read well.
const ITEMS_WIDTH: usize = 18;
const PROSE_WIDTH: usize = 30;

#[derive(Serialize)]
pub struct Table<'a> {
    is_list: bool,
    /// How many changes a list has, or else rows.
    pub count: usize,
    pub badges: BTreeSet<String>,
    columns: Vec<Column<'a>>,
    /// Each with its heading.
    groups: Vec<(String, Vec<Row<'a>>)>,
}

#[derive(Serialize)]
struct Column<'a> {
    label: String,
    /// The class of its cells: `change`, `number`, `truth`, `short`, `items` or `prose`.
    content: &'static str,
    /// The characters that it needs.
    width: usize,
    has_filter: bool,
    #[serde(skip)]
    index: usize,
    #[serde(skip)]
    ranks: Option<HashMap<&'a str, usize>>,
}

#[derive(Serialize)]
struct Row<'a> {
    /// The row's values for each filter that applies to its table.
    filters: Vec<Option<Vec<&'a str>>>,
    change: Option<Item<'a>>,
    /// A change that the notes word in two ways has two rows, and counts once.
    change_id: Option<&'a str>,
    cells: Vec<CellView<'a>>,
}

#[derive(Serialize)]
struct CellView<'a> {
    text: &'a str,
    /// Of a list, or of references.
    list: Vec<Span<'a>>,
    rank: Option<usize>,
}

impl<'a> Table<'a> {
    pub fn of(gathered: &'a Gathered, filters: &[Filter], document: &Document) -> Self {
        let list = List::of(gathered);
        let is_shown = |&index: &usize| match &list {
            Some(list) => list.text == index || list.others.contains(&index),
            None => !document.has_sections || gathered.texts(index).next().is_some(),
        };
        let sentence = list.as_ref().map(|list| list.text);
        let column = |index| Column::of(gathered, index, sentence == Some(index), filters, document);
        let columns: Vec<Column> = gathered.shown_columns().into_iter().filter(is_shown).map(column).collect();
        let id = gathered.columns.iter().position(|name| name == "change_id").filter(|_| list.is_some());
        let row = |cells: &'a Vec<Cell>| Row {
            filters: filters.iter().map(|filter| values_of(gathered, cells, filter.column)).collect(),
            change: list.as_ref().map(|list| change(list, cells)),
            change_id: id.map(|id| cells[id].text.as_str()).filter(|id| !id.is_empty()),
            cells: columns.iter().map(|column| column.view(&cells[column.index])).collect(),
        };
        let groups = list.as_ref().map_or(vec![(String::new(), &gathered.rows[..])], |list| list.groups().collect());
        let groups =
            Vec::from_iter(groups.into_iter().map(|(heading, rows)| (heading, Vec::from_iter(rows.iter().map(row)))));
        let (rows, mut seen) = (groups.iter().flat_map(|(_, rows)| rows), HashSet::new());
        let count = rows.clone().filter(|row| row.change_id.is_none_or(|id| seen.insert(id))).count();
        let badges = rows.flat_map(|row| &row.change).flat_map(|change| change.flags.clone()).collect();
        Self { is_list: list.is_some(), count, badges, columns, groups }
    }
}

/// Without a badge that a cell beside it repeats, as the kind `security` would.
fn change<'a>(list: &List<'a>, cells: &'a [Cell]) -> Item<'a> {
    let mut item = list.item(cells);
    item.flags.retain(|flag| list.others.iter().all(|&column| cells[column].text != *flag));
    item
}

impl<'a> Column<'a> {
    fn of(gathered: &'a Gathered, index: usize, is_sentence: bool, filters: &[Filter], document: &Document) -> Self {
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
        let may_be_versions = ["short", "items"].contains(&content);
        let ranks = may_be_versions.then(|| version_ranks(gathered.texts(index), document.scheme)).flatten();
        let label = as_label(if content == "truth" { &name["is_".len()..] } else { name });
        // The name wraps, and its type is smaller.
        let name_width = label.split(' ').map(width).max().unwrap_or(0) * 7 / 8;
        let has_filter = filters.iter().any(|filter| filter.column == name);
        Self { label, content, width: cells_width.max(name_width), has_filter, index, ranks }
    }

    fn view(&self, cell: &'a Cell) -> CellView<'a> {
        let is_list = self.content == "items" || cell.has_links();
        CellView {
            text: if is_list || self.content == "change" { "" } else { &cell.text },
            list: if is_list { spans::items(cell) } else { Vec::new() },
            rank: self.ranks.as_ref().and_then(|ranks| ranks.get(cell.text.as_str()).copied()),
        }
    }
}
