//! Reports, SQL, search and the shell. The expected rows are worked out from the text of the fixtures.

mod coverage;
mod cves;
mod fixed_in;
mod formats;
pub mod help;
mod older_format;
mod own_reports;
mod parameters;
mod plans;
mod rankings;
mod reports;
mod schema;
mod search;
mod sections;
mod shell;
mod show_sql;
mod sql;
mod upgrade_model;

use std::fs;

use serde_json::Value;

use crate::support::{Outcome, Sandbox, in_repository};

fn store_of(projects: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for project in projects {
        let file = format!("{project}/CHANGELOG.md");
        sandbox.write(&file, fs::read(in_repository("tests/fixtures/questions").join(&file)).unwrap());
        sandbox.run(&["ingest", "--strict", &file]).ok();
    }
    sandbox
}

pub fn harbor() -> Sandbox {
    store_of(&["harbor"])
}

fn harbor_and_skiff() -> Sandbox {
    store_of(&["harbor", "skiff"])
}

/// The names of the files in `queries/`, in order.
pub fn saved_reports() -> Vec<String> {
    let files = fs::read_dir(in_repository("queries")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".sql")?.into())).collect();
    names.sort();
    names
}

/// Runs a command line that is written as for a shell.
pub fn run(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.run(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
}

/// The named columns of each row, joined by `|`. NULL is empty.
#[track_caller]
pub fn rows(sandbox: &Sandbox, line: &str, columns: &str) -> Vec<String> {
    let result: Vec<Value> = serde_json::from_str(&run(sandbox, &format!("{line} --format json")).ok().stdout).unwrap();
    let cell = |row: &Value, column: &str| match row.get(column).unwrap_or_else(|| panic!("no {column} in {row}")) {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    result.iter().map(|row| columns.split(' ').map(|column| cell(row, column)).collect::<Vec<_>>().join("|")).collect()
}

const NO_ROWS: [&str; 0] = [];
