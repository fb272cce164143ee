//! An Atom feed, with an entry for each group of rows.

use std::io;

use chrono::{DateTime, SecondsFormat, Utc};
use serde::Serialize;

use super::gathered::{Cell, Gathered, Part};
use super::list::{Item, List};
use super::presentation::Role;
use super::templates::Templates;
use super::text::is_day;

#[derive(Serialize)]
struct Feed<'a> {
    id: String,
    title: &'a str,
    updated: String,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    id: String,
    title: String,
    updated: String,
    published: Option<String>,
    /// HTML, which the feed escapes once more.
    content: String,
}

#[derive(Serialize)]
struct Content<'a> {
    items: Vec<Item<'a>>,
}

pub fn render(gathered: &Gathered) -> io::Result<String> {
    let (templates, name) = (Templates::new()?, gathered.document.name.as_str());
    let mut entries = Vec::new();
    for part in &gathered.parts {
        let list = List::of(part).ok_or_else(|| lacks("text"))?;
        for group in list.groups() {
            if group.heading.is_empty() {
                return Err(lacks("group"));
            }
            let items = group.rows.iter().map(|row| list.item(row)).collect();
            entries.push(Entry {
                id: id([name, &part.section.name].into_iter().chain(list.group_values(&group.rows[0]))),
                updated: latest(part, group.rows, Role::Updated).ok_or_else(|| lacks("updated"))?,
                published: latest(part, group.rows, Role::Published),
                content: templates.render("content.html", &Content { items })?,
                title: group.heading,
            });
        }
    }
    let updated = entries.iter().map(|entry| entry.updated.clone()).max().unwrap_or_else(|| written(Utc::now()));
    templates.render("feed.xml", &Feed { id: id([name]), title: gathered.document.heading(), updated, entries })
}

fn lacks(role: &str) -> io::Error {
    io::Error::other(format!("each row of a feed needs a value in a column with `-- @role {role} COLUMN`"))
}

/// The latest day or time that the rows have in the columns of a role.
fn latest(part: &Part, rows: &[Vec<Cell>], role: Role) -> Option<String> {
    let columns = part.section.presentation.columns_with(role, &part.columns);
    let texts = rows.iter().flat_map(|row| columns.iter().map(|&(column, _)| &row[column].text));
    let times = texts.map(|text| if is_day(text) { format!("{text}T00:00:00Z") } else { text.clone() });
    times.filter_map(|time| DateTime::parse_from_rfc3339(&time).ok()).max().map(|time| written(time.to_utc()))
}

fn written(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// A UUID made from names alone, so that it is the same in every run and from every store.
fn id<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let hex = blake3::hash(names.into_iter().collect::<Vec<_>>().join("\0").as_bytes()).to_hex();
    // The 8s are the version and the variant that RFC 9562 gives a UUID of one's own making.
    format!("urn:uuid:{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
