//! Prints relhist's speed and memory as ratios of whole processes, as a Markdown table.
//!
//! `cargo bench` generates its input. `cargo bench -- FOLDER REPOSITORY...` takes a folder of Kubernetes'
//! `CHANGELOG-1.N.md`, and git repositories.

mod generate;
mod measure;
mod repository;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use measure::{compare, compare_memory, seconds};

const SERIES: u64 = 29;
const UPGRADE: &str = "upgrade --from 1.25.9 --to 1.28.4";
/// A report, and the nearest question that the script's table can answer.
const QUESTIONS: &[(&str, &str)] = &[
    (
        "init-fix-authors",
        "SELECT author, count(DISTINCT pr) AS n FROM notes WHERE rowid IN (SELECT rowid FROM notes_fts('initiali* fix*'))
         GROUP BY 1 ORDER BY n DESC LIMIT 20",
    ),
    ("top-authors", "SELECT author, count(DISTINCT pr) AS n FROM notes GROUP BY 1 ORDER BY n DESC LIMIT 20"),
    ("sig-activity", "SELECT sigs, count(DISTINCT pr) AS n, count(DISTINCT author) FROM notes GROUP BY 1 ORDER BY n DESC"),
    ("fixed-in --ref 59020", "SELECT version, text FROM notes WHERE pr = '59020'"),
    (
        UPGRADE,
        "SELECT min(version), text, pr FROM notes WHERE version GLOB '1.2[678].*'
         AND pr NOT IN (SELECT pr FROM notes WHERE version GLOB '1.25.*') GROUP BY pr",
    ),
    ("releases", "SELECT version, count(DISTINCT pr) FROM notes GROUP BY 1"),
];

fn relhist(store: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_relhist"));
    command.arg("--db").arg(store).args(arguments.split(' '));
    command
}

fn ingest(store: &Path, folder: &Path) -> Command {
    let mut command = relhist(store, "ingest");
    command.arg(folder);
    command
}

fn fresh(store: &Path, folder: &Path) -> Command {
    let _ = fs::remove_file(store);
    ingest(store, folder)
}

/// A folder with `count` projects that are each a copy of `project`.
fn copies(project: &Path, count: usize, folder: PathBuf) -> PathBuf {
    for copy in (0..count).map(|number| folder.join(format!("project{number}"))) {
        fs::create_dir_all(&copy).unwrap();
        for file in fs::read_dir(project).unwrap().map(Result::unwrap).filter(|file| file.path().is_file()) {
            fs::write(copy.join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
        }
    }
    folder
}

fn main() {
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let at = |name: &str| scratch.path().join(name);
    generate::project(&at("generated"), SERIES);
    let mut paths = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).map(PathBuf::from);
    let input = paths.next().unwrap_or(at("generated"));
    let one = copies(&input, 1, at("one"));
    println!("| measure | ratio | this | against |\n|---|---|---|---|");
    seconds(fresh(&at("one.db"), &one));
    against_the_peer(&at("one.db"), &one, scratch.path());
    ingesting_again(&at("one.db"), &one, scratch.path());
    at_scale(&at("one.db"), &one, scratch.path());

    let (small, large) = (repository::generate(at("generated.git"), 100), repository::generate(at("large.git"), 1000));
    repository::at_scale(&small, &large, scratch.path());
    let mut repositories: Vec<PathBuf> = paths.collect();
    repositories.extend(repositories.is_empty().then_some(small));
    for path in &repositories {
        repository::against_peers(path, scratch.path());
    }
}

