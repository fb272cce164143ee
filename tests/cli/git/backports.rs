//! Which releases hold a change, where it was copied between branches.

use super::repo::{A, B, ROBOT, Repo, with_a_release_branch};

const NEW_IN_MINOR: &str = "upgrade --from 1.0.1 --to 1.1.0";

/// Main has #5 and #7, and both are in the notes of 1.1.0. `backport` makes the commits of 1.0.1, which has no notes.
fn backported(backport: impl Fn(&Repo, &str)) -> Repo {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.git(&["branch", "release-1.0"]);
    let fix = repo.commit("Guard the pump against a second start (#5)", A);
    repo.commit("Add a dial (#7)", B);
    repo.git(&["switch", "release-1.0"]);
    backport(&repo, &fix);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.release_with_notes("v1.1.0", "## 1.1.0\n- Fix a double start (#5)\n- Add a dial (#7)\n## 1.0.0\n- Begin\n");
    repo.ingested()
}

#[track_caller]
fn assert_is_one_change(repo: &Repo) {
    assert_eq!(repo.report(NEW_IN_MINOR, "refs certainty"), ["#7|verified"]);
    assert_eq!(repo.rows("SELECT versions, authors FROM changes WHERE refs LIKE '%#5%'"), ["1.0.1; 1.1.0|dev-a"]);
}

#[test]
fn a_copy_is_known_by_its_message() {
    for message in [
        "Pump guard (#6)\n\n(cherry picked from commit HASH)",
        "Pump guard (#5) (#6)",
        "Pump guard (#6)\n\nBackport of #5.",
        "[release-1.0] Guard the pump against a second start (#6)",
    ] {
        assert_is_one_change(&backported(|repo, fix| drop(repo.commit(&message.replace("HASH", fix), ROBOT))));
    }
}

#[test]
fn a_copy_is_known_by_its_branch_or_its_authorship() {
    let merge = "Merge pull request #6 from robot/cherry-pick-5-to-release-1.0\n\nPump guard";
    assert_is_one_change(&backported(|repo, _| repo.merge(merge, &[("Guard", ROBOT)])));
    assert_is_one_change(&backported(|repo, fix| {
        repo.commit("Update the changelog", B);
        repo.git(&["cherry-pick", fix]);
    }));
}

#[test]
fn one_backport_of_two_pull_requests_keeps_them_two_changes() {
    let repo = backported(|repo, _| drop(repo.commit("Bring two fixes (#6)\n\nCherry pick of #5 and #7", B)));
    assert_eq!(repo.report(NEW_IN_MINOR, "refs"), [""; 0]);
    assert_eq!(repo.report("upgrade-gaps --from 1.0.1 --to 1.1.0", "refs"), [""; 0]);
    assert_eq!(repo.rows("SELECT count(DISTINCT change_id) FROM notes WHERE version = '1.1.0'"), ["2"]);
}

#[test]
fn a_title_that_recurs_or_is_short_makes_no_copy() {
    let repo = backported(|repo, _| {
        repo.commit("Guard the pump against a second start (#6)", B);
        repo.commit("Guard the pump against a second start (#8)", B);
        repo.commit("Add a dial (#9)", B);
    });
    assert_eq!(repo.report(NEW_IN_MINOR, "refs"), ["#7", "#5"]);
}

#[test]
fn a_row_shows_the_copy_that_to_descends_from() {
    let repo = with_a_release_branch().ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 1.1.0", "version refs"), ["1.1.0|#7", "1.1.0|#5"]);
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 1.0.1", "version refs certainty"), ["1.0.1|#6|verified"]);
}

#[test]
fn git_overrules_a_note_under_the_wrong_release_and_leaves_the_rest_to_the_notes() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.release("v1.1.0");
    repo.commit("Add a horn (#2)", A);
    repo.release_with_notes(
        "v1.2.0",
        "## 1.2.0\n- Add a bell\n## 1.1.0\n- Add a horn (#2)\n- Add a dial (#3)\n## 1.0.0\n- Begin\n",
    );
    let repo = repo.ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 1.1.0", "text certainty"), ["Add a dial|listed"]);
    assert_eq!(
        repo.report("upgrade --from 1.1.0 --to 1.2.0", "text certainty"),
        ["Add a bell|listed", "Add a horn|verified"]
    );
}

#[test]
fn a_patch_that_lists_a_change_has_it_even_if_git_sees_no_copy() {
    let repo = backported(|repo, _| {
        repo.commit_file("CHANGELOG.md", "## 1.0.1\n- Fix a double start (#5)\n", "Mend it by hand", B);
    });
    assert_eq!(repo.report(NEW_IN_MINOR, "refs"), ["#7"]);
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 1.0.1", "refs certainty"), ["#5|listed"]);
}

#[test]
fn a_copy_of_its_changelog_commit_does_not_bring_a_pull_request() {
    let repo = Repo::new();
    repo.commit("Add the pump", A);
    repo.git(&["switch", "--create", "horn"]);
    repo.commit("Make the horn louder", B);
    let notes = repo.commit("Add a changelog entry about the pump", B);
    repo.git(&["switch", "main"]);
    repo.git(&["cherry-pick", &notes]);
    repo.release("v1.0.0");
    repo.git(&["merge", "--no-ff", "horn", "--message", "Merge pull request #5 from dev-b/horn\n\nA louder horn"]);
    repo.release("v1.1.0");
    assert_eq!(repo.ingested().rows("SELECT first_stable FROM contributions WHERE ref = '#5'"), ["1.1.0"]);
}

