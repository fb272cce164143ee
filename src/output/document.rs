//! What is written: a document, its sections, and their rows.

use super::Presentation;
use crate::error::Result;
use crate::value::Row;
use crate::version::Scheme;

/// An ordinary result is a document with one result set, and with `has_sections` off.
#[derive(Default)]
pub struct Document<'a> {
    /// The report's name.
    pub name: String,
    pub title: String,
    /// For SQL that was typed, the statement itself.
    pub description: String,
    /// The parameters that were given, by name.
    pub asked: Vec<(String, String)>,
    /// The projects and filters that tell this answer of a report from another.
    pub subject: Vec<String>,
    pub notes: Vec<String>,
    pub has_sections: bool,
    pub sets: Vec<ResultSet<'a>>,
    /// Whether it comes from a saved report, whose reader cannot simply change the SQL.
    pub is_saved: bool,
    /// How its versions are ordered, if all its projects agree.
    pub scheme: Option<Scheme>,
    pub find_links: Option<FindLinks<'a>>,
}

/// Gives the links of those texts that are references, as `#12` is. Of several for one label, the best is first.
pub type FindLinks<'a> = &'a dyn Fn(&[&str]) -> Result<Vec<Link>>;

pub struct Link {
    pub label: String,
    pub url: String,
    pub project: String,
    pub author: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Section {
    pub name: String,
    pub title: String,
    pub description: String,
    pub presentation: Presentation,
    /// Whether its statement has a LIMIT, so that the number of its rows says nothing.
    pub is_limited: bool,
}

/// A section with its rows, which are computed as they are taken.
pub struct ResultSet<'a> {
    pub section: Section,
    pub columns: Vec<String>,
    /// Its notices, and why it has no rows.
    pub notes: Vec<String>,
    pub first_row: Option<Row>,
    pub rows: Box<dyn Iterator<Item = Result<Row>> + 'a>,
}

impl Document<'_> {
    pub(super) fn heading(&self) -> &str {
        [&self.title, &self.name].into_iter().find(|text| !text.is_empty()).map_or("Result", |text| text)
    }
}

impl Section {
    pub(super) fn heading(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }
}

impl<'a> ResultSet<'a> {
    /// Computes the first row, so that a statement that fails at once does so before anything is written.
    pub fn new(
        section: Section,
        columns: Vec<String>,
        mut rows: impl Iterator<Item = Result<Row>> + 'a,
    ) -> Result<Self> {
        let first_row = rows.next().transpose()?;
        let rows = Box::new(first_row.clone().map(Ok).into_iter().chain(rows));
        Ok(Self { section, columns, notes: Vec::new(), first_row, rows })
    }

    pub fn of_texts<const N: usize>(
        title: &str,
        description: &str,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [impl AsRef<str>; N]>,
    ) -> Self {
        let rows: Vec<Row> = rows.into_iter().map(|row| row.map(|text| text.as_ref().into()).into()).collect();
        let section = Section { title: title.into(), description: description.into(), ..Section::default() };
        let (columns, first_row) = (columns.map(str::to_owned).into(), rows.first().cloned());
        Self { section, columns, notes: Vec::new(), first_row, rows: Box::new(rows.into_iter().map(Ok)) }
    }

    /// People are spared an optional section that has nothing to say.
    pub(super) fn is_worth_showing(&self) -> bool {
        !self.section.presentation.is_optional || self.first_row.is_some() || !self.notes.is_empty()
    }
}
