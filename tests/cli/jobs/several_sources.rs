//! Several sources list one version, and one gives its entries.

use super::{OLD, column, content, versions};
use crate::support::Sandbox;

fn add(sandbox: &Sandbox, name: &str, text: &str, flags: &[&str]) {
    sandbox.write(name, text);
    sandbox.run(&[&["ingest", name, "--project", "demo"], flags].concat()).ok();
}

fn texts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("SELECT text FROM notes ORDER BY line")
}

#[test]
fn priority_comes_first_then_the_most_entries_then_the_latest_change() {
    let sandbox = Sandbox::new();
    add(&sandbox, "a.md", "## 1.0.0\n- First\n", &[]);
    add(&sandbox, "b.md", "## 1.0.0\n- Later\n", &[]);
    assert_eq!(texts(&sandbox), ["Later"]);
    add(&sandbox, "c.md", "## 1.0.0\n- One\n- Two\n", &[]);
    add(&sandbox, "b.md", "## 1.0.0\n- Latest\n", &[]);
    assert_eq!(texts(&sandbox), ["One", "Two"]);
    add(&sandbox, "a.md", "## 1.0.0\n- First\n", &["--priority", "1"]);
    assert_eq!(texts(&sandbox), ["First"]);
    add(&sandbox, "a.md", "## 1.0.0\n- First\n", &["--priority", "-1"]);
    assert_eq!(texts(&sandbox), ["One", "Two"]);
    sandbox.run(&["check"]).ok();
}

#[test]
fn a_final_replaces_its_longer_draft_in_either_order() {
    let sources = [
        ("release-notes-draft-1.4.md", "- Add the list\n- Add the page\n"),
        ("final.md", "## 1.4.0\n- Add the list\n"),
    ];
    for order in [[0, 1], [1, 0]] {
        let sandbox = Sandbox::new();
        order.iter().for_each(|&index| add(&sandbox, sources[index].0, sources[index].1, &[]));
        assert_eq!(versions(&sandbox), ["demo|1.4.0|1"]);
    }
}

#[test]
fn a_stub_gives_its_date_and_not_its_entries() {
    let sandbox = Sandbox::holding(OLD);
    add(&sandbox, "stub.md", "## 1.0.0 (2024-01-02)\nSee the changelog.\n", &[]);
    assert_eq!(
        sandbox.rows("SELECT text, first_released_on FROM changes ORDER BY 1"),
        ["Add the list|2024-01-02", "Add the page|2024-01-02"]
    );
    sandbox.run(&["remove", "demo", "--source", "stub.md"]).ok();
    assert_eq!(content(&sandbox), content(&Sandbox::holding(OLD)));
}

#[test]
fn one_file_named_twice_is_one_source() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.run(&["ingest", "demo", "./demo/../demo/CHANGELOG.md"]).ok();
    assert_eq!(sandbox.rows("SELECT count(*) FROM sources"), ["1"]);
}

#[test]
fn one_file_may_feed_two_projects() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.ingest(OLD, &["--project", "copy", "--prune"]).ok();
    assert_eq!(versions(&sandbox), ["copy|1.0.0|2", "demo|1.0.0|2"]);
    sandbox.run(&["remove", "demo"]).ok();
    sandbox.run(&["ingest", "--reparse"]).ok();
    assert_eq!(versions(&sandbox), ["copy|1.0.0|2"]);
}

#[test]
fn notes_from_standard_input_add_up() {
    let sandbox = Sandbox::new();
    for (release, notes) in [("1.0.0", "- Add the list\n- Add the page\n"), ("1.1.0", "- Add the list\n")] {
        sandbox.run_with_input(notes, &["ingest", "-", "--project", "demo", "--release", release]).ok();
    }
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|1.1.0|1"]);
}

#[test]
fn fragments_of_one_release_are_combined_in_any_order_and_each_entry_names_its_file() {
    for order in [["a.txt", "b.txt"], ["b.txt", "a.txt"]] {
        let sandbox = Sandbox::new();
        order
            .iter()
            .for_each(|name| add(&sandbox, name, &format!("- Read {name}\n- Close {name}\n"), &["--release", "1.0"]));
        let places = || sandbox.rows("SELECT text, substr(source, -5), line FROM notes ORDER BY 2, 3");
        assert_eq!(
            places(),
            ["Read a.txt|a.txt|1", "Close a.txt|a.txt|2", "Read b.txt|b.txt|1", "Close b.txt|b.txt|2"]
        );
        sandbox.run(&["remove", "demo", "--source", "a.txt"]).ok();
        assert_eq!(places(), ["Read b.txt|b.txt|1", "Close b.txt|b.txt|2"]);
    }
}

#[test]
fn a_changelog_outranks_a_longer_release_page_unless_it_is_silent() {
    let sandbox = Sandbox::holding("## 2.0.0\n- Drop the burner\n## 1.0.0\n");
    let page =
        |tag| serde_json::json!({"tag_name": tag, "body": "* Tidy\n* Polish", "published_at": "2025-03-05T10:00:00Z"});
    add(&sandbox, "releases.json", &serde_json::json!([page("v2.0.0"), page("v1.0.0")]).to_string(), &[]);
    assert_eq!(
        sandbox.rows(
            "SELECT DISTINCT version, origin, date_source FROM entries JOIN versions v ON v.id = version_id ORDER BY 1"
        ),
        ["1.0.0|release|release", "2.0.0|changelog|release"]
    );
}

#[test]
fn a_live_file_outranks_the_copy_that_an_archiving_left_behind() {
    let sandbox = Sandbox::new();
    add(&sandbox, "CHANGELOG.md", &format!("## 2.0.0\n- Add a bell\n{OLD}"), &[]);
    add(&sandbox, "CHANGELOG.md", "## 2.0.0\n- Add a bell\n", &[]);
    add(&sandbox, "HISTORY.md", "## 1.0.0\n- Add the index\n", &[]);
    assert_eq!(versions(&sandbox), ["demo|1.0.0|1", "demo|2.0.0|1"]);
}

#[test]
fn another_version_scheme_reorders_the_versions_and_keeps_their_ids() {
    let sandbox = Sandbox::holding("## 1.19\n- Add a bell\n## 1.2\n- Add a horn\n");
    let order = || sandbox.rows("SELECT version, id FROM versions ORDER BY sort_key");
    assert_eq!(order(), ["1.2|1", "1.19|2"]);
    sandbox.run(&["ingest", "demo/CHANGELOG.md", "--version-scheme", "perl"]).ok();
    assert_eq!(order(), ["1.19|2", "1.2|1"]);
}

#[test]
fn fragments_can_be_asked_with_no_store() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "- Fix the pump\n");
    sandbox.write("b.txt", "- Fix the valve\n");
    let ask = [
        "query",
        "SELECT version || ' ' || text AS row FROM notes",
        "--source",
        "a.txt",
        "--source",
        "b.txt",
        "--release",
        "1.0",
    ];
    assert_eq!(column(&sandbox, &ask, "row"), ["1.0 Fix the pump", "1.0 Fix the valve"]);
}
