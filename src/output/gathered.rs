//! Sections whole in memory, for the formats that must see all rows before they write.

use itertools::Itertools;
use serde::Serialize;

use super::cell::{Cell, Span, with_link};
use super::presentation::{Form, Role};
use super::text::{LIST_SEPARATOR, as_label, is_day, is_link, shown};
use super::{Document, Link, ResultSet, Section};
use crate::error::{Error, Result};

/// Of one section. No browser, feed reader or chat takes more.
const MOST_ROWS: usize = 200_000;
const MOST_MIB: usize = 128;

pub struct Gathered {
    pub section: Section,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub notes: Vec<String>,
}

/// Takes the sections that people see out of the document, and links the references in them.
pub fn gather(document: &mut Document) -> Result<Vec<Gathered>> {
    let sets = document.sets.drain(..).filter(ResultSet::is_worth_showing);
    let mut sections = sets.map(Gathered::of).collect::<Result<Vec<_>>>()?;
    let cells = sections.iter().flat_map(|gathered| gathered.rows.iter().flatten());
    let labels = cells.flat_map(possible_labels).unique().collect_vec();
    let links = document.find_links.map_or(Ok(Vec::new()), |find| find(&labels))?;
    let links = links.into_iter().into_group_map_by(|link| link.label.clone());
    for row in sections.iter_mut().flat_map(|gathered| &mut gathered.rows) {
        for column in 0..row.len() {
            let urls = possible_labels(&row[column]).map(|label| meant(links.get(label)?, row));
            row[column].links = urls.collect();
        }
    }
    Ok(sections)
}

fn possible_labels(cell: &Cell) -> impl Iterator<Item = &str> {
    let items = cell.text.split(LIST_SEPARATOR);
    let is_possible = cell.number.is_none() && items.clone().all(|item| !item.contains(char::is_whitespace));
    items.filter(move |_| is_possible)
}

/// Each project has its own `#12`. A row means the one whose project, author or address it names too.
fn meant(links: &[Link], row: &[Cell]) -> Option<String> {
    let fit = |link: &Link| {
        let signs = [Some(&link.project), link.author.as_ref(), Some(&link.url)];
        row.iter().filter(|cell| signs.contains(&Some(&cell.text))).count()
    };
    let mut fitting = links.iter().max_set_by_key(|link| fit(link)).into_iter().filter(|link| is_link(&link.url));
    let first = fitting.next()?;
    fitting.all(|other| other.project == first.project || other.url == first.url).then(|| first.url.clone())
}

impl Gathered {
    pub fn of(ResultSet { section, columns, rows, notes, .. }: ResultSet) -> Result<Self> {
        let mut rest = rows.fuse();
        let rows = Cell::take(&mut rest, MOST_ROWS, MOST_MIB << 20)?;
        if rest.next().is_some() {
            let limit = format!("in this format a section holds up to {MOST_ROWS} rows and {MOST_MIB} MiB");
            return Err(Error::failed(format!("{limit}; narrow the query, or write CSV, JSON or xlsx")));
        }
        Ok(Self { section, columns: columns.iter().map(|name| shown(name)).collect(), rows, notes })
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.rows.iter().map(move |row| &row[column])
    }

    /// The texts of a column that are not empty.
    pub fn texts(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.cells(column).map(|cell| cell.text.as_str()).filter(|text| !text.is_empty())
    }

    pub fn columns_with(&self, role: Role) -> Vec<usize> {
        self.section.presentation.columns_with(role, &self.columns)
    }

    /// The values of a row that people see as figures, each with its name.
    pub fn figures<'a>(&self, row: &'a [Cell]) -> impl Iterator<Item = (String, &'a Cell)> {
        let filled = self.shown_columns().into_iter().filter(|&column| !row[column].text.is_empty());
        filled.map(|column| (as_label(&self.columns[column]), &row[column]))
    }

    /// The columns that people see in a table.
    pub fn shown_columns(&self) -> Vec<usize> {
        let hidden = self.columns_with(Role::Hidden);
        (0..self.columns.len()).filter(|index| !hidden.contains(index)).collect()
    }
}

/// Rows read as changes, by the roles of their columns. The terminal, Markdown, the page and the feed all show these.
pub struct List<'a> {
    gathered: &'a Gathered,
    roles: Vec<(Role, usize, Option<&'a str>)>,
    pub text: usize,
    /// The columns that are no part of the sentence or its heading, and are not empty throughout.
    pub others: Vec<usize>,
    /// Those of `others` that are worth saying after a sentence.
    details: Vec<usize>,
}

