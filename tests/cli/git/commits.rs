//! The entries that are made of commits, in releases that have no notes.

use super::repo::{A, B, ROBOT, Repo};

fn started() -> Repo {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo
}

fn entries(repo: Repo, columns: &str) -> Vec<String> {
    repo.release("v2.0.0");
    repo.ingested().rows(&format!("SELECT {columns} FROM notes WHERE version <> '1.0.0' ORDER BY sort_key, line"))
}

#[test]
fn what_a_message_warns_of_is_in_its_entry() {
    let repo = started();
    repo.commit("Switch the build tool (#2)\n\nIt is quicker.\n\nBREAKING: The folder is\nnow build.", A);
    repo.commit("Tidy the wick (#3)\n\nBREAKING CHANGE: none", A);
    repo.merge(
        "Merge pull request #4 from acme/tower\n\nRework the tower",
        &[("wip", B), ("feat!: drop the ladder", B)],
    );
    assert_eq!(
        entries(repo, "text, is_breaking"),
        [
            "Switch the build tool\nBREAKING: The folder is now build.|1",
            "Tidy the wick|0",
            "Rework the tower\nfeat!: drop the ladder|1"
        ]
    );
}

#[test]
fn an_advisory_counts_if_a_commit_says_that_it_fixes_it() {
    let repo = started();
    repo.commit("Limit the frames (#2)\n\nFixes CVE-2031-1000. See CVE-2031-1001 for a similar fault.", A);
    repo.commit("Raise the horn (#3)\n\nIts notes say: Fixes CVE-2031-1002", "dependabot[bot] <bot@example.org>");
    repo.merge("Merge commit from fork\n\nBound the wick", &[("bound\n\nGHSA-2222-3333-4444", B), ("test", B)]);
    assert_eq!(
        entries(repo, "text, is_security"),
        ["Limit the frames\nFixes CVE-2031-1000.|1", "Raise the horn|0", "Bound the wick\nGHSA-2222-3333-4444|1"]
    );
}

#[test]
fn an_advisory_that_only_a_commit_names_counts_beside_the_notes() {
    let repo = started();
    repo.commit("Limit the frames (#2)\n\nFixes CVE-2031-1000", A);
    repo.commit("Bound the wick (#3)\n\nFixes CVE-2031-1001", A);
    repo.commit("Seal the oil (#4)\n\nFixes CVE-2031-1002", A);
    repo.release_with_notes("v1.1.0", "## 1.1.0\n- Fewer frames (#2)\n- Fix CVE-2031-1002\n## 1.0.0\n- Start\n");
    let repo = repo.ingested();
    assert_eq!(
        repo.rows("SELECT origin, refs FROM notes WHERE is_security ORDER BY refs"),
        ["changelog|#2; CVE-2031-1000", "commits|#3; CVE-2031-1001", "changelog|CVE-2031-1002"]
    );
    assert_eq!(repo.report("has --ref CVE-2031-1001 --version 1.1.0", "answer"), ["yes"]);
    assert_eq!(repo.report("has --ref CVE-2031-1001 --version 1.0.0", "answer"), ["no"]);
}

#[test]
fn a_release_does_not_have_what_was_reverted_unless_that_came_back() {
    let repo = started();
    repo.commit("Add a horn (#2)", A);
    repo.commit("Add a bell (#3)", A);
    repo.release("v1.1.0");
    repo.commit("Revert \"Add a horn (#2)\" (#4)", A);
    repo.commit("Revert \"Add a bell (#3)\" (#5)", A);
    repo.commit("Add a bell (#6)", A);
    repo.release("v1.2.0");
    let repo = repo.ingested();
    let has = |call: &str| repo.report(&format!("has {call}"), "answer").concat();
    let calls = ["--ref 2 --version 1.1.0", "--ref 2 --version 1.2.0", "--ref 3 --version 1.2.0"];
    assert_eq!(calls.map(has), ["yes", "no", "yes"]);
    assert_eq!(repo.rows("SELECT ref FROM contributions WHERE is_reverted ORDER BY 1"), ["#2", "#3"]);
}

#[test]
fn a_merge_with_no_title_takes_the_most_telling_of_its_commits() {
    let repo = started();
    repo.merge("Merge pull request #2 from acme/x", &[("Update the CI cache", B), ("Add a horn", B), ("Polish", B)]);
    repo.merge("Merge pull request #3 from acme/new-bell", &[("Move the lamp", B), ("Ring a bell", B)]);
    repo.merge("Merge pull request #4 from acme/develop\n\nDevelop", &[("Add a dial", A), ("Add a lens", B)]);
    assert_eq!(entries(repo, "text"), ["Add a horn", "Ring a bell", "Add a dial", "Add a lens"]);
}

