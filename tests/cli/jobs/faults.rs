//! Kills, overlapping runs, a full disk, and files that are not ours.

use std::{fs, thread};

use rusqlite::Connection;

use super::{NEW, OLD, content, tamper, versions};
use crate::support::Sandbox;

fn long_changelog() -> String {
    let entries: String = (0..1500).map(|number| format!("- Polish lens {number} (#{number})\n")).collect();
    format!("## 2.0.0\n{entries}")
}

#[test]
fn a_run_killed_before_its_commit_leaves_the_store_as_it_was() {
    let sandbox = Sandbox::holding(OLD);
    let before = content(&sandbox);
    sandbox.write("demo/CHANGELOG.md", long_changelog());
    // A reader keeps the run from committing, so the kill cannot come too late.
    let reader = Connection::open(sandbox.store()).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM entries").unwrap();
    let mut child = sandbox.command(&["ingest", "demo"]).spawn().unwrap();
    while !sandbox.path("relhist.db-journal").exists() {
        assert!(child.try_wait().unwrap().is_none());
        thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    drop(reader);
    sandbox.run(&["check"]).ok();
    assert_eq!(content(&sandbox), before);
    sandbox.run(&["ingest", "demo"]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|2.0.0|1500"]);
}

#[test]
fn overlapping_runs_store_everything_once() {
    let sandbox = Sandbox::new();
    sandbox.write("demo/CHANGELOG.md", OLD);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| sandbox.run(&["ingest", "demo"]).ok());
        }
    });
    assert_eq!(content(&sandbox), content(&Sandbox::holding(OLD)));
    assert_eq!(sandbox.rows("SELECT count(*), sum(entries_added) FROM runs"), ["4|2"]);
}

#[test]
fn a_busy_store_exits_75_past_the_wait() {
    let sandbox = Sandbox::holding(OLD);
    for lock in ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"] {
        let other = Connection::open(sandbox.store()).unwrap();
        other.execute_batch(lock).unwrap();
        sandbox.ingest(NEW, &["--wait", "0"]).fails(75).says("busy");
        sandbox.run(&["remove", "demo", "--wait", "0"]).fails(75).says("busy");
    }
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2"]);
}

/// SQLite waits anew each time that its cache overflows, so with a timeout for each wait this would take minutes.
#[test]
fn a_large_run_behind_a_reader_gives_up_after_one_wait() {
    let sandbox = Sandbox::holding(OLD);
    let reader = Connection::open(sandbox.store()).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM entries").unwrap();
    let entries: String = (0..2000).map(|number| format!("- Polish {} {number}\n", "x".repeat(1500))).collect();
    sandbox.ingest(format!("## 2.0.0\n{entries}"), &["--wait", "1"]).fails(75).says("busy");
    drop(reader);
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2"]);
}

#[test]
fn foreign_and_newer_files_are_refused_and_left_untouched() {
    let (text, foreign, newer) = (Sandbox::new(), Sandbox::new(), Sandbox::holding(OLD));
    text.write("relhist.db", "my notes\n".repeat(200));
    tamper(&foreign, "CREATE TABLE mine (x)");
    tamper(&newer, "PRAGMA user_version = 9999");
    for (sandbox, words) in [(text, "not a relhist store"), (foreign, "not a relhist store"), (newer, "newer relhist")]
    {
        let before = fs::read(sandbox.store()).unwrap();
        sandbox.write("demo/CHANGELOG.md", NEW);
        for command in [&["ingest", "demo"][..], &["remove", "demo"], &["check"], &["status"]] {
            sandbox.run(command).fails(1).says("relhist.db").says(words);
        }
        assert_eq!(fs::read(sandbox.store()).unwrap(), before);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::Outcome;

    const NOBODY: u32 = 65534;

    fn run(sandbox: &Sandbox, command: &mut Command) -> Outcome {
        command.current_dir(sandbox.path("")).env_clear();
        Outcome::of(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), b"")
    }

    /// Ingests more than fits below a limit on the size of files. `prelude` is shell code.
    fn overfill(sandbox: &Sandbox, prelude: &str) -> Outcome {
        sandbox.write("demo/CHANGELOG.md", long_changelog());
        let blocks = fs::metadata(sandbox.store()).unwrap().len() / 512 + 16;
        let script = format!("{prelude}; ulimit -c 0; ulimit -f {blocks}; exec \"$0\" ingest demo");
        run(sandbox, Command::new("/bin/sh").args(["-c", &script, env!("CARGO_BIN_EXE_relhist")]))
    }

    #[test]
    fn a_full_disk_is_reported_and_stores_nothing() {
        let sandbox = Sandbox::holding(OLD);
        overfill(&sandbox, "trap '' XFSZ").fails(1).says("disk");
        sandbox.run(&["check"]).ok();
        assert_eq!(versions(&sandbox), ["demo|1.0.0|2"]);
    }

    /// The limit's signal kills the run when the store is half written.
    #[test]
    fn a_run_killed_within_its_commit_is_rolled_back_by_the_next_reader() {
        let sandbox = Sandbox::holding(OLD);
        overfill(&sandbox, "true").fails(-1);
        assert!(sandbox.path("relhist.db-journal").exists());
        sandbox.run(&["query", "SELECT count(*) FROM notes"]).ok();
        assert_eq!(versions(&sandbox), ["demo|1.0.0|2"]);
        sandbox.run(&["check"]).ok();
    }

    #[test]
    fn a_user_who_may_not_write_can_read_and_is_told_why_ingest_fails() {
        let sandbox = Sandbox::holding(OLD);
        let set_mode = |name, mode| fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap();
        let is_root = fs::metadata(sandbox.store()).unwrap().uid() == 0;
        // The build folder may be closed to other users.
        run(&sandbox, Command::new("/bin/cp").args([env!("CARGO_BIN_EXE_relhist"), "relhist"])).ok();
        set_mode("relhist.db", 0o444);
        set_mode("", 0o555);
        let as_reader = |arguments: &[&str]| {
            let mut command = Command::new(sandbox.path("relhist"));
            run(&sandbox, if is_root { command.uid(NOBODY) } else { &mut command }.args(arguments))
        };
        for arguments in [&["search", "list"][..], &["status"], &["check"]] {
            as_reader(arguments).ok();
        }
        as_reader(&["ingest", "demo"]).fails(1).says("permissions");
        set_mode("", 0o755);
    }
}
