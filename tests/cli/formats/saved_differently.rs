//! A file as people really save it gives the same rows as the clean one.

use std::fs;
use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use super::fixtures::{changelogs, understood};
use crate::support::Sandbox;

const CLEAN: &str = "# Changelog\n\n## [1.1.0] - 2031-03-05\n\n### Fixed\n\n- Stop the crash when\n  the café is empty (#4, @dev-a)\n\n\
                     1.0.0 - 2031-01-02\n------\n\nAdded:\n\n- Add the list\n\n**Removed**\n\n- The old list\n";
const ROWS: [&str; 3] = [
    "1.1.0|2031-03-05|fix|Stop the crash when the café is empty|dev-a|#4",
    "1.0.0|2031-01-02|feature|Add the list||",
    "1.0.0|2031-01-02|removal|The old list||",
];

fn rows(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("SELECT version, released_on, kind, text, authors, refs FROM notes ORDER BY line")
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn line_ends_and_encodings_change_nothing_in_any_format() {
    for changelog in changelogs() {
        let text = fs::read_to_string(&changelog).unwrap();
        let expected = fs::read_to_string(changelog.with_file_name("expected.txt")).unwrap();
        let windows =
            format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
        for content in [windows, gzip(&text.replace('\n', "\r"))] {
            assert_eq!(understood(&changelog, &content), expected, "{}", changelog.display());
        }
    }
}

#[test]
fn habits_of_typing_change_nothing() {
    for form in [
        CLEAN.to_owned(),
        format!("\u{feff}{}", CLEAN.replace("# Changelog\n\n", "")),
        format!("---\ntitle: Version 9.9\n---\n{CLEAN}"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("## [", "##[").replace("### ", "###"),
        CLEAN.replace("## [", "##\u{a0}[").replace("- A", "-\u{a0}A"),
        CLEAN.replace(" - ", " – "),
        CLEAN.replace("Fixed", "FIXED:").replace("Added", "ADDED"),
        CLEAN.replace("2031-03-05", "March 5th, 2031"),
        CLEAN.replace('\n', "  \n"),
        CLEAN.replace("\n- ", "\n• "),
        CLEAN.replace("\n- ", "\n-"),
        CLEAN.replace("## [1.1.0] - 2031-03-05", "<h2>1.1.0 - 2031-03-05</h2>"),
    ] {
        assert_eq!(rows(&Sandbox::holding(&form)), ROWS, "{form}");
    }
}

#[test]
fn every_gzip_member_is_read() {
    let (first, second) = CLEAN.split_at(40);
    assert_eq!(rows(&Sandbox::holding([gzip(first), gzip(second)].concat())), ROWS);
}

#[test]
fn other_encodings_are_named_and_never_guessed() {
    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    let sandbox = Sandbox::new();
    sandbox.ingest(&latin, &[]).ok().says("CHANGELOG.md:8: ").says("--encoding");
    assert!(rows(&sandbox)[0].contains("caf\u{fffd}"));
    assert_eq!(sandbox.ingest(&latin, &["--encoding", "windows-1252"]).ok().stderr, "");
    assert_eq!(rows(&sandbox), ROWS);
}