#[test]
fn bors_merges_several_pull_requests_at_once() {
    let repo = started();
    for (branch, author) in [("horn", A), ("bell", B)] {
        repo.git(&["switch", "--create", branch, "main"]);
        repo.commit("begin", author);
        repo.commit("finish", author);
    }
    repo.git(&["switch", "main"]);
    let message = "Merge #5 #6\n\n5: Add a horn r=dev-m a=dev-a\n\nLoud.\n\n6: Add a bell r=dev-m a=dbeta";
    repo.git(&["merge", "--no-ff", "horn", "bell", "--message", message]);
    let mut found = entries(repo, "refs, text, authors");
    found.sort();
    assert_eq!(found, ["#5|Add a horn|dev-a", "#6|Add a bell|dbeta"]);
}

#[test]
fn a_revert_cancels_a_change_of_its_own_release_unless_it_is_reverted() {
    let repo = started();
    let revert =
        |title: &str, hash: &str| repo.commit(&format!("Revert \"{title}\"\n\nThis reverts commit {hash}."), B);
    let horn = repo.commit("Add a horn", A);
    let oil = repo.commit("feat!: drop the oil", A);
    let no_oil = revert("feat!: drop the oil", &oil);
    repo.commit("Add a dial (#4)", A);
    repo.commit("Revert \"Add a dial (#4)\" (#5)", A);
    let bell = repo.commit("Add a bell", A);
    let no_bell = revert("Add a bell", &bell);
    revert("Revert \"Add a bell\"", &no_bell);
    repo.commit(&format!("Soften the horn\n\nThis partially reverts commit {horn}."), A);
    repo.release("v1.1.0");
    revert("Add a horn", &horn);
    revert("Revert \"feat!: drop the oil\"", &no_oil);
    assert_eq!(
        entries(repo, "version, text, is_breaking"),
        [
            "1.1.0|Add a horn|0",
            "1.1.0|Add a bell|0",
            "1.1.0|Soften the horn|0",
            "2.0.0|Revert \"Add a horn\"|0",
            "2.0.0|feat!: drop the oil|1"
        ]
    );
}

#[test]
fn a_release_commit_is_an_entry_if_it_does_work() {
    let repo = started();
    let release = |version: &str, path: &str| {
        repo.commit_file(path, version, &format!("[dist] {version}"), A);
        repo.git(&["tag", version]);
    };
    release("1.1.0", "src/lamp.js");
    release("1.2.0", "package.json");
    repo.commit("Add a horn", A);
    release("1.3.0", "src/index.js");
    repo.commit("Add a bell", A);
    repo.sandbox.write("demo/src/wick.js", "new");
    release("1.4.0", "src/oil.js");
    assert_eq!(
        entries(repo, "text"),
        ["[dist] 1.1.0 (changes lamp.js)", "Add a horn", "Add a bell", "[dist] 1.4.0 (changes oil.js, wick.js)"]
    );
}

#[test]
fn a_marked_backport_and_an_amended_commit_are_copies() {
    let repo = started();
    repo.git(&["branch", "old"]);
    repo.commit("Fix leak (#2)", A);
    repo.commit("Fix tests (#3)", A);
    repo.git(&["switch", "old"]);
    repo.commit("[1.0] Fix leak (#4)", ROBOT);
    repo.commit("Fix tests (#5)", B);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.commit("Add horn", B);
    repo.git(&["tag", "v1.1.0"]);
    repo.git(&["commit", "--amend", "--message", "Add a loud horn"]);
    repo.release("v2.0.0");
    let shared = "SELECT min(text), max(text) FROM notes GROUP BY change_id HAVING count(*) > 1 ORDER BY 1";
    let repo = repo.ingested();
    assert_eq!(repo.rows(shared), ["Fix leak|[1.0] Fix leak"]);
    assert_eq!(repo.rows("SELECT version, text FROM notes WHERE text LIKE '%horn'"), ["1.1.0|Add horn"]);
}

#[test]
fn a_number_that_comes_again_is_an_issues_unless_it_is_of_a_new_count() {
    let repo = started();
    repo.commit("Add a horn (#2)", A);
    let follow_up = repo.commit("Tune the horn (#2)", A);
    repo.wait(400);
    repo.commit("Add a bell (#2)", A);
    assert_eq!(entries(repo, "refs"), ["#2", &follow_up[..7], "#2"]);
}

