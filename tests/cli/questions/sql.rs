//! Ad-hoc SQL: values, functions, errors, limits, and that it only reads.

use std::fs;
use std::io::{BufRead, BufReader, Read};

use super::{harbor, rows, run};
use crate::support::{Sandbox, in_repository};

const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

#[test]
fn only_a_plain_integer_is_bound_as_one() {
    let call = "query 'SELECT quote(:a) a, quote(:b) b, quote(:c) c, quote(:d) d' -p a=-7 -p b=1.10 -p c=007 -p d=x=y";
    assert_eq!(rows(&harbor(), call, "a b c d"), ["-7|'1.10'|'007'|'x=y'"]);
}

#[test]
fn the_added_functions_work() {
    let store = harbor();
    for (expression, value) in [
        ("version_key('1.9') < version_key('v1.10')", "1"),
        ("version_key('1.0-rc1') < version_key('1.0')", "1"),
        ("version_key('1.0-rc1', 'debian') < version_key('1.0', 'debian')", "0"),
        ("version_key('soon')", ""),
        ("version_series('1.28.4')", "1.28"),
        ("'Crane' REGEXP '(?i)^cr'", "1"),
        ("NULL REGEXP 'a'", ""),
        ("(SELECT count(*) FROM entries_fts(fts_query('dock-proxy')))", "1"),
    ] {
        assert_eq!(rows(&store, &format!("query \"SELECT {expression} AS x\""), "x"), [value], "{expression}");
    }
}

#[test]
fn there_are_math_functions_and_percentiles() {
    let store = harbor();
    let over_values = |expression| format!("SELECT {expression} AS x FROM (VALUES (9), (NULL), (1), (4), (2))");
    for (expression, value) in [
        ("sqrt('16')", "4.0"),
        ("coalesce(sqrt(-1), sqrt('many'), ln(0), log(1, 5), mod(1, 0), floor(NULL))", ""),
        ("log(100) || ' ' || log(2, 8) || ' ' || pow(2, 10)", "2.0 3.0 1024.0"),
        ("floor(-1.5) || ' ' || ceil(7) || ' ' || trunc(-1.5)", "-2.0 7 -1.0"),
        ("degrees(pi()) + mod(7.5, 2)", "181.5"),
        ("median(column1)", "3.0"),
        ("percentile(column1, 25)", "1.75"),
        ("percentile_cont(column1, 1)", "9.0"),
        ("percentile_disc(column1, 0.5)", "2.0"),
        ("median(column1) FILTER (WHERE column1 > 9)", ""),
    ] {
        assert_eq!(rows(&store, &format!("query \"{}\"", over_values(expression)), "x")[0], value, "{expression}");
    }
    let moving = over_values("median(column1) OVER (ROWS 1 PRECEDING)");
    assert_eq!(rows(&store, &format!("query '{moving}'"), "x"), ["9.0", "9.0", "1.0", "2.5", "3.0"]);
    for (expression, message) in [
        ("median('a')", "only numbers"),
        ("percentile(column1, 101)", "from 0 to 100"),
        ("percentile(1, coalesce(column1, 9))", "the same second argument"),
    ] {
        store.run(&["query", &over_values(expression)]).fails(1).says(message);
    }
}

#[test]
fn an_error_points_at_its_place_and_suggests_a_name() {
    let store = harbor();
    for (sql, message) in [
        (
            "SELECT 1,\n  autors FROM notes",
            "SQL:2: no such column: autors; did you mean `authors`?\n  autors FROM notes\n  ^",
        ),
        ("SELECT * FROM note", "did you mean `notes`?\n  SELECT * FROM note\n                ^"),
        ("SELECT version FROM changes", "it is a column of `notes`"),
        ("SELECT 'é' FORM notes", "syntax error"),
        ("SELECT version_key(1.10)", "put the version in quotes"),
        ("SELECT 'a' REGEXP '('", "unclosed group"),
    ] {
        assert_eq!(store.run(&["query", sql]).fails(1).says(message).stdout, "");
    }
    run(&store, "query missing.sql").fails(1).says("missing.sql: cannot be read");
    run(&store, "query '-- only a comment'").fails(2).says("no SQL statement");
    run(&Sandbox::new(), "query releases").fails(1).says("relhist ingest");
}

