//! `relhist status`, as a monitor uses it.

use super::{OLD, column, tamper};
use crate::support::Sandbox;

const LONG_AGO: &str = "UPDATE sources SET last_success_at = '2001-01-01T00:00:00Z'";

#[test]
fn max_age_fails_until_the_next_success_which_may_be_an_unchanged_file() {
    let sandbox = Sandbox::holding(OLD);
    tamper(&sandbox, LONG_AGO);
    sandbox.run(&["status"]).ok();
    sandbox.run(&["status", "--max-age", "2d"]).fails(1).says("CHANGELOG.md: no success within");
    sandbox.ingest("", &[]).fails(1);
    sandbox.run(&["status", "--max-age", "2d"]).fails(1);
    sandbox.ingest(OLD, &[]).ok();
    sandbox.run(&["status", "--max-age", "2d"]).ok();
}

#[test]
fn the_last_error_shows_until_a_success() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.ingest("", &[]).fails(1);
    assert!(column(&sandbox, &["status"], "last_error")[0].contains("empty"));
    sandbox.ingest(OLD, &[]).ok();
    assert_eq!(column(&sandbox, &["status"], "state"), ["ok"]);
}

#[test]
fn standard_input_and_a_mistyped_path_never_fail_the_monitor() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input(OLD, &["ingest", "-", "--project", "demo"]).ok();
    sandbox.run(&["ingest", "mistyped.md"]).fails(1);
    tamper(&sandbox, LONG_AGO);
    assert_eq!(column(&sandbox, &["status", "--max-age", "2d"], "source"), ["-"]);
}

#[test]
fn a_store_with_no_source_fails_the_monitor() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.run(&["remove", "demo"]).ok();
    sandbox.run(&["status", "--max-age", "2d"]).fails(1).says("no source");
}

#[test]
fn an_emptied_folder_fails_the_files_that_it_held() {
    let sandbox = Sandbox::new();
    sandbox.write("relhist.toml", "[[source]]\nproject = 'lamp'\nfrom = 'demo'\n");
    let file = sandbox.write("demo/CHANGELOG.md", OLD);
    sandbox.run(&["ingest"]).ok();
    std::fs::remove_file(file).unwrap();
    sandbox.run(&["ingest"]).fails(1);
    assert_eq!(column(&sandbox, &["status"], "state"), ["failed"]);
    sandbox.write("demo/CHANGELOG.md", OLD);
    sandbox.run(&["ingest"]).ok();
    assert_eq!(column(&sandbox, &["status"], "state"), ["ok"]);
}

#[test]
fn among_several_projects_the_summary_names_those_that_were_read() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.write("lamp/CHANGELOG.md", OLD);
    assert!(sandbox.run(&["ingest", "demo", "lamp"]).ok().stdout.ends_with("This run read lamp.\n"));
}
