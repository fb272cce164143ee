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
    let call =
        "query top-authors --sig 'SIG Node' --sig storage --topic 'crane' --mentions '\"crane\" --' --mentions crane";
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

#[test]
fn the_main_report_is_short_and_runs_in_plain_sqlite() {
    let store = harbor();
    let sql = run(&store, "query init-fix-authors --show-sql").ok().stdout;
    assert!(sql.lines().count() < 60, "{sql}");
    let db = rusqlite::Connection::open(store.path("relhist.db")).unwrap();
    let mut statement = db.prepare(&sql).unwrap();
    let authors: Vec<String> = statement.raw_query().mapped(|row| row.get("author")).map(Result::unwrap).collect();
    assert_eq!(authors, ["dev-a", "dev-d"]);
}

#[test]
fn plain_sql_gives_the_same_rows_without_relhist() {
    let store = harbor();
    let db = rusqlite::Connection::open(store.path("relhist.db")).unwrap();
    for (call, column) in [
        ("upgrade --from 1.0.1 --to latest --kind fix", "text"),
        ("upgrade --from 1.0.99 --to 1.2.0", "text"),
        ("upgrade-gaps --from 1.1.2 --to 1.2.0", "text"),
        ("fixes --about initialization --author dev-a", "text"),
        ("top-authors --sig node --limit 1", "author"),
        ("release --version 1.2.1", "text"),
        ("overview --section kinds --from 1.1.0", "series"),
    ] {
        let mut statement = db.prepare(&run(&store, &format!("query {call} --show-sql=plain")).ok().stdout).unwrap();
        let texts: Vec<String> = statement.raw_query().mapped(|row| row.get(column)).map(Result::unwrap).collect();
        assert!(!texts.is_empty(), "{call}");
        assert_eq!(texts, rows(&store, &format!("query {call}"), column), "{call}");
    }
}

#[test]
fn the_statements_of_the_main_reports_and_of_a_section_are_short() {
    for (call, most) in [
        ("init-fix-authors", 20),
        ("top-authors", 20),
        ("fixes --about leak", 20),
        ("upgrade --from 1.0.1 --to 1.2.0", 65),
        ("upgrade-plan --from 1.0.1 --to 1.2.0 --section advisories", 35),
    ] {
        let sql = run(&harbor(), &format!("query {call} --show-sql=plain")).ok().stdout;
        assert!(sql.lines().count() <= most, "{sql}");
    }
}

#[test]
fn a_copy_takes_no_flag_that_it_would_ignore() {
    let store = harbor();
    let sql = "-- @param kind text\n-- @param series text\nSELECT DISTINCT kind, :kind AS asked FROM notes\n\
               WHERE (:kind IS NULL OR kind = :kind) AND (:series IS NULL OR series = :series)";
    store.write("copy.sql", store.run(&["query", sql, "--show-sql"]).ok().stdout);
    assert_eq!(rows(&store, "query copy.sql --kind fix", "kind asked"), ["fix|fix"]);
    run(&store, "query copy.sql --series 1.0").fails(2);
}

#[test]
fn the_copy_of_a_section_takes_no_flag_that_only_other_sections_read() {
    let store = harbor();
    store.write("copy.sql", run(&store, "query upgrade-plan --section fixes --show-sql").ok().stdout);
    run(&store, "query copy.sql --from 1.0.1 --to 1.2.0").ok();
    run(&store, "query copy.sql --from 1.0.1 --to 1.2.0 --uses .").fails(2);
}

#[test]
fn a_filter_is_in_it_only_if_it_is_given_or_all_are_asked_for() {
    let store = harbor();
    store.write("some.sql", run(&store, "query top-authors --show-sql").ok().stdout);
    run(&store, "query some.sql --from 1.1.2").fails(2);
    store.write("all.sql", run(&store, "query top-authors --show-sql=all").ok().stdout);
    for flags in ["", "--from 1.1.2 --to 1.2.1 --kind fix"] {
        let ranking = |report| rows(&store, &format!("query {report} {flags}"), "author changes");
        assert_eq!(ranking("all.sql"), ranking("top-authors"));
    }
}

#[test]
fn a_report_may_name_a_filter_of_an_include_that_is_not_given() {
    let store = harbor();
    store.write("own.sql", "SELECT DISTINCT :kind IS NULL AS is_all FROM notes n WHERE\n-- @include subject-filters n");
    assert_eq!(rows(&store, "query own.sql", "is_all"), ["1"]);
    assert_eq!(rows(&store, "query own.sql --kind fix", "is_all"), ["0"]);
}

#[test]
fn plain_sql_keeps_values_as_values_and_conditions_as_they_are() {
    let store = harbor();
    let db = rusqlite::Connection::open(store.path("relhist.db")).unwrap();
    for (sql, flags, expected) in [
        ("-- @param n integer\nSELECT (5-:n)||:t'x'", "--n=-3 --t=a", "8a"),
        ("-- @param n integer\nSELECT 'a' ORDER BY :n, :n", "--n=2", "a"),
        ("SELECT 'a' FROM notes GROUP BY kind HAVING kind = 'zz' OR (count(*) > 2 AND kind <> 'x')", "", "a"),
        ("SELECT typeof(CASE WHEN 1 THEN version_key('soon')END)", "", "null"),
    ] {
        store.write("own.sql", sql);
        let plain = run(&store, &format!("query own.sql --show-sql=plain {flags}")).ok().stdout;
        assert_eq!(db.query_row(&plain, [], |row| row.get::<_, String>(0)).unwrap(), expected, "{plain}");
    }
}

#[test]
fn a_report_of_the_user_and_its_copy_mean_what_is_written() {
    let store = harbor();
    for sql in [
        "SELECT 1 AS x FROM entries WHERE (:a IS NULL OR kind=:a)LIMIT 1",
        "SELECT 1 AS x WHERE 1 BETWEEN 0 AND (:a IS NULL OR 0)",
        "WITH s AS (SELECT * FROM mine)\n-- @section one\nWITH mine AS (SELECT 1 AS x) SELECT * FROM s",
        "WITH s AS (SELECT 2)\n-- @section one\n, mine AS (SELECT 1 AS x) SELECT * FROM mine",
    ] {
        store.write("own.sql", format!("-- @param a text\n{sql}"));
        store.write("copy.sql", run(&store, "query own.sql --show-sql").ok().stdout);
        let section = if sql.contains("@section") { "--section one" } else { "" };
        for file in ["own.sql", "copy.sql"] {
            assert_eq!(rows(&store, &format!("query {file} {section}"), "x"), ["1"], "{file}: {sql}");
        }
    }
    let unnamed = "(SELECT 1 WHERE (:a IS NULL OR 0))";
    store.write("own.sql", format!("-- @param a text\nSELECT {unnamed}"));
    assert!(run(&store, "query own.sql --format json").ok().stdout.contains(unnamed));
}
