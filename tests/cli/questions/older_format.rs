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
const WITH_INCLUDES: &str =
    "WITH\n-- @include scope\nSELECT COLUMNS FROM notes n WHERE\n-- @include filters n n.released_on\n";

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
    let script = ".run top-authors\nSELECT count(*) FROM temp.sqlite_schema;\n.run top-authors\n";
    let answers = store.run_with_input(script, &["shell", "--format", "tsv", "--no-header"]).ok().stdout;
    assert!(answers.contains("\n0\n") && answers.matches("dev-a").count() == 2, "{answers}");
    assert!(fs::read(store.store()).unwrap() == before);
}

#[test]
fn released_reports_give_their_rows() {
    let store = format_1();
    assert_eq!(rows(&store, "query init-fix-authors", "author changes"), ["dev-a|1"]);
    assert_eq!(rows(&store, "query release --project buoy --version 1.0.1 --kind security", "kind"), ["security"]);
}

#[test]
fn deprecations_go_by_their_words_and_say_so() {
    let store = format_1();
    let db = Connection::open(store.store()).unwrap();
    db.execute("UPDATE entries SET text = 'Add a bell, and deprecate the gong' WHERE text = 'Add a bell'", []).unwrap();
    let call = "query deprecations --project buoy --from 1.0.1 --to 1.1.0";
    assert!(rows(&store, call, "text").contains(&"Add a bell, and deprecate the gong".to_owned()));
    run(&store, &format!("{call} --strict")).fails(1).says("format 1");
}

#[test]
fn what_needs_format_2_says_to_ingest() {
    let store = format_1();
    let with_includes = |columns| WITH_INCLUDES.replace("COLUMNS", columns);
    for sql in [
        "SELECT count(*) FROM commits",
        "SELECT text FROM notes WHERE is_removal",
        "SELECT role FROM entry_authors",
        "-- @needs format-2\nSELECT 1",
        &with_includes("text, \"is_security\""),
        &with_includes("(SELECT count(*) FROM symbols)"),
    ] {
        assert_eq!(store.run(&["query", sql]).fails(1).says("run `relhist ingest`").stdout, "");
    }
    store.run(&["query", &with_includes("txet")]).fails(1).says("did you mean `text`?");
}

#[test]
fn a_users_sql_sees_the_columns_that_the_file_has() {
    let store = format_1();
    let header =
        |sql: &str| store.run(&["query", sql, "--format", "csv"]).ok().stdout.lines().next().unwrap().to_owned();
    let stored = store.rows("SELECT group_concat(name) FROM pragma_table_info('notes')").remove(0);
    assert_eq!(header("SELECT * FROM notes"), stored);
    assert_eq!(header(&WITH_INCLUDES.replace("COLUMNS", "*")), stored);
    assert_eq!(header(&WITH_INCLUDES.replace("COLUMNS", "source AS file")), "file");
}
