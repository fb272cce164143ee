//! `activity`, `cadence`, `contributors` and `coverage`.

use std::process::Command;

use super::{cells, json, query};
use crate::support::Sandbox;

const HISTORY: &str = "## Unreleased
- Add a ladder (#9, @dev-d) [SIG Node]
## 1.2.0 - 2025-04-01
- Add a bell (#5, @dev-a) [SIG Network]
- Fix the late leak (#4, @dev-c) [SIG Node]
- Fix the pinned lens (#6, @dependabot[bot]) [SIG Node]
## 1.2.0-rc.1 - 2025-03-20
- Add a bell (#5, @dev-a) [SIG Network]
## 1.1.1 - 2025-02-28
- Fix the late leak (#4, @dev-c) [SIG Node]
- Fix the horn's pitch (#3, @dev-b) [SIG Network]
## 1.1.0 - 2024-12-01
- Add a horn (#2, @dev-b) [SIG Network]
## 1.0.0 - 2024-11-01
- Add a lamp (#1, @dev-a) [SIG Node]
";

fn activity(store: &Sandbox, flags: &str) -> Vec<String> {
    cells(
        &json(store, &format!("activity {flags}")),
        "period changes fixes features authors new_authors returning_authors",
    )
}

#[test]
fn a_change_counts_on_the_day_of_its_first_release_and_in_the_series_that_it_was_made_for() {
    let store = Sandbox::holding(HISTORY);
    assert_eq!(activity(&store, "--by year"), ["2024|2|0|2|2|2|0", "2025|3|2|1|3|1|2"]);
    assert_eq!(activity(&store, "--by quarter"), ["2024-Q4|2|0|2|2|2|0", "2025-Q1|3|2|1|3|1|2"]);
    assert_eq!(
        activity(&store, "--by series"),
        ["1.0|1|0|1|1|1|0", "1.1|2|1|1|1|1|0", "1.2|2|1|1|2|1|1", "Unreleased|1|0|1|1|1|0"]
    );
    assert_eq!(activity(&store, "--by month").len(), 4);
    query(&store, "activity --by week").fails(2).says("quarter");
}

#[test]
fn new_means_new_to_the_sig_and_not_to_the_dates_or_kinds_asked_for() {
    let store = Sandbox::holding(HISTORY);
    assert_eq!(activity(&store, "--since 2025-01-01 --sig network"), ["2025|2|1|1|2|1|1"]);
    assert_eq!(activity(&store, "--kind fix"), ["2025|2|2|0|2|1|1"]);
}

#[test]
fn a_reporter_is_no_author() {
    let store = Sandbox::holding(
        "## 1.0.0 - 2025-01-06\n- Fix the horn. Thanks @dev-a for the report and @dev-b for the PR.\n",
    );
    assert_eq!(activity(&store, ""), ["2025|1|1|0|1|1|0"]);
}

#[test]
fn each_project_has_its_own_series() {
    let store = Sandbox::holding(HISTORY);
    store.write("tool/CHANGELOG.md", "## 1.0.0\n- Add a crank (#1, @dev-a)\n");
    store.run(&["ingest", "tool/CHANGELOG.md"]).ok();
    assert_eq!(activity(&store, "--by series")[3..], ["demo Unreleased|1|0|1|1|1|0", "tool 1.0|1|0|1|1|1|0"]);
    query(&store, "activity").ok().says("for lack of a date: 2;");
    query(&store, "cadence").ok().says("1 of 4 series have no date");
}

#[test]
fn cadence_has_a_row_for_each_series() {
    let store = Sandbox::holding(HISTORY);
    let columns = "series released_on days_since_previous patches last_patch_on days_maintained";
    let expected = ["1.0|2024-11-01||0||", "1.1|2024-12-01|30|1|2025-02-28|89", "1.2|2025-04-01|121|0||"];
    assert_eq!(cells(&json(&store, "cadence"), columns), expected);
    assert_eq!(cells(&json(&store, "cadence --since 2025-01-01"), columns), expected[2..]);
}

#[test]
fn a_list_of_newcomers_does_not_outrank_those_whom_the_entries_credit() {
    let store = Sandbox::holding(
        "## 1.1.0\n- Fix the horn (#2, @dev-a)\n### Thanks to our Contributors\n\nThis release has contributions from:\n\n\
         dev-b, dev-c, dev-d\n## 1.0.0\n- Fix the lamp (#1, @dev-a)\n",
    );
    let ranking = json(&store, "contributors --limit 2");
    assert_eq!(cells(&ranking, "author"), ["dev-a", "dev-b"]);
}

#[test]
fn contributors_are_ranked_by_the_releases_that_thank_them() {
    let release = |version: &str, people: &str| {
        format!(
            "# Release {version}\n## Bug Fixes\n* Fix part {version}.\n## Thanks to our Contributors\n\nThis release has contributions from:\n\n{people}\n"
        )
    };
    let store = Sandbox::holding(
        release("1.10.0", "dev-a, dev-b, dev-c, dependabot[bot]") + &release("1.9.0", "dev-b, dev-d, dev-e"),
    );
    let ranking = json(&store, "contributors --limit 2");
    assert_eq!(
        cells(&ranking, "rank author releases first_version last_version"),
        ["1|dev-b|2|1.9.0|1.10.0", "2|dev-a|1|1.10.0|1.10.0"]
    );
    assert_eq!(cells(&json(&store, "contributors --series 1.10 --limit 0"), "author"), ["dev-a", "dev-b", "dev-c"]);
    query(&Sandbox::holding(HISTORY), "contributors").ok().says("no release thanks anyone");
}

#[test]
fn coverage_gives_shares_of_versions_and_of_changes() {
    let store = Sandbox::holding(
        "## 1.10.0 - 2025-03-05\n- Fix the pump (#3, @dev-a)\n- Fix the valve (#4)\n## 1.9.0\n- Pumps and valves\n- Add a dial\n",
    );
    let columns = "project versions first_version last_version changes dated_percent credited_percent referenced_percent \
                   kind_percent sig_percent tags_without_notes";
    assert_eq!(cells(&json(&store, "coverage"), columns), ["demo|2|1.9.0|1.10.0|4|50|25|50|75|0|"]);
}

#[test]
fn with_git_coverage_lists_the_tags_that_have_no_notes() {
    let (store, path) = (Sandbox::new(), std::env::var("PATH").unwrap());
    store.write("demo/CHANGELOG.md", "## 1.1.0\n- Add a horn\n## 1.0.0\n- Add a lamp\n");
    let git = |words: &[&str]| {
        let mut command = Command::new("git");
        command.env_clear().env("PATH", &path).current_dir(store.path("demo"));
        let done =
            command.args(["-c", "user.name=dev-a", "-c", "user.email=dev-a@example.org"]).args(words).output().unwrap();
        assert!(done.status.success(), "{done:?}");
    };
    git(&["init"]);
    git(&["add", "."]);
    for tag in ["v1.0.0", "v1.0.1", "v1.1.0", "v1.10.0"] {
        git(&["commit", "--allow-empty", "-m", &format!("Fix the beam before {tag}")]);
        git(&["tag", tag]);
    }
    store.run_with_env(&[("PATH", &path)], &["ingest", "git:demo"]).ok();
    assert_eq!(cells(&json(&store, "coverage"), "tags tags_without_notes dated_percent"), ["4|v1.0.1; v1.10.0|100"]);
    let summary = &json(&store, "upgrade-plan --from 1.0.0 --to 1.1.0")["summary"];
    assert!(cells(summary, "coverage")[0].ends_with("Releases without notes: 1."), "{summary}");
}
