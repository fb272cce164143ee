//! What git adds to a changelog, and what it gives in place of one.

use super::repo::{A, B, Repo, with_a_release_branch};

#[test]
fn commits_are_the_entries_of_a_project_with_no_changelog() {
    let repo = Repo::new();
    let first = repo.commit("Add a lamp", A);
    repo.release("v1.0.0");
    repo.commit("fix(wick): stop a crash (#4)", A);
    repo.merge("Merge pull request #5 from acme/horn\n\nAdd a horn", &[("wip", B), ("more", B), ("a typo", A)]);
    repo.merge("Merge branch 'topic'", &[("feat: drop the burner\n\nBREAKING CHANGE: it is gone", B)]);
    repo.release("v2.0.0");
    repo.git(&["tag", "nightly"]);
    repo.commit("feat!: add a bell (#7)", A);
    let repo = repo.ingested();

    let versions = "SELECT version, released_on, date_source, tag FROM versions ORDER BY sort_key";
    assert_eq!(repo.rows(versions), ["1.0.0|2025-01-02|tag|v1.0.0", "2.0.0|2025-01-08|tag|v2.0.0", "Unreleased|||"]);
    assert_eq!(
        repo.rows("SELECT version, kind, is_breaking, authors, text, origin FROM notes ORDER BY sort_key, line"),
        [
            "1.0.0|feature|0|dev-a|Add a lamp|commits",
            "2.0.0|fix|0|dev-a|fix(wick): stop a crash|commits",
            "2.0.0|feature|0|Dev Beta|Add a horn|commits",
            "2.0.0|feature|1|Dev Beta|feat: drop the burner\nBREAKING CHANGE: it is gone|commits",
            "Unreleased|feature|1|dev-a|feat!: add a bell|commits",
        ]
    );
    let link = format!("https://github.com/acme/demo/commit/{first}");
    assert_eq!(repo.rows("SELECT url FROM notes WHERE version = '1.0.0'"), [link]);
}

#[test]
fn git_fills_in_only_what_the_changelog_lacks() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.commit("Guard the pump (#4)", A);
    let valve = repo.commit("Guard the valve", B);
    repo.commit("Add the dial (#6)", B);
    repo.release("v1.1.0-rc.1");
    let notes = format!(
        "## 1.1.0\n- Fix the pump (#4)\n- Fix the valve ({})\n- Add a dial (#6, @dev-z)\n- Add a bell (other/repo#4)\n\
         ## 1.0.0 - 2024-12-24\n- Add the pump\n",
        &valve[..8]
    );
    repo.release_with_notes("v1.1.0", &notes);
    repo.commit("Add something that is not released", A);
    let repo = repo.ingested();

    let versions = "SELECT version, released_on, date_source FROM versions ORDER BY sort_key";
    assert_eq!(
        repo.rows(versions),
        ["1.0.0|2024-12-24|changelog", "1.1.0-rc.1|2025-01-05|tag", "1.1.0|2025-01-06|tag"]
    );
    assert_eq!(
        repo.rows("SELECT authors, author_source FROM notes WHERE version = '1.1.0' ORDER BY line"),
        ["dev-a|git", "Dev Beta|git", "dev-z|text", "|"]
    );
    assert_eq!(repo.rows("SELECT url FROM notes WHERE refs = '#4'"), ["https://github.com/acme/demo/pull/4"]);
}

#[test]
fn a_patch_takes_its_notes_from_its_branch_or_else_its_commits() {
    let repo = with_a_release_branch();
    repo.git(&["switch", "release-1.0"]);
    repo.commit("Mend the old gasket (#12)", B);
    repo.release("v1.0.3");
    repo.git(&["switch", "main"]);
    assert_eq!(
        repo.ingested()
            .rows("SELECT version, text, origin FROM notes WHERE version GLOB '1.0.[1-9]' ORDER BY sort_key"),
        [
            "1.0.1|The pump no longer starts twice|changelog",
            "1.0.2|Fix a leak|changelog",
            "1.0.3|Mend the old gasket|commits"
        ]
    );
}

#[test]
fn a_pull_request_that_gathers_others_hides_none_of_them() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.merge(
        "Merge pull request #9 from acme/develop\n\nRelease 1.1.0",
        &[("Add a horn (#2)", A), ("Add a bell", B)],
    );
    repo.merge("Merge pull request #10 from acme/fix\n\nMend the horn", &[("Tighten a screw (#3)", A)]);
    repo.release("v1.1.0");
    let entries = "SELECT text FROM notes WHERE version = '1.1.0' ORDER BY line";
    assert_eq!(repo.ingested().rows(entries), ["Add a horn", "Add a bell", "Mend the horn"]);
}

#[test]
fn one_package_of_a_monorepo_has_its_own_notes_tags_and_commits() {
    let repo = Repo::new();
    repo.commit_file("CHANGELOG.md", "## 9.0.0\n- Start the workshop\n", "Start", B);
    repo.commit_file("packages/core/package.json", r#"{"name": "@acme/core"}"#, "Add the core", A);
    repo.commit_file("packages/core/CHANGELOG.md", "## 1.0.0\n- Add a core\n", "Update the changelog", A);
    repo.release("@acme/core@1.0.0");
    repo.commit_file("packages/core/pump.js", "", "Add a pump", A);
    repo.commit_file("packages/cli/horn.js", "", "Add a horn", A);
    repo.release("@acme/core@1.1.0");
    repo.release("cli-v3.0.0");

    repo.run("ingest git:demo --path ./packages/core/").ok();
    let notes = "SELECT project, version, text FROM notes ORDER BY sort_key";
    assert_eq!(repo.rows(notes), ["@acme/core|1.0.0|Add a core", "@acme/core|1.1.0|Add a pump"]);
    assert_eq!(repo.rows("SELECT count(*) FROM commits"), ["3"]);

    repo.run("ingest git:demo --tag-prefix cli- --project tool").ok();
    assert_eq!(repo.rows("SELECT DISTINCT version FROM notes WHERE project = 'tool'"), ["3.0.0"]);
    repo.run("ingest git:demo --path packages/gone --project gone").fails(1).says("no folder `packages/gone`");
}

#[test]
fn commit_versions_has_the_release_that_brought_each_commit() {
    let repo = with_a_release_branch().ingested();
    let sql = "SELECT c.pull_request, v.version FROM commits c JOIN commit_versions cv ON cv.commit_id = c.id
               JOIN versions v ON v.id = cv.version_id WHERE c.pull_request NOT NULL ORDER BY 1";
    assert_eq!(repo.rows(sql), ["1|1.0.0", "5|1.1.0", "6|1.0.1", "7|1.1.0", "8|1.1.0", "9|1.0.2"]);
}
