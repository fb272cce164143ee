//! A section's rows as a table. In a list, the sentence shares one cell with its badges and links.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::filters::{Filter, values_of};
use super::order::version_ranks;
use crate::output::Document;
use crate::output::cell::{Cell, width};
use crate::output::gathered::Gathered;
use crate::output::list::{Group, Item, List};
use crate::output::presentation::Form;
use crate::output::spans::{self, Span};
use crate::output::text::{as_label, is_list};

/// A column whose cells are no longer than this does not wrap.
const SHORT: usize = 24;
/// The least characters at which a list and a sentence read well.
const ITEMS_WIDTH: usize = 18;
const PROSE_WIDTH: usize = 30;

#[derive(Serialize)]
pub struct Table<'a> {
    is_list: bool,
    has_marks: bool,
    badges: BTreeSet<String>,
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
        let list =
            List::of(gathered).filter(|_| matches!(gathered.section.presentation.form, Some(Form::List | Form::Feed)));
        let is_shown = |&index: &usize| match &list {
            Some(list) => list.text == index || list.others.contains(&index),
            None => !document.has_sections || gathered.texts(index).next().is_some(),
        };
        let sentence = list.as_ref().map(|list| list.text);
        let column = |index| Column::of(gathered, index, sentence == Some(index), filters, document);
        let columns: Vec<Column> = gathered.shown_columns().into_iter().filter(is_shown).map(column).collect();
        let row = |cells: &'a Vec<Cell>| Row {
            filters: filters.iter().map(|filter| values_of(gathered, cells, filter.column)).collect(),
            change: list.as_ref().map(|list| change(list, cells)),
            cells: columns.iter().map(|column| column.view(&cells[column.index])).collect(),
        };
        let groups = match &list {
            Some(list) => list.groups().collect(),
            None => vec![Group { heading: String::new(), rows: &gathered.rows }],
        };
        let groups: Vec<(_, Vec<Row>)> =
            groups.into_iter().map(|it| (it.heading, it.rows.iter().map(row).collect())).collect();
        let changes = || groups.iter().flat_map(|(_, rows)| rows).filter_map(|row| row.change.as_ref());
        let has_marks = changes().any(|change| !change.marks.is_empty());
        let badges = changes().flat_map(|change| change.flags.clone()).collect();
        Self { is_list: list.is_some(), has_marks, badges, columns, groups }
    }
}

/// Without a badge that a cell beside it repeats, as the kind `security` would.
fn change<'a>(list: &List<'a>, cells: &'a [Cell]) -> Item<'a> {
    let mut item = list.item(cells);
    item.flags.retain(|flag| list.others.iter().all(|&column| cells[column].text != *flag));
    item
}

/// The class of a column's cells, and the characters that they need.
fn content_of(gathered: &Gathered, index: usize) -> (&'static str, usize) {
    let mut filled = gathered.cells(index).filter(|cell| !cell.text.is_empty());
    let is_truth =
        gathered.columns[index].starts_with("is_") && gathered.texts(index).all(|it| ["0", "1"].contains(&it));
    match filled.clone().map(|cell| cell.width).max().unwrap_or(0) {
        _ if is_truth => ("truth", "yes".len()),
        widest @ 1.. if filled.clone().all(|cell| cell.number.is_some()) => ("number", widest),
        widest @ ..=SHORT => ("short", widest),
        _ if filled.all(|cell| cell.width <= SHORT || is_list(&cell.text)) => ("items", ITEMS_WIDTH),
        _ => ("prose", PROSE_WIDTH),
    }
}

impl<'a> Column<'a> {
    fn of(gathered: &'a Gathered, index: usize, is_sentence: bool, filters: &[Filter], document: &Document) -> Self {
        let name = &gathered.columns[index];
        let (content, cells_width) = if is_sentence { ("change", PROSE_WIDTH) } else { content_of(gathered, index) };
        let may_be_versions = ["short", "items"].contains(&content);
        let ranks = may_be_versions.then(|| version_ranks(gathered.texts(index), document.scheme)).flatten();
        let label = as_label(if content == "truth" { &name["is_".len()..] } else { name });
        // The name wraps, and its type is smaller.
        let name_width = label.split(' ').map(width).max().unwrap_or(0) * 7 / 8;
        let has_filter = filters.iter().any(|filter| filter.column == name);
        Self { label, content, width: cells_width.max(name_width), has_filter, index, ranks }
    }

    fn view(&self, cell: &'a Cell) -> CellView<'a> {
        let is_list = self.content == "items" || cell.links.iter().any(Option::is_some);
        CellView {
            text: if is_list || self.content == "change" { "" } else { &cell.text },
            list: if is_list { spans::items(cell) } else { Vec::new() },
            rank: self.ranks.as_ref().and_then(|ranks| ranks.get(cell.text.as_str()).copied()),
        }
    }
}
