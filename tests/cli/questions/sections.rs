//! Reports with several statements: sections and notices.

use serde_json::{Value, json};

use super::{harbor, rows, run};
use crate::support::Sandbox;

const REPORT: &str = "\
-- One series in two tables.
--
-- @param series series required -- Which
-- @title Series :series: a summary
WITH chosen AS (SELECT * FROM notes WHERE series = :series)
-- @notice
SELECT count(*) || ' notes' FROM chosen;

-- @section kinds -- By kind
-- How many of each.
-- @chart bar kind notes
SELECT kind, count(*) AS notes FROM chosen GROUP BY kind ORDER BY kind;

-- @section removed -- Removals
-- @empty nothing was removed
WITH removals AS (SELECT refs FROM chosen WHERE kind = 'removal')
-- @gap
SELECT 'some may be unmarked' WHERE NOT EXISTS (SELECT 1 FROM removals)
UNION ALL SELECT NULL;
SELECT refs FROM removals
";

fn store() -> Sandbox {
    let store = harbor();
    store.write("two.sql", REPORT);
    store
}

fn as_json(store: &Sandbox, call: &str) -> Value {
    serde_json::from_str(&run(store, &format!("{call} --format json")).ok().stdout).unwrap()
}

#[test]
fn sections_share_parameters_and_tables() {
    let expected = json!({"kinds": [{"kind": "feature", "notes": 2}, {"kind": "fix", "notes": 3}], "removed": []});
    let store = store();
    assert_eq!(as_json(&store, "query two.sql --series 1.0"), expected);
    store.write("shown.sql", run(&store, "query two.sql --series 1.0 --show-sql").ok().stdout);
    assert_eq!(as_json(&store, "query shown.sql"), expected);
    let [first, again] =
        ["two.sql --series 1.0", "shown.sql"].map(|it| run(&store, &format!("query {it} --format markdown")));
    assert_eq!(first.stderr, again.stderr);
    for words in ["Series 1.0: a summary", "By kind", "How many of each."] {
        assert!(first.stdout.contains(words) && again.stdout.contains(words), "{words}: {first:#?} {again:#?}");
    }
}

#[test]
fn one_section_is_an_ordinary_result() {
    let store = store();
    assert_eq!(rows(&store, "query two.sql --series 1.1 --section removed", "refs"), ["#13"]);
    run(&store, "query two.sql --series 1.0 --section removed")
        .ok()
        .says("5 notes")
        .says("no rows: nothing was removed");
    run(&store, "query two.sql --series 1.0 --section remove").fails(2).says("did you mean `removed`?");
    run(&store, "query two.sql --series 1.0 --format csv").fails(2).says("--section");
}

#[test]
fn only_a_gap_fails_strict() {
    let store = store();
    let lenient = run(&store, "query two.sql --series 1.0").ok();
    assert_eq!(
        lenient.stderr,
        "note: 5 notes\nnote: removed: some may be unmarked\nnote: removed: nothing was removed\n"
    );
    let strict = run(&store, "query two.sql --series 1.0 --strict").fails(1).says("--strict");
    assert_eq!(strict.stdout, lenient.stdout);
    run(&store, "query two.sql --series 1.1 --strict").ok();
    run(&store, "query two.sql --series 1.0 --strict --section kinds").ok();
}

#[test]
fn what_is_lacking_empties_a_section_and_refuses_a_report() {
    let store = harbor();
    let section = "-- @section log\n-- @needs git\nSELECT hash FROM commits";
    store.run(&["query", section]).ok().says("log: no commits are stored");
    store.run(&["query", "-- @needs git\nSELECT hash FROM commits"]).fails(1).says("relhist ingest git:PATH");
}

#[test]
fn a_fault_is_named_with_its_line() {
    let store = store();
    for (sound, broken, fault) in [
        ("SELECT refs FROM removals", "SELECT rfs FROM removals", "two.sql:20: no such column: rfs"),
        ("count(*) || ' notes'", "cont(*)", "two.sql:7: no such function: cont"),
        ("@section removed -- ", "@section kinds -- ", "two.sql:14: there is a section `kinds` already"),
        ("@section removed -- ", "@section removed ", "two.sql:14: write a section as"),
        ("@section removed -- ", "@sectoin removed -- ", "two.sql:14: unknown directive `@sectoin`"),
        ("@section kinds -- By kind", "By kind", "two.sql:12: only a WITH clause may stand above the first section"),
        ("SELECT refs FROM removals\n", "SELECT 1;\n-- @section more", "the section `more` has no statement"),
        ("SELECT refs FROM removals\n", "SELECT 1;\n-- @notice", "`@notice` has no SELECT"),
        ("@gap", "@gap of words", "two.sql:17: put the SELECT of a `@gap` on the lines below it"),
        ("bar kind notes", "bar kind nots", "did you mean `notes`?"),
        ("@title", "@range series other\n-- @title", "two.sql:4: `series` must be declared above"),
        ("@title", "@range series\n-- @title", "two.sql:4: `@range` has too many or too few names"),
        ("SELECT refs FROM removals", "DELETE FROM refs", "only statements that read"),
    ] {
        store.write("two.sql", REPORT.replace(sound, broken));
        run(&store, "query two.sql --series 1.0 -o out.json").fails(1).says(fault);
        assert!(!store.path("out.json").exists(), "{broken}");
    }
}

#[test]
fn a_table_that_is_worked_out_once_is_the_same_in_every_section_and_leaves_sql_read_only() {
    let store = harbor();
    let sections = "-- @section a\nSELECT n FROM drawn;\n-- @section b\nSELECT n FROM drawn;\n";
    store.write("once.sql", format!("-- @once drawn\nWITH drawn AS (SELECT random() AS n)\n{sections}"));
    let shown: serde_json::Value =
        serde_json::from_str(&run(&store, "query once.sql --format json").ok().stdout).unwrap();
    assert_eq!(shown["a"], shown["b"]);
    let script = ".format csv\n.run once.sql --section a\n.run once.sql --section a\nPRAGMA query_only;\n";
    assert!(store.run_with_input(script, &["shell"]).ok().stdout.trim_end().ends_with("\n1"));
    store.write("once.sql", format!("-- @once lost\nWITH drawn AS (SELECT 1 AS n)\n{sections}"));
    run(&store, "query once.sql").fails(1).says("`@once lost` names no table");
}
