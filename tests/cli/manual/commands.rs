//! Runs the `sh` blocks beside the sample and a store of it. A `console` block needs more than that, and is not run.

#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};

use super::{blocks, pages, read};
use crate::support::{Outcome, Sandbox, sample_advisories};

const SAMPLE: &str = "sample/lighthouse/CHANGELOG.md";
const APPLICATION: [&str; 5] = [
    "sample/ferry/relhist.toml",
    "sample/ferry/requirements-old.txt",
    "sample/ferry/requirements.txt",
    "sample/ferry/advisories/SAMPLE-2025-1.json",
    "sample/ferry/advisories/SAMPLE-2025-2.json",
];
/// The binary under test stands in for `cargo run`. Installing and testing are what brought us here.
const PRELUDE: &str = r#"cargo() { if [ "$1" = run ]; then shift 2; relhist "$@"; fi; }"#;

fn run_script(script: &str) -> Outcome {
    let sandbox = Sandbox::new();
    for file in APPLICATION.iter().chain([&SAMPLE]) {
        sandbox.write(file, read(file));
    }
    sandbox.run(&["ingest", "--strict", SAMPLE]).ok();
    let binaries = Path::new(env!("CARGO_BIN_EXE_relhist")).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-ec", &format!("{PRELUDE}\n{script}")]).current_dir(sandbox.path("")).env_clear();
    shell.env("PATH", format!("{}:{}", binaries.display(), env!("PATH"))).env("COLUMNS", "100");
    shell.env("RELHIST_ADVISORIES", sample_advisories());
    Outcome::of(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), b"").ok()
}

#[test]
fn every_command_works_and_prints_the_output_shown() {
    let mut outputs = 0;
    for page in pages() {
        let mut printed = String::new();
        for (language, text) in blocks(&page) {
            match language.as_str() {
                "sh" => printed = run_script(&text).stdout.replace("\r\n", "\n"),
                "output" => {
                    assert!(printed.ends_with(&text), "{page} shows\n{text}\nbut the command prints\n{printed}");
                    outputs += 1;
                }
                _ => {}
            }
        }
    }
    assert!(outputs > 0);
}
