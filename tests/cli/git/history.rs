//! What was released stays, and is announced once, whatever becomes of the repository.

use std::fs;

use super::repo::{A, B, Repo, with_a_release_branch};

const FIRST: &str = "## 1.0.0\n- Add the lamp\n";
const BOTH: &str = "## 1.1.0\n- Add a horn\n- Trim the wick\n- Polish the glass\n## 1.0.0\n- Add the lamp\n";

fn with_two_releases() -> Repo {
    let repo = Repo::new();
    repo.commit("Begin the work", A);
    repo.release_with_notes("v1.0.0", FIRST);
    repo.commit("Go on with the work", A);
    repo.release_with_notes("v1.1.0", BOTH);
    repo.ingested()
}

fn assert_nothing_changes(repo: &Repo, source: &str) {
    let rows = || repo.rows("SELECT entry_id, project, version, released_on, text FROM notes ORDER BY 1");
    let before = rows();
    for flags in [source, "--reparse"] {
        repo.run(&format!("ingest {flags}")).ok();
        assert_eq!(rows(), before, "{flags}");
        assert_eq!(repo.report("whats-new", "text"), [""; 0]);
    }
}

#[test]
fn a_deleted_changelog_keeps_its_notes() {
    let repo = Repo::new();
    repo.commit("Begin the work", A);
    repo.release("v1.0.0");
    repo.commit_file("CHANGELOG.md", FIRST, "Write it down", A);
    let repo = repo.ingested();
    repo.git(&["rm", "CHANGELOG.md"]);
    repo.commit("Use release pages", A);
    assert_nothing_changes(&repo, "git:demo");
    repo.run("ingest git:demo --prune").ok();
    assert_eq!(repo.rows("SELECT text FROM notes WHERE version = '1.0.0'"), ["Begin the work"]);
}

#[test]
fn a_changelog_that_is_archived_cut_off_and_mended_changes_nothing() {
    let repo = with_two_releases();
    for text in ["## 1.1.0\n- Add a horn\n", "## 1.1.0\n- Add a horn\n", BOTH] {
        repo.commit_file("CHANGELOG.md", text, "Merge badly", A);
        assert_nothing_changes(&repo, "git:demo");
    }
    repo.git(&["mv", "CHANGELOG.md", "HISTORY.md"]);
    repo.commit("Rename the notes", A);
    assert_nothing_changes(&repo, "git:demo");
    assert_eq!(repo.rows("SELECT DISTINCT file FROM notes"), ["HISTORY.md"]);
    assert_eq!(repo.rows("SELECT count(*) FROM _snapshots"), ["1"]);
}

#[test]
fn the_last_release_keeps_its_end_when_a_new_one_comes_with_the_cut() {
    let repo = with_two_releases();
    repo.release_with_notes("v1.2.0", "## 1.2.0\n- Add a bell\n## 1.1.0\n- Add a horn\n- Trim the w");
    repo.run("ingest git:demo").ok().says("version 1.1.0 looks cut off");
    let notes = repo.rows("SELECT text FROM notes WHERE version >= '1.1.0' ORDER BY text");
    assert_eq!(notes, ["Add a bell", "Add a horn", "Polish the glass", "Trim the wick"]);
}

#[test]
fn a_deleted_tag_stays_until_it_is_pruned_also_when_the_repository_moves() {
    let repo = Repo::new();
    for tag in ["v1.0.0", "v1.1.0", "v1.2.0"] {
        repo.commit(&format!("Add the part for {}", &tag[3..4]), A);
        repo.release(tag);
    }
    let repo = repo.ingested();
    repo.git(&["tag", "--delete", "v1.1.0"]);
    assert_nothing_changes(&repo, "git:demo");
    fs::rename(repo.sandbox.path("demo"), repo.sandbox.path("moved")).unwrap();
    assert_nothing_changes(&repo, "git:moved");
    repo.run("ingest git:moved --prune").ok();
    assert_eq!(repo.rows("SELECT version FROM versions ORDER BY sort_key"), ["1.0.0", "1.2.0"]);
}

#[test]
fn a_draft_goes_with_its_branch() {
    let repo = with_two_releases();
    repo.git(&["switch", "--create", "next"]);
    repo.commit_file("CHANGELOG.md", &format!("## 2.0.0 (2025-02-01)\n- Add a mast\n{BOTH}"), "Draft the notes", A);
    let repo = repo.ingested();
    repo.git(&["switch", "main"]);
    assert_eq!(repo.ingested().rows("SELECT version FROM versions ORDER BY sort_key"), ["1.0.0", "1.1.0"]);
}

#[test]
fn a_renamed_repository_stays_one_project_and_its_new_release_is_news() {
    let repo = with_two_releases();
    repo.release_with_notes("v1.2.0", &format!("## 1.2.0\n- Add a mast\n{BOTH}"));
    repo.git(&["remote", "set-url", "origin", "https://github.com/acme/beacon"]);
    fs::rename(repo.sandbox.path("demo"), repo.sandbox.path("beacon")).unwrap();
    repo.run("ingest git:beacon").ok();
    assert_eq!(repo.report("whats-new", "project version text"), ["demo|1.2.0|Add a mast"]);
    assert_eq!(repo.rows("SELECT count(*) FROM sources"), ["1"]);
}

