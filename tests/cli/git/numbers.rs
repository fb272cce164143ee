//! A number links a note to a commit only where the other evidence agrees.

use super::repo::{A, B, Repo};

fn with_notes(notes: &str, work: impl FnOnce(&Repo)) -> Repo {
    let repo = Repo::new();
    repo.commit("Cast the iron base (#3)", B);
    repo.release("v1.0.0");
    work(&repo);
    repo.release_with_notes("v2.0.0", notes);
    repo
}

#[test]
fn work_that_was_merged_later_hides_no_note_and_takes_no_credit() {
    let repo = with_notes("## 2.0.0\n- Remove the siren (#40)\n", |_| {});
    repo.commit("Paint the door (#40)", B);
    repo.release("v3.0.0");
    let repo = repo.ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "text certainty"), ["Remove the siren|listed"]);
    assert_eq!(repo.rows("SELECT authors FROM notes WHERE version = '2.0.0'"), [""]);
    assert_eq!(repo.report("upgrade --from 2.0.0 --to 3.0.0", "text"), ["Paint the door"]);
}

#[test]
fn a_note_that_refers_back_to_old_work_is_still_new() {
    let repo = with_notes("## 2.0.0\n- Stop rust from forming in damp cellars (#3)\n", |_| {}).ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "refs certainty"), ["#3|listed"]);
}

#[test]
fn a_note_that_repeats_old_work_is_not() {
    let repo = with_notes("## 2.0.0\n- Cast the base in iron (#3)\n- Add a timer\n", |_| {}).ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "text"), ["Add a timer"]);
}

#[test]
fn a_number_of_a_former_tracker_brings_no_old_note_into_a_range() {
    let notes = "## 2.0.0\n- Add a timer\n## 0.1.0 (2005-01-02)\n- Mend the lid (#77)\n";
    let repo = with_notes(notes, |repo| drop(repo.commit("Tidy the build (#77)", B))).ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "text"), ["Add a timer"]);
}

#[test]
fn a_note_under_a_later_release_shows_in_the_one_that_brought_its_work() {
    let repo = with_notes("## 2.0.0\n- Add a timer\n", |repo| drop(repo.commit("Seal the glass (#8)", A)));
    repo.release_with_notes("v2.0.1", "## 2.0.1\n- Seal the glass (#8)\n## 2.0.0\n- Add a timer\n");
    let mut rows = repo.ingested().report("upgrade --from 1.0.0 --to 2.0.0", "version text");
    rows.sort();
    assert_eq!(rows, ["2.0.0|Add a timer", "2.0.0|Seal the glass"]);
}

#[test]
fn a_prerelease_that_its_final_covers_is_a_gap_as_the_end_of_a_range() {
    let repo = with_notes("## 2.0.0\n- Add a horn (#5)\n- Add a bell (#6)\n", |repo| {
        repo.commit("Add the horn (#5)", A);
        repo.release("v2.0.0-rc.1");
        repo.commit("Add the bell (#6)", A);
    });
    let (repo, call) = (repo.ingested(), "upgrade --from 1.0.0 --to 2.0.0-rc.1");
    assert_eq!(repo.report(call, "version text"), ["2.0.0-rc.1|Add a horn"]);
    repo.run(&format!("query {call} --strict")).fails(1).says("those of 2.0.0");
    repo.run("query upgrade --from 2.0.0-rc.1 --to 2.0.0 --strict").ok();
}

#[test]
fn a_note_finds_its_work_by_an_issue_a_mention_or_its_title() {
    let notes = "## 2.0.0\n- No more soot (#20)\n- As #22 asked, the glass is thicker now\n- Give the handle a grip\n\
                 - Read keys as in PKCS #24 files\n- Mend it again (#3)\n";
    let repo = with_notes(notes, |repo| {
        repo.commit("Trim the wick (#21)\n\nFixes #20", A);
        repo.commit("Use thicker glass (#22)", B);
        repo.commit("Give the handle a grip", A);
        repo.commit("Oil the hinge (#24)", B);
    });
    let authors = repo.ingested().rows("SELECT authors FROM notes WHERE version = '2.0.0' ORDER BY line");
    assert_eq!(authors, ["dev-a", "Dev Beta", "dev-a", "", ""]);
}

#[test]
fn a_patch_gets_the_note_of_a_backport_that_it_is_silent_on() {
    let repo = with_notes("## 2.0.0\n- Remove the leaky valve (#8)\n## 1.0.1\n- Oil the hinge\n", |repo| {
        repo.commit("Take the valve out (#8)", A);
        repo.git(&["switch", "--detach", "v1.0.0"]);
        repo.commit("Take the valve out (#8) (#9)", B);
        repo.release("v1.0.1");
        repo.git(&["switch", "main"]);
    });
    let repo = repo.ingested();
    let rows = repo.rows("SELECT text, origin FROM notes WHERE version = '1.0.1' ORDER BY text");
    assert_eq!(rows, ["Oil the hinge|changelog", "Remove the leaky valve|commits"]);
    assert_eq!(
        repo.rows("SELECT first_stable, versions, authors FROM changes WHERE refs = '#8'"),
        ["1.0.1|1.0.1; 2.0.0|dev-a"]
    );
}

