//! Stores read their sources again only when the parser's revision rises, so rows must not change without it.
//!
//! `tests/fixtures/revisions` pins each fixture's rows for each revision. Only `expected-N.txt` is ever rewritten.
//! A release renames it to `released-N.txt`, and from then on other rows need a new revision.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Sandbox, assert_matches_file, in_repository};

/// The fixture's name, a digest of its changelog, and a digest of its rows.
pub fn pin(changelog: &Path, rows: &str) -> String {
    let name = changelog.parent().unwrap().file_name().unwrap().display();
    format!("{name} {:016x} {:016x}\n", xxh3_64(&fs::read(changelog).unwrap()), xxh3_64(rows.as_bytes()))
}

pub fn assert_pinned(pins: &str) {
    let revision = Sandbox::holding("## 1.0.0\n- Start\n").rows("SELECT _parser_revision FROM sources").remove(0);
    let file = |state: &str| in_repository(&format!("tests/fixtures/revisions/{state}-{revision}.txt"));
    match fs::read_to_string(file("released")) {
        Ok(released) => assert_eq!(changed(&released, pins), [""; 0], "other rows need a higher parse::REVISION"),
        Err(_) => assert_matches_file(pins, &file("expected")),
    }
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
