//! `--show-sql` prints a file that runs as it is.

use super::reports::CASES;
use super::{harbor, rows, run};
use crate::support::Sandbox;

#[test]
fn every_report_runs_again_from_its_printed_sql() {
    let store = harbor();
    for (call, columns, expected) in CASES {
        let sql = run(&store, &format!("query {call} --show-sql")).ok().stdout;
        assert!(!sql.contains("@include"), "{sql}");
        store.write("shown.sql", sql);
        assert_eq!(rows(&store, "query shown.sql", columns), *expected, "{call}");
    }
}

#[test]
fn it_runs_from_standard_input_and_as_an_argument() {
    let store = harbor();
    let call = "query top-authors --sig 'SIG Node' --sig storage --topic '\"crane\" --'";
    let (table, sql) = (run(&store, call).ok().stdout, run(&store, &format!("{call} --show-sql")).ok().stdout);
    assert!(table.contains("dev-a"), "{table}");
    assert_eq!(store.run_with_input(&sql, &["query", "-"]).ok().stdout, table);
    assert_eq!(store.run(&["query", &sql]).ok().stdout, table);
}

#[test]
fn it_needs_no_store_and_no_values_but_refuses_wrong_ones() {
    let empty = Sandbox::new();
    let store = harbor();
    store.write("shown.sql", run(&empty, "query release --show-sql").ok().stdout);
    run(&store, "query shown.sql").fails(2).says("needs --version");
    assert_eq!(rows(&store, "query shown.sql --version 1.2.1", "refs"), ["#40"]);
    run(&empty, "query release --version soon --show-sql").fails(2).says("is not a version");
}
