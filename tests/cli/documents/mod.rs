//! Reports of several sections in each format, and the reports on trends. The page's script is tested in `tests/browser`.

mod digest;
mod merged_work;
mod overview;
mod own_documents;
mod trends;
mod upgrade_plan;

use std::fs;

use serde_json::Value;

use crate::support::{Outcome, Sandbox, in_repository};

fn lighthouse() -> Sandbox {
    Sandbox::holding(fs::read(in_repository("sample/lighthouse/CHANGELOG.md")).unwrap())
}

fn query(store: &Sandbox, call: &str) -> Outcome {
    let words = shlex::split(&format!("query {call}")).unwrap();
    store.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

fn json(store: &Sandbox, call: &str) -> Value {
    serde_json::from_str(&query(store, &format!("{call} --format json")).ok().stdout).unwrap()
}

/// For each row, the named columns joined by `|`. NULL is empty.
fn cells(rows: &Value, columns: &str) -> Vec<String> {
    let text = |cell: &Value| {
        if cell.is_null() { String::new() } else { cell.as_str().map_or(cell.to_string(), str::to_owned) }
    };
    let row =
        |row: &Value| columns.split(' ').map(|name| text(row.get(name).expect(name))).collect::<Vec<_>>().join("|");
    rows.as_array().unwrap().iter().map(row).collect()
}

/// Asserts that the text has these parts, in this order.
#[track_caller]
fn assert_in_order<'a>(text: &str, parts: impl IntoIterator<Item = &'a str>) {
    parts.into_iter().fold(text, |rest, part| match rest.split_once(part) {
        Some((_, after)) => after,
        None => panic!("{part:?} is missing or too early in\n{text}"),
    });
}
