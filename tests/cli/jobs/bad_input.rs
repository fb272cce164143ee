//! Each kind of bad input gets one message with its place and cause, and costs nothing that is stored.

use super::{OLD, content};
use crate::support::Sandbox;

#[test]
fn a_bad_file_fails_with_one_message() {
    let sandbox = Sandbox::holding(OLD);
    let before = content(&sandbox);
    for (bytes, words) in [
        (&b""[..], "empty"),
        (b" \n\n", "empty"),
        (b"\x7fELF\0\0\x01", "binary"),
        (b"\x1f\x8b\x08\0\0", "cannot be unpacked"),
        (b"Some prose.\n", "--release"),
    ] {
        let outcome = sandbox.ingest(bytes, &[]).fails(1).says("demo/CHANGELOG.md").says(words);
        assert_eq!((outcome.stderr.lines().count(), outcome.stdout.as_str()), (1, ""), "{outcome:#?}");
    }
    assert_eq!(content(&sandbox), before);
}

#[test]
fn a_command_that_has_nothing_to_store_makes_no_store() {
    let sandbox = Sandbox::new();
    sandbox.write("bare/README.md", OLD);
    for (arguments, code, words) in [
        (&["ingest", "missing.md"][..], 1, "missing.md: no such file"),
        (&["ingest", "bare"], 1, "named like a changelog"),
        (&["ingest", "bare/README.md", "--db", "no/such.db"], 1, "its folder exists"),
        (&["ingest", "bare/README.md", "--db", "bare"], 1, "a folder"),
        (&["ingest", "--config", "missing.toml"], 1, "missing.toml"),
        (&["ingest", "--reparse"], 1, "no store"),
        (&["status"], 1, "relhist ingest"),
        (&["check"], 1, "relhist ingest"),
        (&["remove", "demo"], 1, "relhist ingest"),
        (&["ingest"], 2, "relhist.toml"),
        (&["ingest", "bare", "--project", " "], 2, "empty"),
        (&["ingest", "bare", "--release", "soon"], 2, "--release"),
        (&["ingest", "bare", "--encoding", "morse"], 2, "morse"),
        (&["ingest", "bare", "--version-pattern", "("], 2, "--version-pattern"),
        (&["ingest", "bare", "--max-size", "big"], 2, "64MiB"),
    ] {
        sandbox.run(arguments).fails(code).says(words);
        assert!(!sandbox.store().exists(), "{arguments:?}");
    }
    sandbox.run_with_input(OLD, &["ingest", "-"]).fails(1).says("--project");
    assert!(!sandbox.store().exists());
}
