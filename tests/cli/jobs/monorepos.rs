//! Lists of releases whose tags name packages.

use serde_json::json;

use super::{column, versions};
use crate::support::Sandbox;

fn ingest(sandbox: &Sandbox, tags: &[&str], flags: &[&str]) {
    let releases: Vec<_> = tags.iter().map(|tag| json!({"tag_name": tag, "body": "* Add a lamp"})).collect();
    sandbox.write("demo/releases.json", json!(releases).to_string());
    sandbox.run(&[&["ingest", "demo/releases.json"], flags].concat()).ok();
}

#[test]
fn packages_stay_apart() {
    let sandbox = Sandbox::new();
    ingest(&sandbox, &["core@1.0.0", "cli-v1.0.0"], &[]);
    ingest(&sandbox, &["core@1.0.0", "cli-v1.0.0"], &["--project", "acme"]);
    assert_eq!(versions(&sandbox), ["acme/cli|1.0.0|1", "acme/core|1.0.0|1", "cli|1.0.0|1", "core|1.0.0|1"]);
}

#[test]
fn tags_with_and_without_the_projects_name_are_one_history() {
    let sandbox = Sandbox::new();
    for flags in [&["--prune"][..], &["--reparse"]] {
        ingest(&sandbox, &["demo-1.7.0", "v1.6.0"], flags);
        assert_eq!(versions(&sandbox), ["demo|1.6.0|1", "demo|1.7.0|1"]);
    }
}

#[test]
fn a_second_package_does_not_double_the_first() {
    let sandbox = Sandbox::new();
    ingest(&sandbox, &["core@1.0.0"], &["--project", "acme"]);
    ingest(&sandbox, &["cli@0.1.0", "core@1.0.0"], &["--project", "acme"]);
    assert_eq!(versions(&sandbox), ["acme|1.0.0|1", "acme/cli|0.1.0|1"]);
}

#[test]
fn a_package_that_left_the_list_stays_until_prune() {
    let sandbox = Sandbox::new();
    ingest(&sandbox, &["cli@0.1.0", "core@1.0.0"], &[]);
    ingest(&sandbox, &["core@1.0.0"], &[]);
    assert_eq!(column(&sandbox, &["status"], "state"), ["gone", "ok"]);
    ingest(&sandbox, &["core@1.0.0"], &["--prune"]);
    assert_eq!(versions(&sandbox), ["core|1.0.0|1"]);
}
