//! A URL as a source. Git is pointed at a local repository, so no test uses the network.

use std::fs;
use std::path::PathBuf;
use std::thread;

use super::repo::{B, Repo, with_a_release_branch};
use crate::support::Outcome;

const FORGE: &str = "https://dev-a:hush@forge.example/acme/";

/// It allows clones without blobs, as forges do.
fn served() -> Repo {
    let repo = with_a_release_branch();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo
}

fn ingest(repo: &Repo, flags: &str) -> Outcome {
    Outcome::of(&mut command(repo, flags), b"")
}

fn command(repo: &Repo, flags: &str) -> std::process::Command {
    let source = format!("git:{FORGE}demo");
    let mut command = repo.sandbox.command(&["ingest", &source]);
    let key = format!("url.file://{}.insteadOf", repo.sandbox.path("").display());
    command.args(flags.split_whitespace()).env("PATH", env!("PATH")).env("XDG_CACHE_HOME", repo.sandbox.path("cache"));
    command.envs([("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", &key), ("GIT_CONFIG_VALUE_0", FORGE)]);
    command
}

fn cached_copy(repo: &Repo) -> PathBuf {
    let entries = fs::read_dir(repo.sandbox.path("cache/relhist/git")).unwrap().map(|entry| entry.unwrap().path());
    let [copy] = &entries.filter(|path| path.is_dir()).collect::<Vec<_>>()[..] else { panic!("not one copy") };
    copy.clone()
}

#[test]
fn a_url_is_cloned_without_blobs_and_followed() {
    let repo = served();
    ingest(&repo, "").ok();
    assert_eq!(repo.rows("SELECT DISTINCT origin FROM notes"), ["changelog"]);
    let types =
        repo.git(&["-C", cached_copy(&repo).to_str().unwrap(), "cat-file", "--batch-all-objects", "--batch-check"]);
    assert_eq!(types.matches(" blob ").count(), 2, "only the changelogs of HEAD and v1.0.2");

    repo.commit("Add a bell to the panel (#11)", B);
    repo.release("v1.2.0");
    ingest(&repo, "").ok();
    assert_eq!(repo.report("whats-new", "version text"), ["1.2.0|Add a bell to the panel"]);
    assert_eq!(
        repo.rows("SELECT url FROM notes WHERE version = '1.2.0'"),
        ["https://forge.example/acme/demo/issues/11"]
    );
    ingest(&repo, "").ok();
    assert_eq!(repo.rows("SELECT sources_unchanged FROM runs ORDER BY id"), ["0", "0", "1"]);
}

#[test]
fn credentials_are_neither_kept_nor_shown() {
    let repo = served();
    let first = ingest(&repo, "").ok();
    let content = repo.content();
    fs::remove_dir_all(repo.sandbox.path("demo")).unwrap();
    let second = ingest(&repo, "").fails(1).says("check the URL");
    assert_eq!(repo.content(), content);

    let files = ignore::WalkBuilder::new(repo.sandbox.path("")).standard_filters(false).build();
    let kept = files.filter_map(|entry| fs::read(entry.unwrap().path()).ok());
    let shown = [first, second].map(|outcome| (outcome.stdout + &outcome.stderr).into_bytes());
    assert!(!kept.chain(shown).any(|bytes| String::from_utf8_lossy(&bytes).contains("hush")));
}

#[test]
fn concurrent_runs_and_killed_ones_leave_the_cache_usable() {
    let repo = served();
    let commands = ["a", "b", "c"].map(|name| command(&repo, &format!("--db {name}.db")));
    thread::scope(|scope| {
        for mut command in commands {
            scope.spawn(move || Outcome::of(&mut command, b"").ok());
        }
    });

    // What a killed fetch leaves.
    let copy = cached_copy(&repo);
    fs::write(copy.join("refs/heads/default.lock"), "").unwrap();
    repo.release("v1.2.0");
    ingest(&repo, "").ok();
    assert_eq!(repo.rows("SELECT max(version) FROM versions"), ["1.2.0"]);

    // And a killed clone.
    fs::rename(&copy, copy.with_extension("part")).unwrap();
    ingest(&repo, "").ok();
    assert_eq!(cached_copy(&repo), copy);
}
