//! Sections whole in memory, for the formats that must see all rows before they write.

use std::collections::{BTreeSet, HashMap};

use super::cell::Cell;
use super::presentation::Role;
use super::text::{LIST_SEPARATOR, is_link, shown};
use super::{Document, Link, ResultSet, Section};
use crate::error::{Error, Result};

/// Of one section. No browser, feed reader or chat takes more.
const MOST_ROWS: usize = 200_000;
const MOST_BYTES: usize = 128 << 20;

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
    let labels = Vec::from_iter(cells.flat_map(possible_labels).collect::<BTreeSet<_>>());
    let mut links: HashMap<String, Vec<Link>> = HashMap::new();
    for link in document.find_links.map_or(Ok(Vec::new()), |find| find(&labels))? {
        links.entry(link.label.clone()).or_default().push(link);
    }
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
    let best_fit = links.iter().map(fit).max()?;
    let mut fitting = links.iter().filter(|link| fit(link) == best_fit && is_link(&link.url));
    let first = fitting.next()?;
    fitting.all(|other| other.project == first.project || other.url == first.url).then(|| first.url.clone())
}

impl Gathered {
    pub fn of(set: ResultSet) -> Result<Self> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        for row in set.rows {
            let cells = Cell::all_of(&row?);
            bytes += cells.iter().map(Cell::bytes).sum::<usize>();
            if rows.len() >= MOST_ROWS || bytes > MOST_BYTES {
                return Err(Error::failed(format!(
                    "in this format a section holds up to {MOST_ROWS} rows and {} MiB; narrow the query, or write CSV, JSON or xlsx",
                    MOST_BYTES >> 20
                )));
            }
            rows.push(cells);
        }
        Ok(Self {
            section: set.section,
            columns: set.columns.iter().map(|name| shown(name)).collect(),
            rows,
            notes: set.notes,
        })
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

    /// The columns that people see in a table.
    pub fn shown_columns(&self) -> Vec<usize> {
        let hidden = self.columns_with(Role::Hidden);
        (0..self.columns.len()).filter(|index| !hidden.contains(index)).collect()
    }
}
