//! One HTML file that loads nothing. This module works out what the templates beside it show.

mod chart;

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use self::chart::Plot;
use super::cell::{Cell, Content, width};
use super::gathered::{Gathered, List, gather};
use super::presentation::{Form, Role};
use super::text::{LIST_SEPARATOR, as_label};
use super::{Document, templates};
use crate::error::Result;
use crate::model::Kind;
use crate::version::{Scheme, Version};

/// The least characters at which a list and a sentence read well.
const ITEMS_WIDTH: usize = 18;
const PROSE_WIDTH: usize = 30;

/// Of a column that no `@role filter` names.
const MOST_UNDECLARED_VALUES: usize = 40;
const LONGEST_UNDECLARED_VALUE: usize = 24;

struct Page<'a> {
    has_sections: bool,
    scheme: Option<Scheme>,
    filters: Vec<Filter<'a>>,
}

/// A column by which a reader can narrow the page. It applies to every table that has a column of its name.
#[derive(Serialize)]
struct Filter<'a> {
    column: &'a str,
    label: String,
    values: Vec<&'a str>,
}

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

pub fn write(out: &mut impl Write, mut document: Document) -> Result<()> {
    let (sections, mut badges) = (gather(&mut document)?, BTreeSet::new());
    let Document { has_sections, scheme, .. } = document;
    let page = Page { has_sections, scheme, filters: offered_filters(&sections, scheme) };
    let page = context! {
        sections => Value::from_iter(sections.iter().map(|gathered| page.section(gathered, &mut badges))),
        badges => Serde(badges),
        filters => Serde(page.filters),
        title => document.heading(),
        name => &*document.name,
        description => &*document.description,
        is_saved => document.is_saved,
        asked => Serde(&document.asked),
        notes => Serde(&document.notes),
        has_sections,
    };
    Ok(out.write_all(templates::render("page.html", page)?.as_bytes())?)
}

impl Page<'_> {
    fn section(&self, gathered: &Gathered, badges: &mut BTreeSet<String>) -> Value {
        let Gathered { section, rows, notes, .. } = gathered;
        let (form, charts) = (section.presentation.form, &section.presentation.charts);
        let is_figures = form == Some(Form::Figures);
        let figure = |(label, cell): (String, &Cell)| context! { label, text => &*cell.text, is_number => cell.number.is_some() };
        let figures = rows.iter().filter(|_| is_figures).map(|row| Value::from_iter(gathered.figures(row).map(figure)));
        context! {
            id => if section.name.is_empty() { "result" } else { section.name.as_str() },
            title => section.heading(),
            description => &*section.description,
            notes => Serde(notes),
            rows => rows.len(),
            // The bars of a chart and the first few of a ranking are no count of anything.
            is_counted => matches!(form, None | Some(Form::Table | Form::List)) && charts.is_empty() && !section.is_limited,
            figures => Value::from_iter(figures),
            charts => Serde(Vec::from_iter(charts.iter().filter_map(|chart| Plot::of(chart, gathered)))),
            table => (!is_figures && !rows.is_empty()).then(|| self.table(gathered, badges)),
        }
    }

    /// In a list, the sentence shares one cell with its badges and links. Adds the badges that it shows to `badges`.
    fn table(&self, gathered: &Gathered, badges: &mut BTreeSet<String>) -> Value {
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
                filters => Serde(self.filters.iter().map(|filter| filter_values(gathered, cells, filter.column)).collect_vec()),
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
    let list = if column.content == "items" || cell.has_links() { cell.items() } else { Vec::new() };
    context! { text => &*cell.text, list => Serde(list), rank => column.ranks.get(cell.text.as_str()).copied() }
}

fn offered_filters(sections: &[Gathered], scheme: Option<Scheme>) -> Vec<Filter<'_>> {
    let tables = || sections.iter().filter(|gathered| gathered.section.presentation.form != Some(Form::Figures));
    let has_roles = tables().any(|gathered| gathered.section.presentation.has_roles());
    let names = tables().flat_map(|gathered| {
        let found = (0..gathered.columns.len()).filter(|&column| !has_roles && has_a_few_names(gathered, column));
        found.chain(gathered.columns_with(Role::Filter)).map(|column| gathered.columns[column].as_str())
    });
    let filters = names.unique().map(|name| {
        let rows =
            tables().flat_map(|gathered| gathered.rows.iter().filter_map(|row| filter_values(gathered, row, name)));
        let mut values = rows.flatten().unique().collect_vec();
        match version_ranks(values.iter().copied(), scheme) {
            Some(ranks) => values.sort_by_key(|value| ranks[value]),
            None => values.sort_by_cached_key(|value| value.to_lowercase()),
        }
        Filter { column: name, label: as_label(name), values }
    });
    filters.filter(|filter| filter.values.len() > 1).collect()
}

/// The choices that show a row. None if its table lacks the filter's column.
fn filter_values<'a>(gathered: &Gathered, row: &'a [Cell], filter: &str) -> Option<Vec<&'a str>> {
    let cell = |name: &str| Some(&row[gathered.columns.iter().position(|column| column == name)?]);
    let mut values: Vec<&str> = cell(filter)?.text.split(LIST_SEPARATOR).filter(|item| !item.is_empty()).collect();
    let is_flagged =
        |kind: &&str| filter == "kind" && cell(&format!("is_{kind}")).is_some_and(|it| it.number == Some(1.0));
    values.extend(Kind::FLAGGED.map(Kind::name).into_iter().filter(is_flagged));
    Some(values)
}

/// As kinds and SIGs are. This is how SQL with no header gets its filters.
fn has_a_few_names(gathered: &Gathered, column: usize) -> bool {
    let is_name = |item: &str| {
        item.len() <= LONGEST_UNDECLARED_VALUE
            && item.starts_with(char::is_alphabetic)
            && item.chars().all(|character| character.is_alphanumeric() || "-_".contains(character))
    };
    let names = gathered.texts(column).flat_map(|text| text.split(LIST_SEPARATOR)).unique();
    names.enumerate().all(|(count, name)| count < MOST_UNDECLARED_VALUES && is_name(name))
}

/// The place of each text in version order, if all are versions, since the script does not know that order.
/// A list counts as its first version.
fn version_ranks<'a>(texts: impl Iterator<Item = &'a str>, scheme: Option<Scheme>) -> Option<HashMap<&'a str, usize>> {
    let texts: BTreeSet<&str> = texts.collect();
    let keyed_by = |scheme| {
        let key = |text: &str| Some(Version::parse(text.split(LIST_SEPARATOR).next()?, scheme)?.sort_key);
        texts.iter().map(|&text| Some((key(text)?, text))).collect::<Option<BTreeSet<_>>>()
    };
    let keyed = scheme.into_iter().chain([Scheme::Semantic, Scheme::Debian]).find_map(keyed_by)?;
    Some(keyed.into_iter().map(|(_, text)| text).zip(1..).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ranked_and_other_text_is_not() {
        let ascending = ["1.9.0", "1.10.0-rc.1", "1.10.0; 2.0.0", "Unreleased"];
        let ranks = version_ranks(ascending.into_iter().rev(), None).unwrap();
        assert_eq!(ascending.map(|version| ranks[version]), [1, 2, 3, 4]);
        assert_eq!(version_ranks(["1.0-1", "1.0"].into_iter(), Some(Scheme::Debian)).unwrap()["1.0-1"], 2);
        assert!(version_ranks(["1.0", "fix"].into_iter(), None).is_none());
    }
}
