//! The exact rows of saved reports.

use super::{NO_ROWS, harbor, harbor_and_skiff, rows, saved_reports};
use crate::support::Sandbox;

/// A report with its flags, the columns to compare, and the rows on `harbor`.
#[rustfmt::skip]
pub const CASES: &[(&str, &str, &[&str])] = &[
    ("action-required --from 1.0.1 --to 1.2.0", "version is_breaking text", &["1.1.0|1|Remove the legacy manifest format."]),
    ("action-required --from 1.1.0 --to 1.2.0", "refs", &[]),
    ("author --name dev-a", "version released_on kind refs", &[
        "1.2.0|2024-05-01|fix|#33",
        "1.1.0|2024-03-01|deprecation|#14",
        "1.0.1|2024-02-01|fix|#10; #11",
        "1.0.0|2024-01-10|feature|#1",
    ]),
    ("author --name k8s-infra-cherrypick-robot", "refs", &[]),
    ("backports", "series_count versions refs", &[
        "2|1.1.2; 1.2.1|#40; #41",
        "3|1.0.2; 1.1.1; 1.2.0|#20; #21; #23",
        "2|1.0.1; 1.1.0|#10; #11",
    ]),
    ("backports --series 1.0", "refs", &["#20; #21; #23", "#10; #11"]),
    ("cves", "cve fixed_in certainty", &["CVE-2024-1111|1.1.1|listed"]),
    ("cves --from 1.0.1 --to 1.2.0", "cve fixed_in certainty", &["CVE-2024-1111|1.1.1|likely"]),
    ("dependency-history --module ROPE", "version module old_version new_version", &[
        "1.1.0|example.org/rope|v1.0.0|v1.1.0",
        "1.2.0|example.org/rope|v1.1.0|v1.2.0",
    ]),
    ("dependency-history --module rope --from 1.1.0 --to 1.2.1", "version", &["1.2.0"]),
    ("deprecations --from 1.0.0 --to 1.2.1", "kind refs", &["removal|#13", "deprecation|#14"]),
    ("fixed-in --ref 20", "series first_version released_on matched_by", &[
        "1.0|1.0.2|2024-04-02|text",
        "1.1|1.1.1|2024-04-03|text",
        "1.2|1.2.0|2024-05-01|ref",
    ]),
    ("fixed-in --ref 12", "series first_version first_stable", &["1.1|1.1.0-rc.1|1.1.0"]),
    ("fixed-in --ref CVE-2024-1111", "first_stable matched_by", &["1.0.2|advisory", "1.1.1|ref"]),
    ("fix-authors --about leak", "author changes refs", &["dev-d|1|#20"]),
    ("fixes --about initialization --author dev-a", "version kind refs", &["1.2.0|fix|#33", "1.0.1|fix|#10; #11"]),
    ("ingest-history", "run sources_read versions_added entries_added entries_removed", &["1|1|9|21|0"]),
    // "initial" and `initialize_cache` are dev-b's, and do not count.
    ("init-fix-authors", "rank author changes refs", &["1|dev-a|2|#10; #33", "2|dev-d|1|#31"]),
    ("missing-fixes --version 1.1.0", "version refs", &["1.1.1|CVE-2024-1111", "1.1.1|#23", "1.1.2|#41"]),
    ("missing-fixes --version 1.0.2", "refs", &[]),
    // dev-d's backport to 1.0.2 does not count there; dev-c's fix was made in 1.0.2 alone.
    ("new-authors", "series author", &["1.2|dev-d", "1.2|dev-e", "1.0|dev-a", "1.0|dev-b", "1.0|dev-c"]),
    ("release --version 1.0.2", "kind text authors refs", &[
        "fix|Fix a leak in the buoy watcher.|dev-d|#21",
        "fix|Fix the rounding of mooring dues.|dev-c|#22",
    ]),
    ("releases", "version released_on days changes features fixes security deprecations other breaking", &[
        "1.2.1|2024-06-10|1|1|0|1|0|0|0|0",
        "1.2.0|2024-05-01|28|6|1|4|0|0|1|0",
        "1.1.2|2024-06-09|39|1|0|1|0|0|0|0",
        "1.1.1|2024-04-03|1|2|0|1|1|0|0|0",
        "1.1.0|2024-03-01|10|5|1|2|0|2|0|1",
        "1.1.0-rc.1|2024-02-20|19|1|1|0|0|0|0|0",
        "1.0.2|2024-04-02|32|2|0|2|0|0|0|0",
        "1.0.1|2024-02-01|22|1|0|1|0|0|0|0",
        "1.0.0|2024-01-10||2|2|0|0|0|0|0",
    ]),
    ("releases --series 1.2 --sig storage", "version changes", &["1.2.1|0", "1.2.0|2"]),
    ("sig-activity", "rank sig changes fixes authors", &["1|node|6|4|4", "2|storage|5|4|3", "3|network|4|1|4"]),
    ("sig-activity --from 1.2.0 --to 1.2.1", "sig changes", &["node|1"]),
    ("top-authors", "rank author changes", &["1|dev-a|4", "1|dev-b|4", "3|dev-c|2", "3|dev-d|2", "3|dev-e|2"]),
    // The leak was fixed in 1.2 and backported.
    ("top-authors --series 1.0 --kind fix", "author refs", &["dev-c|#22"]),
    ("top-authors --topic 'initial*' --limit 2", "author refs", &["dev-b|#15; #32", "dev-a|#10"]),
    ("top-authors --from 1.1.2 --to 1.2.1 --kind fix", "author refs", &["dev-a|#33", "dev-b|#32", "dev-d|#31"]),
    ("upgrade --from 1.0.1 --to 1.2.0", "version kind is_breaking certainty refs", &[
        "1.1.0|removal|1|listed|#13",
        "1.1.1|security|0|likely|CVE-2024-1111",
        "1.1.0|deprecation|0|listed|#14",
        "1.1.0|feature|0|listed|#12",
        "1.2.0|feature|0|listed|#30",
        "1.0.2|fix|0|likely|#22",
        "1.1.0|fix|0|listed|#15",
        "1.2.0|fix|0|listed|#20",
        "1.2.0|fix|0|listed|#31",
        "1.2.0|fix|0|listed|#32",
        "1.2.0|fix|0|listed|#33",
        "1.2.0|cleanup|0|listed|#34",
    ]),
    // 1.0.2 came out after 1.1.0, which therefore lacks its fixes.
    ("upgrade --from 1.0.1 --to 1.1.0 --kind fix", "refs", &["#15"]),
    ("upgrade --from 1.0.1 --to 1.1.0-rc.1", "text", &["Add a draft of the night shift mode."]),
    ("upgrade --from 1.1.0 --to 1.1.0", "refs", &[]),
    ("upgrade-gaps --from 1.0.2 --to 1.1.0", "returns_in text", &["1.1.1|Fix a leak in the buoy watcher."]),
    ("upgrade-gaps --from 1.0.2 --to 1.1.1", "text", &[]),
    ("whats-new --kind feature --sig network", "project version refs", &["harbor|1.2.0|#30", "harbor|1.0.0|#2"]),
];

