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

#[test]
fn a_folder_and_its_repository_pass_over_the_same_files_for_the_same_reasons() {
    let repo = Repo::new();
    let notes = "## 1.0.0\n- Add the pump\n";
    for (path, text) in [
        ("CHANGELOG.zh-CN.md", notes),
        ("NEWS.md", "Nothing yet.\n"),
        ("docs/releases/policy.md", "We release in spring.\n"),
        ("packages/dial/CHANGELOG.md", notes),
    ] {
        repo.sandbox.write(&format!("demo/{path}"), text);
    }
    repo.release_with_notes("v1.0.0", notes);
    let folder = format!("{}/", repo.sandbox.path("demo").canonicalize().unwrap().display());
    for (source, db) in [("git:demo", "git.db"), ("demo", "folder.db")] {
        repo.run(&format!("ingest {source} --db {db}")).ok();
        let said = repo.run(&format!("explain --project demo --format csv --db {db}")).ok().stdout.replace(&folder, "");
        let mut files: Vec<&str> =
            said.lines().filter_map(|line| line.strip_prefix("demo,file,passed over,")).collect();
        files.sort_unstable();
        let expected = [
            "it is a translation,CHANGELOG.zh-CN.md",
            "it is another package's,packages/dial/CHANGELOG.md",
            "it lists no release,NEWS.md",
            "it lists no release,docs/releases/policy.md",
        ];
        assert_eq!(files, expected, "{source}");
    }
    std::fs::remove_dir_all(repo.sandbox.path("demo")).unwrap();
    assert_says(&repo, "--db folder.db", &["the folder is gone", "CHANGELOG.md gives the notes"]);
}

#[test]
fn a_configured_folder_is_searched_from_anywhere() {
    let repo = Repo::new();
    repo.sandbox.write("demo/relhist.toml", "db = \"own.db\"\n[[source]]\nfrom = \".\"\n");
    repo.sandbox.write("demo/CHANGELOG.md", "## 1.0.0\n- Add the pump\n");
    repo.run("ingest --config demo/relhist.toml").ok();
    repo.sandbox.write("demo/HISTORY.md", "## 0.1.0\n- Add the tank\n");
    for flags in ["--config demo/relhist.toml", "--db demo/own.db"] {
        assert_says(&repo, flags, &["it was not ingested into this project,HISTORY.md"]);
    }
}
