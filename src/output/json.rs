//! JSON and JSON Lines.

use std::collections::HashSet;
use std::io::{self, Write};

use serde_json::json;

use super::text::{has_controls, is_control};
use super::{Document, ResultSet};
use crate::error::Result;

/// An array, or for a document an object with an array for each section.
pub fn write(out: &mut impl Write, document: Document) -> Result<()> {
    if !document.has_sections {
        document.sets.into_iter().try_for_each(|set| write_array(out, set, ""))?;
        return Ok(writeln!(out)?);
    }
    write!(out, "{{")?;
    for (index, set) in document.sets.into_iter().enumerate() {
        write!(out, "{}\n  {}: ", if index == 0 { "" } else { "," }, json!(set.section.name))?;
        write_array(out, set, "  ")?;
    }
    Ok(writeln!(out, "\n}}")?)
}

pub fn write_lines(out: &mut impl Write, set: ResultSet) -> Result<()> {
    objects(set).try_for_each(|object| Ok(writeln!(out, "{}", object?)?))
}

fn write_array(out: &mut impl Write, set: ResultSet, indent: &str) -> Result<()> {
    if set.first_row.is_none() {
        return Ok(write!(out, "[]")?);
    }
    for (index, object) in objects(set).enumerate() {
        write!(out, "{}\n{indent}  {}", if index == 0 { "[" } else { "," }, object?)?;
    }
    Ok(write!(out, "\n{indent}]")?)
}

/// Keys are in the order of the columns.
fn objects(set: ResultSet<'_>) -> impl Iterator<Item = Result<String>> {
    let keys: Vec<String> = distinct_names(&set.columns).iter().map(|name| format!("{}:", json!(name))).collect();
    let mut object = Vec::new();
    set.rows.map(move |row| {
        object.clear();
        for (key, value) in keys.iter().zip(&row?) {
            object.push(if object.is_empty() { b'{' } else { b',' });
            object.extend(key.as_bytes());
            serde_json::to_writer(&mut object, value).map_err(io::Error::from)?;
        }
        object.push(b'}');
        Ok(without_raw_controls(str::from_utf8(&object).map_err(io::Error::other)?.to_owned()))
    })
}

/// JSON allows some characters in a string that a terminal would act on. Escaping them loses nothing.
pub fn without_raw_controls(json: String) -> String {
    let escaped = |c: char| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    if has_controls(&json) { json.chars().map(escaped).collect() } else { json }
}

/// A repeated name takes the first of `_2`, `_3`, ... that no other column has.
fn distinct_names(columns: &[String]) -> Vec<String> {
    let mut taken: HashSet<String> = columns.iter().cloned().collect();
    let mut free = |name: &str| (2..).map(|number| format!("{name}_{number}")).find(|name| taken.insert(name.clone()));
    let distinct =
        |(at, name): (usize, &String)| if columns[..at].contains(name) { free(name) } else { Some(name.clone()) };
    columns.iter().enumerate().filter_map(distinct).collect()
}
