//! Input past a limit is refused by its name, and input below it is stored.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{OLD, versions};
use crate::support::Sandbox;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn the_size_is_counted_after_unpacking_all_members() {
    let (sandbox, padding) = (Sandbox::new(), vec![b'\n'; 5000 - OLD.len()]);
    for bytes in [[OLD.as_bytes(), &padding].concat(), [gzip(OLD.as_bytes()), gzip(&padding)].concat()] {
        sandbox.ingest(&bytes, &["--max-size", "4999"]).fails(1).says("--max-size");
        sandbox.run_with_input(&bytes, &["ingest", "-", "--max-size", "4999"]).fails(1).says("--max-size");
        sandbox.ingest(&bytes, &["--max-size", "5000"]).ok();
    }
}

#[test]
fn the_default_size_is_64_mib() {
    let sandbox = Sandbox::new();
    let file = std::fs::File::create(sandbox.path("CHANGELOG.md")).unwrap();
    file.set_len((64 << 20) + 1).unwrap();
    sandbox.run(&["ingest", "CHANGELOG.md"]).fails(1).says("67108864 bytes");
}

#[test]
fn lists_nest_up_to_100_levels() {
    let nested = |depth: usize| format!("## 1.0.0\n{}Add a lamp\n", "- ".repeat(depth));
    Sandbox::new().ingest(nested(100), &[]).ok();
    Sandbox::new().ingest(nested(101), &[]).fails(1).says("100");
}

#[test]
fn thousands_of_equal_entries_are_stored_and_edited() {
    let entries = "- Add the very same line\n".repeat(2000);
    let sandbox = Sandbox::holding(format!("## 1.0.0\n{entries}"));
    sandbox.ingest(format!("## 1.0.0\n- Add another\n{entries}"), &[]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2001"]);
    assert_eq!(sandbox.rows("SELECT entries_added, entries_removed FROM runs WHERE id = 2"), ["1|0"]);
}
