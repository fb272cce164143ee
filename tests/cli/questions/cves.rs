//! `cves` goes by the CVE, where `upgrade` goes by the change.

use super::{NO_ROWS, harbor, rows, run};
use crate::support::Sandbox;

fn cves(store: &Sandbox, from: &str, to: &str) -> Vec<String> {
    rows(store, &format!("query cves --from {from} --to {to}"), "cve fixed_in certainty")
}

#[test]
fn an_advisory_speaks_for_a_release_whose_notes_are_silent() {
    let store = harbor();
    assert_eq!(cves(&store, "1.0.1", "1.0.2"), ["CVE-2024-1111|1.0.2|listed"]);
    assert_eq!(cves(&store, "1.0.2", "1.1.1"), NO_ROWS);
    assert_eq!(cves(&store, "1.0.0", "1.1.0"), NO_ROWS);
}

#[test]
fn a_fix_that_comes_later_in_other_words_is_not_claimed() {
    let store = Sandbox::holding(
        "## 1.1.1\n- Fix an overflow in the winch (CVE-2024-2222)\n## 1.1.0 (2024-02-01)\n- Add a winch\n\
         ## 1.0.2 (2024-03-01)\n- Tidy the deck\n## 1.0.1\n- Fix a winch overflow (CVE-2024-2222)\n## 1.0.0\n- Start\n",
    );
    assert_eq!(cves(&store, "1.0.0", "1.1.0"), NO_ROWS);
    assert_eq!(cves(&store, "1.0.0", "1.1.1"), ["CVE-2024-2222|1.1.1|listed"]);
    assert_eq!(cves(&store, "1.0.1", "1.1.1"), NO_ROWS);
}

#[test]
fn a_cve_counts_when_only_a_pre_release_names_it() {
    let store = Sandbox::holding(
        "## 1.1.0\n- Fix the winch (#7)\n## 1.1.0-rc.1\n- Fix CVE-2024-2222 in the winch (#7)\n## 1.0.0\n- Start\n",
    );
    assert_eq!(cves(&store, "1.0.0", "1.1.0"), ["CVE-2024-2222|1.1.0-rc.1|listed"]);
}

#[test]
fn missing_fixes_has_unknown_kinds_and_advisories_for_a_patch_that_no_source_lists() {
    let store = crate::support::Sandbox::holding(
        "## 1.1.1\n### CVE-2031-1000: A weak lock\n**Fixed Versions**:\n- v1.1.1\n- v1.0.2\n\n## 1.1.0\n- Add a bell\n\
         ## 1.0.1\n- The lamp flickers\n- Add oil\n## 1.0.0\n- Start\n",
    );
    let missing = |version| rows(&store, &format!("query missing-fixes --version {version}"), "version kind");
    assert_eq!(missing("1.0.0"), ["1.0.2|security", "1.0.1|other"]);
    assert_eq!(missing("1.1.0"), ["1.1.1|security"]);
    assert_eq!(missing("1.0.2"), super::NO_ROWS);
}

#[test]
fn an_empty_answer_points_to_what_it_leaves_out() {
    let store = Sandbox::holding(
        "## 1.1.0\n- Check the key (GHSA-2222-3333-4444)\n- Remove the `--wick` flag\n## 1.0.0\n- BREAKING: Start\n",
    );
    run(&store, "query cves --from 1.0.0 --to 1.1.0").ok().says("security changes that name no CVE: 1");
    run(&store, "query action-required --from 1.0.0 --to 1.1.0").ok().says("`deprecations` lists removals: 1");
}

#[test]
fn releases_that_list_nothing_are_no_all_clear() {
    let store = Sandbox::holding("## 1.2.0\n- Add a horn\n## 1.1.0\n## 1.0.0\n- Start\n");
    run(&store, "query upgrade --from 1.0.0 --to 1.1.0 --strict").fails(1).says("up to 1.1.0, lists a change");
    run(&store, "query upgrade --from 1.0.0 --to 1.2.0 --strict").ok();
    run(&store, "query upgrade --from 1.1.0 --to 1.1.0 --strict").ok();
}

#[test]
fn a_release_points_to_its_pre_releases_and_its_prose() {
    let store = Sandbox::holding(
        "## 1.2.0\n- Add a bell (#3)\n## 1.2.0-rc.1\n- Add a bell (#3)\n- Add a horn (#2)\n\
         ## 1.1.0\n\n## 1.0.0\n- Start\n",
    );
    run(&store, "query release --version 1.2.0")
        .ok()
        .says("pre-releases list: 1; see `upgrade --from 1.1.0 --to 1.2.0`");
    assert_eq!(run(&store, "query release --version 1.2.0-rc.1").ok().stderr, "");
    let db = rusqlite::Connection::open(store.path("relhist.db")).unwrap();
    db.execute("UPDATE versions SET summary = 'Thanks to all.' WHERE version = '1.1.0'", []).unwrap();
    run(&store, "query release --version 1.1.0").ok().says("only prose: Thanks to all.");
}

#[test]
fn a_fix_that_is_younger_than_the_target_is_lost_until_a_later_series() {
    let store = Sandbox::holding(
        "## 2.0.1 - 2021-02-01\n- Fix the winch (#7)\n## 2.0.0 - 2020-06-01\n- Add a bell\n## 1.1.1 - 2021-03-01\n- Oil the deck\n\
         ## 1.1.0 - 2020-03-01\n- Add a horn\n## 1.0.1 - 2021-02-01\n- Fix the winch (#7)\n## 1.0.0 - 2020-01-01\n- Start\n",
    );
    let lost = |to| rows(&store, &format!("query upgrade-gaps --from 1.0.1 --to {to}"), "returns_in refs");
    assert_eq!(lost("1.1.0"), ["2.0.1|#7"]);
    // A later patch may have it in other words.
    assert_eq!(lost("1.1.1"), NO_ROWS);
}

#[test]
fn an_unknown_answer_fails_a_strict_has() {
    let store = harbor();
    run(&store, "query has --version 1.0.2 --ref CVE-2024-1111 --strict").ok();
    run(&store, "query has --version 1.0.2 --ref CVE-2024-9999 --strict").fails(1);
}

#[test]
fn a_cve_that_is_only_compared_or_ruled_out_is_not_fixed() {
    let store = Sandbox::holding(
        "## 1.1.0\n- Note that we are not affected by CVE-2024-3333\n- Fix CVE-2024-4444, which is similar to CVE-2024-5555\n\
         ## 1.0.0\n- Start\n",
    );
    assert_eq!(cves(&store, "1.0.0", "1.1.0"), ["CVE-2024-4444|1.1.0|listed"]);
    assert_eq!(rows(&store, "query has --version 1.1.0 --ref CVE-2024-3333", "answer"), ["unknown"]);
    let store = Sandbox::holding("## 1.0.0\n- Note that we are unaffected by RUSTSEC-2024-0001\n");
    assert_eq!(rows(&store, "query has --version 1.0.0 --ref RUSTSEC-2024-0001", "answer"), ["unknown"]);
}
