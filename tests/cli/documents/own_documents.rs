//! A user's own report of sections, and any result as a page.

use std::fs;

use super::{assert_in_order, json, lighthouse, query};
use crate::support::Sandbox;

const PAIR: &str = "-- Two questions.

-- @section kinds -- Changes by kind
-- The commonest first.
-- @chart bar kind changes
SELECT kind, count(*) AS changes FROM changes GROUP BY 1 ORDER BY 2 DESC LIMIT 2;

-- @section yanked -- Withdrawn
SELECT version FROM versions WHERE is_yanked;
";

fn with_pair() -> Sandbox {
    let store = lighthouse();
    store.write("pair.sql", PAIR);
    store
}

#[test]
fn the_terminal_json_and_markdown_show_the_sections_in_turn() {
    let store = with_pair();
    let table = query(&store, "pair.sql").ok().stdout;
    assert_in_order(
        &table,
        ["Two questions", "Changes by kind\nThe commonest first.\n\nkind", "feature", "Withdrawn\n\nNone.\n"],
    );
    let kinds = serde_json::json!([{"kind": "fix", "changes": 7}, {"kind": "feature", "changes": 5}]);
    assert_eq!(json(&store, "pair.sql"), serde_json::json!({"kinds": kinds, "yanked": []}));
    let markdown = query(&store, "pair.sql --format markdown").ok().stdout;
    assert_in_order(
        &markdown,
        ["## Changes by kind", "\n\n| kind | changes |\n| --- | --: |\n| fix | 7 |\n", "## Withdrawn\n\nNone.\n"],
    );
}

#[test]
fn a_format_of_one_table_needs_a_section() {
    let store = with_pair();
    for format in ["csv", "tsv", "jsonl"] {
        assert_eq!(
            query(&store, &format!("pair.sql --format {format}")).fails(2).says("--section: kinds, yanked").stdout,
            ""
        );
    }
    assert_eq!(
        query(&store, "pair.sql --section kinds --format tsv").ok().stdout,
        "kind\tchanges\nfix\t7\nfeature\t5\n"
    );
}

#[test]
fn atom_needs_a_feed() {
    let store = with_pair();
    for call in ["pair.sql", "releases", "digest --section changes"] {
        query(&store, &format!("{call} -o news.atom")).fails(2).says("has no feed");
    }
    assert!(!store.path("news.atom").exists());
}

#[test]
fn a_failing_section_leaves_the_file_as_it_was() {
    let store = with_pair();
    store.write("pair.sql", format!("{PAIR}\n-- @section broken\nSELECT json('{{');\n"));
    for name in ["out.html", "out.xlsx", "out.md", "out.json"] {
        let file = store.write(name, "before");
        query(&store, &format!("pair.sql -o {name}")).fails(1);
        assert_eq!(fs::read_to_string(file).unwrap(), "before");
    }
}

#[test]
fn on_a_page_text_stays_text_and_only_http_is_a_link() {
    let sql = r#"SELECT '<img src=x>' AS [<b>], 'javascript:go()' AS url, 'see https://example.org/?a=1&b="x' AS text, char(27)"#;
    let page = lighthouse().run(&["query", sql, "--format", "html"]).ok().stdout;
    let body = &page[page.find("<body").unwrap()..page.find("<script").unwrap()];
    assert_in_order(
        body,
        ["&lt;b&gt;", "&lt;img src=x&gt;", "javascript:go()", "<a href=\"https://example.org/?a=1&amp;b=\">", "\\x1b"],
    );
    assert_eq!((body.matches("href=").count(), body.contains("<img"), body.contains("<b>")), (1, false, false));
}

#[test]
fn each_reference_leads_to_its_own_project() {
    let store = Sandbox::new();
    for (project, author) in [("lamp", "dev-a"), ("horn", "dev-b")] {
        let link = |number| {
            format!("- Fix part {number} ([#{number}](https://example.org/{project}/pull/{number}), @{author})\n")
        };
        store.write(&format!("{project}/CHANGELOG.md"), format!("## 1.0.0\n{}{}", link(1), link(2)));
        store.run(&["ingest", project]).ok();
    }
    let page = query(&store, "top-authors --format html").ok().stdout;
    assert_in_order(&page, ["dev-a", "lamp/pull/1\"", "lamp/pull/2\"", "dev-b", "horn/pull/1\"", "horn/pull/2\""]);
    assert!(
        !query(&store, "'SELECT refs FROM notes' --format html").ok().stdout.contains("/pull/"),
        "either may be meant"
    );

    let feed_id =
        |flags| query(&store, &format!("digest {flags} --format atom")).ok().stdout.lines().nth(2).unwrap().to_owned();
    assert_ne!(feed_id("--project lamp"), feed_id("--project horn"));
    assert_eq!(feed_id("--project lamp"), feed_id("--project LAMP --since 30d"));
}

#[test]
fn a_search_is_a_page_too() {
    let store = lighthouse();
    store.run(&["search", "deadlock", "-o", "found.html"]).ok();
    let page = fs::read_to_string(store.path("found.html")).unwrap();
    assert_in_order(&page, ["deadlock", "Prevent a deadlock", "href=\"https://git.example.org/coast/lighthouse/pull/"]);
}

#[test]
fn a_page_refuses_an_endless_result() {
    let endless = "'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n'";
    query(&lighthouse(), &format!("{endless} --format html")).fails(1).says("up to 200000 rows");
}

#[test]
fn max_bytes_also_cuts_a_table() {
    let table =
        query(&lighthouse(), "'SELECT version FROM versions ORDER BY sort_key' --format markdown --max-bytes 80")
            .ok()
            .stdout;
    assert_eq!(table, "| version |\n| --- |\n| 1.0.0 |\n| 1.0.1 |\n\n*Left out for length: 6 entries.*\n");
}
