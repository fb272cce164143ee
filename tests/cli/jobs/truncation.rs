//! A file that lost its end takes nothing with it.

use super::{NEW, OLD, both, column, content, versions};
use crate::support::Sandbox;

const MARKDOWN: &str = "## Unreleased\n- Add a bell\n\n## 1.0.12 (2024-03-10)\nCalm.\n\n### Fixed\n- Fix é ([#31])\n  - twice\n\n\
    ## 1.0.0 - 2024-01-10\n\n[#31]: https://example.org/pull/31\n";
const OLDEST_FIRST: &str = "0.9\n---\n* Add oil\n\n0.10\n----\n* Add a wick\n\nUnreleased\n----------\n* Add a bell\n";
const DEBIAN: &str = "lamp (1.0-12) unstable; urgency=low\n\n  * Fix it. Closes: #12\n\n -- Dev A <a@example.org>  Wed, 10 Jan 2024 10:00:00 +0000\n";

/// Every cut is a file of its own, so that one run tries them all.
#[test]
fn no_cut_at_any_byte_changes_what_is_stored() {
    for (name, whole) in [("CHANGELOG.md", MARKDOWN), ("NEWS.rst", OLDEST_FIRST), ("changelog.Debian", DEBIAN)] {
        let sandbox = Sandbox::new();
        let write_all = |length: &dyn Fn(usize) -> usize| {
            for cut in 0..whole.len() {
                // Each Debian file needs a package of its own.
                let own = whole.replacen("lamp", &format!("p{cut:03}"), 1);
                sandbox.write(&format!("cuts/at-{cut}/{name}"), &own.as_bytes()[..length(cut)]);
            }
        };
        write_all(&|_| whole.len());
        sandbox.run(&["ingest", "cuts"]).ok();
        let before = content(&sandbox);
        write_all(&|cut| cut);
        sandbox.run(&["ingest", "cuts"]).ok().says("looks cut off");
        assert_eq!(content(&sandbox), before, "{name}");
        sandbox.run(&["ingest", "--reparse"]).ok();
        assert_eq!(content(&sandbox), before, "{name}, reparsed");
    }
}

#[test]
fn a_cut_shows_in_the_status_until_the_file_is_whole_again() {
    let sandbox = Sandbox::holding(OLD);
    let cut = &OLD[..OLD.len() - 12];
    sandbox.ingest(cut, &["--quiet"]).ok().says("--prune");
    assert_eq!(sandbox.ingest(cut, &["--quiet"]).ok().stderr, "");
    assert_eq!(column(&sandbox, &["status"], "state"), ["failed"]);
    sandbox.ingest(cut, &["--strict"]).fails(1);
    sandbox.ingest(OLD, &[]).ok();
    assert_eq!(column(&sandbox, &["status"], "state"), ["ok"]);
}

#[test]
fn a_file_that_grew_and_was_cut_gives_only_its_new_release() {
    let stored = "## 1.0.0\nThis is a calm one.\n\n- Add the list\n- Add the page\n## 0.9.12\n- Add oil\n";
    for end in ["This is a ca", "- Add the pa", "- Add the list\n", "## 1.0.0\n", "## 0.9.1"] {
        let sandbox = Sandbox::holding(stored);
        let cut = &stored[..stored.find(end).unwrap() + end.len()];
        sandbox.ingest(format!("{NEW}{cut}"), &[]).ok().says("looks cut off");
        let before = content(&sandbox);
        assert_eq!(versions(&sandbox), ["demo|0.9.12|1", "demo|1.0.0|2", "demo|1.0.1|1"], "{end}");
        sandbox.run(&["ingest", "--reparse"]).ok();
        assert_eq!(content(&sandbox), before, "{end}, reparsed");
        assert_eq!(sandbox.rows("SELECT count(*) FROM warnings WHERE message LIKE '%cut off%'"), ["1"], "{end}");
    }
}

#[test]
fn dropping_whole_old_releases_is_no_cut() {
    let sandbox = Sandbox::holding(both());
    sandbox.ingest(NEW, &["--strict"]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|1.0.1|1"]);
}

#[test]
fn prune_takes_a_cut_file_as_it_is() {
    let (sandbox, cut) = (Sandbox::holding(OLD), "## 1.0.0\n- Add the list (#1, @dev-a)\n");
    sandbox.ingest(cut, &[]).ok();
    sandbox.ingest(cut, &["--prune"]).ok();
    assert_eq!(content(&sandbox), content(&Sandbox::holding(cut)));
}

#[test]
fn prune_keeps_the_releases_that_were_piped_before() {
    let sandbox = Sandbox::new();
    for version in ["1.0.0", "2.0.0"] {
        sandbox
            .run_with_input("- Start\n", &["ingest", "-", "--project", "demo", "--release", version, "--prune"])
            .ok();
    }
    assert_eq!(versions(&sandbox), ["demo|1.0.0|1", "demo|2.0.0|1"]);
}

#[test]
fn reparse_gives_a_list_of_packages_its_warnings_once() {
    let sandbox = Sandbox::new();
    let release = |tag: &str| serde_json::json!({"tag_name": tag, "body": "- Start"});
    let list = serde_json::json!(["core@1.0.0", "cli@1.0.0", "cli@1.0"].map(release));
    sandbox.write("demo/releases.json", list.to_string());
    for source in ["demo/releases.json", "--reparse"] {
        sandbox.run(&["ingest", source]).ok();
        assert_eq!(sandbox.rows("SELECT count(*) FROM warnings"), ["1"], "{source}");
    }
}

#[test]
fn a_cut_beside_an_edit_of_the_same_release_loses_nothing() {
    let stored = "## 1.1.0\n- Add a door\n- Add a gate\n- Add a bell\n";
    for cut in [
        "- Add the door\n- Add a g",
        "- Add the door\n- Add a gate\n",
        "- Add the door\n",
        "- Add a door\n- Add a gate\n- Off",
    ] {
        for older in ["", OLD] {
            let sandbox = Sandbox::holding(format!("{stored}{older}"));
            let before = content(&sandbox);
            sandbox.ingest(format!("## 1.1.0\n{cut}"), &[]).ok().says("looks cut off");
            assert_eq!(content(&sandbox), before, "{cut}");
        }
    }
}

#[test]
fn a_reparse_takes_no_stump_of_a_heading_for_a_version() {
    let first = "## 1.0.0\n- Add the lamp\n## 0.9.12\n- Add the wick\n";
    let sandbox = Sandbox::holding(first);
    sandbox.ingest("## 1.0.1\n- Fix the lamp\n## 1.0.0\n- Add the lamp\n## 0.9.1", &[]).ok();
    sandbox.ingest(format!("## 1.0.2\n- Fix the wick\n{first}"), &[]).ok();
    sandbox.run(&["ingest", "--reparse"]).ok();
    assert_eq!(versions(&sandbox), ["demo|0.9.12|1", "demo|1.0.0|1", "demo|1.0.1|1", "demo|1.0.2|1"]);
}