#[test]
fn an_unrelated_repository_of_the_same_name_is_refused() {
    let (repo, other) = (with_two_releases(), Repo::new());
    other.commit("Begin something else", B);
    other.release("v1.0.0");
    let source = format!("ingest git:{}", other.sandbox.path("demo").display());
    repo.run(&source).fails(1).says("another history");
    repo.run(&format!("{source} --project other")).ok();
}

#[test]
fn a_warning_that_has_only_moved_is_not_shown_again() {
    let (repo, twice) = (Repo::new(), format!("{FIRST}## 1.0.0\n- Add a wick\n"));
    repo.release_with_notes("v1.0.0", &twice);
    repo.run("ingest --quiet git:demo").ok().says("more than once");
    repo.release_with_notes("v1.1.0", &format!("## 1.1.0\n- Add a horn\n{twice}"));
    assert_eq!(repo.run("ingest --quiet git:demo").ok().stderr, "");
}

#[test]
fn a_store_that_follows_a_repository_equals_a_fresh_one() {
    let repo = with_a_release_branch().ingested();
    repo.commit("Stop the leak in the old valve (#9) (#11)", B);
    repo.run("ingest git:demo").ok();
    repo.release("v1.2.0");
    let rows = || {
        let work = "SELECT ref, text, kind, author, merged_on, backported_on, first_stable, is_noted FROM contributions ORDER BY 1";
        let spans = "SELECT certainty, low_key, high_key FROM spans ORDER BY 1, 2, 3";
        repo.run("ingest git:demo").ok();
        [repo.content(), repo.rows(work), repo.rows(spans), repo.rows("SELECT count(*) FROM change_spans")]
    };
    let followed = rows();
    fs::remove_file(repo.sandbox.store()).unwrap();
    assert_eq!(followed, rows());
}

#[test]
fn neither_a_stale_clone_nor_a_new_history_takes_releases_away() {
    let repo = Repo::new();
    repo.commit("Add the lamp", A);
    repo.release("v1.0.0");
    repo.git(&["clone", ".", "../stale"]);
    repo.commit("Add the horn", A);
    repo.release("v1.1.0");
    let repo = repo.ingested();
    assert_nothing_changes(&repo, "git:stale --project demo");
    repo.run(&format!("remove demo --source git:{}", repo.sandbox.path("stale").display())).ok();
    fs::remove_dir_all(repo.sandbox.path("demo/.git")).unwrap();
    repo.git(&["init", "--initial-branch", "main"]);
    repo.release("v2.0.0");
    assert_eq!(repo.ingested().rows("SELECT version FROM versions ORDER BY sort_key"), ["1.0.0", "1.1.0", "2.0.0"]);
}

#[test]
fn a_tag_prefix_that_matches_nothing_takes_no_release_away() {
    let repo = with_two_releases();
    repo.run("ingest git:demo --tag-prefix lmap-").fails(1).says("the stored releases stay");
    assert_eq!(repo.rows("SELECT tag FROM versions ORDER BY sort_key"), ["v1.0.0", "v1.1.0"]);
}

#[test]
fn a_reparse_brings_no_draft_back() {
    let repo = with_two_releases();
    repo.git(&["switch", "--create", "next"]);
    let notes = format!("## 2.0.0 (2025-02-01)\n- Add a mast\n{BOTH}## 0.9.0 (2024-01-01)\n- Draw the plan\n");
    repo.commit_file("CHANGELOG.md", &notes, "Draft the notes", A);
    let repo = repo.ingested();
    repo.git(&["switch", "main"]);
    assert_nothing_changes(&repo.ingested(), "git:demo");
}

#[test]
fn an_old_checkout_keeps_the_releases_of_a_project_that_stopped_tagging() {
    let repo = with_two_releases();
    let notes = format!("## 1.3.0 (2025-03-01)\n- Add a flag\n## 1.2.0 (2025-02-01)\n- Add a mast\n{BOTH}");
    repo.commit_file("CHANGELOG.md", &notes, "Write the notes", A);
    let repo = repo.ingested();
    repo.git(&["switch", "--detach", "v1.1.0"]);
    assert_nothing_changes(&repo, "git:demo");
}

#[test]
fn an_old_checkout_keeps_one_untagged_release_of_the_main_branch() {
    let repo = with_two_releases();
    repo.commit_file("CHANGELOG.md", &format!("## 1.2.0 (2025-02-01)\n- Add a mast\n{BOTH}"), "Write the notes", A);
    let repo = repo.ingested();
    repo.git(&["switch", "--create", "old", "v1.1.0"]);
    assert_nothing_changes(&repo, "git:demo");
}

#[test]
fn a_release_that_gets_its_notes_late_is_not_announced_again() {
    let repo = Repo::new();
    repo.commit("Solder the first parts", A);
    repo.release("v1.0.0");
    let repo = repo.ingested();
    repo.commit_file("CHANGELOG.md", FIRST, "Write the notes", A);
    let repo = repo.ingested();
    assert_eq!(repo.rows("SELECT text FROM notes"), ["Add the lamp"]);
    assert_eq!(repo.report("whats-new", "text"), [""; 0]);
}
