//! Rows read as changes, by the roles of their columns. The terminal, Markdown, the page and the feed all show these.

use serde::Serialize;

use super::cell::Cell;
use super::gathered::Gathered;
use super::presentation::Role;
use super::spans::{self, Span};
use super::text::{LIST_SEPARATOR, as_label, is_day};

/// Where the columns of each role are in one section.
pub struct List<'a> {
    gathered: &'a Gathered,
    pub text: usize,
    prefix: Option<usize>,
    link: Option<usize>,
    refs: Option<usize>,
    flags: Vec<(usize, Option<&'a str>)>,
    marks: Vec<usize>,
    groups: Vec<usize>,
    /// The columns that are no part of the sentence or its heading, and are not empty throughout.
    pub others: Vec<usize>,
    /// Those of `others` that are worth saying after a sentence, each with whether it needs its name.
    details: Vec<(usize, bool)>,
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

pub struct Group<'a> {
    /// Empty if no column has the role `group`.
    pub heading: String,
    pub rows: &'a [Vec<Cell>],
}

impl<'a> List<'a> {
    /// `None` if no column has the role `text`.
    pub fn of(gathered: &'a Gathered) -> Option<Self> {
        let all = |role| gathered.columns_with(role);
        let first = |role| all(role).first().copied();
        let text = first(Role::Text)?;
        let placed = Role::NAMES.iter().filter_map(|name| Role::from_name(name)).filter(|&role| role != Role::Filter);
        let placed: Vec<usize> = placed.flat_map(all).collect();
        let is_other = |column: &usize| !placed.contains(column) && gathered.texts(*column).next().is_some();
        let others: Vec<usize> = (0..gathered.columns.len()).filter(is_other).collect();
        // A filter's values speak for themselves, and one that all rows share tells them apart in nothing.
        let is_filter = |column: usize| all(Role::Filter).contains(&column);
        let is_shared = |column: usize| {
            gathered.rows.len() > 1 && gathered.cells(column).all(|cell| cell.text == gathered.rows[0][column].text)
        };
        let details = others.iter().filter(|&&column| !(is_filter(column) && is_shared(column)));
        let details = details.map(|&column| (column, !is_filter(column))).collect();
        let mut flags = gathered.section.presentation.columns_and_values(Role::Flag, &gathered.columns);
        flags.retain(|(column, _)| !all(Role::Hidden).contains(column));
        Some(Self {
            gathered,
            text,
            prefix: first(Role::Prefix),
            link: first(Role::Link),
            refs: first(Role::Refs),
            flags,
            marks: all(Role::Mark),
            groups: all(Role::Group),
            others,
            details,
        })
    }

    pub fn groups(&self) -> impl Iterator<Item = Group<'a>> {
        let agree = |one: &Vec<Cell>, other: &Vec<Cell>| self.groups.iter().all(|&at| one[at].text == other[at].text);
        self.gathered.rows.chunk_by(agree).map(|rows| Group { heading: self.heading(&rows[0]), rows })
    }

    /// The values that put a row in its group.
    pub fn group_values(&self, row: &'a [Cell]) -> impl Iterator<Item = &'a str> {
        self.groups.iter().map(|&column| row[column].text.as_str())
    }

    /// As in "lighthouse 1.2.0 (2025-09-02)".
    fn heading(&self, row: &'a [Cell]) -> String {
        let words = self.group_values(row).filter(|text| !text.is_empty()).enumerate();
        let words = words.map(|(at, text)| if at > 0 && is_day(text) { format!("({text})") } else { text.to_owned() });
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn item(&self, row: &'a [Cell]) -> Item<'a> {
        let text_of = |column: Option<usize>| column.map_or("", |column| row[column].text.as_str());
        let named =
            |column: usize| format!("{} {}", as_label(&self.gathered.columns[column]), in_words(&row[column].text));
        let flags: Vec<String> =
            self.flags.iter().filter_map(|&(column, value)| self.flag(column, value, &row[column])).collect();
        let is_news = |&&(column, _): &&(usize, bool)| {
            let text = &row[column].text;
            !text.is_empty() && !flags.contains(text)
        };
        let detail =
            |&(column, is_named): &(usize, bool)| if is_named { named(column) } else { in_words(&row[column].text) };
        let (prefix, text) = (text_of(self.prefix), row[self.text].text.as_str());
        let is_repeated = text.split_once(':').is_some_and(|(start, _)| start.eq_ignore_ascii_case(prefix));
        Item {
            prefix: if is_repeated { "" } else { prefix },
            text,
            refs: spans::with_link(self.refs.map_or(Vec::new(), |refs| spans::items(&row[refs])), text_of(self.link)),
            marks: self.marks.iter().copied().filter(|&column| !row[column].text.is_empty()).map(named).collect(),
            details: self.details.iter().filter(is_news).map(detail).collect(),
            flags,
        }
    }

    /// The badge: the value that the directive names, else the column's name without `is_`.
    fn flag(&self, column: usize, value: Option<&str>, cell: &Cell) -> Option<String> {
        let name = &self.gathered.columns[column];
        match value {
            Some(value) => (cell.text == value).then(|| value.to_owned()),
            None => {
                (!cell.text.is_empty() && cell.number != Some(0.0)).then(|| as_label(name.trim_start_matches("is_")))
            }
        }
    }
}

fn in_words(list: &str) -> String {
    list.replace(LIST_SEPARATOR, ", ")
}
