//! Ingesting again rewrites only what differs.

use super::{NEW, OLD, both, column, json, tamper};
use crate::support::Sandbox;

const IDS: &str = "SELECT entry_id, change_id, first_run_id FROM notes WHERE version = '1.0.0' ORDER BY line";

fn whats_new(sandbox: &Sandbox) -> Vec<String> {
    column(sandbox, &["query", "whats-new"], "text")
}

#[test]
fn a_source_is_skipped_unless_its_bytes_or_options_differ() {
    let sandbox = Sandbox::holding(OLD);
    let sources_read = |flags: &[&str]| {
        json(&sandbox.ingest(OLD, &[flags, &["--json"]].concat()).ok().stdout)["counts"]["sources_read"].clone()
    };
    assert_eq!(sources_read(&[]), 0);
    assert_eq!(sources_read(&["--encoding", "latin1"]), 1);
    assert_eq!(whats_new(&sandbox), [""; 0]);
}

#[test]
fn what_older_rules_made_is_worked_out_again_by_any_run_and_is_no_news() {
    for outdate in [
        "UPDATE sources SET _parser_revision = 0; UPDATE versions SET _digest = 0",
        "UPDATE projects SET _enrichment_digest = 0",
    ] {
        let sandbox = Sandbox::holding(OLD);
        tamper(
            &sandbox,
            &format!("{outdate}; UPDATE entries SET kind = 'docs', _digest = 0; UPDATE authors SET is_bot = 1"),
        );
        sandbox.write("other/CHANGELOG.md", NEW);
        sandbox.run(&["ingest", "other"]).ok();
        assert_eq!(sandbox.rows("SELECT DISTINCT kind FROM notes WHERE project = 'demo'"), ["feature"]);
        assert_eq!(sandbox.rows("SELECT DISTINCT is_bot FROM authors"), ["0"]);
        assert_eq!(whats_new(&sandbox), ["Fix the list"]);
    }
}

#[test]
fn a_pending_release_is_news_when_it_is_out_and_goes_if_it_never_is() {
    let sandbox = Sandbox::holding(format!(
        "## 2.0.0 (TBD)\n- Drop the list\n{}{OLD}",
        NEW.replace("1.0.1", "1.0.1 (unreleased)")
    ));
    let id = "SELECT entry_id FROM notes WHERE version = '1.0.1'";
    let before = sandbox.rows(id);
    sandbox.ingest(both(), &[]).ok();
    assert_eq!(whats_new(&sandbox), ["Fix the list"]);
    assert_eq!(sandbox.rows("SELECT version, is_pending FROM versions ORDER BY sort_key"), ["1.0.0|0", "1.0.1|0"]);
    assert_eq!(sandbox.rows(id), before);
}

#[test]
fn a_release_that_moves_to_another_file_is_no_news() {
    for flags in [&[][..], &["--prune"]] {
        let sandbox = Sandbox::holding(both());
        let before = sandbox.rows(IDS);
        sandbox.write("demo/CHANGELOG.md", NEW);
        sandbox.write("demo/HISTORY.md", OLD);
        sandbox.run(&[&["ingest", "demo"], flags].concat()).ok();
        assert_eq!((whats_new(&sandbox).len(), sandbox.rows(IDS)), (0, before));
    }
}

#[test]
fn a_new_release_leaves_the_ids_of_the_others() {
    let sandbox = Sandbox::holding(OLD);
    let before = sandbox.rows(IDS);
    sandbox.ingest(both(), &[]).ok();
    assert_eq!(sandbox.rows(IDS), before);
    assert_eq!(whats_new(&sandbox), ["Fix the list"]);
    assert_eq!(sandbox.rows("SELECT line FROM entries ORDER BY line"), ["2", "4", "5"]);
}

#[test]
fn a_reworded_entry_is_not_new_and_is_found_by_its_new_words() {
    let sandbox = Sandbox::holding("## 1.0.0\n- Add the page (#2)\n- Trim the wick of the lamp\n");
    let before = sandbox.rows(IDS);
    sandbox.ingest("## 1.0.0\n- Offer an index (#2)\n- Trim the wick of each lamp\n- Ring a bell\n", &[]).ok();
    assert_eq!(sandbox.rows(IDS)[..2], before);
    assert_eq!(whats_new(&sandbox), ["Ring a bell"]);
    assert_eq!(column(&sandbox, &["search", "index"], "text"), ["Offer an index"]);
    assert_eq!(column(&sandbox, &["search", "page"], "text"), [""; 0]);
}

#[test]
fn an_entry_that_leaves_unreleased_is_new_and_gets_an_unused_id() {
    let sandbox = Sandbox::holding(format!("{}{OLD}", NEW.replace("1.0.1", "Unreleased")));
    sandbox.ingest(both(), &[]).ok();
    assert_eq!(whats_new(&sandbox), ["Fix the list"]);
    assert_eq!(sandbox.rows("SELECT version, entry_id FROM notes WHERE text LIKE 'Fix%'"), ["1.0.1|4"]);
}

#[test]
fn a_reworded_backport_counts_once_also_when_its_original_is_not_read_again() {
    let original = "## 1.1.0 - 2025-03-01\n- Fix the initialization of the long brass wick (#5, @dev-a)\n";
    let backport = "## 1.0.1 - 2025-03-02\n- The long brass wick: fix its initialization (#9, @dev-a)\n";
    let sandbox = Sandbox::holding(original);
    sandbox.ingest(format!("{original}{backport}"), &[]).ok();
    assert_eq!(sandbox.rows("SELECT ref FROM contributions"), ["#5"]);
    assert_eq!(sandbox.rows("SELECT count(*) FROM changes"), ["2"]);
}
