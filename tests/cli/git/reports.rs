//! The reports that say which release holds what, with git and without.

use super::repo::{A, B, Repo, with_a_release_branch};

#[test]
fn upgrade_gaps_lists_what_comes_back_later_and_what_never_does() {
    let repo = with_a_release_branch().ingested();
    let gaps = "upgrade-gaps --from 1.0.2 --to 1.1.0";
    assert_eq!(repo.report(gaps, "returns_in refs"), ["|#9"]);
    repo.commit("Stop the leak in the old valve (#9) (#11)", B);
    repo.release("v1.2.0");
    assert_eq!(repo.ingested().report(gaps, "returns_in refs"), ["1.2.0|#11; #9"]);
}

#[test]
fn unlisted_has_what_no_note_tells_of() {
    let repo = with_a_release_branch();
    repo.commit("Mend the pump once more (#20)\n\nFixes #1", B);
    repo.commit("Add a bell (#21)", A);
    let repo = repo.ingested();
    assert_eq!(
        repo.report("unlisted --from 1.0.0 --to 1.1.0", "version kind text authors refs url"),
        ["1.1.0|test|test: cover the dial|Dev Beta|#8|https://github.com/acme/demo/pull/8"]
    );
    assert_eq!(repo.report("unlisted --from 1.0.0 --to 1.1.0 --kind fix", "refs"), [""; 0]);
    assert_eq!(
        repo.report("unlisted --from 1.1.0 --to Unreleased", "version refs"),
        ["Unreleased|#20", "Unreleased|#21"]
    );
    repo.run("query unlisted --from 1.0.5 --to 1.1.0 --strict").fails(1).says("no tag for 1.0.5");
}

#[test]
fn fixed_in_answers_from_git_where_no_note_does() {
    let repo = with_a_release_branch();
    let (test, bell) = (repo.git(&["rev-parse", "--short=10", "main~1"]), repo.commit("Add a bell (#21)", A));
    let repo = repo.ingested();
    let columns = "first_stable matched_by";
    assert_eq!(repo.report("fixed-in --ref 5", columns), ["1.0.1|text", "1.1.0|ref"]);
    for reference in ["8", "https://github.com/acme/demo/pull/8", &test] {
        assert_eq!(repo.report(&format!("fixed-in --ref {reference}"), columns), ["1.1.0|git"], "{reference}");
    }
    repo.run(&format!("query fixed-in --ref 5 --ref other/repo#8 --ref {bell}"))
        .ok()
        .says("other/repo#8 was not found")
        .says("is merged, but is in no release yet");
}

#[test]
fn has_and_missing_fixes_follow_git() {
    let repo = with_a_release_branch().ingested();
    let has = |version: &str| {
        repo.report(&format!("has --ref 5 --ref 8 --ref 9 --ref 99 --version {version}"), "answer first_in")
    };
    assert_eq!(has("1.0.0"), ["no|1.0.1", "no|1.1.0", "no|1.0.2", "unknown|"]);
    assert_eq!(has("1.1.0"), ["yes|1.1.0", "yes|1.1.0", "no|", "unknown|"]);
    assert_eq!(repo.report("missing-fixes --version 1.0.1", "version refs"), ["1.0.2|#9"]);
}

#[test]
fn what_a_prerelease_without_notes_holds_is_released() {
    let repo = Repo::new();
    repo.release_with_notes("v1.0.0", "## 1.1.0 (TBD)\n- Add a bell\n## 1.0.0\n- Add the lamp\n");
    repo.commit("Oil the hinge (#7)", A);
    repo.release("v1.1.0-alpha.0");
    repo.commit("Paint the door (#8)", A);
    let repo = repo.ingested();
    assert_eq!(repo.report("has --ref 7 --ref 8 --version 1.1.0-alpha.0", "answer"), ["yes", "no"]);
    repo.run("query has --ref 7 --version 1.0.0 --strict").ok();
    repo.run("query has --ref 8 --version 1.0.0 --strict").fails(1).says("is in no release yet");
    assert_eq!(repo.report("fixed-in --ref 7", "first_version first_stable"), ["1.1.0-alpha.0|"]);
}

#[test]
fn a_silent_backport_fixes_a_cve() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.git(&["branch", "release-1.0"]);
    repo.commit("Check the length (#5)", A);
    repo.git(&["switch", "release-1.0"]);
    repo.commit("Check the length (#5) (#6)", A);
    repo.release_with_notes("v1.0.1", "## 1.0.1\n- Add a small hint\n");
    repo.git(&["switch", "main"]);
    repo.release_with_notes("v1.1.0", "## 1.1.0\n- Fix CVE-2030-1111 (#5)\n## 1.0.0\n- Begin\n");
    let repo = repo.ingested();
    assert_eq!(repo.report("cves --from 1.0.0 --to 1.1.0", "cve certainty"), ["CVE-2030-1111|verified"]);
    assert_eq!(repo.report("cves --from 1.0.1 --to 1.1.0", "cve"), [""; 0]);
    assert_eq!(repo.report("has --ref CVE-2030-1111 --version 1.0.1", "answer"), ["yes"]);
    assert_eq!(repo.report("missing-fixes --version 1.0.0", "version refs"), ["1.0.1|#5; CVE-2030-1111"]);
}

