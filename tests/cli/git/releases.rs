//! Which tags and headings are releases, and in what order.

use super::repo::{A, Repo};

const VERSIONS: &str =
    "SELECT version, is_prerelease, is_pending FROM versions WHERE version <> 'Unreleased' ORDER BY sort_key";

fn with_releases(tags: &[&str]) -> Repo {
    let repo = Repo::new();
    tags.iter().for_each(|tag| repo.release(tag));
    repo
}

#[test]
fn ancestry_shows_a_numbered_prerelease() {
    let repo = with_releases(&["v1.0.0", "v1.1.0-1", "v1.1.0"]).ingested();
    assert_eq!(repo.rows(VERSIONS), ["1.0.0|0|0", "1.1.0-1|1|0", "1.1.0|0|0"]);
    repo.run("ingest git:demo --version-scheme semantic").ok();
    assert_eq!(repo.rows(VERSIONS), ["1.0.0|0|0", "1.1.0|0|0", "1.1.0-1|0|0"]);
}

#[test]
fn latest_is_a_gap_while_newer_tags_may_be_the_projects() {
    let repo = with_releases(&["v1.0.0", "v1.1.0", "wick-2.0.0"]).ingested();
    repo.run("query upgrade --from 1.0.0 --to latest --strict").fails(1).says("--tag-prefix");
    assert!(repo.run("explain").ok().stdout.contains("wick-2.0.0"));

    repo.commit("Add a horn", A);
    repo.release("v1.2.0");
    repo.ingested().run("query upgrade --from 1.1.0 --to latest --strict").ok();
}

#[test]
fn a_heading_with_no_tag_must_earn_its_place() {
    let repo = with_releases(&["v1.0.0", "v1.1.0", "v1.3.0"]);
    let sections =
        ["1.4.0", "1.3.0", "1.2.0", "1.1.0", "1.0.0", "0.9.0"].map(|it| format!("## {it}\n- Add part {it}\n"));
    repo.commit_file("CHANGELOG.md", &sections.concat(), "Write notes", A);
    repo.commit_file("RELEASE.md", "## 7.0.0\n- Set the number\n- Press the button\n", "Say how to release", A);
    repo.commit_file(
        "CHANGELOG-wick.md",
        "## 5.1 (2025-01-02)\n- Trim it\n## 5.0 (2025-01-01)\n- Dip it\n",
        "Note the wick",
        A,
    );
    let expected = ["0.9.0|0|0", "1.0.0|0|0", "1.1.0|0|0", "1.2.0|0|0", "1.3.0|0|0", "1.4.0|0|1"];
    assert_eq!(repo.ingested().rows(VERSIONS), expected);
}

#[test]
fn a_draft_that_is_renumbered_leaves_no_release() {
    let repo = with_releases(&["v1.0.0"]);
    repo.commit_file("CHANGELOG.md", "## 1.0.1\n- Add a horn\n## 1.0.0\n- Add the lamp\n", "Start the notes", A);
    let repo = repo.ingested();
    repo.release_with_notes("v1.1.0", "## 1.1.0\n- Add a horn\n## 1.0.0\n- Add the lamp\n");
    assert_eq!(repo.ingested().rows(VERSIONS), ["1.0.0|0|0", "1.1.0|0|0"]);
}

#[test]
fn a_written_date_yields_to_the_tag_only_for_a_wrong_year_or_month() {
    let repo = Repo::new();
    repo.wait(200);
    for tag in ["v1.0.0", "v1.1.0", "v1.2.0", "v1.3.0"] {
        repo.release(tag);
    }
    let dates = [("1.3.0", "2025-07-20"), ("1.2.0", "2025-01-22"), ("1.1.0", "2024-07-21"), ("1.0.0", "2019-03-04")];
    let notes = dates.map(|(version, day)| format!("## {version} - {day}\n- Add part {version}\n"));
    repo.commit_file("CHANGELOG.md", &notes.concat(), "Write notes", A);
    assert_eq!(
        repo.ingested().rows("SELECT released_on, date_source FROM versions WHERE tag NOT NULL ORDER BY sort_key"),
        ["2019-03-04|changelog", "2025-07-21|tag", "2025-07-22|tag", "2025-07-20|changelog"]
    );
}

#[test]
fn a_second_release_of_one_commit_has_the_day_of_its_tag() {
    let repo = with_releases(&["v1.0.0"]);
    repo.commit("Add a horn", A);
    repo.commit("Add a bell", A);
    repo.wait(100);
    repo.git(&["tag", "--annotate", "v1.0.1", "v1.0.0^{}", "--message", "Again"]);
    let sql = "SELECT julianday(max(released_on)) - julianday(min(released_on)) > 100 FROM versions";
    assert_eq!(repo.ingested().rows(sql), ["1"]);
}

