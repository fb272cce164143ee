//! A store works its rows out again only when `parse::REVISION` or `reconcile::REVISION` rises, so the same bytes must
//! not give other rows without that.
//!
//! `tests/fixtures/revisions/expected-P-R.txt` pins each fixture's rows under those two revisions. A release renames it
//! to `released-P-R.txt`, which is never rewritten.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{assert_matches_file, in_repository};

/// The fixture's name, a digest of its changelog, and a digest of its rows.
pub fn pin(changelog: &Path, rows: &str) -> String {
    let name = changelog.parent().unwrap().file_name().unwrap().display();
    format!("{name} {:016x} {:016x}\n", xxh3_64(&fs::read(changelog).unwrap()), xxh3_64(rows.as_bytes()))
}

pub fn assert_pinned(pins: &str) {
    let revisions = format!("{}-{}", revision_of("parse"), revision_of("reconcile"));
    let file = |state: &str| in_repository(&format!("tests/fixtures/revisions/{state}-{revisions}.txt"));
    match fs::read_to_string(file("released")) {
        Ok(released) => assert_eq!(changed(&released, pins), [""; 0], "other rows need a higher REVISION"),
        Err(_) => assert_matches_file(pins, &file("expected")),
    }
}

/// Read from the module's source, since the crate exports nothing but its command line.
fn revision_of(module: &str) -> String {
    let files = fs::read_dir(in_repository(&format!("src/{module}"))).unwrap();
    let source: String = files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect();
    source.split_once("pub const REVISION: i64 = ").unwrap().1.split(';').next().unwrap().to_owned()
}

/// The fixtures whose changelog is the same in both lists, and whose rows are not.
fn changed<'a>(released: &str, pins: &'a str) -> Vec<&'a str> {
    let differs = |pin: &&str| {
        let input = pin.rsplit_once(' ').unwrap().0;
        released.lines().any(|old| old.starts_with(input) && old != *pin)
    };
    pins.lines().filter(differs).map(|pin| pin.split(' ').next().unwrap()).collect()
}

#[test]
fn only_other_rows_for_the_same_changelog_break_a_released_revision() {
    assert_eq!(changed("same 1 1\nrows 2 2\nedited 3 3\n", "same 1 1\nrows 2 9\nedited 8 9\nnew 4 4\n"), ["rows"]);
}