#[test]
fn fixed_in_finds_the_series_whose_notes_leave_out_the_fix_of_a_cve() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    repo.git(&["branch", "release-1.0"]);
    repo.commit("Check the length (#5)", A);
    repo.release_with_notes("v1.1.0", "## 1.1.0\n- Add a bell\n## 1.0.0\n- Begin\n");
    repo.git(&["switch", "release-1.0"]);
    repo.commit("Check the length (#5) (#6)", A);
    repo.release_with_notes("v1.0.1", "## 1.0.1\n- Fix CVE-2030-1111 (#6)\n");
    repo.git(&["switch", "main"]);
    let fixed = repo.ingested().report("fixed-in --ref CVE-2030-1111", "first_stable matched_by");
    assert_eq!(fixed, ["1.0.1|ref", "1.1.0|git"]);
}

fn without_git(changelog: &str) -> Repo {
    let repo = Repo::new();
    repo.sandbox.ingest(changelog, &[]).ok();
    repo
}

#[test]
fn has_says_unknown_where_the_notes_prove_nothing() {
    let repo = without_git(
        "## 1.2.0 - 2025-05-01\n- Add a bell\n## 1.1.1 - 2025-04-01\n- Fix the pump (#5)\n## 1.1.0 - 2025-02-01\n- Add a horn (#2)\n\
         ## 1.0.2 - 2025-06-01\n- Fix the valve (#9)\n## 1.0.1 - 2025-04-01\n- Fix the pump (#5)\n## 1.0.0 - 2025-01-01\n- Begin\n",
    );
    for (reference, version, answer) in [
        (2, "1.0.2", "no|1.1.0"),
        (2, "1.0.9", "unknown|1.1.0"),
        (2, "1.2.0", "yes|1.2.0"),
        (5, "1.1.0", "no|1.1.1"),
        (5, "1.1.1", "yes|1.1.1"),
        (5, "1.2.0", "unknown|"),
        (9, "1.2.0", "no|"),
    ] {
        let call = format!("has --ref {reference} --version {version}");
        assert_eq!(repo.report(&call, "answer first_in"), [answer], "{call}");
    }
}

#[test]
fn a_known_issue_fixes_nothing() {
    let repo =
        without_git("## 1.0.1\n### Known issues\n- A crafted wick overflows (CVE-2030-1111)\n## 1.0.0\n- Begin\n");
    for call in ["fixed-in --ref CVE-2030-1111", "cves", "missing-fixes --version 1.0.0 --kind known-issue"] {
        assert_eq!(repo.report(call, "text"), [""; 0], "{call}");
    }
    assert_eq!(repo.report("has --ref CVE-2030-1111 --version 1.0.1", "answer"), ["unknown"]);
    repo.run("query fixed-in --ref CVE-2030-1111").ok().says("only in a warning or a known issue");
    repo.run("query unlisted --from 1.0.0 --to 1.0.1").fails(1).says("git:");
}

#[test]
fn a_patch_without_notes_may_have_a_fix_that_only_a_later_series_names() {
    let repo = Repo::new();
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add the lamp\n");
    repo.commit("Add a horn", A);
    repo.release_with_notes("v2.0.0", "## 2.0.0\n- Fix an overflow (CVE-2031-10001)\n## 1.0.0\n- Add the lamp\n");
    repo.git(&["switch", "--create", "old", "v1.0.0"]);
    repo.commit("Check the length", A);
    repo.release("v1.0.1");
    repo.git(&["switch", "main"]);
    let repo = repo.ingested();
    for (version, answer) in [("1.0.0", "no"), ("1.0.1", "unknown"), ("2.0.0", "yes")] {
        assert_eq!(repo.report(&format!("has --ref CVE-2031-10001 --version {version}"), "answer"), [answer]);
    }
}

#[test]
fn a_release_has_what_its_notes_cite_though_its_copy_left_no_trace() {
    let repo = Repo::new();
    let (first, note) = ("## 1.0.0\n- Add the pump (#1)\n", "- Guard the pump against a second start (#5)\n");
    repo.commit("Add the pump (#1)", A);
    repo.release_with_notes("v1.0.0", first);
    repo.git(&["branch", "release-1.0"]);
    repo.commit("Guard the pump against a second start (#5)", A);
    repo.git(&["switch", "release-1.0"]);
    repo.commit("Assorted repairs", B);
    repo.release_with_notes("v1.0.1", &format!("## 1.0.1\n{note}{first}"));
    repo.git(&["switch", "main"]);
    repo.release_with_notes("v1.1.0", &format!("## 1.1.0\n{note}## 1.0.1\n{note}{first}"));
    let repo = repo.ingested();
    let has = |version| repo.report(&format!("has --ref 5 --version {version}"), "answer first_in");
    assert_eq!([has("1.0.0"), has("1.0.1")], [["no|1.0.1"], ["yes|1.0.1"]]);
}
