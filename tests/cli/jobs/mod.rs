//! Ingest as a scheduled job: it never loses history, doubles it, or fails without saying so.

mod bad_input;
mod check;
mod config;
mod corrections;
mod edits;
mod faults;
mod fetching;
mod folders;
mod history;
mod incremental;
mod limits;
mod monorepos;
mod reporting;
mod several_sources;
mod status;
mod truncation;

use crate::support::Sandbox;

const OLD: &str = "## 1.0.0\n- Add the list (#1, @dev-a)\n- Add the page (#2, @dev-b)\n";
const NEW: &str = "## 1.0.1\n- Fix the list (#3, @dev-a)\n";

fn both() -> String {
    format!("{NEW}{OLD}")
}

/// All that the store says, without ids, times and locators.
fn content(sandbox: &Sandbox) -> Vec<String> {
    let queries = [
        "SELECT name, version_scheme, is_branching FROM projects",
        "SELECT version, released_on, is_prerelease, is_yanked, summary FROM versions",
        "SELECT project, version, kind, is_breaking, component, text, authors, sigs, refs, url, section, line FROM notes",
        "SELECT project, first_version, first_stable, first_released_on, kind, is_breaking, text, authors, refs, versions FROM changes",
        "SELECT name FROM authors",
    ];
    let mut rows: Vec<String> = queries.iter().flat_map(|sql| sandbox.rows(sql)).collect();
    rows.sort();
    rows
}

/// Each version as `project|version|number of entries`.
fn versions(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows(
        "SELECT p.name, v.version, (SELECT count(*) FROM entries WHERE version_id = v.id)
         FROM versions v JOIN projects p ON p.id = v.project_id ORDER BY p.name, v.sort_key",
    )
}

/// Changes the store behind relhist's back.
fn tamper(sandbox: &Sandbox, sql: &str) {
    let db = rusqlite::Connection::open(sandbox.store()).unwrap();
    db.execute_batch(&format!("PRAGMA foreign_keys = OFF; {sql}")).unwrap();
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

/// One column of what a command prints.
fn column(sandbox: &Sandbox, arguments: &[&str], name: &str) -> Vec<String> {
    let rows = json(&sandbox.run(&[arguments, &["--format", "json"]].concat()).ok().stdout);
    rows.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap().to_owned()).collect()
}
