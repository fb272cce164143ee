//! `relhist check` finds damage.

use std::fs;

use super::{OLD, tamper};
use crate::support::Sandbox;

#[test]
fn a_damaged_index_is_found_and_reparse_rebuilds_it() {
    for damage in [
        "INSERT INTO entries_fts (entries_fts) VALUES ('delete-all')",
        "INSERT INTO entries_fts (rowid, text) VALUES (99, 'stray words')",
        "UPDATE entries_fts_data SET block = x'00000009ffffffffff' WHERE id > 10",
    ] {
        let sandbox = Sandbox::holding(OLD);
        tamper(&sandbox, damage);
        sandbox.run(&["check"]).fails(1).says("full-text index").says("--reparse");
        sandbox.run(&["ingest", "--reparse"]).ok();
        assert_eq!(sandbox.run(&["check", "--quiet"]).ok().stdout, "");
    }
}

#[test]
fn missing_rows_and_damaged_kept_bytes_are_found() {
    for (damage, words) in [
        ("DELETE FROM authors", "missing rows of authors"),
        ("DELETE FROM _claims", "no kept source"),
        ("UPDATE _snapshots SET bytes = x'ffffffff00'", "CHANGELOG.md are damaged"),
    ] {
        let sandbox = Sandbox::holding(OLD);
        tamper(&sandbox, damage);
        sandbox.run(&["check"]).fails(1).says(words);
    }
}

#[test]
fn overwritten_pages_are_found() {
    let sandbox = Sandbox::holding(OLD);
    let mut bytes = fs::read(sandbox.store()).unwrap();
    bytes[16384..49152].fill(0xff);
    sandbox.write("relhist.db", bytes);
    let outcome = sandbox.run(&["check"]).fails(1).says("relhist.db: the store is damaged");
    assert!(!outcome.stderr.contains("`relhist check` says where"), "{outcome:#?}");
}