#[test]
fn every_saved_report_is_listed() {
    assert_eq!(rows(&Sandbox::new(), "query", "report"), saved_reports());
}

#[test]
fn each_case_gives_its_rows() {
    let store = harbor();
    for (call, columns, expected) in CASES {
        assert_eq!(rows(&store, &format!("query {call}"), columns), *expected, "{call}");
    }
}

#[test]
fn another_project_changes_no_answer() {
    let store = harbor_and_skiff();
    let is_about_runs = |call: &str| call.starts_with("whats-new") || call.starts_with("ingest-history");
    for (call, columns, expected) in CASES.iter().filter(|(call, ..)| !is_about_runs(call)) {
        assert_eq!(rows(&store, &format!("query {call} --project harbor"), columns), *expected, "{call}");
    }
    assert_eq!(rows(&store, "query fixed-in --ref 1", "project first_version"), ["harbor|1.0.0", "skiff|2.0.0"]);
}

#[test]
fn whats_new_is_of_the_latest_run_unless_told_otherwise() {
    let old = "## 1.0.0\n- Add a mast\n";
    let store = Sandbox::holding(old);
    store.ingest(format!("## 1.1.0\n- Add a keel\n{old}"), &[]).ok();
    assert_eq!(rows(&store, "query whats-new", "text"), ["Add a keel"]);
    assert_eq!(rows(&store, "query whats-new --after-run 2", "text"), NO_ROWS);
    assert_eq!(rows(&store, "query whats-new --since 7d", "text"), ["Add a keel", "Add a mast"]);
    assert_eq!(rows(&store, "query ingest-history --limit 1", "run entries_added"), ["2|1"]);
}

#[test]
fn status_counts_a_version_for_each_file_that_is_a_part_of_it() {
    let store = Sandbox::new();
    store.write("demo/a.txt", "- Fix the pump\n");
    store.write("demo/b.txt", "- Fix the valve\n- Fix the dial\n");
    store.run(&["ingest", "demo/a.txt", "demo/b.txt", "--release", "1.0"]).ok();
    assert_eq!(rows(&store, "status", "versions"), ["1", "1"]);
    assert_eq!(rows(&store, "query releases --source demo/b.txt --release 2.0", "version fixes"), ["2.0|2"]);
}

#[test]
fn different_notes_of_one_pull_request_are_all_listed_and_counted_once() {
    let store = Sandbox::holding(
        "## 1.1.0\n### Added\n- Add a bell (#5, @dev-a)\n### Fixed\n- Mute the horn (#5, @dev-a)\n## 1.0.0\n- Start\n",
    );
    let listed = rows(&store, "query upgrade --from 1.0.0 --to 1.1.0", "kind text");
    assert_eq!(listed, ["feature|Add a bell", "fix|Mute the horn"]);
    assert_eq!(rows(&store, "query top-authors", "author changes"), ["dev-a|1"]);
}
