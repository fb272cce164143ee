//! What is said when the notes cannot answer a question in full.

use super::{rows, run};
use crate::support::Sandbox;

#[test]
fn a_range_past_the_notes_is_a_gap() {
    let store = Sandbox::holding("## Unreleased\n- Add a bell\n## 1.2.0\n- Add a horn\n## 1.0.0\n- Add a lamp\n");
    for (call, gap) in [
        ("upgrade --from 2.0.0 --to 3.0.0", "the notes end at 1.2.0, and do not cover 2.0.0 to 3.0.0"),
        ("upgrade --from 1.0.0 --to 3.0.0", "the notes end at 1.2.0, and do not cover what came after it, up to 3.0.0"),
        ("upgrade --from 0.1.0 --to 0.2.0", "the notes start at 1.0.0, and do not cover 0.1.0 to 0.2.0"),
        (
            "upgrade --from 0.1.0 --to 1.2.0",
            "the notes start at 1.0.0, and do not cover what came before it, back to 0.1.0",
        ),
        ("upgrade --from 1.0.0 --to 1.1.0", "no source lists demo 1.1.0"),
        ("cves --from 2.0.0", "the notes end at 1.2.0, and do not cover what came after 2.0.0"),
        ("missing-fixes --version 2.0.0", "the notes end at 1.2.0, and do not cover it"),
    ] {
        run(&store, &format!("query {call}")).ok().says(gap);
        run(&store, &format!("query {call} --strict")).fails(1).says(gap);
    }
    for range in ["1.0.0 --to 1.2.0", "1.1.0 --to latest", "1.2.0 --to Unreleased"] {
        run(&store, &format!("query upgrade --strict --from {range}")).ok();
    }
}

#[test]
fn a_pending_version_is_not_the_latest() {
    let store = Sandbox::holding(
        "## 2.0.0 (TBD)\n- Add a bell\n## 1.1.0 (2025-02-01)\n- Add a horn\n## 1.0.0 (2025-01-01)\n- Start\n",
    );
    assert_eq!(rows(&store, "query upgrade --from 1.0.0 --to latest", "text"), ["Add a horn"]);
    assert_eq!(rows(&store, "query releases", "version is_pending"), ["2.0.0|1", "1.1.0|0", "1.0.0|0"]);
    run(&store, "query upgrade --from 1.0.0 --to 2.0.0 --strict").ok().says("2.0.0 is not released yet");
    run(&Sandbox::holding("## 1.0.0-rc.1\n- Start\n"), "query release --version latest")
        .fails(2)
        .says("the notes have none");
}

#[test]
fn a_filter_that_most_changes_cannot_match_is_a_gap() {
    let store = Sandbox::holding(
        "## 1.2.0\n- Fix the horn (#5, @dev-a) [SIG Node]\n## 1.1.0\n- A brighter lamp\n- A louder bell\n- A longer wick\n## 1.0.0\n",
    );
    for (filter, gap) in [
        ("--sig node", "75% of the changes have no SIG, so --sig cannot match them"),
        ("--kind fix", "75% of the changes have no known kind"),
        ("--component horn", "100% of the changes have no component"),
        ("--since 2020-01-01", "leaves out 3 undated versions"),
    ] {
        run(&store, &format!("query releases {filter} --strict")).fails(1).says(gap);
    }
    run(&store, "query author --name dev-a").ok().says("75% of the changes credit nobody");
    // Only the versions that are asked about count, and a warning is found whatever its kind.
    for call in [
        "upgrade --from 1.1.0 --to 1.2.0 --sig node --kind fix",
        "release --version 1.2.0 --sig node",
        "releases --series 1.2 --sig node",
        "releases --kind security",
    ] {
        assert_eq!(run(&store, &format!("query {call} --strict")).ok().stderr, "");
    }
}
