//! `deps` on packages that only name their repository, which git's own configuration turns into a local one.

use std::fs;

use serde_json::{Value, json};

use super::{DEPS, install, lock, write_locks};
use crate::git::repo::{A, Repo};
use crate::support::server::{Reply, Server};

const ADDRESS: &str = "https://git.invalid/acme/demo";

fn served() -> Repo {
    let repo = Repo::new();
    let local = repo.sandbox.path("demo");
    let rules =
        format!("[url \"file://{}\"]\ninsteadOf = {ADDRESS}\n[protocol \"https\"]\nallow = never\n", local.display());
    repo.sandbox.write(".gitconfig", rules);
    repo
}

/// `pump` from 1.0.0 to 1.1.0, with two commits in between and no changelog.
fn with_commits(repository: Value) -> Repo {
    let repo = served();
    repo.commit("Add the pump (#1)", A);
    repo.release("v1.0.0");
    repo.commit("fix: stop a stall (#2)", A);
    repo.commit("feat!: take a rate (#3)", A);
    repo.release("v1.1.0");
    write_locks(&repo.sandbox, &[("pump", "1.0.0")], &[("pump", "1.1.0")]);
    install(&repo.sandbox, "pump", "1.1.0", repository, None);
    repo
}

fn review(repo: &Repo, call: &str) -> Vec<String> {
    let csv = repo.run(&format!("{call} --format csv --no-header")).ok().stdout;
    csv.lines().map(str::to_owned).collect()
}

const OF_COMMITS: &str = "pump,1.0.0,1.1.0,1,minor,2,1,0,0,commits,full,marked as breaking,breaking,,,";

#[test]
fn each_spelling_of_an_address_leads_to_the_commits() {
    for written in [ADDRESS, "git+https://git.invalid/acme/demo", "git@git.invalid:acme/demo"] {
        assert_eq!(review(&with_commits(json!({"url": written})), DEPS), [OF_COMMITS], "{written}");
    }
}

#[test]
fn a_cached_repository_is_not_needed_again_and_offline_fetches_none() {
    let repo = with_commits(json!(ADDRESS));
    assert!(review(&repo, &format!("{DEPS} --offline"))[0].contains(",none,"));
    assert_eq!(review(&repo, DEPS), [OF_COMMITS]);
    fs::remove_dir_all(repo.sandbox.path("demo")).unwrap();
    assert_eq!(review(&repo, DEPS), [OF_COMMITS]);
    assert_eq!(review(&repo, &format!("{DEPS} --offline")), [OF_COMMITS]);
}

#[test]
fn a_cached_repository_that_lacks_the_new_tag_is_fetched() {
    let repo = with_commits(json!(ADDRESS));
    review(&repo, DEPS);
    repo.commit("fix: stop a leak (#4)", A);
    repo.release("v1.1.1");
    write_locks(&repo.sandbox, &[("pump", "1.1.0")], &[("pump", "1.1.1")]);
    install(&repo.sandbox, "pump", "1.1.1", json!(ADDRESS), None);
    assert_eq!(review(&repo, DEPS), ["pump,1.1.0,1.1.1,1,patch,1,0,0,0,commits,full,,quiet,,,"]);
}

#[test]
fn a_removal_in_a_commit_yields_to_a_version_number_that_promises_compatibility() {
    let repo = with_commits(json!(ADDRESS));
    repo.commit("Remove the `prime()` method (#4)", A);
    repo.release("v1.2.0");
    write_locks(&repo.sandbox, &[("pump", "1.1.0")], &[("pump", "1.2.0")]);
    install(&repo.sandbox, "pump", "1.2.0", json!(ADDRESS), None);
    assert_eq!(review(&repo, DEPS), ["pump,1.1.0,1.2.0,1,minor,1,0,1,0,commits,full,,quiet,,,"]);
}

#[test]
fn a_package_cannot_name_a_local_repository() {
    let repo = with_commits(Value::Null);
    let local = repo.sandbox.path("demo");
    for written in [local.display().to_string(), format!("file://{}", local.display())] {
        install(&repo.sandbox, "pump", "1.1.0", json!(written), None);
        let rows = review(&repo, DEPS);
        assert!(rows[0].contains(",none,") && rows[0].contains("only https"), "{rows:?}");
    }
}

#[test]
fn each_package_of_a_monorepo_has_its_own_tags_and_commits() {
    let repo = served();
    for name in ["pump", "valve"] {
        repo.commit_file(&format!("packages/{name}/index.js"), "1", &format!("Add the {name}"), A);
        repo.git(&["tag", &format!("{name}@1.0.0")]);
    }
    for (name, version) in [("pump", "1.1.0"), ("valve", "1.0.1")] {
        repo.commit_file(&format!("packages/{name}/index.js"), "2", &format!("Fix the {name}"), A);
        repo.git(&["tag", &format!("{name}@{version}")]);
        install(&repo.sandbox, name, version, json!({"url": ADDRESS, "directory": format!("packages/{name}")}), None);
    }
    write_locks(&repo.sandbox, &[("pump", "1.0.0"), ("valve", "1.0.0")], &[("pump", "1.1.0"), ("valve", "1.0.1")]);
    let rows = review(&repo, &format!("{DEPS} --notes"));
    assert!(rows.len() == 2 && rows[0].contains("Fix the pump") && rows[1].contains("Fix the valve"), "{rows:?}");
}

#[test]
fn with_a_token_release_pages_fill_in_for_commits() {
    let repo = with_commits(json!("github:acme/demo"));
    let rules = fs::read_to_string(repo.sandbox.path(".gitconfig")).unwrap();
    repo.sandbox.write(".gitconfig", rules.replace(ADDRESS, "https://github.com/acme/demo"));
    let pages = json!([{"tag_name": "v1.1.0", "body": "- Stop the stalls", "published_at": "2030-01-01T00:00:00Z"}]);
    let server = Server::start(move |_| Reply::ok(pages.to_string()));
    let variables = [("PATH", env!("PATH")), ("GITHUB_TOKEN", "invented"), ("GITHUB_API_URL", &server.url(""))];
    let call = format!("{DEPS} --notes --format csv");
    let notes = repo.sandbox.run_with_env(&variables, &Vec::from_iter(call.split(' '))).ok().stdout;
    assert!(notes.contains("Stop the stalls"), "{notes}");
}

#[test]
fn the_old_lock_file_can_come_from_git() {
    let repo = Repo::new();
    repo.commit_file("package-lock.json", &lock(&[("pump", "1.0.0")]), "Lock the pump", A);
    repo.sandbox.write("demo/package-lock.json", lock(&[("pump", "1.0.3")]));
    assert!(review(&repo, "deps demo/package-lock.json --against HEAD")[0].starts_with("pump,1.0.0,1.0.3,1,patch,"));
    repo.run("deps demo/package-lock.json --against nowhere").fails(1).says("nowhere");
}