#[test]
fn a_patch_that_cites_a_fix_in_other_words_gets_no_copy_of_its_note() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.release("v2.0.0");
    repo.git(&["switch", "-c", "old", "v1.0.0"]);
    repo.commit("Tighten the leaky brass valve at night", A);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-ff", "-m", "Merge branch 'old'", "old"]);
    let old = "## 1.0.1\n- Tighten the leaky brass valve at night (#8)\n";
    repo.release_with_notes("v2.0.1", &format!("## 2.0.1\n- Includes bug fix from 1.0.1 (#8)\n{old}"));
    let rows = repo.ingested().rows("SELECT text FROM notes WHERE version = '2.0.1'");
    assert_eq!(rows, ["Includes bug fix from 1.0.1"]);
}

#[test]
fn a_note_that_repeats_an_earlier_note_is_the_same_change_whatever_the_commit_is_called() {
    let note = "- Make the lamp stand firm on any table (#3)\n";
    let repo = with_notes(&format!("## 2.0.0\n{note}- Add a timer\n## 1.0.0\n{note}"), |_| {}).ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "text"), ["Add a timer"]);
}

#[test]
fn a_commit_whose_number_comes_again_in_a_new_count_is_a_change_of_its_own() {
    let repo = Repo::new();
    repo.commit("Add the pump (#5)", A);
    repo.release("v1.0.0");
    repo.wait(400);
    repo.commit("Remove the candle (#5)", B);
    repo.release("v2.0.0");
    let repo = repo.ingested();
    assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "text"), ["Remove the candle"]);
    assert_eq!(repo.rows("SELECT authors FROM notes ORDER BY sort_key"), ["dev-a", "Dev Beta"]);
}

#[test]
fn a_note_that_cites_nothing_tells_of_its_authors_work_in_like_words() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    let noted = repo.commit("Trim the brass wick at night", B);
    let other = repo.commit("Polish the lens (#7)", B);
    repo.release_with_notes("v1.1.0", "## 1.1.0\n- Trim each brass wick at night too (thanks to Dev Beta)\n");
    let repo = repo.ingested();
    assert_eq!(repo.rows("SELECT is_noted FROM contributions ORDER BY merged_on"), ["1", "0"]);
    assert!(repo.run(&format!("explain --ref {other}")).ok().stdout.contains("Polish the lens"));
    assert!(repo.run(&format!("explain --ref {noted}")).ok().stdout.contains("Trim each brass wick"));
}

#[test]
fn a_note_that_undoes_or_follows_up_cited_work_is_a_change_of_its_own() {
    let later = ["Revert casting the iron base", "Cast the iron base again", "Remove the cast iron base"];
    for text in later {
        let notes = format!("## 2.0.0\n- {text} (#3)\n## 1.0.0\n- Cast the iron base (#3)\n");
        let repo = with_notes(&notes, |_| {}).ingested();
        assert_eq!(repo.report("upgrade --from 1.0.0 --to 2.0.0", "text"), [text]);
        repo.run("ingest demo/CHANGELOG.md --db file.db").ok();
        assert_eq!(repo.report("upgrade --db file.db --from 1.0.0 --to 2.0.0", "text"), [text]);
    }
}

#[test]
fn a_reference_that_names_the_repository_is_its_own() {
    let notes = "## 2.0.0\n- Seal the glass (acme/demo#8)\n- Trim the wick (acme/wick#9)\n";
    let repo = with_notes(notes, |_| {}).ingested();
    assert_eq!(repo.rows("SELECT refs FROM notes WHERE version = '2.0.0' ORDER BY line"), ["#8", "acme/wick#9"]);
}

#[test]
fn a_note_with_no_reference_finds_the_one_piece_of_work_that_has_its_words() {
    let notes = "## 2.0.0\n- The burner no longer stays uninitialized after a restart\n- Reset lamps, horns and the burner sooner\n\
                 - Paint the door frame\n- Trim the long wick\n";
    let repo = with_notes(notes, |repo| {
        repo.commit("Reset the burner after a restart", A);
        repo.commit("Paint the door frame red", A);
        repo.commit("Paint the door frame blue", B);
        repo.commit("Test that the long wick is trimmed", B);
    });
    let repo = repo.ingested();
    assert_eq!(repo.rows("SELECT authors FROM notes WHERE version = '2.0.0' ORDER BY line"), ["dev-a", "", "", ""]);
    assert_eq!(repo.report("init-fix-authors", "author changes"), ["dev-a|1"]);
}