#[test]
fn a_written_date_that_is_copied_or_out_of_order_yields_to_the_tag() {
    let repo = Repo::new();
    for tag in ["v1.0.0", "v1.1.0", "v1.1.1", "v1.2.0", "v1.2.1"] {
        repo.release(tag);
        repo.wait(49);
    }
    let dates =
        ["1.2.1 - 2025-07-20", "1.2.0 - 2025-12-01", "1.1.1 - 2024-11-05", "1.1.0 - 2025-01-01", "1.0.0 - 2025-01-01"];
    repo.commit_file("CHANGELOG.md", &dates.map(|it| format!("## {it}\n- Add a part\n")).concat(), "Write notes", A);
    assert_eq!(
        repo.ingested().rows("SELECT released_on, date_source FROM versions ORDER BY sort_key"),
        ["2025-01-01|changelog", "2025-02-20|tag", "2025-04-11|tag", "2025-05-31|tag", "2025-07-20|changelog"]
    );
}

/// 1.1.0 has notes and no tag. `title` is that of the commit for each version, which is made `days` before its release.
fn with_a_missing_tag(title: &str, days: u64) -> Repo {
    let repo = Repo::new();
    for version in ["1.0.0", "1.1.0", "1.2.1"] {
        repo.commit(&format!("Mend the part (#{})", &version[2..3]), A);
        repo.commit(&format!("{title} {version}"), A);
        repo.wait(days);
        repo.commit("Polish the glass", A);
        if version != "1.1.0" {
            repo.git(&["tag", version]);
        }
    }
    let notes = "## 1.2.1\n- Add a bell\n## 1.1.0\n- Mend the part (#1)\n## 1.0.0\n- Add the lamp\n";
    repo.commit_file("CHANGELOG.md", notes, "Write notes", A);
    repo.ingested()
}

#[test]
fn a_release_with_no_tag_has_the_date_of_its_commit_and_the_work_before_that() {
    let dated = "SELECT released_on, date_source FROM versions WHERE version = '1.1.0'";
    let repo = with_a_missing_tag("Release", 0);
    assert_eq!(repo.rows(dated), ["2025-01-05|commit"]);
    assert_eq!(
        repo.rows("SELECT first_stable FROM contributions WHERE ref IN ('#1', '#2') ORDER BY ref"),
        ["1.1.0", "1.2.1"]
    );
    assert_eq!(repo.rows("SELECT text FROM notes WHERE version = '1.2.1'"), ["Add a bell"]);
    assert_eq!(with_a_missing_tag("Bump to", 60).rows(dated), ["|"]);
}

#[test]
fn of_two_tags_of_a_version_the_one_after_the_next_patch_is_a_slip() {
    let repo = with_releases(&["v1.0.0", "v1.0.1", "1.0.0"]).ingested();
    assert_eq!(repo.rows("SELECT tag FROM versions ORDER BY sort_key"), ["v1.0.0", "v1.0.1"]);
}

#[test]
fn an_early_tag_with_a_high_number_brings_no_old_work_again() {
    let repo = with_releases(&["v1.5.0"]);
    repo.commit("Add a horn", A);
    ["v1.0.0", "v1.4.0", "v1.6.0"].iter().for_each(|tag| repo.release(tag));
    assert_eq!(repo.ingested().rows("SELECT version FROM notes WHERE text = 'Add a horn'"), ["1.0.0"]);
}

#[test]
fn tags_on_the_main_line_take_no_work_from_a_series() {
    let repo = with_releases(&["v1.0.0"]);
    repo.commit("Add a horn", A);
    repo.release("v2.0.0-dev");
    repo.git(&["branch", "old"]);
    repo.commit("Add a bell", A);
    repo.release("v2.0.0");
    repo.release("1.1.1");
    repo.git(&["switch", "old"]);
    ["v1.1.0", "v1.1.2"].iter().for_each(|tag| repo.release(tag));
    repo.git(&["switch", "main"]);
    let notes = "SELECT version, text FROM notes ORDER BY sort_key";
    assert_eq!(repo.ingested().rows(notes), ["1.1.0|Add a horn", "2.0.0|Add a bell"]);
}

#[test]
fn a_version_is_out_once_a_commit_has_released_it_and_the_notes_go_on() {
    let repo = with_releases(&["v1.0.0"]);
    let notes = "## 1.1.0\n- Add a horn\n## 1.0.0\n- Add the lamp\n";
    repo.commit_file("CHANGELOG.md", notes, "Prepare to release 1.1.0", A);
    let repo = repo.ingested();
    assert_eq!(repo.rows(VERSIONS), ["1.0.0|0|0", "1.1.0|0|1"]);
    repo.commit_file("CHANGELOG.md", &format!("## 1.2.0\n- Add a bell\n{notes}"), "Add a bell", A);
    assert_eq!(repo.ingested().rows(VERSIONS), ["1.0.0|0|0", "1.1.0|0|0", "1.2.0|0|1"]);
}

