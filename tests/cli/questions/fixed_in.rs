//! `fixed-in` names the first final release that has a fix, whether or not its notes say so.

use super::rows;
use crate::support::Sandbox;

const COLUMNS: &str = "first_version first_stable released_on matched_by";

#[test]
fn a_final_release_has_what_only_its_pre_release_lists() {
    let store = Sandbox::holding(
        "## 1.1.0 - 2025-03-01\n- Add a bell\n## 1.1.0-rc.1 - 2025-02-01\n- Fix the winch (#7)\n## 1.0.0 - 2025-01-01\n- Start\n",
    );
    assert_eq!(rows(&store, "query fixed-in --ref 7", COLUMNS), ["1.1.0-rc.1|1.1.0|2025-03-01|ref"]);
}

#[test]
fn a_release_that_is_not_out_is_not_stable() {
    let store = Sandbox::holding("## 1.1.0 - Unreleased\n- Fix the winch (#7)\n## 1.0.0 - 2025-01-01\n- Start\n");
    assert_eq!(rows(&store, "query fixed-in --ref 7", COLUMNS), ["1.1.0|||ref"]);
}

#[test]
fn a_version_that_only_an_advisory_names_has_its_date_in_any_scheme() {
    let notes = "## 1.1.1\n### CVE-2031-1000: A weak lock\n**Fixed Versions**:\n- v1.1.1\n- v1.0.2\n\n## 1.1.0\n- Add a bell\n\
                 ## 1.0.2 - 2025-03-01\n- Add oil\n## 1.0.0\n- Start\n";
    for scheme in ["semantic", "debian"] {
        let store = Sandbox::new();
        store.ingest(notes, &["--version-scheme", scheme]).ok();
        let fixed = rows(&store, "query fixed-in --ref CVE-2031-1000", COLUMNS);
        assert_eq!(fixed, ["1.0.2|1.0.2|2025-03-01|advisory", "1.1.1|1.1.1||ref"], "{scheme}");
        let missing = rows(&store, "query missing-fixes --version 1.0.0", "version released_on");
        assert_eq!(missing, ["1.0.2|2025-03-01"], "{scheme}");
    }
}
