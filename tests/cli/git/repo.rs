//! A repository in a sandbox. Its first commit is of 2025-01-01, and each one after it a day later.

use std::cell::Cell;
use std::process::Command;

use chrono::{Days, NaiveDate};

use crate::support::{Outcome, Sandbox};

/// Shows as `dev-a`.
pub const A: &str = "Dev Alpha <101+dev-a@users.noreply.github.com>";
/// Has no handle.
pub const B: &str = "Dev Beta <beta@example.org>";
pub const ROBOT: &str = "cherrypick-robot <robot@example.org>";
pub const MANAGER: &str = "Dev Manager <manager@example.org>";

pub struct Repo {
    pub sandbox: Sandbox,
    days: Cell<u64>,
}

impl Repo {
    /// In the folder `demo`.
    pub fn new() -> Self {
        let repo = Self { sandbox: Sandbox::new(), days: Cell::new(0) };
        std::fs::create_dir(repo.sandbox.path("demo")).unwrap();
        repo.git(&["init", "--initial-branch", "main"]);
        repo.git(&["remote", "add", "origin", "https://github.com/acme/demo"]);
        repo
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let day = NaiveDate::from_ymd_opt(2024, 12, 31).unwrap() + Days::new(self.days.get());
        let now = format!("{day}T23:00:00-0500");
        let output = Command::new("git")
            .args(["-c", "user.name=Dev Manager", "-c", "user.email=manager@example.org"])
            .args(arguments)
            .current_dir(self.sandbox.path("demo"))
            .env_clear()
            .envs([("PATH", env!("PATH")), ("GIT_AUTHOR_DATE", &now), ("GIT_COMMITTER_DATE", &now)])
            .output()
            .unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn wait(&self, days: u64) {
        self.days.set(self.days.get() + days);
    }

    /// Gives the hash.
    pub fn commit(&self, message: &str, author: &str) -> String {
        self.commit_file(&format!("src/{}.txt", self.days.get()), message, message, author)
    }

    pub fn commit_file(&self, path: &str, content: &str, message: &str, author: &str) -> String {
        self.days.set(self.days.get() + 1);
        self.sandbox.write(&format!("demo/{path}"), content);
        self.git(&["add", "."]);
        self.git(&["commit", "--allow-empty", "--author", author, "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Merges a branch of `commits`, which are messages and authors.
    pub fn merge(&self, message: &str, commits: &[(&str, &str)]) {
        self.git(&["switch", "--create", "topic"]);
        for (message, author) in commits {
            self.commit(message, author);
        }
        self.git(&["switch", "-"]);
        self.git(&["merge", "--no-ff", "topic", "--message", message]);
        self.git(&["branch", "--delete", "topic"]);
    }

    pub fn release(&self, tag: &str) {
        self.commit(&format!("Release {tag}"), MANAGER);
        self.git(&["tag", "--annotate", tag, "--message", tag]);
    }

    pub fn release_with_notes(&self, tag: &str, changelog: &str) {
        self.sandbox.write("demo/CHANGELOG.md", changelog);
        self.release(tag);
    }

    /// Runs relhist where it finds git. The arguments are separated by spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.run_with_env(&[], arguments)
    }

    pub fn run_with_env(&self, variables: &[(&str, &str)], arguments: &str) -> Outcome {
        let variables = [&[("PATH", env!("PATH"))], variables].concat();
        self.sandbox.run_with_env(&variables, &arguments.split(' ').collect::<Vec<_>>())
    }

    pub fn ingested(self) -> Self {
        self.run("ingest git:demo").ok();
        self
    }

    pub fn rows(&self, sql: &str) -> Vec<String> {
        self.sandbox.rows(sql)
    }

    /// Some columns of a report, joined as by `rows`.
    pub fn report(&self, call: &str, columns: &str) -> Vec<String> {
        let outcome = self.run(&format!("query {call} --format json")).ok();
        let rows: Vec<serde_json::Value> = serde_json::from_str(&outcome.stdout).unwrap();
        let cell = |value: &serde_json::Value| match value {
            serde_json::Value::Null => String::new(),
            other => other.as_str().map_or_else(|| other.to_string(), str::to_owned),
        };
        let line = |row: &serde_json::Value| {
            columns.split(' ').map(|name| cell(row.get(name).unwrap())).collect::<Vec<_>>().join("|")
        };
        rows.iter().map(line).collect()
    }

    pub fn content(&self) -> Vec<String> {
        self.rows("SELECT version, released_on, kind, text, authors, refs, url FROM notes ORDER BY sort_key, text")
    }
}

/// 1.0.1 has #5, reworded as #6. 1.0.2 has #9, which main lacks. Only their branch's changelog lists the two.
pub fn with_a_release_branch() -> Repo {
    let repo = Repo::new();
    let (first, patch) = ("## 1.0.0\n- Add the pump (#1)\n", "## 1.0.1\n- The pump no longer starts twice (#6)\n");
    repo.commit("Add the pump (#1)", A);
    repo.release_with_notes("v1.0.0", first);
    repo.git(&["branch", "release-1.0"]);
    let fix = repo.commit("Guard the pump against a second start (#5)", A);
    repo.commit("Add the dial to the panel (#7)", B);
    repo.commit("test: cover the dial (#8)", B);
    repo.git(&["switch", "release-1.0"]);
    repo.commit(&format!("[release-1.0] Pump guard (#6)\n\n(cherry picked from commit {fix})"), ROBOT);
    repo.release_with_notes("v1.0.1", &format!("{patch}{first}"));
    repo.commit("Stop the leak in the old valve (#9)", B);
    repo.release_with_notes("v1.0.2", &format!("## 1.0.2\n- Fix a leak (#9)\n{patch}{first}"));
    repo.git(&["switch", "main"]);
    repo.release_with_notes("v1.1.0", &format!("## 1.1.0\n- Fix a double start (#5)\n- Add a dial (#7)\n{first}"));
    repo
}
