//! An Atom feed, with an entry for each group of rows.

use std::io::Write;

use chrono::{DateTime, SecondsFormat, Utc};
use itertools::Itertools;
use minijinja::context;
use minijinja::value::Serde;

use super::cell::Cell;
use super::gathered::{List, gather};
use super::presentation::Role;
use super::text::is_day;
use super::{Document, templates};
use crate::error::{Error, Result};

pub fn write(out: &mut impl Write, mut document: Document) -> Result<()> {
    if !document.sets.iter().any(|set| set.section.presentation.is_feed()) {
        return Err(Error::usage(
            "this result has no feed to write as Atom; `digest` has one, and a report gets one with `-- @show feed`",
        ));
    }
    let (mut entries, mut last_update) = (Vec::new(), None);
    for gathered in gather(&mut document)? {
        let list = List::of(&gathered).ok_or_else(|| lacks("text"))?;
        for (title, rows) in list.groups() {
            if title.is_empty() {
                return Err(lacks("group"));
            }
            let updated = latest(rows, &gathered.columns_with(Role::Updated)).ok_or_else(|| lacks("updated"))?;
            last_update = last_update.max(Some(updated.clone()));
            entries.push(context! {
                id => id([&*document.name, &gathered.section.name].into_iter().chain(list.group_values(&rows[0]))),
                title,
                updated,
                published => latest(rows, &gathered.columns_with(Role::Published)),
                changes => Serde(Vec::from_iter(rows.iter().map(|row| list.item(row)))),
            });
        }
    }
    let id = id([&document.name].into_iter().chain(&document.subject).map(String::as_str));
    let updated = last_update.unwrap_or_else(|| written(Utc::now()));
    let feed = templates::render("feed.xml", context! { id, title => document.heading(), updated, entries })?;
    Ok(out.write_all(feed.as_bytes())?)
}

fn lacks(role: &str) -> Error {
    Error::failed(format!("each row of a feed needs a value in a column with `-- @role {role} COLUMN`"))
}

/// The latest day or time that the rows have in these columns.
fn latest(rows: &[Vec<Cell>], columns: &[usize]) -> Option<String> {
    let texts = rows.iter().flat_map(|row| columns.iter().map(|&column| &row[column].text));
    let times = texts.map(|text| if is_day(text) { format!("{text}T00:00:00Z") } else { text.clone() });
    times.filter_map(|time| DateTime::parse_from_rfc3339(&time).ok()).max().map(|time| written(time.to_utc()))
}

fn written(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// A UUID made from names alone, so that it is the same in every run and from every store.
fn id<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let hex = blake3::hash(names.into_iter().join("\0").as_bytes()).to_hex();
    // The 8s are the version and the variant that RFC 9562 gives a UUID of one's own making.
    format!("urn:uuid:{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
