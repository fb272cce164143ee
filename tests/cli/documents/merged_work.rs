//! With git, people and trends count all merged work.

use super::{assert_in_order, cells, json, query};
use crate::git::repo::{A, B, ROBOT, Repo};
use crate::support::Sandbox;

const C: &str = "Dev Gamma <gamma@lab.wick.example>";

/// 1.0 has no notes, and 1.1 one. #4 is backported, #3 is reverted, and #9 is not released.
fn two_years() -> Sandbox {
    let repo = Repo::new();
    repo.commit("Add the pump (#1)", A);
    repo.commit("Fix the pump initialization (#2)", B);
    repo.release("v1.0.0");
    repo.git(&["branch", "release-1.0"]);
    repo.wait(400);
    let dial = repo.commit("feat!: add the dial (#3)", A);
    let guard = repo.commit("Guard the valve (#4)", C);
    repo.commit("Fix a leak in the dial (#5)", C);
    repo.commit("Bump the base image (#6)", "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>");
    repo.git(&["switch", "release-1.0"]);
    repo.commit(&format!("Guard the valve (#7)\n\n(cherry picked from commit {guard})"), ROBOT);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.commit_file("CHANGELOG.md", "## 1.1.0\n- Fix a race in the valve's initialization (#4)\n", "Release 1.1.0", A);
    repo.git(&["tag", "v1.1.0"]);
    repo.commit(&format!("Revert \"feat!: add the dial\" (#9)\n\nThis reverts commit {dial}."), C);
    let config = "[[organisation]]\nname = 'Wickworks'\ndomains = ['wick.example']\nmembers = ['dev-a']\n";
    repo.sandbox.write("relhist.toml", config);
    repo.ingested().sandbox
}

#[test]
fn rankings_count_it_once_and_say_so() {
    let store = two_years();
    for (call, expected) in [
        ("top-authors", vec!["Dev Gamma|3", "dev-a|2", "Dev Beta|1"]),
        ("top-authors --count notes", vec!["Dev Gamma|1"]),
        ("top-authors --from 1.0.1 --to 1.1.0", vec!["Dev Gamma|1", "dev-a|1"]),
        ("top-authors --until 2025-12-31", vec!["Dev Beta|1", "dev-a|1"]),
        ("init-fix-authors", vec!["Dev Beta|1", "Dev Gamma|1"]),
    ] {
        assert_eq!(cells(&json(&store, call), "author changes"), expected, "{call}");
    }
    query(&store, "top-authors --strict").ok().says("counting merged pull requests and lone commits");
    assert_eq!(cells(&json(&store, "organisations"), "organisation changes authors"), ["Wickworks|5|2", "|1|1"]);
}

#[test]
fn lists_have_the_work_that_no_note_tells_of() {
    let store = two_years();
    let listed = cells(&json(&store, "author --name 'Dev Gamma'"), "version refs");
    assert_eq!(listed, ["Unreleased|#9", "1.1.0|#5", "1.0.1|#4"]);
    assert_eq!(cells(&json(&store, "new-authors"), "series refs"), ["1.1|#4", "1.0|#2", "1.0|#1"]);
    assert_eq!(cells(&json(&store, "backports"), "series_count versions"), ["2|1.0.1; 1.1.0"]);
    assert_eq!(cells(&json(&store, "coverage"), "noted_percent"), ["17"]);
}

#[test]
fn trends_and_the_overview_count_unreleased_work() {
    let store = two_years();
    assert_eq!(cells(&json(&store, "activity"), "period changes authors new_authors"), ["2025|2|2|2", "2026|4|2|1"]);
    let overview = json(&store, "overview");
    assert_eq!(cells(&overview["summary"], "releases changes breaking unreleased"), ["3|6|2|1"]);
    assert_eq!(cells(&overview["kinds"], "series changes"), ["1.0|2", "1.1|3", "Unreleased|1"]);
    assert_eq!(cells(&json(&store, "overview --mentions valve")["summary"], "releases changes"), ["2|1"]);
}

#[test]
fn a_year_stands_beside_the_one_before() {
    let review = json(&two_years(), "year-in-review --year 2026");
    for (section, columns, expected) in [
        (
            "summary",
            "year changes authors new_authors retained_authors bus_factor",
            vec!["2026|4|2|1|1|1", "2025|2|2|2|0|1"],
        ),
        ("newcomers", "author changes", vec!["Dev Gamma|3"]),
        ("organisations", "organisation changes", vec!["Wickworks|4"]),
        ("topics", "topic fixes year_before", vec!["initialization|1|1", "leak|1|0", "race|1|0"]),
        ("time-to-release", "year released not_released", vec!["2026|3|1", "2025|2|0"]),
        ("time-to-backport", "year backported median_days", vec!["2026|1|3"]),
        ("reverts", "refs", vec!["#3"]),
    ] {
        assert_eq!(cells(&review[section], columns), expected, "{section}");
    }
}

#[test]
fn a_review_says_why_it_cannot_fill_a_section() {
    let store = Sandbox::holding("## 1.0.0 - 2025-01-06\n- Add a lamp (#1, @dev-a)\n");
    let shown = query(&store, "year-in-review --year 2025 --format markdown").ok().says("may not be complete").stdout;
    assert_in_order(
        &shown,
        ["Organisations", "name them with", "Topics", "no fix", "Reverts", "no commits are stored"],
    );
    query(&store, "year-in-review --year 2019 --strict").fails(1).says("there is some from 2025");
}
