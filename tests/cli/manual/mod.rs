//! The README and the pages in `docs/` say what is so.

mod commands;
mod formats_page;
mod reports_page;

use std::fs;

use crate::questions::{harbor, rows};
use crate::support::in_repository;

fn pages() -> Vec<String> {
    let files = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    files
        .map(|name| format!("docs/{}", name.display()))
        .filter(|page| page.ends_with(".md"))
        .chain(["README.md".to_owned()])
        .collect()
}

fn read(page: &str) -> String {
    fs::read_to_string(in_repository(page)).unwrap()
}

/// The language and the text of each code block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let block = |text: &str| text.split_once('\n').map(|(language, code)| (language.to_owned(), format!("{code}\n")));
    read(page).split("\n```").skip(1).step_by(2).filter_map(block).collect()
}

#[test]
fn every_sql_example_gives_rows() {
    let store = harbor();
    let examples: Vec<_> = pages().iter().flat_map(|page| blocks(page)).filter(|block| block.0 == "sql").collect();
    assert!(examples.len() > 5);
    for (_, sql) in examples {
        assert_ne!(store.run(&["query", &sql, "--format", "jsonl"]).ok().stdout, "", "{sql}");
    }
}

#[test]
fn the_readme_leads_to_every_page() {
    let readme = read("README.md");
    for page in pages().iter().filter(|page| *page != "README.md") {
        assert!(readme.contains(&format!("]({page})")), "{page}");
    }
}

#[test]
fn the_diagram_has_every_public_table() {
    let diagram = blocks("docs/schema.md").into_iter().find(|block| block.0 == "mermaid").unwrap().1;
    for table in rows(&harbor(), "schema", "table") {
        assert!(diagram.contains(&format!(" {table} ")), "{table}");
    }
}
