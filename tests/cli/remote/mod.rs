//! URLs and `github:` sources, against servers on loopback.

mod github;
mod url;

use std::fs;

use crate::support::server::{Reply, Request, Server};
use crate::support::{Outcome, Sandbox};

const CHANGELOG: &str = "## 1.0.0\n- Add the list\n";
const STORED: [&str; 1] = ["1.0.0|Add the list"];
const SECRET: &str = "made-up-secret";

fn notes(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("SELECT version, text FROM notes ORDER BY sort_key")
}

#[track_caller]
fn assert_keeps_secret(sandbox: &Sandbox, outcome: &Outcome) {
    let store = fs::read(sandbox.store()).unwrap_or_default();
    assert!(!String::from_utf8_lossy(&store).contains(SECRET), "the store has the secret");
    let output = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(!output.contains(SECRET), "{output}");
}
