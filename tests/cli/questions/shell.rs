//! `relhist shell`, reading a script from a pipe.

use std::fs;

use super::harbor;
use crate::support::{Outcome, Sandbox};

fn script(store: &Sandbox, text: &str) -> Outcome {
    store.run_with_input(text, &["shell", "--format", "tsv", "--no-header"])
}

#[test]
fn statements_span_and_share_lines() {
    let text = "\u{feff}-- a; comment\r\nSELECT name\r\nFROM projects; SELECT 'a;\n.b';;\nSELECT 3 -- no semicolon";
    assert_eq!(script(&harbor(), text).ok().stdout, "harbor\n\"a;\n.b\"\n3\n");
}

#[test]
fn dot_commands_run_reports_and_set_the_format() {
    let text = ".run top-authors --sig 'SIG Node' --limit 1\n.format jsonl\nSELECT 1 AS a;\n.quit\nSELECT 2;";
    assert_eq!(script(&harbor(), text).ok().stdout, "1\tdev-a\t2\t#1; #10\n{\"a\":1}\n");
}

#[test]
fn flags_of_run_add_to_those_of_the_shell() {
    let text = ".run 'SELECT 1, 2' --delimiter :\n.run 'SELECT 1, 2' --format csv\n";
    assert_eq!(script(&harbor(), text).ok().stdout, "1:2\n1,2\r\n");
}

#[test]
fn output_takes_one_result_in_the_format_of_its_extension() {
    let store = harbor();
    assert_eq!(script(&store, ".output one.jsonl\nSELECT 1 AS a;\nSELECT 2;").ok().stdout, "2\n");
    assert_eq!(fs::read_to_string(store.path("one.jsonl")).unwrap(), "{\"a\":1}\n");
}

#[test]
fn it_describes_itself() {
    let store = harbor();
    for (command, word) in [(".help", ".output FILE"), (".reports", "upgrade-gaps"), (".schema sigs", "label")] {
        assert!(script(&store, command).ok().stdout.contains(word), "{command}");
    }
}

#[test]
fn a_script_stops_at_its_first_error_and_names_the_line() {
    let store = harbor();
    for (fault, code, message) in [
        ("SELECT txet\nFROM notes;", 1, "did you mean `text`?"),
        ("DELETE FROM refs;", 1, "only statements that read"),
        ("SELECT 'open;", 1, "is not closed"),
        (".fromat csv", 2, "did you mean `.format`?"),
        (".run releases --db other.db", 2, "has its store already"),
        (".output", 2, ".output FILE"),
    ] {
        let outcome = script(&store, &format!("SELECT 1;\n{fault}\nSELECT 2;\n"));
        assert_eq!(outcome.fails(code).says("standard input:2: ").says(message).stdout, "1\n");
    }
}

#[test]
fn a_block_comment_hides_commands_and_must_be_closed() {
    let (store, shell) = (harbor(), ["shell", "--format", "csv", "--no-header"]);
    assert_eq!(store.run_with_input("/* old\n.quit\n*/\nSELECT 1;\n", &shell).ok().stdout.trim(), "1");
    store.run_with_input("/* old\nSELECT 1;\n", &shell).fails(1).says("not closed");
}

#[test]
fn a_report_that_reads_standard_input_does_not_wait_for_the_script() {
    script(&harbor(), ".run --format csv -\n").fails(2).says("no SQL statement");
}