#[derive(Serialize)]
pub struct Item<'a> {
    pub flags: Vec<String>,
    pub prefix: &'a str,
    pub text: &'a str,
    pub refs: Vec<Span<'a>>,
    /// Such as "used at src/main.rs:4".
    pub marks: Vec<String>,
    pub details: Vec<String>,
}

impl<'a> List<'a> {
    /// `None` unless the section is a list or a feed, and a column has the role `text`.
    pub fn of(gathered: &'a Gathered) -> Option<Self> {
        let presentation = &gathered.section.presentation;
        presentation.form.filter(|form| [Form::List, Form::Feed].contains(form))?;
        let (roles, text) = (presentation.roles_in(&gathered.columns), *gathered.columns_with(Role::Text).first()?);
        let is_placed = |column| roles.iter().any(|&(role, other, _)| other == column && role != Role::Filter);
        let others = (0..gathered.columns.len()).filter(|&at| !is_placed(at) && gathered.texts(at).next().is_some());
        let others: Vec<usize> = others.collect();
        // A filter's value that all rows share tells them apart in nothing.
        let is_shared = |at| gathered.rows.len() > 1 && gathered.cells(at).map(|cell| &cell.text).all_equal();
        let is_dull = |&at: &usize| gathered.columns_with(Role::Filter).contains(&at) && is_shared(at);
        let details = others.iter().copied().filter(|at| !is_dull(at)).collect();
        Some(Self { gathered, roles, text, others, details })
    }

    fn columns(&self, wanted: Role) -> impl Iterator<Item = usize> {
        self.roles.iter().filter(move |(role, ..)| *role == wanted).map(|&(_, column, _)| column)
    }

    fn has_role(&self, column: usize, role: Role) -> bool {
        self.columns(role).any(|other| other == column)
    }

    /// Each heading with its rows. The heading is empty if no column has the role `group`.
    pub fn groups(&self) -> impl Iterator<Item = (String, &'a [Vec<Cell>])> {
        let groups = self.gathered.rows.chunk_by(|one, other| self.group_values(one).eq(self.group_values(other)));
        groups.map(|rows| (self.heading(&rows[0]), rows))
    }

    /// The values that put a row in its group.
    pub fn group_values<'r>(&self, row: &'r [Cell]) -> impl Iterator<Item = &'r str> {
        self.columns(Role::Group).map(|column| row[column].text.as_str())
    }

    /// As in "lighthouse 1.2.0 (2025-09-02)".
    fn heading(&self, row: &[Cell]) -> String {
        let words = self.group_values(row).filter(|text| !text.is_empty()).enumerate();
        words.map(|(at, text)| if at > 0 && is_day(text) { format!("({text})") } else { text.to_owned() }).join(" ")
    }

    pub fn item(&self, row: &'a [Cell]) -> Item<'a> {
        let cell = |role| self.columns(role).next().map(|column| &row[column]);
        let text_of = |role| cell(role).map_or("", |cell| cell.text.as_str());
        let is_filled = |&column: &usize| !row[column].text.is_empty();
        let in_words = |column: usize| match row[column].text.replace(LIST_SEPARATOR, ", ") {
            // A filter's values speak for themselves.
            words if self.has_role(column, Role::Filter) => words,
            words => format!("{} {words}", as_label(&self.gathered.columns[column])),
        };
        let flags = self.roles.iter().filter(|&&(role, at, _)| role == Role::Flag && !self.has_role(at, Role::Hidden));
        let flags: Vec<String> = flags.filter_map(|&(_, at, value)| self.badge(at, value, &row[at])).collect();
        let details = self.details.iter().copied().filter(|at| is_filled(at) && !flags.contains(&row[*at].text));
        let (prefix, text) = (text_of(Role::Prefix), row[self.text].text.as_str());
        let is_repeated = text.split_once(':').is_some_and(|(start, _)| start.eq_ignore_ascii_case(prefix));
        Item {
            prefix: if is_repeated { "" } else { prefix },
            text,
            refs: with_link(cell(Role::Refs).map(Cell::items).unwrap_or_default(), text_of(Role::Link)),
            marks: self.columns(Role::Mark).filter(is_filled).map(in_words).collect(),
            details: details.map(in_words).collect(),
            flags,
        }
    }

    /// The value that the directive names, else the column's name without `is_`.
    fn badge(&self, column: usize, value: Option<&str>, cell: &Cell) -> Option<String> {
        let is_set = value.map_or(!cell.text.is_empty() && cell.number != Some(0.0), |value| cell.text == value);
        let name = self.gathered.columns[column].trim_start_matches("is_");
        is_set.then(|| value.map_or_else(|| as_label(name), str::to_owned))
    }
}
