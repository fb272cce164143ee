//! Which releases hold work that was reverted.

use super::repo::{A, B, Repo};

fn revert(repo: &Repo, title: &str, hash: &str) -> String {
    repo.commit(&format!("{title}\n\nThis reverts commit {hash}."), B)
}

fn answers(repo: &Repo, reference: &str, versions: &[&str]) -> Vec<String> {
    versions
        .iter()
        .flat_map(|version| repo.report(&format!("has --ref {reference} --version {version}"), "answer"))
        .collect()
}

#[test]
fn a_fix_is_gone_between_its_revert_and_its_return() {
    let repo = Repo::new();
    let fix = repo.commit("Fix the leak of CVE-2031-1234 (#2)", A);
    repo.release("v1.1.0");
    let undo = revert(&repo, "Revert \"Fix the leak of CVE-2031-1234 (#2)\" (#3)", &fix);
    repo.release("v1.2.0");
    revert(&repo, "Reapply \"Fix the leak\" (#4)", &undo);
    repo.release("v1.3.0");
    let repo = repo.ingested();
    for reference in ["2", "CVE-2031-1234"] {
        assert_eq!(answers(&repo, reference, &["1.1.0", "1.2.0", "1.3.0"]), ["yes", "no", "yes"], "{reference}");
    }
}

#[test]
fn a_backport_that_its_branch_reverts_is_new_again_in_the_next_series() {
    let repo = Repo::new();
    repo.release("v1.0.0");
    let fix = repo.commit("Seal the glass (#2)", A);
    repo.release("v1.1.0");
    repo.git(&["switch", "--detach", "v1.0.0"]);
    let copy = repo.commit(&format!("Seal the glass (#3)\n\n(cherry picked from commit {fix})"), A);
    repo.release("v1.0.1");
    revert(&repo, "Revert \"Seal the glass (#3)\" (#4)", &copy);
    repo.release("v1.0.2");
    repo.git(&["switch", "main"]);
    let repo = repo.ingested();
    assert_eq!(answers(&repo, "2", &["1.0.1", "1.0.2", "1.1.0"]), ["yes", "no", "yes"]);
    assert_eq!(repo.report("upgrade --from 1.0.2 --to 1.1.0", "text"), ["Seal the glass"]);
}

#[test]
fn work_that_its_own_release_reverts_is_in_none() {
    let repo = Repo::new();
    let work = repo.commit("Add a siren (#2)", A);
    revert(&repo, "Revert \"Add a siren (#2)\" (#3)", &work);
    repo.release("v1.0.0");
    let repo = repo.ingested();
    repo.run("query fixed-in --ref 2").ok().says("reverted before any release");
    assert_eq!(repo.rows("SELECT first_stable, is_reverted FROM contributions WHERE ref = '#2'"), ["|1"]);
}
