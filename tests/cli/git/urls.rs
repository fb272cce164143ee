//! A URL as a source. Git is pointed at a local repository, so no test uses the network.

use std::fs;
use std::path::PathBuf;
use std::thread;

use super::repo::{B, Repo, with_a_release_branch};
use crate::support::Outcome;
use crate::support::server::{Reply, Server};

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

#[test]
fn a_damaged_copy_is_cloned_again() {
    let repo = served();
    ingest(&repo, "").ok();
    let damages: [fn(PathBuf); 2] = [
        |copy| fs::remove_file(copy.join("HEAD")).unwrap(),
        // The tags are whole and the fetch has nothing to do, so only reading shows this.
        |copy| {
            let packs = fs::read_dir(copy.join("objects/pack")).unwrap().map(|entry| entry.unwrap().path());
            let packs = packs.filter(|path| path.extension().unwrap() == "pack");
            let blobs = packs.min_by_key(|path| path.metadata().unwrap().len()).unwrap();
            let mut bytes = fs::read(&blobs).unwrap();
            bytes[20..30].fill(0);
            fs::remove_file(&blobs).unwrap();
            fs::write(&blobs, bytes).unwrap();
        },
    ];
    let content = repo.content();
    for damage in damages {
        damage(cached_copy(&repo));
        fs::remove_file(repo.sandbox.store()).unwrap();
        ingest(&repo, "").ok();
        assert_eq!(repo.content(), content);
    }
}

#[test]
fn the_copy_has_the_hash_of_the_repository_whatever_the_users_default() {
    for (own, default) in [("sha1", "sha256"), ("sha256", "sha1")] {
        let repo = Repo::new();
        fs::remove_dir_all(repo.sandbox.path("demo/.git")).unwrap();
        repo.git(&["init", "--object-format", own]);
        let hash = repo.commit("Add the wick", B);
        repo.git(&["tag", "v1.0.0"]);
        Outcome::of(command(&repo, "").env("GIT_DEFAULT_HASH", default), b"").ok();
        assert_eq!(repo.rows("SELECT commit_hash FROM versions"), [hash]);
    }
}

#[test]
fn a_static_server_is_read_by_one_fetch() {
    let repo = with_a_release_branch();
    repo.git(&["gc", "--quiet"]);
    repo.git(&["update-server-info"]);
    let (folder, mut listings) = (repo.sandbox.path("demo/.git"), 0);
    let server = Server::start(move |request| {
        listings += usize::from(request.target.contains("info/refs"));
        let path = request.target.trim_start_matches("/demo/").split('?').next().unwrap();
        // Without this bound, a fault here would fill the machine with processes.
        fs::read(folder.join(path)).ok().filter(|_| listings < 5).map_or(Reply::status(404), Reply::ok)
    });
    repo.run(&format!("ingest git:{}", server.url("/demo"))).ok();
    assert_eq!(server.requests().iter().filter(|request| request.target.contains("info/refs")).count(), 1);
    assert_eq!(repo.rows("SELECT version FROM versions ORDER BY 1"), ["1.0.0", "1.0.1", "1.0.2", "1.1.0"]);
}

#[test]
fn tags_of_blobs_and_trees_are_no_releases() {
    let repo = served();
    repo.git(&["tag", "v8.0.0", "HEAD^{tree}"]);
    repo.git(&["tag", "--annotate", "v9.0.0", "--message", "A key", "HEAD:src/0.txt"]);
    ingest(&repo, "").ok();
    assert_eq!(repo.rows("SELECT max(version) FROM versions"), ["1.1.0"]);
}

#[test]
fn a_submodule_that_is_named_like_notes_is_no_file() {
    let repo = served();
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},releases", "1".repeat(40))]);
    repo.git(&["commit", "--message", "Add the downloads"]);
    repo.git(&["tag", "v1.2.0"]);
    assert_eq!(ingest(&repo, "").ok().stderr, "");
    assert_eq!(repo.run("ingest git:demo --db local.db").ok().stderr, "");
}

#[test]
fn a_clone_without_trees_is_read_with_a_warning() {
    let repo = served();
    repo.git(&["clone", "--filter=tree:0", &format!("file://{}", repo.sandbox.path("demo").display()), "../copy"]);
    repo.run("ingest git:copy").ok().says("not in this partial clone");
    assert_eq!(
        repo.rows("SELECT DISTINCT version, origin FROM notes WHERE version > '1.0.1' ORDER BY 1"),
        ["1.0.2|commits", "1.1.0|changelog"]
    );
}

#[test]
fn a_package_in_a_clone_without_trees_is_read_as_in_a_whole_one() {
    let repo = served();
    repo.git(&["switch", "--create", "work"]);
    repo.commit_file("gauge/needle.txt", "", "Add a needle to the gauge (#20)", B);
    repo.git(&["tag", "gauge-1.0.0"]);
    repo.commit("Oil the pump (#21)", B);
    repo.commit_file("gauge/face.txt", "", "Add a face to the gauge (#22)", B);
    repo.git(&["switch", "main"]);
    let origin = format!("file://{}", repo.sandbox.path("demo").display());
    repo.git(&["clone", "--filter=tree:0", "--branch", "work", &origin, "../copy"]);
    let objects = || repo.git(&["-C", "../copy", "count-objects", "--verbose"]);
    let before = objects();
    assert_eq!(repo.run("ingest git:copy --path gauge").ok().stderr, "");
    assert_eq!(repo.rows("SELECT refs FROM notes ORDER BY 1"), ["#20", "#22"]);
    assert_eq!(objects(), before);
}