#[test]
fn like_words_verify_nothing_and_copy_no_note_to_another_release() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    let work = repo.commit("Raise the lowest wick height", A);
    repo.commit("Paint the door", A);
    repo.release_with_notes("v2.0.0", "## 2.0.0\n- The lowest wick height is ten\n## 1.1.0\n- Oil the hinge\n");
    repo.git(&["switch", "-c", "old", "v1.0.0"]);
    repo.git(&["cherry-pick", "-x", &work]);
    repo.release("v1.1.0");
    repo.git(&["switch", "main"]);
    let repo = repo.ingested();
    assert_eq!(
        repo.rows("SELECT text, authors FROM notes WHERE version = '2.0.0'"),
        ["The lowest wick height is ten|dev-a"]
    );
    assert_eq!(repo.rows("SELECT text FROM notes WHERE version = '1.1.0'"), ["Oil the hinge"]);
    assert_eq!(
        repo.report("upgrade --from 1.1.0 --to 2.0.0", "text certainty"),
        ["The lowest wick height is ten|listed"]
    );
}

#[test]
fn a_patch_that_merges_an_old_branch_gets_no_note_of_work_that_it_had() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    let fix = repo.commit("Tighten the valve (#8)", A);
    repo.release("v2.0.0");
    repo.git(&["switch", "-c", "old", "v1.0.0"]);
    repo.git(&["cherry-pick", "-x", &fix]);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--no-ff", "-m", "Merge branch 'old'", "old"]);
    repo.release_with_notes("v2.0.1", "## 2.0.1\n- Oil the hinge\n## 1.0.1\n- Tighten the valve (#8)\n");
    assert_eq!(repo.ingested().rows("SELECT text FROM notes WHERE version = '2.0.1'"), ["Oil the hinge"]);
}

#[test]
fn a_backport_of_unknown_work_is_not_denied_to_a_later_series() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.release("v2.0.0");
    repo.git(&["switch", "-c", "old", "v1.0.0"]);
    repo.commit("Escape the labels (#8)\n\nBackport of the fix in the new line.", A);
    repo.commit("Oil the old hinge (#9)", A);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    repo.release("v2.1.0");
    let repo = repo.ingested();
    assert_eq!(repo.report("has --version 2.1.0 --ref 8", "answer"), ["unknown"]);
    assert_eq!(repo.report("has --version 2.1.0 --ref 9", "answer"), ["no"]);
}

#[test]
fn a_fix_is_about_what_its_note_and_its_title_say() {
    let repo = with_notes("## 2.0.0\n- Fix a race in the gauge (#7)\n", |repo| {
        repo.commit("Fix a race in the gauge's initialization (#7)", A);
    });
    assert_eq!(
        repo.ingested().rows("SELECT fixes_about FROM contributions WHERE ref = '#7'"),
        ["initialization; race"]
    );
}

#[test]
fn a_breaking_change_that_a_generator_repeats_shows_once() {
    let note = "* Drop the siren ([#7](https://github.com/acme/demo/issues/7))";
    let commit = "([1234abc](https://github.com/acme/demo/commit/1234abc))";
    let repo = with_notes(&format!("## 2.0.0\n### BREAKING CHANGES\n{note}\n### Features\n{note} {commit}\n"), |_| {});
    assert_eq!(repo.ingested().report("upgrade --from 1.0.0 --to 2.0.0", "text is_breaking"), ["Drop the siren|1"]);
}

#[test]
fn a_note_on_tests_fixes_no_advisory() {
    let repo = with_notes("## 2.0.0\n- Skipped tests that fail without the fix for CVE-2031-1000\n", |_| {}).ingested();
    assert_eq!(repo.report("has --version 1.0.0 --ref CVE-2031-1000", "answer"), ["unknown"]);
}

#[test]
fn has_says_when_a_number_names_two_pull_requests() {
    let repo = with_notes("## 2.0.0\n- Paint the door (#3)\n", |repo| {
        repo.wait(400);
        repo.commit("Paint the door (#3)", A);
    });
    repo.ingested().run("query has --ref 3 --version 1.0.0 --strict").fails(1).says("names several pull requests");
}

#[test]
fn a_reference_keeps_an_owner_that_is_not_the_remotes() {
    let repo = with_notes("## 2.0.0\n- Add a horn (acme/demo#7)\n- Add a bell (upstream/demo#8)\n", |_| {}).ingested();
    assert_eq!(repo.rows("SELECT refs FROM notes WHERE version = '2.0.0' ORDER BY line"), ["#7", "upstream/demo#8"]);
}

#[test]
fn more_forms_of_title_give_their_numbers_and_a_greeting_is_no_title() {
    let repo = Repo::new();
    repo.commit("Trim the wick (#5) (#20)", A);
    repo.commit("#6: oil the hinge", A);
    repo.commit("Merge PR#21: Paint the door", A);
    repo.merge("Merge pull request #22 from dev-a/horn\n\nCloses #7", &[("Add a horn", A)]);
    repo.merge("Merge pull request #23 from dev-a/bell\n\nHello,", &[("Add a bell", A)]);
    repo.release("v1.0.0");
    let repo = repo.ingested();
    let texts = ["Trim the wick", "#6: oil the hinge", "Paint the door", "Add a horn", "Add a bell"];
    assert_eq!(repo.rows("SELECT text FROM notes ORDER BY line"), texts);
    assert_eq!(repo.report("has --version 1.0.0 --ref 5 --ref 6 --ref 7 --ref 21", "answer"), ["yes"; 4]);
}
