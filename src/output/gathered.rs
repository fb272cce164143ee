//! Sections whole in memory, for the formats that must see all rows before they write.

use itertools::Itertools;

use super::cell::Cell;
use super::presentation::Role;
use super::text::{LIST_SEPARATOR, as_label, is_link, shown};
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
