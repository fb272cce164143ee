//! `relhist explain`

use super::repo::{Repo, with_a_release_branch};

fn assert_says(repo: &Repo, flags: &str, words: &[&str]) {
    let said = repo.run(format!("explain --format csv {flags}").trim()).ok().stdout;
    let missing = Vec::from_iter(words.iter().filter(|&word| !said.contains(word)));
    assert!(missing.is_empty(), "{missing:?} in\n{said}");
}

#[test]
fn each_question_gets_its_reasons_and_the_store_stays_as_it_is() {
    let repo = with_a_release_branch().ingested();
    let before = std::fs::read(repo.sandbox.store()).unwrap();
    let of_backport = ["CHANGELOG.md:2", "kind,fix", "dev-a wrote #5", "git shows the same work", "at v1.0.2"];
    assert_says(&repo, "--ref 5", &of_backport);
    assert_says(&repo, "--ref #8", &["no entry names it", "Dev Beta", "kind,test"]);
    assert_says(&repo, "--version 1.0.1", &["the best notes", "CHANGELOG.md:3 at v1.0.2", "v1.0.1"]);
    assert_says(&repo, "--author dev-a --project demo", &["Dev Alpha", "noreply"]);
    assert_says(&repo, "", &["CHANGELOG.md gives the notes of 2 of its 2 versions"]);
    assert!(std::fs::read(repo.sandbox.store()).unwrap() == before);
}

#[test]
fn the_rule_that_ranks_two_witnesses_is_named() {
    let repo = with_a_release_branch();
    repo.sandbox.write("pages.json", r#"[{"tag_name": "v1.1.0", "body": "- Add a dial"}]"#);
    repo.run("ingest git:demo pages.json --project demo").ok();
    assert_says(&repo, "--version v1.1", &["a changelog before a release page", "pages.json"]);
}

#[test]
fn what_the_store_lacks_is_an_error() {
    let repo = with_a_release_branch().ingested();
    for flags in ["--ref 999", "--version 9.0.0", "--author nobody"] {
        repo.run(&format!("explain {flags}")).fails(1).says(flags.split(' ').nth(1).unwrap());
    }
    repo.run("explain --ref 5 --version 1.0.0").fails(2);
}