#[test]
fn a_prerelease_keeps_its_work_from_a_lower_patch_that_came_later() {
    let repo = with_releases(&["v1.0.0"]);
    repo.commit("Add a horn", A);
    ["v1.0.9-dev", "v1.0.5"].iter().for_each(|tag| repo.release(tag));
    assert_eq!(repo.ingested().rows("SELECT version FROM notes"), ["1.0.9-dev"]);
}

#[test]
fn a_date_of_the_next_release_or_of_an_early_draft_yields_to_the_tag() {
    let repo = Repo::new();
    for tag in ["v1.0.0", "v1.1.0", "v1.2.0", "v1.3.0"] {
        repo.release(tag);
        repo.wait(49);
    }
    let dates = ["1.3.0 - 2025-04-20", "1.2.0 - 2025-04-11", "1.1.0 - 2025-04-11", "1.0.0 - 2025-01-01"];
    repo.commit_file("CHANGELOG.md", &dates.map(|it| format!("## {it}\n- Add a part\n")).concat(), "Write notes", A);
    let dates = repo.ingested().rows("SELECT released_on FROM versions ORDER BY sort_key");
    assert_eq!(dates, ["2025-01-01", "2025-02-20", "2025-04-11", "2025-05-31"]);
}

#[test]
fn a_commit_dates_an_untagged_release_by_its_whole_number_also_in_a_tags_form() {
    let repo = Repo::new();
    repo.release("demo-1.0.0");
    repo.commit("[maven-release-plugin] prepare release demo-1.1.0", A);
    repo.commit("Bump version to beta 2", A);
    let notes = ["3.0.0", "2.0.0", "1.1.0", "1.0.0"].map(|it| format!("## {it}\n- Add a part\n"));
    repo.release_with_notes("demo-3.0.0", &notes.concat());
    let rows = repo.ingested().rows("SELECT version, released_on FROM versions WHERE tag IS NULL ORDER BY sort_key");
    assert_eq!(rows, ["1.1.0|2025-01-02", "2.0.0|"]);
}

#[test]
fn a_date_with_day_and_month_swapped_yields_to_the_tag() {
    let repo = Repo::new();
    repo.wait(3);
    repo.release_with_notes("v1.0.0", "## 1.0.0 - 2025-04-01\n- Add the lamp\n");
    assert_eq!(repo.ingested().rows("SELECT released_on FROM versions"), ["2025-01-04"]);
}

#[test]
fn a_release_whose_notes_now_only_withdraw_it_is_yanked() {
    let (repo, rest) = (Repo::new(), "## 1.0.0\n- Add the lamp\n");
    repo.release("v1.0.0");
    repo.release_with_notes("v1.1.0", &format!("## 1.1.0\n- Add a horn\n{rest}"));
    let repo = repo.ingested();
    repo.commit_file("CHANGELOG.md", &format!("## 1.1.0\nThis release was yanked.\n{rest}"), "Withdraw it", A);
    assert_eq!(repo.ingested().rows("SELECT version FROM versions WHERE is_yanked"), ["1.1.0"]);
}

#[test]
fn a_tag_is_spelt_as_the_notes_spell_its_numbers() {
    let repo = Repo::new();
    repo.release("REL1_1_0_518");
    repo.release("REL1_2_300");
    repo.release_with_notes("REL1_2_301", "## 1.2-301\n- Add a horn\n## 1.2-300\n- Add a lamp\n## 1.1.0\n- Add oil\n");
    let rows = repo.ingested().rows("SELECT version, tag FROM versions ORDER BY sort_key");
    assert_eq!(rows, ["1.1.0|REL1_1_0_518", "1.2-300|REL1_2_300", "1.2-301|REL1_2_301"]);
}

#[test]
fn the_tag_after_an_untagged_release_does_not_repeat_its_work() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.commit("Add a horn (#2)", A);
    repo.commit_file("CHANGELOG.md", "## 2.0.0\n- A horn\n## 1.0.0\n- A lamp\n", "Release 2.0.0", A);
    repo.commit("Mend the horn (#3)", A);
    repo.release("v2.0.1");
    assert_eq!(repo.ingested().rows("SELECT text FROM notes WHERE version = '2.0.1'"), ["Mend the horn"]);
}

#[test]
fn of_two_tags_of_a_version_the_one_in_the_usual_form_counts() {
    let repo = Repo::new();
    ["v1.0.0", "v1.1.0", "1.1.0"].into_iter().for_each(|tag| repo.release(tag));
    assert_eq!(repo.ingested().rows("SELECT tag FROM versions ORDER BY sort_key"), ["v1.0.0", "v1.1.0"]);
}

#[test]
fn previews_are_prereleases_under_their_other_names_too() {
    let repo = with_releases(&["v1.0.0", "v2.0.0-ctp-1", "v2.0.0.pr1", "v2.0.0"]).ingested();
    assert_eq!(repo.rows("SELECT is_prerelease FROM versions ORDER BY sort_key"), ["0", "1", "1", "0"]);
}
