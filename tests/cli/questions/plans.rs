//! A question about one project reads no large table from end to end, so other projects do not slow it.
//!
//! To that end the reports fix the order of joins with `CROSS JOIN`, and keep a column off its index with a `+`.

use super::help::examples;
use super::{harbor, rows, run, saved_reports};
use crate::support::Sandbox;

/// The root page of each table that grows with the entries, and of each of its indexes.
const LARGE: &str = "
    SELECT rootpage, name FROM sqlite_schema
    WHERE tbl_name IN ('entries', '_changes', 'refs', 'entry_authors', 'entry_sigs', 'symbols', 'dependency_changes', '_commits', '_merged', 'change_spans')";

/// The large tables and indexes that the first statement of a report steps through from one end.
fn full_scans(store: &Sandbox, report: &str) -> Vec<String> {
    let header = report.lines().take_while(|line| line.starts_with("--"));
    let (header, sql) = report.split_at(header.map(|line| line.len() + 1).sum());
    let statement = sql.split_once(";\n\n/*").map_or(sql, |(first, _)| first);
    store.write("explained.sql", format!("{header}EXPLAIN {statement}"));
    let steps = rows(store, "query explained.sql", "opcode p1 p2");
    let steps: Vec<Vec<&str>> = steps.iter().map(|step| step.split('|').collect()).collect();
    let is_scanned = |cursor| steps.iter().any(|step| ["Rewind", "Last"].contains(&step[0]) && step[1] == cursor);
    let pages: Vec<&str> = steps.iter().filter(|it| it[0] == "OpenRead" && is_scanned(it[1])).map(|it| it[2]).collect();
    let large = store.rows(LARGE);
    let large = large.iter().filter_map(|row| row.split_once('|'));
    large.filter(|(page, _)| pages.contains(page)).map(|(_, name)| name.to_owned()).collect()
}

#[test]
fn a_scan_is_noticed() {
    assert_eq!(full_scans(&harbor(), "SELECT text FROM entries WHERE raw = 'a'"), ["entries"]);
}

#[test]
fn no_report_scans_a_large_table() {
    let (store, mut scans) = (harbor(), Vec::new());
    for report in saved_reports() {
        let example = examples(&format!("query {report}")).remove(0);
        let whole = run(&store, &format!("{example} --show-sql")).ok().stdout;
        if whole.contains("-- @needs git") || whole.contains(" code = ") {
            continue;
        }
        let sections = whole.lines().filter_map(|line| line.strip_prefix("-- @section ")?.split(' ').next());
        let mut calls: Vec<String> = sections.map(|name| format!("{example} --section {name}")).collect();
        calls.extend(calls.is_empty().then_some(example));
        for call in calls {
            let sql = run(&store, &format!("{call} --show-sql")).ok().stdout;
            let plain: Vec<&str> = sql.lines().filter(|line| !line.starts_with("-- @chart")).collect();
            scans.extend(full_scans(&store, &plain.join("\n")).iter().map(|table| format!("{call}: {table}")));
        }
    }
    assert!(scans.is_empty(), "{scans:#?}");
}
