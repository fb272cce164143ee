//! Questions to a store of format 1, which stays as it is.

use std::fs;

use rusqlite::Connection;

use super::{rows, run};
use crate::support::{Sandbox, in_repository};

/// The reports of release 0.1, with flags that suit the store of `format_1`.
const RELEASED: [&str; 18] = [
    "action-required --project buoy --from 1.0.0 --to 1.1.0",
    "author --name dev-a",
    "backports",
    "cves",
    "dependency-history --module o",
    "deprecations --project buoy --from 1.0.0 --to 1.1.0",
    "fixed-in --ref CVE-2031-10001",
    "ingest-history",
    "init-fix-authors",
    "missing-fixes --project buoy --version 1.0.0",
    "new-authors",
    "release --project buoy --version latest",
    "releases",
    "sig-activity",
    "top-authors",
    "upgrade --project buoy --from 1.0.0 --to 1.1.0",
    "upgrade-gaps --project buoy --from 1.0.1 --to 1.1.0",
    "whats-new --since 2000-01-01",
];

fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    let dump = fs::read_to_string(in_repository("tests/fixtures/promises/format-1/store.sql")).unwrap();
    Connection::open(sandbox.store()).unwrap().execute_batch(&dump).unwrap();
    sandbox
}

#[test]
fn reading_changes_no_byte() {
    let store = format_1();
    let before = fs::read(store.store()).unwrap();
    for call in RELEASED {
        run(&store, &format!("query {call}")).ok();
    }
    for call in ["search uninitialized", "status", "check", "query"] {
        run(&store, call).ok();
    }
    assert!(fs::read(store.store()).unwrap() == before);
}

#[test]
fn released_reports_give_their_rows() {
    let store = format_1();
    assert_eq!(rows(&store, "query init-fix-authors", "author changes"), ["dev-a|1"]);
    assert_eq!(rows(&store, "query release --project buoy --version 1.0.1 --kind security", "kind"), ["security"]);
}

#[test]
fn todays_columns_are_filled_and_the_cost_is_said_once() {
    let script = "SELECT DISTINCT is_security FROM notes WHERE refs LIKE '%CVE%';\n.run 'SELECT count(*) > 0 FROM author_aliases'\n";
    let outcome = format_1().run_with_input(script, &["shell", "--format", "tsv", "--no-header"]).ok();
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.matches("an ingest would save").count()), ("1\n1\n", 1));
}
