use super::{assert_in_order, cells, json, query};
use crate::support::Sandbox;

const OLD: &str = "## 1.0.0 - 2025-01-06\n- Add the lamp (#1)\n- Add the lens (#7)\n";
const NEW: &str = "## 1.1.0 - 2025-03-05
- Fix the slow leak (#2)
- Add a `<b>` horn, for @dev-a's boat (#3)
### Breaking changes
- Drop the wick (#4)
## 1.0.1 - 2025-03-04
- Fix the slow leak (#2)
";

fn after_a_release() -> Sandbox {
    let store = Sandbox::holding(OLD);
    store.ingest(format!("{NEW}{OLD}"), &[]).ok();
    store
}

/// The title, id and content of each entry.
fn feed(store: &Sandbox, flags: &str) -> Vec<[String; 3]> {
    let xml = query(store, &format!("digest --format atom {flags}")).ok().stdout;
    let feed = roxmltree::Document::parse(&xml).unwrap();
    let text = |parent: roxmltree::Node, name: &str| {
        let child = parent.children().find(|child| child.has_tag_name(("http://www.w3.org/2005/Atom", name)));
        child.and_then(|child| child.text()).expect(name).to_owned()
    };
    let entries: Vec<_> = feed.root_element().children().filter(|node| node.has_tag_name("entry")).collect();
    for &node in entries.iter().chain([&feed.root_element()]) {
        chrono::DateTime::parse_from_rfc3339(&text(node, "updated")).unwrap();
    }
    entries.into_iter().map(|entry| ["title", "id", "content"].map(|name| text(entry, name))).collect()
}

#[test]
fn a_first_import_is_one_line() {
    let markdown = query(&Sandbox::holding(OLD), "digest --format markdown").ok().stdout;
    assert_eq!(markdown, "# What's new\n\n## First imports\n\n- demo: 2 changes in 1 release, up to 1.0.0\n");
}

#[test]
fn warnings_come_first_and_a_backport_stands_once() {
    let store = after_a_release();
    let markdown = query(&store, "digest --format markdown").ok().stdout;
    let heading = "### demo 1.1.0 (2025-03-05)\n";
    assert_in_order(
        &markdown,
        ["## Warnings", heading, "Drop the wick", "## Changes", heading, "slow leak", "also in 1.0.1", "horn"],
    );
    assert_eq!((markdown.matches("slow leak").count(), markdown.contains("lamp")), (1, false));
    assert_eq!(cells(&json(&store, "digest --kind fix")["changes"], "version versions"), ["1.1.0|1.0.1; 1.1.0"]);
}

#[test]
fn the_terminal_shows_bullets_under_each_release() {
    let shown = after_a_release().run_with_env(&[("COLUMNS", "24")], &["query", "digest", "--kind", "fix"]).ok().stdout;
    assert!(
        shown.ends_with("Changes\n\ndemo 1.1.0 (2025-03-05)\n\n• Fix the slow leak\n  fix · also in 1.0.1 ·\n  #2\n"),
        "{shown}"
    );
}

#[test]
fn a_longer_look_back_has_the_import_and_the_news() {
    let digest = json(&after_a_release(), "digest --since 30d");
    assert_eq!(
        (cells(&digest["imported"], "name changes"), cells(&digest["changes"], "refs").len()),
        (vec!["demo|2".to_owned()], 2)
    );
}

#[test]
fn no_news_is_said() {
    let store = Sandbox::holding(OLD);
    store.ingest(OLD, &[]).ok();
    assert_eq!(query(&store, "digest --format markdown").ok().stdout, "# What's new\n\n> nothing is new\n");
    assert!(feed(&store, "--after-run 1").is_empty());
}

#[test]
fn the_feed_keeps_its_news_after_a_run_that_finds_none() {
    let store = Sandbox::holding(OLD);
    let before = feed(&store, "");
    store.ingest(OLD, &[]).ok();
    assert!(!before.is_empty());
    assert_eq!(feed(&store, ""), before);
}

#[test]
fn max_bytes_keeps_the_warnings_and_counts_the_rest() {
    let markdown =
        query(&after_a_release(), "digest --format markdown --max-bytes 190").ok().says("left out: 2 entries").stdout;
    assert!(markdown.len() <= 190);
    assert_in_order(&markdown, ["Drop the wick", "Left out for length: 2 entries (Changes: 2)"]);
}

#[test]
fn the_feed_has_an_entry_for_each_release_with_an_id_that_stays() {
    let store = after_a_release();
    let first = feed(&store, "--since 30d");
    assert_eq!(first.iter().map(|[title, ..]| title).collect::<Vec<_>>(), ["demo 1.1.0", "demo 1.0.1", "demo 1.0.0"]);
    assert!(first[0][2].contains("&lt;b&gt; horn") && first[1][2].contains("slow leak"), "{first:?}");
    assert_ne!(first[0][1], first[1][1]);

    // A late note makes the release news again, as the same entry and with all its notes.
    store.ingest(format!("{NEW}- Fix a rusty hinge (#9)\n{OLD}"), &[]).ok();
    let [[_, id, content]] = &feed(&store, "--after-run 2")[..] else { panic!("not one entry") };
    assert_eq!(id, &first[1][1]);
    assert_in_order(content, ["slow leak", "rusty hinge"]);
}

#[test]
fn the_feed_of_a_long_history_counts_its_older_releases() {
    let releases: String = (1..=22).rev().map(|minor| format!("## 1.{minor}.0\n- Add lamp number {minor}\n")).collect();
    let entries = feed(&Sandbox::holding(releases), "");
    assert_eq!(entries.len(), 22);
    assert!(entries[19][2].contains("lamp number 3") && entries[20][2].contains("1 entry"), "{entries:?}");
}
