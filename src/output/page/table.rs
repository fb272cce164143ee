//! A section's rows as a table. In a list, the sentence shares one cell with its badges and links.

use std::collections::HashMap;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::filters::Filter;
use super::order::version_ranks;
use crate::output::gathered::{Cell, Part};
use crate::output::list::{Group, Item, List};
use crate::output::presentation::Form;
use crate::output::text::{LIST_SEPARATOR, as_label, is_list};
use crate::version::Scheme;

/// A longer list folds after this many items.
const ITEMS_SHOWN: usize = 4;
/// A column whose cells are no longer than this does not wrap.
const SHORT: usize = 24;
/// A table of prose with more rows than this has fixed columns, so that a browser lays out only the rows in sight.
const MANY_ROWS: usize = 500;

#[derive(Serialize)]
pub struct Table<'a> {
    is_list: bool,
    /// Whether it has prose, so that a phone shows each row as a block.
    has_prose: bool,
    is_long: bool,
    has_marks: bool,
    columns: Vec<Column<'a>>,
    groups: Vec<RowGroup<'a>>,
}

#[derive(Serialize)]
struct Column<'a> {
    label: String,
    /// The class of its cells: `change`, `number`, `short`, `items` or `prose`.
    content: &'static str,
    /// The characters of its longest cell or its name.
    width: usize,
    #[serde(skip)]
    index: usize,
    #[serde(skip)]
    ranks: Option<HashMap<&'a str, usize>>,
}

#[derive(Serialize)]
struct RowGroup<'a> {
    heading: String,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    /// The number of each filter that applies, and the row's values for it.
    filters: Vec<(usize, &'a str)>,
    change: Option<Item<'a>>,
    cells: Vec<CellView<'a>>,
}

#[derive(Serialize)]
struct CellView<'a> {
    text: &'a str,
    /// The end of a long list, and how many items that is.
    folded: Option<(&'a str, usize)>,
    rank: Option<usize>,
}

impl<'a> Table<'a> {
    pub fn of(part: &'a Part, filters: &[Filter], scheme: Option<Scheme>) -> Self {
        let list = List::of(part).filter(|_| matches!(part.section.presentation.form, Some(Form::List | Form::Feed)));
        let is_shown =
            |index: &usize| list.as_ref().is_none_or(|list| list.text == *index || list.others.contains(index));
        let columns: Vec<Column> = part
            .shown_columns()
            .into_iter()
            .filter(is_shown)
            .map(|index| Column::of(part, index, list.as_ref().is_some_and(|list| list.text == index), scheme))
            .collect();
        let column_of = |filter: &Filter| part.columns.iter().position(|name| name == filter.column);
        let filtered: Vec<(usize, usize)> =
            (0..).zip(filters).filter_map(|(number, filter)| Some((number, column_of(filter)?))).collect();
        let row = |cells: &'a Vec<Cell>| Row {
            filters: filtered.iter().map(|&(number, column)| (number, cells[column].text.as_str())).collect(),
            change: list.as_ref().map(|list| change(list, cells)),
            cells: columns.iter().map(|column| column.view(&cells[column.index])).collect(),
        };
        let groups = match &list {
            Some(list) => list.groups().collect(),
            None => vec![Group { heading: String::new(), rows: &part.rows }],
        };
        let groups = groups
            .into_iter()
            .map(|group| RowGroup { heading: group.heading, rows: group.rows.iter().map(row).collect() });
        let groups: Vec<RowGroup> = groups.collect();
        let mut changes = groups.iter().flat_map(|group| &group.rows).filter_map(|row| row.change.as_ref());
        let has_marks = changes.any(|change| !change.marks.is_empty());
        let has_prose = columns.iter().any(|column| matches!(column.content, "change" | "prose"));
        Self {
            is_list: list.is_some(),
            has_prose,
            is_long: has_prose && part.rows.len() > MANY_ROWS,
            has_marks,
            columns,
            groups,
        }
    }
}

/// Without a badge that a cell beside it repeats, as the kind `security` would.
fn change<'a>(list: &List<'a>, cells: &'a [Cell]) -> Item<'a> {
    let mut item = list.item(cells);
    item.flags.retain(|flag| list.others.iter().all(|&column| cells[column].text != *flag));
    item
}

impl<'a> Column<'a> {
    fn of(part: &'a Part, index: usize, is_change: bool, scheme: Option<Scheme>) -> Self {
        let mut texts = part.texts(index);
        let is_short = |text: &str| text.chars().nth(SHORT).is_none();
        let content = if is_change {
            "change"
        } else if texts.clone().next().is_some()
            && part.cells(index).all(|cell| cell.number.is_some() || cell.text.is_empty())
        {
            "number"
        } else if texts.clone().all(is_short) {
            "short"
        } else if texts.all(|text| is_short(text) || is_list(text)) {
            "items"
        } else {
            "prose"
        };
        let ranks = (content != "number" && !is_change).then(|| version_ranks(part.texts(index), scheme)).flatten();
        let label = as_label(&part.columns[index]);
        let width = part.texts(index).chain([label.as_str()]).map(str::width).max().unwrap_or(0);
        Self { label, content, width, index, ranks }
    }

    fn view(&self, cell: &'a Cell) -> CellView<'a> {
        let text = cell.text.as_str();
        let rank = self.ranks.as_ref().and_then(|ranks| ranks.get(text).copied());
        let ends: Vec<usize> = match self.content {
            "change" => return CellView { text: "", folded: None, rank },
            "items" => text.match_indices(LIST_SEPARATOR).map(|(end, _)| end + LIST_SEPARATOR.len()).collect(),
            _ => Vec::new(),
        };
        // Folding one or two items would save no room.
        match ends.get(ITEMS_SHOWN - 1).filter(|_| ends.len() > ITEMS_SHOWN + 1) {
            Some(&end) => {
                CellView { text: &text[..end], folded: Some((&text[end..], ends.len() + 1 - ITEMS_SHOWN)), rank }
            }
            None => CellView { text, folded: None, rank },
        }
    }
}
