//! Git as a source, against `git log` and git-cliff.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::measure::{compare, compare_memory, seconds};
use crate::{fresh, ingest};

const COMMITS_A_SERIES: usize = 100;

fn git(repository: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(repository).args(arguments);
    command
}

fn source(repository: &Path) -> PathBuf {
    format!("git:{}", repository.display()).into()
}

/// An invented history in which each series has a branch of its own, with a release and a backport.
pub fn generate(repository: PathBuf, series_count: usize) -> PathBuf {
    std::fs::create_dir(&repository).unwrap();
    seconds(git(&repository, &["init", "--bare", "--initial-branch", "main"]));
    let mut script = String::new();
    let mut commit = |reference: &str, parent: Option<String>, number: usize, subject: String| {
        let (author, time) = (number % 300, 1_500_000_000 + 3600 * number);
        let person = format!("Dev {author} <dev-{author}@example.org> {time} +0000");
        write!(script, "commit refs/{reference}\nauthor {person}\ncommitter {person}\ndata <<END\n{subject}\nEND\n")
            .unwrap();
        script.extend(parent.map(|parent| format!("from refs/{parent}\n")));
    };
    for series in 0..series_count {
        let first = 1 + series * COMMITS_A_SERIES;
        (first..first + COMMITS_A_SERIES)
            .for_each(|n| commit("heads/main", None, n, format!("Fix lamp {n} of the pier (#{n})")));
        let (release, pick) = (format!("tags/v1.{series}.0"), first + COMMITS_A_SERIES);
        commit(&release, Some("heads/main".to_owned()), pick, format!("Release 1.{series}.0"));
        commit(&format!("tags/v1.{series}.1"), Some(release), pick, format!("Fix lamp {pick} of the pier (#{pick})"));
    }
    let mut import = git(&repository, &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    import.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert!(import.wait().unwrap().success());
    repository
}

pub fn against_peers(repository: &Path, scratch: &Path) {
    let name = repository.file_stem().unwrap_or_default().display();
    let from_nothing = || fresh(&scratch.join("git.db"), &source(repository));
    let log = || git(repository, &["log", "--tags", "HEAD", "--format=%H %P %aN %aE %at %B"]);
    compare(&format!("`git:` {name}, against `git log`"), 3, from_nothing, log);
    let again = || ingest(&scratch.join("git.db"), &source(repository));
    compare(&format!("`git:` {name} with nothing new, against a fresh one"), 3, again, from_nothing);
    if Command::new("git-cliff").arg("--version").output().is_err() {
        return println!("| `git:` {name}, against git-cliff | needs git-cliff | | |");
    }
    // `--context` gives each release with its commits as JSON, which is the nearest to what an ingest stores.
    let cliff = || {
        let mut command = Command::new("git-cliff");
        command.args(["--offline", "--context", "--config", "detailed"]).current_dir(repository);
        command
    };
    compare(&format!("`git:` {name}, against git-cliff"), 3, from_nothing, cliff);
    compare_memory(&format!("`git:` {name}, against git-cliff: peak memory"), from_nothing(), cliff());
}

pub fn at_scale(small: &Path, large: &Path, scratch: &Path) {
    let ingest_of = |repository: &Path| fresh(&scratch.join("git.db"), &source(repository));
    compare("ten times the commits and tags (generated): time", 3, || ingest_of(large), || ingest_of(small));
    compare_memory("ten times the commits and tags (generated): peak memory", ingest_of(large), ingest_of(small));
}