fn against_the_peer(store: &Path, one: &Path, scratch: &Path) {
    let grep = || {
        let mut command = Command::new("grep");
        command.args(["-ri", "initialization"]).arg(one).env("LANG", "C.UTF-8");
        command
    };
    compare("`search`, against `grep -ri`", 21, || relhist(store, "search initialization"), grep);
    // The interpreter itself, so that the start of a version manager's shim does not count against the peer.
    let python =
        Command::new("python3").args(["-c", "import sqlite_utils, sys; print(sys.executable, end='')"]).output();
    let Some(python) = python.ok().filter(|output| output.status.success()) else {
        return println!("| against the script | needs `pip install sqlite-utils` | | |");
    };
    let peer = || {
        let _ = fs::remove_file(scratch.join("peer.db"));
        let mut command = Command::new(&*String::from_utf8_lossy(&python.stdout));
        command
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/ratios/peer.py"))
            .args([scratch.join("peer.db"), one.join("project0")]);
        command
    };
    compare("fresh ingest, against the script", 9, || fresh(&scratch.join("new.db"), one), peer);
    if Command::new("sqlite3").arg("--version").output().is_err() {
        return println!("| reports | need `sqlite3` | | |");
    }
    for (report, sql) in QUESTIONS {
        let sqlite = || {
            let mut command = Command::new("sqlite3");
            command.arg("-csv").arg(scratch.join("peer.db")).arg(sql);
            command
        };
        compare(
            &format!("`{report}`, against `sqlite3`"),
            9,
            || relhist(store, &format!("query {report} --format csv")),
            sqlite,
        );
    }
}

fn ingesting_again(store: &Path, one: &Path, scratch: &Path) {
    let from_nothing = || fresh(&scratch.join("new.db"), one);
    compare("ingest with nothing new, against a fresh one", 9, || ingest(store, one), from_nothing);

    let newest = one.join("project0/CHANGELOG-1.28.md");
    let whole = fs::read_to_string(&newest).unwrap();
    fs::write(&newest, &whole[whole.match_indices("\n# v").nth(1).unwrap().0..]).unwrap();
    seconds(fresh(&scratch.join("before.db"), one));
    fs::write(&newest, whole).unwrap();
    let update = || {
        fs::copy(scratch.join("before.db"), scratch.join("after.db")).unwrap();
        fs::File::options().write(true).open(scratch.join("after.db")).unwrap().sync_all().unwrap();
        ingest(&scratch.join("after.db"), one)
    };
    compare("ingest with one release added, against a fresh one", 9, update, from_nothing);
}

fn at_scale(store: &Path, one: &Path, scratch: &Path) {
    let (small, large) = (scratch.join("new.db"), scratch.join("large.db"));
    let ten = copies(&one.join("project0"), 10, scratch.join("ten"));
    compare("ten times the projects: time", 3, || fresh(&large, &ten), || fresh(&small, one));
    compare_memory("ten times the projects: peak memory", fresh(&large, &ten), fresh(&small, one));

    let (short, long) = (scratch.join("generated"), scratch.join("long"));
    generate::project(&long, 10 * SERIES);
    compare("ten times the history (generated): time", 3, || fresh(&large, &long), || fresh(&small, &short));
    compare_memory("ten times the history (generated): peak memory", fresh(&large, &long), fresh(&small, &short));

    generate::one_file(&scratch.join("dense"), 500_000);
    compare_memory(
        "500,000 entries in one file (generated): peak memory",
        fresh(&large, &scratch.join("dense")),
        fresh(&small, one),
    );

    let fifty = copies(&one.join("project0"), 50, scratch.join("fifty"));
    compare("fifty projects, a million entries: time", 3, || fresh(&large, &fifty), || fresh(&small, one));
    compare_memory("fifty projects: peak memory", fresh(&large, &fifty), fresh(&small, one));
    let export = |store: &Path| {
        let mut command = relhist(store, "query --format csv");
        command.arg("SELECT * FROM notes");
        command
    };
    compare("fifty projects: CSV of all `notes`, time", 3, || export(&large), || export(store));
    compare_memory("fifty projects: CSV of all `notes`, peak memory", export(&large), export(store));
    for question in [
        &format!("query {UPGRADE}"),
        "query top-authors",
        "query init-fix-authors",
        "search initialization",
        "query cves",
    ] {
        let ask = |store: &Path| relhist(store, &format!("{question} --project project0 --format csv"));
        compare(&format!("fifty projects: `{question}` about one"), 9, || ask(&large), || ask(store));
    }
}
