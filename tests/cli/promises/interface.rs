//! Pins commands, flags, reports, tables and the order of their columns.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;
use serde_json::Value;

use crate::git::repo::with_a_release_branch;
use crate::questions::help::{commands, examples};
use crate::questions::{harbor, rows, run, saved_reports};
use crate::support::{Sandbox, assert_matches_file, in_repository};

/// Each spelling of each flag, and the values that it lists.
fn flags(store: &Sandbox, command: &str) -> Vec<String> {
    let help = store.run_with_env(&[("COLUMNS", "100")], &[command.split(' ').collect(), vec!["--help"]].concat());
    let flag = Regex::new(r"(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)( <)?|\[possible\s+values:([^\]]+)\]").unwrap();
    let mut lines = vec![command.to_owned()];
    for found in flag.captures_iter(&help.ok().stdout) {
        let value = if found.get(3).is_some() { " VALUE" } else { "" };
        lines.extend([1, 2].iter().filter_map(|&at| Some(format!("{command} {}{value}", found.get(at)?.as_str()))));
        let listed = found.get(4).into_iter().flat_map(|values| values.as_str().split(','));
        lines.extend(listed.map(|value| format!("{command} takes {}", value.trim())));
    }
    lines
}

/// Numbered, since a program may read a CSV by position.
fn columns(store: &Sandbox, name: &str, call: &str) -> Vec<String> {
    let csv = run(store, &format!("{call} --format csv")).ok().stdout;
    let header = csv.lines().next().unwrap_or_else(|| panic!("no header from {call}")).split(',');
    (1..).zip(header).map(|(place, column)| format!("{name} column {place:02} {column}")).collect()
}

fn keys(path: &str, value: &Value) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten();
    fields.flat_map(|(key, value)| keys(&format!("{path}.{key}"), value)).chain([path.to_owned()]).collect()
}

fn interface() -> BTreeSet<String> {
    let (store, mut lines) = (harbor(), BTreeSet::new());
    let with_git = with_a_release_branch().ingested();
    for command in commands() {
        lines.extend(flags(&store, &command));
    }
    for report in saved_reports().iter().map(|name| format!("query {name}")) {
        let sql = run(&store, &format!("{report} --show-sql=all")).ok().stdout;
        let parameters = sql.lines().filter_map(|line| line.strip_prefix("-- @param ")?.split(" -- ").next());
        lines.extend(parameters.map(|parameter| format!("{report} --{parameter}")));
        let example = &examples(&report)[0];
        let sections =
            Vec::from_iter(sql.lines().filter_map(|line| line.strip_prefix("-- @section ")?.split(' ').next()));
        if sections.is_empty() && sql.contains("-- @needs git") {
            lines.extend(columns(&with_git.sandbox, &report, example));
        } else if sections.is_empty() {
            lines.extend(columns(&store, &report, example));
        }
        for flag in sections.iter().map(|name| format!("--section {name}")) {
            lines.extend(columns(&store, &format!("{report} {flag}"), &format!("{example} {flag}")));
        }
    }
    for (command, call) in [("query", "query"), ("search", "search fix"), ("status", "status"), ("schema", "schema")] {
        lines.extend(columns(&store, command, call));
    }
    for table in BTreeSet::from_iter(rows(&store, "schema", "table")) {
        let public = rows(&store, &format!("schema {table}"), "column");
        let names = public.iter().filter(|column| !column.is_empty());
        lines.extend(names.map(|column| format!("table {table} has {column}")));
    }
    for view in ["notes", "changes"] {
        lines.extend(columns(&store, &format!("table {view}"), &format!("query 'SELECT * FROM {view}'")));
    }
    let summary = run(&store, "ingest harbor --json").ok().stdout;
    lines.extend(keys("ingest --json gives ", &serde_json::from_str(&summary).unwrap()));
    lines.iter().map(|line| line.trim().to_owned()).collect()
}

#[test]
fn the_interface_only_grows() {
    let (path, now) = (in_repository("tests/fixtures/promises/interface.txt"), interface());
    let pinned = fs::read_to_string(&path).unwrap();
    let lost: Vec<&str> = pinned.lines().filter(|line| !now.contains(*line)).collect();
    assert!(lost.is_empty(), "programs rely on these: {lost:#?}");
    assert_matches_file(&now.into_iter().map(|line| line + "\n").collect::<String>(), &path);
}