#[test]
fn reading_only_the_new_commits_keeps_what_reading_all_would() {
    let repo = started();
    let kept = |store: &str| {
        repo.run(&format!("ingest git:demo --db {store}")).ok();
        let sql = "SELECT fingerprint FROM _snapshots WHERE id IN (SELECT _snapshot_id FROM sources)";
        let db = rusqlite::Connection::open(repo.sandbox.path(store)).unwrap();
        db.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap()
    };
    repo.commit("Add a horn", B);
    repo.commit("Add a draft", ROBOT);
    kept("followed.db");
    repo.git(&["reset", "--hard", "HEAD~"]);
    repo.merge("Merge pull request #2 from dev-a/bell\n\nAdd a bell", &[("begin", A), ("finish", B)]);
    repo.release("v1.1.0");
    assert_eq!(kept("followed.db"), kept("fresh.db"));
    repo.commit_file(".mailmap", &format!("{A} <beta@example.org>"), "Join two names", A);
    assert_eq!(kept("followed.db"), kept("fresher.db"));
}

#[test]
fn a_low_tag_after_a_higher_release_takes_none_of_its_changes() {
    let repo = started();
    repo.commit("Add a horn", A);
    repo.release("v1.2.0");
    repo.commit("Add a bell", A);
    repo.release("v1.1.0");
    repo.commit("Add a dial", A);
    assert_eq!(entries(repo, "version, text")[..2], ["1.1.0|Add a bell", "1.2.0|Add a horn"]);
}

#[test]
fn a_fix_from_the_private_fork_of_an_advisory_is_about_security() {
    let repo = Repo::new();
    repo.commit("Merge commit from fork", A);
    repo.commit("Merge commit from fork\n\n* Check the key", A);
    repo.release("v1.0.0");
    let notes = "SELECT text FROM notes WHERE is_security ORDER BY line";
    assert_eq!(repo.ingested().rows(notes), ["Merge commit from fork", "Check the key"]);
}

#[test]
fn a_title_warns_of_nothing_where_only_tests_or_tooling_change() {
    let repo = started();
    for (path, title) in [
        (".ci/jobs.yml", "Remove Node 16"),
        (".ci/jobs.yml", "docs: drop support for Node 14"),
        (".ci/jobs.yml", "Skip a job\n\nWick now requires Ruby 3.3."),
        ("tests/lamp.js", "Remove `glow()`"),
        ("tests/lamp.js", "Initialize the list of valves"),
        ("src/lamp.js", "Remove `dim()`"),
        ("src/lamp.js", "Initialize the list of wicks"),
    ] {
        repo.commit_file(path, title, title, A);
    }
    repo.release("v2.0.0");
    let repo = repo.ingested();
    let removals = repo.rows("SELECT text FROM notes WHERE is_removal ORDER BY line");
    assert_eq!(removals, ["docs: drop support for Node 14", "Remove `dim()`"]);
    assert_eq!(repo.report("fixes --about initialization", "text"), ["Initialize the list of wicks"]);
}

#[test]
fn an_entry_cites_the_issues_that_its_message_closes() {
    let repo = started();
    for message in ["Fix for #2, a leak", "Fixes Issue #3 in the pump", "Seal the oil (#9)\n\nFixes #4"] {
        repo.commit(message, A);
    }
    assert_eq!(entries(repo, "refs LIKE '%#' || (line + 1) || '%'"), ["1", "1", "1"]);
}

#[test]
fn a_pull_request_of_a_fork_is_part_of_the_one_that_brings_it() {
    let repo = started();
    repo.commit("Add a horn (#80)", A);
    repo.git(&["switch", "--create", "fork"]);
    repo.merge("Merge pull request #2 from dev-b/wick\n\nMend my patch", &[("Trim the wick", B)]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-ff", "fork", "--message", "Merge pull request #81 from dev-a/wick\n\nAdd a wick"]);
    assert_eq!(entries(repo, "refs, text"), ["#80|Add a horn", "#81|Add a wick"]);
}

#[test]
fn a_bullet_and_the_thanks_of_a_merge_are_no_part_of_a_title() {
    let repo = started();
    repo.commit("- add a horn\n- add a bell", A);
    repo.merge("Merge pull request #4 from dev-b/wick\n\nSorry that this took so long.", &[("Trim the wick", B)]);
    assert_eq!(entries(repo, "text"), ["add a horn", "Trim the wick"]);
}

#[test]
fn an_issue_of_another_repository_or_one_that_stays_open_is_not_cited() {
    let repo = started();
    repo.commit("Seal the oil (#9)\n\nFixes https://github.com/acme/wick/issues/4\nThis does not fix #5", A);
    assert_eq!(entries(repo, "refs"), ["#9"]);
}

#[test]
fn an_old_pull_request_that_comes_with_newer_ones_is_the_projects() {
    let repo = started();
    repo.git(&["switch", "--create", "develop"]);
    repo.merge("Merge pull request #80 from dev-a/horn\n\nAdd a horn", &[("horn", A)]);
    repo.merge("Merge pull request #2 from dev-b/wick\n\nAdd a wick", &[("wick", B)]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-ff", "develop", "--message", "Merge pull request #81 from acme/develop\n\nSpring work"]);
    assert_eq!(entries(repo, "refs"), ["#80", "#2"]);
}
