//! A repository on this machine as a source: what is left alone, what is kept, and what is refused.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::repo::{A, Repo, with_a_release_branch};

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries =
        ignore::WalkBuilder::new(folder).standard_filters(false).build().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn the_repository_is_left_alone_and_its_settings_change_nothing() {
    let repo = with_a_release_branch().ingested();
    let plain = repo.content();
    fs::remove_file(repo.sandbox.store()).unwrap();
    let settings = "color.ui=always log.showSignature=true log.decorate=full log.date=relative format.pretty=oneline \
                    i18n.logOutputEncoding=UTF-16 tag.sort=-refname core.abbrev=5";
    for (key, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        repo.git(&["config", key, value]);
    }
    let before = files_in(&repo.sandbox.path("demo"));
    repo.run_with_env(&[("GIT_DIR", "/nowhere")], "ingest git:demo").ok();
    assert_eq!(repo.content(), plain);
    assert!(files_in(&repo.sandbox.path("demo")) == before);
}

#[test]
fn a_bare_repository_and_a_changelog_saved_on_windows_give_the_same_rows() {
    let content = |changelog: &str, source: &str| {
        let repo = Repo::new();
        repo.release_with_notes("v1.0.0", changelog);
        repo.run(&format!("ingest {source}")).ok();
        (repo.content(), repo.rows("SELECT name FROM projects"))
    };
    assert_eq!(
        content("\u{feff}## 1.0.0\r\n- Add a pump\r\n", "git:demo/.git"),
        content("## 1.0.0\n- Add a pump\n", "git:demo")
    );
}

#[test]
fn nothing_new_is_nothing_to_do_and_a_reparse_needs_no_repository() {
    let repo = with_a_release_branch().ingested().ingested();
    assert_eq!(repo.rows("SELECT sources_read, sources_unchanged FROM runs ORDER BY id"), ["1|0", "0|1"]);
    let (content, commits) = (repo.content(), repo.rows("SELECT id, hash, author FROM commits"));
    fs::remove_dir_all(repo.sandbox.path("demo")).unwrap();
    repo.run("ingest git:demo").fails(1).says("no such folder");
    repo.run("ingest --reparse").ok();
    assert_eq!((repo.content(), repo.rows("SELECT id, hash, author FROM commits")), (content, commits));
    repo.run("check").ok();
}