#[test]
fn a_value_that_cannot_match_gets_a_hint() {
    let store =
        Sandbox::holding("## 1.20.0\n- Fix the pump (#1, @dev-a) [SIG Node]\n## 1.2.0\n- Add the pump (#2, @dev-b)\n");
    let hints =
        |condition| store.run(&["query", &format!("SELECT count(*) FROM notes n WHERE {condition}")]).ok().stderr;
    for (condition, hint) in [
        ("kind = 'bug'", "no row has kind = 'bug'; there are: feature, fix"),
        ("'fixes' = n.\"Kind\"", "did you mean `fix`?"),
        ("kind NOT IN ('fix', 'feat')", "no row has kind = 'feat'; did you mean `feature`?"),
        ("sigs = 'Node'", "did you mean `node`?"),
        ("sigs = 'node'", "`sigs` is a list"),
        ("version = 'v1.20'", "did you mean `1.20.0`?"),
        ("version >= '1.9'", "version_key(version)"),
        ("series = 1.20", "write series = '1.20'"),
        ("project <> 'deom'", "demo"),
        ("authors = '@dev-a'", "did you mean `dev-a`"),
    ] {
        assert!(hints(condition).contains(hint), "{condition}: {}", hints(condition));
    }
    for condition in [
        "kind = 'fix'", "project = 'DEMO'", "series = 1.2", "kind = 'f' || 'ix'", "text = 'kind = 1'",
        "sigs IS NOT NULL", "kind LIKE 'f%' -- kind = 'a'",
    ] {
        assert_eq!(hints(condition), "", "{condition}");
    }
}

#[test]
fn sql_changes_neither_the_store_nor_any_other_file() {
    let store = harbor();
    let before = fs::read(store.store()).unwrap();
    for sql in [
        "DELETE FROM refs",
        "DELETE FROM notes",
        "UPDATE projects SET name = 'x' RETURNING name",
        "DROP TABLE warnings",
        "CREATE TEMP TABLE t (a)",
        "INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')",
        "PRAGMA user_version = 9",
        "PRAGMA query_only = OFF",
        "COMMIT TRANSACTION",
        "SAVEPOINT a",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
    ] {
        store.run(&["query", sql]).fails(1).says("only statements that read");
        store.run(&["query", sql, "--source", "harbor"]).fails(1).says("only statements that read");
    }
    store.run(&["query", "SELECT 1; DELETE FROM refs"]).fails(2).says("one statement at a time");
    assert!(fs::read(store.store()).unwrap() == before && !store.path("other.db").exists());
}

#[test]
fn source_answers_with_no_store() {
    let empty = Sandbox::new();
    empty
        .write("harbor/CHANGELOG.md", fs::read(in_repository("tests/fixtures/questions/harbor/CHANGELOG.md")).unwrap());
    assert_eq!(rows(&empty, "query init-fix-authors --source harbor", "author changes"), ["dev-a|2", "dev-d|1"]);
    run(&empty, "query releases --source missing.md").fails(1).says("missing.md");
    assert!(!empty.store().exists());
}

#[test]
fn timeout_stops_a_runaway_query() {
    let sql = format!("{ENDLESS} SELECT count(*) FROM n");
    harbor().run(&["query", &sql, "--timeout", "0.05"]).fails(1).says("--timeout of 50ms");
}

#[test]
fn timeout_stops_a_query_of_few_costly_rows() {
    let sql = format!("{ENDLESS} SELECT sum(length(hex(randomblob(5000000 + i)))) FROM (SELECT i FROM n LIMIT 500)");
    harbor().run(&["query", &sql, "--timeout", "0.05"]).fails(1).says("--timeout of 50ms");
}

#[test]
fn a_result_that_nobody_reads_blocks_no_ingest_and_stays_whole() {
    let store = harbor();
    let sql = format!("{ENDLESS} SELECT i, text FROM (SELECT i FROM n LIMIT 2000) CROSS JOIN entries");
    let mut stalled = store.command(&["query", &sql, "--format", "jsonl"]).spawn().unwrap();
    let mut output = stalled.stdout.take().unwrap();
    output.read_exact(&mut [0]).unwrap();
    let stored = store.rows("SELECT id FROM entries").len();
    store.ingest("## 1.0.0\n- Start\n", &["--wait", "60"]).ok();
    assert_eq!(BufReader::new(output).lines().count(), 2000 * stored);
    assert!(stalled.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_runaway_query() {
    use std::io::{copy, sink};
    use std::process::Command;

    let store = harbor();
    let mut child =
        store.command(&["query", &format!("{ENDLESS} SELECT i FROM n"), "--format", "csv"]).spawn().unwrap();
    let mut output = child.stdout.take().unwrap();
    output.read_exact(&mut [0]).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    copy(&mut output, &mut sink()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
