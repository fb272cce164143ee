//! History outlives its source, until `--prune` or `remove`.

use std::fs;

use super::{NEW, OLD, both, column, content, tamper, versions};
use crate::support::Sandbox;

#[test]
fn a_version_that_left_its_file_stays_until_prune() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.ingest(NEW, &[]).ok();
    sandbox.ingest("", &["--prune"]).fails(1).says("empty");
    assert!(sandbox.ingest(NEW, &["--prune", "--dry-run"]).ok().stdout.contains("1 version removed"));
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|1.0.1|1"]);
    sandbox.ingest(NEW, &["--prune"]).ok();
    assert_eq!(content(&sandbox), content(&Sandbox::holding(NEW)));
    assert_eq!(sandbox.rows("SELECT count(*) FROM _snapshots"), ["1"]);
}

#[test]
fn a_deleted_file_keeps_all_but_its_unreleased_and_is_mentioned_once() {
    let sandbox = Sandbox::new();
    let deleted = sandbox.write("all/one/CHANGELOG.md", format!("## Unreleased\n- Add a bell\n{OLD}"));
    sandbox.write("all/two/CHANGELOG.md", NEW);
    sandbox.run(&["ingest", "all"]).ok();
    fs::remove_file(deleted).unwrap();
    sandbox.run(&["ingest", "all", "--quiet"]).ok().says("this file is gone");
    assert_eq!(sandbox.run(&["ingest", "all", "--quiet"]).ok().stderr, "");
    assert_eq!(versions(&sandbox), ["one|1.0.0|2", "two|1.0.1|1"]);
    assert_eq!(column(&sandbox, &["status"], "state"), ["gone", "ok"]);
    sandbox.run(&["ingest", "all", "--prune"]).ok();
    assert_eq!(sandbox.rows("SELECT name FROM projects"), ["two"]);
}

#[test]
fn pruning_one_project_spares_another_from_the_same_folder() {
    let sandbox = Sandbox::new();
    let deleted = sandbox.write("all/HISTORY.md", OLD);
    sandbox.run(&["ingest", "all", "--project", "kept"]).ok();
    fs::remove_file(deleted).unwrap();
    sandbox.write("all/CHANGELOG.md", NEW);
    sandbox.run(&["ingest", "all", "--project", "other", "--prune"]).ok();
    assert_eq!(versions(&sandbox), ["kept|1.0.0|2", "other|1.0.1|1"]);
}

#[test]
fn a_moved_file_is_one_source_and_its_later_edits_count() {
    let sandbox = Sandbox::holding(OLD);
    fs::create_dir(sandbox.path("moved")).unwrap();
    fs::rename(sandbox.path("demo"), sandbox.path("moved/demo")).unwrap();
    assert_eq!(sandbox.run(&["ingest", "moved"]).ok().stderr, "");
    assert_eq!(column(&sandbox, &["query", "whats-new"], "text"), [""; 0]);
    assert_eq!(column(&sandbox, &["status"], "state"), ["ok"]);
    sandbox.write("moved/demo/CHANGELOG.md", "## 1.0.0\n- Add the page (#2, @dev-b)\n");
    sandbox.run(&["ingest", "moved"]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|1"]);
}

#[test]
fn reparse_needs_no_files_and_keeps_ids() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.ingest(NEW, &[]).ok();
    let state = || (content(&sandbox), sandbox.rows("SELECT id, first_run_id, change_id FROM entries ORDER BY id"));
    let before = state();
    fs::remove_dir_all(sandbox.path("demo")).unwrap();
    for flags in [&[][..], &["--project", "DEMO"]] {
        tamper(&sandbox, "UPDATE entries SET kind = 'docs'");
        sandbox.run(&[&["ingest", "--reparse"], flags].concat()).ok();
        assert_eq!(state(), before);
        sandbox.run(&["check"]).ok();
    }
    sandbox.run(&["ingest", "--reparse", "--project", "dmeo"]).fails(2).says("demo");
    sandbox.run(&["ingest", "--reparse", "--encoding", "latin1"]).fails(2).says("name the source");
}

#[test]
fn remove_deletes_a_source_or_a_project_and_nothing_else() {
    let sandbox = Sandbox::holding(both());
    sandbox.write("demo/HISTORY.md", OLD);
    sandbox.write("other/CHANGELOG.md", NEW);
    sandbox.run(&["ingest", "demo", "other"]).ok();
    sandbox.run(&["remove", "dmeo"]).fails(2).says("demo");
    sandbox.run(&["remove", "demo", "--source", "other/CHANGELOG.md"]).fails(2).says("has no source");
    sandbox.run(&["remove", "demo", "--source", "demo/CHANGELOG.md"]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "other|1.0.1|1"]);
    sandbox.run(&["remove", "demo"]).ok();
    assert_eq!(versions(&sandbox), ["other|1.0.1|1"]);
    assert_eq!(sandbox.rows("SELECT name FROM authors"), ["dev-a"]);
    sandbox.run(&["check"]).ok();
}
