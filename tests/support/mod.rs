//! Runs the binary in a scratch folder, and reads the store that it writes.

pub mod server;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::test_runner::{Config, RngSeed};
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

pub struct Sandbox {
    folder: TempDir,
}

#[derive(Debug)]
pub struct Outcome {
    #[allow(dead_code, reason = "shown by Debug when an assertion fails")]
    pub call: String,
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A file or folder of this repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What every run is given, so that none asks the real advisory service.
pub fn sample_advisories() -> PathBuf {
    in_repository("sample/ferry/advisories")
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Compares `actual` with a committed file. `UPDATE_EXPECTED=1 cargo test` rewrites the file instead.
#[track_caller]
pub fn assert_matches_file(actual: &str, path: &Path) {
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(path, actual).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap_or_default();
    let difference = actual.lines().zip(expected.lines()).find(|(actual, expected)| actual != expected);
    assert!(
        actual == expected,
        "{} differs; first (actual, expected): {difference:#?}\nall of it:\n{actual}",
        path.display()
    );
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    /// With `changelog` ingested as the project `demo`.
    pub fn holding(changelog: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.ingest(changelog, &[]).ok();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn store(&self) -> PathBuf {
        self.path("relhist.db")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes `demo/CHANGELOG.md` and ingests it.
    pub fn ingest(&self, changelog: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
        self.write("demo/CHANGELOG.md", changelog);
        self.run(&[&["ingest", "demo/CHANGELOG.md"], flags].concat())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relhist"));
        command.args(arguments).current_dir(self.folder.path()).env_clear().env("HOME", self.folder.path());
        command.env("RELHIST_ADVISORIES", sample_advisories());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_with_input("", arguments)
    }

    pub fn run_with_input(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments), input.as_ref())
    }

    pub fn run_with_env(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(arguments).envs(variables.iter().copied()), b"")
    }

    /// Reads with plain SQLite, which has none of relhist's functions. Cells are joined by `|`, and NULL is empty.
    pub fn rows(&self, sql: &str) -> Vec<String> {
        let db = Connection::open_with_flags(self.store(), OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        let mut statement = db.prepare(sql).unwrap();
        let count = statement.column_count();
        let cell = |value| match value {
            Value::Null => String::new(),
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => number.to_string(),
            Value::Text(text) => text,
            Value::Blob(bytes) => format!("{bytes:?}"),
        };
        let row =
            |row: &rusqlite::Row| Ok((0..count).map(|index| cell(row.get_unwrap(index))).collect::<Vec<_>>().join("|"));
        statement.query_map([], row).unwrap().map(Result::unwrap).collect()
    }
}

impl Outcome {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        // A command that needs no input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let outcome = Self {
            call: format!("{:?}", command.get_args()),
            code: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        };
        assert!(!outcome.stderr.contains("panicked at"), "{outcome:#?}");
        outcome
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.fails(0)
    }

    #[track_caller]
    pub fn fails(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    /// Asserts that standard error has these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?} in {self:#?}");
        self
    }
}
