//! Each example on the formats page is read as the page says.

use super::{blocks, read};
use crate::support::Sandbox;

const PAGE: &str = "docs/formats.md";

/// The cells of each row of the table whose header starts so.
fn table(header: &str) -> Vec<Vec<String>> {
    let text = read(PAGE);
    let lines = text.lines().skip_while(|line| !line.starts_with(header)).skip(2).take_while(|line| !line.is_empty());
    let cells = |line: &str| line.split('|').skip(1).map(|cell| cell.trim_matches([' ', '`']).to_owned()).collect();
    let rows: Vec<_> = lines.map(cells).collect();
    assert!(!rows.is_empty(), "{header}");
    rows
}

#[test]
fn each_markup_is_detected_and_gives_the_same_fix() {
    let examples: Vec<_> = blocks(PAGE).into_iter().filter(|block| block.0 != "sh").collect();
    assert_eq!(examples.len(), 11);
    for (format, text) in examples {
        let sandbox = Sandbox::new();
        let (name, date) = if format == "relnotes" { ("notes-1.2.0", "") } else { ("NEWS", "2025-03-05") };
        sandbox.write(name, text);
        sandbox.run(&["ingest", name, "--project", "demo", "--strict"]).ok();
        assert_eq!(
            sandbox.rows("SELECT format, version, released_on, kind, authors FROM notes, sources"),
            [format!("{format}|1.2.0|{date}|fix|dev-a")]
        );
    }
}

#[test]
fn each_heading_gives_its_version_and_date() {
    for row in table("| heading |") {
        let sandbox = Sandbox::holding(format!("## {}\n\n- Start\n", row[0]));
        assert_eq!(sandbox.rows("SELECT version, released_on FROM versions"), [row[1..3].join("|")], "{row:?}");
    }
}

#[test]
fn each_entry_gives_its_kind_authors_and_references() {
    for row in table("| convention |") {
        let sandbox = Sandbox::holding(format!("## 1.0.0\n\n- {}\n", row[1]));
        assert_eq!(sandbox.rows("SELECT kind, authors, refs FROM notes"), [row[2..5].join("|")], "{row:?}");
    }
}