#[test]
fn git_adds_to_a_stored_changelog_until_it_is_removed() {
    let repo = Repo::new();
    repo.commit("Add the pump (#1)", super::repo::A);
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add a pump (#1)\n");
    repo.run("ingest demo").ok().says("git:");
    let (before, repo) = (repo.content(), repo.ingested());
    assert_eq!(repo.rows("SELECT released_on, authors FROM notes"), ["2025-01-02|dev-a"]);
    assert_eq!(repo.report("whats-new", "text"), [""; 0]);

    let locator = repo.rows("SELECT locator FROM sources WHERE locator LIKE 'git:%'").remove(0);
    repo.sandbox.run(&["remove", "demo", "--source", &locator]).ok();
    assert_eq!(repo.content(), before);
    for table in ["_commits", "_span_versions", "_merged", "git_merged_versions", "_merged_authors"] {
        assert_eq!(repo.rows(&format!("SELECT count(*) FROM {table}")), ["0"], "{table}");
    }
}

#[test]
fn what_cannot_be_read_says_what_to_do_and_loses_nothing() {
    let repo = with_a_release_branch().ingested();
    let content = repo.content();
    repo.sandbox.write("plain/notes.txt", "");
    repo.run("ingest git:plain").fails(1).says("leave out `git:`");
    repo.run("ingest git:demo/src").fails(1).says("--path src");
    repo.run("ingest git:demo --path ../plain").fails(1).says("inside the repository");
    repo.run("ingest git:demo --max-size 100 --project other").fails(1).says("--max-size");
    repo.run_with_env(&[("PATH", "/nowhere")], "ingest git:demo").fails(1).says("install git");

    repo.git(&["clone", "--depth", "1", &format!("file://{}", repo.sandbox.path("demo").display()), "../cut"]);
    repo.run("ingest git:cut --project demo").fails(1).says("git fetch --unshallow");
    assert_eq!(repo.content(), content);

    repo.git(&["clone", "--single-branch", ".", "../single"]);
    repo.run("ingest git:single").ok().says("git fetch --tags");
    Repo::new().run("ingest git:demo").fails(1).says("no commits");
}

#[test]
fn a_root_with_no_notes_takes_those_of_the_folder_that_is_named_after_it() {
    let repo = Repo::new();
    repo.commit_file("demo-macros/CHANGELOG.md", "## 1.0.0\n- Add a macro\n", "Note a macro", A);
    repo.commit_file("demo/CHANGELOG.md", "## 1.0.0\n- Add the lamp\n", "Note the lamp", A);
    repo.release("demo-1.0.0");
    let repo = repo.ingested();
    assert_eq!(repo.rows("SELECT project, origin, text FROM notes"), ["demo|changelog|Add the lamp"]);
}

#[test]
fn a_bare_repository_that_is_named_as_a_folder_suggests_git() {
    let repo = Repo::new();
    repo.git(&["init", "--quiet", "--bare", "../bare.git"]);
    repo.run("ingest bare.git").fails(1).says("read it as git:bare.git");
}

#[test]
fn checkouts_of_one_name_are_one_project_only_if_they_have_one_history() {
    let (repo, other) = (Repo::new(), Repo::new());
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add a pump\n");
    other.release_with_notes("v2.0.0", "## 2.0.0\n- Add a horn\n");
    let unrelated = other.sandbox.path("demo").display().to_string();
    for (first, second) in [("git:", ""), ("", "git:"), ("", "")] {
        let _ = fs::remove_file(repo.sandbox.store());
        repo.run(&format!("ingest {first}demo")).ok();
        repo.run(&format!("ingest {second}{unrelated}")).fails(1).says("another history");
    }
    repo.git(&["clone", ".", "../next/demo"]);
    repo.sandbox.write("next/demo/CHANGELOG.md", "## 1.1.0\n- Add a dial\n");
    other.sandbox.write("demo/CHANGELOG.md", "## 1.2.0\n- Add a bell\n## 1.0.0\n- Add a pump\n");
    repo.run(&format!("ingest next/demo {unrelated}")).ok();
    assert_eq!(repo.rows("SELECT project, version FROM notes ORDER BY 2"), ["demo|1.0.0", "demo|1.1.0", "demo|1.2.0"]);
}

#[test]
fn a_tilde_is_the_home_folder_where_no_shell_expands_it() {
    let repo = with_a_release_branch();
    repo.sandbox.write("jobs/relhist.toml", "[[source]]\nfrom = [\"git:~/demo\", \"~/demo/CHANGELOG.md\"]\n");
    repo.run("ingest --config jobs/relhist.toml").ok();
    let demo = repo.sandbox.path("demo").canonicalize().unwrap().display().to_string();
    assert_eq!(
        repo.rows("SELECT locator FROM sources ORDER BY 1"),
        [format!("{demo}/CHANGELOG.md"), format!("git:{demo}")]
    );
}

#[test]
fn a_repository_in_a_generic_folder_is_named_by_its_manifest_or_the_folder_above() {
    let repo = Repo::new();
    repo.release_with_notes("v1.0.0", "## 1.0.0\n- Add a pump\n");
    let name_in = |folder: &str| {
        repo.git(&["clone", "--bare", ".", &format!("../{folder}")]);
        repo.run(&format!("ingest git:{folder}")).ok();
        let names = repo.rows("SELECT name FROM projects");
        fs::remove_file(repo.sandbox.store()).unwrap();
        names
    };
    assert_eq!(name_in("pump/repo"), ["pump"]);
    repo.commit_file("package.json", r#"{"name": "lamp"}"#, "Name the package", A);
    assert_eq!([name_in("horn/repo"), name_in("horn/wick")], [["lamp"], ["wick"]]);
}