#[test]
fn a_patch_that_is_cut_from_before_the_last_one_lacks_its_notes() {
    let repo = Repo::new();
    repo.commit("Add the pump", A);
    repo.release("v1.0.0");
    repo.commit("Rework it", A);
    repo.release("v1.0.1");
    repo.git(&["switch", "--create", "again", "v1.0.0"]);
    repo.release("v1.0.2");
    repo.git(&["switch", "main"]);
    repo.commit("Mend it", A);
    repo.release_with_notes("v1.0.3", "## 1.0.3\n- Fix the horn\n## 1.0.2\n- Go back\n## 1.0.1\n- Add a horn\n");
    let repo = repo.ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 1.0.2", "text"), ["Go back"]);
    assert!(repo.report("upgrade --from 1.0.2 --to 1.0.3", "text").contains(&"Add a horn".to_owned()));
}

#[test]
fn a_pull_request_with_one_copied_commit_among_many_is_work_of_its_own() {
    let repo = Repo::new();
    repo.commit("Add the pump", A);
    repo.git(&["branch", "old"]);
    let fix = repo.commit("Stop the leak", A);
    repo.release("v1.1.0");
    repo.git(&["switch", "old"]);
    let copy = format!("Stop the leak\n\n(cherry picked from commit {fix})");
    let commits = [(copy.as_str(), A), ("Cast a horn", B), ("Tune it", B), ("Mount it", B)];
    repo.merge("Merge pull request #5 from visitor9/horn\n\nAdd a horn", &commits);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    assert_eq!(repo.ingested().rows("SELECT author FROM contributions WHERE ref = '#5'"), ["Dev Beta"]);
}

/// 1.0.1 and 2.0.1 each have a commit and a note, with these texts.
fn with_two_patches(titles: [&str; 2], notes: [&str; 2]) -> Repo {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.git(&["branch", "old"]);
    repo.release("v2.0.0");
    repo.git(&["switch", "old"]);
    repo.commit(titles[0], A);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.commit(titles[1], A);
    repo.release_with_notes("v2.0.1", &format!("## 2.0.1\n- {}\n## 1.0.1\n- {}\n", notes[1], notes[0]));
    repo.ingested()
}

#[test]
fn a_release_with_all_the_work_of_another_has_its_notes() {
    let repo = with_two_patches(["Bound the size of a header"; 2], ["Mend a hang", "Fix an overflow (CVE-2031-1000)"]);
    assert_eq!(repo.report("upgrade --from 1.0.1 --to 2.0.1", "text"), [""; 0]);
    assert_eq!(
        repo.report("upgrade --from 2.0.0 --to 2.0.1", "text").last().unwrap(),
        "Fix an overflow (CVE-2031-1000)"
    );
}

#[test]
fn a_label_does_not_part_a_backports_note_from_its_originals() {
    let repo = with_two_patches(
        ["Check keys (#6)", "Refuse (#5)"],
        ["Backport: Refuse an empty key (#6)", "Refuse an empty key (#5)"],
    );
    assert_eq!(repo.rows("SELECT versions FROM changes WHERE text LIKE '%empty key'"), ["1.0.1; 2.0.1"]);
}

#[test]
fn a_reworded_note_on_a_backport_gets_the_reference_of_its_original() {
    let repo = with_two_patches(["Seal the leaking oil valve (#5)"; 2], ["Seal a leaking valve", "No more drips (#5)"]);
    assert_eq!(repo.rows("SELECT DISTINCT refs FROM notes"), ["#5"]);
    assert!(
        repo.run("explain --ref 5 --format csv").ok().stdout.contains("another note of this work gives the reference")
    );
    assert_eq!(repo.rows("SELECT versions FROM changes"), ["1.0.1; 2.0.1"]);
}

#[test]
fn a_note_that_only_its_words_tie_to_a_branch_is_not_called_lost() {
    let repo =
        with_two_patches(["Seal the leaking valve", "Tighten it"], ["Seal a valve that was leaking", "Fix a bell"]);
    assert_eq!(repo.rows("SELECT authors FROM notes WHERE version = '1.0.1'"), ["dev-a"]);
    assert_eq!(repo.report("upgrade-gaps --from 1.0.1 --to 2.0.1", "text"), [""; 0]);
}

#[test]
fn a_backport_may_name_its_original_before_the_word() {
    let repo =
        with_two_patches(["[PR #5/1a2b3c4 backport][1.0] Valve (#6)", "Seal it (#5)"], ["Mend a drip", "Fix a leak"]);
    assert_eq!(repo.rows("SELECT ref FROM contributions"), ["#5"]);
}

#[test]
fn a_subject_may_name_the_hash_that_it_backports() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    let fix = repo.commit("Tighten the valve (#8)", A);
    repo.release("v2.0.0");
    repo.git(&["switch", "-c", "old", "v1.0.0"]);
    repo.commit(&format!("Backporting {} to v1", &fix[..7]), B);
    repo.release("v1.0.1");
    repo.commit(&format!("Revert \"Backporting {} to v1\"", &fix[..7]), B);
    repo.release("v1.0.2");
    repo.git(&["switch", "main"]);
    let repo = repo.ingested();
    assert_eq!(repo.report("has --version 1.0.1 --ref 8", "answer"), ["yes"]);
    assert_eq!(repo.report("has --version 1.0.2 --ref 8", "answer"), ["no"]);
}
