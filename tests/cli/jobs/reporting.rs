//! What a run prints, and the flags that keep it from storing.

use std::fs;

use super::{NEW, OLD, both, json, versions};
use crate::support::Sandbox;

fn with_a_repeated_heading() -> String {
    format!("{NEW}{OLD}## 1.0.0\n- Add a bell\n")
}

#[test]
fn the_summary_says_what_changed_and_quiet_says_nothing() {
    let sandbox = Sandbox::new();
    let quiet = sandbox.ingest(OLD, &["--quiet"]).ok();
    assert_eq!(quiet.stdout + &quiet.stderr, "");
    assert_eq!(
        sandbox.ingest(both(), &[]).ok().stdout,
        "1 source read: 1 version added, 1 entry added.\nrelhist.db has 1 project, 2 versions, 3 entries, 3 changes, 2 authors, 0 warnings.\n"
    );
}

#[test]
fn json_has_the_counts_warnings_and_errors() {
    let sandbox = Sandbox::new();
    let summary = json(&sandbox.ingest(with_a_repeated_heading(), &["missing.md", "--json"]).fails(1).stdout);
    assert_eq!(summary["ok"], false);
    assert_eq!(summary["counts"]["entries_added"], 4);
    assert_eq!(summary["warnings"][0]["line"], 6);
    assert_eq!(summary["errors"][0]["source"], "missing.md");
}

#[test]
fn json_tells_of_a_fault_in_the_config_and_has_no_raw_control_character() {
    let sandbox = Sandbox::new();
    sandbox.write("relhist.toml", "[[source]]\nfrom = \"demo\"\nencoding = \"a\\u009b\\u007fb\"\n");
    let stdout = sandbox.run(&["ingest", "--json"]).fails(1).stdout;
    assert!(stdout.is_ascii() && !stdout.contains('\u{7f}'), "{stdout}");
    let summary = json(&stdout);
    assert_eq!(summary["ok"], false);
    assert!(
        summary["errors"][0]["message"]
            .as_str()
            .unwrap()
            .starts_with("relhist.toml:1: unknown encoding `a\u{9b}\u{7f}b`")
    );
}

#[test]
fn a_warning_is_kept_while_it_holds_and_is_new_only_once() {
    let sandbox = Sandbox::new();
    sandbox.ingest(with_a_repeated_heading(), &["--quiet"]).ok().says("demo/CHANGELOG.md:6: ");
    assert_eq!(sandbox.ingest(format!("\n{}", with_a_repeated_heading()), &["--quiet"]).ok().stderr, "");
    assert_eq!(sandbox.rows("SELECT line FROM warnings"), ["7"]);
    sandbox.ingest(both(), &["--prune"]).ok();
    assert_eq!(sandbox.rows("SELECT line FROM warnings"), [""; 0]);
}

#[test]
fn strict_fails_on_any_warning_and_stores_nothing() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.write("clean/CHANGELOG.md", NEW);
    sandbox.ingest(with_a_repeated_heading(), &["clean", "--strict"]).fails(1).says("nothing was stored");
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2"]);
    sandbox.run(&["ingest", "demo"]).ok();
    sandbox.run(&["ingest", "demo", "--strict"]).fails(1).says("CHANGELOG.md:6: ");
}

#[test]
fn a_first_run_that_strict_fails_leaves_no_store() {
    let sandbox = Sandbox::new();
    sandbox.ingest(with_a_repeated_heading(), &["--strict"]).fails(1);
    assert!(!sandbox.store().exists() && !sandbox.path("relhist.db-journal").exists());
}

#[test]
fn a_dry_run_shows_what_was_understood_and_writes_nothing() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ingest(OLD, &["--dry-run"]).ok().stdout.contains("project demo, read as markdown, 1 version"));
    assert!(!sandbox.store().exists());
    sandbox.ingest(OLD, &[]).ok();
    let before = fs::read(sandbox.store()).unwrap();
    for (text, added) in [(OLD.to_owned(), 0), (both(), 1)] {
        let summary = json(&sandbox.ingest(text, &["--dry-run", "--json"]).ok().stdout);
        assert_eq!(summary["counts"]["versions_added"], added);
        assert_eq!(summary["sources"][0]["versions"].as_array().unwrap().len(), 1 + added);
    }
    assert_eq!(fs::read(sandbox.store()).unwrap(), before);
}
