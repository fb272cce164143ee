//! `relhist search`

use super::{NO_ROWS, harbor, harbor_and_skiff, rows, run};
use crate::support::Sandbox;

#[test]
fn a_change_is_one_row_however_many_releases_list_it() {
    let found = rows(&harbor(), "search BUOY leak", "project version text refs");
    assert_eq!(found, ["harbor|1.0.2|Fix a leak in the buoy watcher.|#20; #21; #23"]);
}

#[test]
fn the_best_match_is_first() {
    let store = Sandbox::holding(
        "## 1.0.0\n- Paint the hull, the deck, the cabin and also the mast (#1)\n- Step the mast on the mast foot (#2)\n\
         - Add oars\n- Add a keel\n- Add a bell\n",
    );
    assert_eq!(rows(&store, "search mast", "refs"), ["#2", "#1"]);
    assert_eq!(rows(&store, "search mast --limit 1", "refs"), ["#2"]);
}

#[test]
fn words_are_literal() {
    let store = harbor_and_skiff();
    for (words, expected) in [
        ("dock-proxy", &["#30"][..]),
        ("C++", &["#30"]),
        ("\"don't\"", &["#3"]),
        ("cve-2024-1111", &["CVE-2024-1111"]),
        ("initial", &["#15"]),
        ("'uninit*'", &["#33"]),
        ("'#22'", &["#22"]),
        ("'other/repo#22'", &[]),
        ("buoy OR crane", &[]),
        ("'\"'", &[]),
        ("'a:b ('", &[]),
    ] {
        assert_eq!(rows(&store, &format!("search {words}"), "refs"), expected, "{words}");
    }
    assert_eq!(rows(&store, "search 初始化", "text"), ["修复初始化时的崩溃问题"]);
    run(&store, "search '*'").fails(2).says("give a word");
}

#[test]
fn a_word_with_the_signs_of_code_is_found_as_that_token() {
    let store = Sandbox::holding(
        "## 1.0.0\n- Add `--short=true` (#1)\n- Add --short-names (#2)\n- Add a short name (#3)\n\
         - Read Lamp.Size. (#4)\n- Keep the lamp size (#5)\n- Read lamp.size_limit (#6)\n- Read a.b and .env (#7)\n\
         - Plan a b test for each env (#8)\n",
    );
    for (word, expected) in [
        ("--short", &["#1"][..]),
        ("'--short*'", &["#1", "#2"]),
        ("short", &["#1", "#2", "#3"]),
        ("lamp.size", &["#4"]),
        ("'LAMP.size()'", &["#4"]),
        ("'lamp.si*'", &["#4", "#6"]),
        ("a.b", &["#7"]),
        (".env", &["#7"]),
    ] {
        let found = run(&store, &format!("search --format json -- {word}")).ok().stdout;
        let refs: Vec<String> = (1..=8).map(|number| format!("#{number}")).filter(|it| found.contains(it)).collect();
        assert_eq!(refs, expected, "{word}");
    }
}

#[test]
fn a_range_and_further_words_narrow_it() {
    let store = Sandbox::holding(
        "## 3.0.0\n- Paint the mast red (#3)\n## 2.0.0\n- Paint the mast blue (#2)\n## 1.0.0\n- Step the mast (#1)\n",
    );
    assert_eq!(rows(&store, "search mast --from 1.0.0 --to 2.0.0", "refs"), ["#2"]);
    assert_eq!(rows(&store, "search mast --from 2.0.0", "refs"), ["#3"]);
    assert_eq!(rows(&store, "search mast --to 1.0.0", "refs"), ["#1"]);
    assert_eq!(rows(&store, "search mast --mentions red --mentions green", "refs"), ["#3"]);
    run(&store, "search mast --from 4.0.0 --to 5.0.0").ok().says("not cover");
}

#[test]
fn filters_narrow_it() {
    let store = harbor_and_skiff();
    assert_eq!(rows(&store, "search crane --project skiff", "refs"), ["#3"]);
    assert_eq!(rows(&store, "search crane --component hull", "refs"), ["#3"]);
    assert_eq!(rows(&store, "search crane --sig node --kind fix --author @dev-a", "refs"), ["#10; #11"]);
    assert_eq!(rows(&store, "search crane --kind feature", "refs"), NO_ROWS);
    assert_eq!(rows(&store, "search fix --since 2024-06-01", "refs"), ["#40; #41"]);
    run(&store, "search crane --sig nod").fails(2).says("did you mean `node`?");
}

#[test]
fn fts_passes_the_syntax_through() {
    let store = harbor_and_skiff();
    assert_eq!(rows(&store, "search --fts 'crane NOT crash'", "refs"), ["#3"]);
    run(&store, "search --fts dock-proxy").fails(2).says("double quotes");
    run(&store, "search --fts 'crane AND'").fails(2).says("syntax error");
}

#[test]
fn a_topic_and_a_reference_match_as_in_the_reports() {
    let store = Sandbox::holding(
        "## 1.0.0\n- 修复启动时的崩溃 (#1, @dev-a)\n- แก้ไขข้อผิดพลาด (#2, @dev-b)\n\
         - Add a page ([1234abc](https://github.com/example/demo/commit/1234abcdef01))\n",
    );
    for (words, author) in [("修复 崩溃", "dev-a"), ("ข้อผิด", "dev-b")] {
        assert_eq!(rows(&store, &format!("search {words}"), "version"), ["1.0.0"]);
        assert_eq!(rows(&store, &format!("query top-authors --topic '{words}'"), "author"), [author]);
    }
    assert_eq!(rows(&store, "search 1234abc", "text"), ["Add a page"]);
}

#[test]
fn a_project_is_searched_whole_when_its_entries_lie_around_those_of_another() {
    let store = Sandbox::new();
    for (project, version) in [("harbor", "1.0.0"), ("skiff", "1.0.0"), ("harbor", "2.0.0")] {
        let note = format!("- Fix initialization in {project} {version} (@dev-a)\n");
        store.run_with_input(note, &["ingest", "-", "--project", project, "--release", version]).ok();
    }
    assert_eq!(rows(&store, "search initialization --project harbor", "version"), ["1.0.0", "2.0.0"]);
    assert_eq!(rows(&store, "query author --name dev-a --project skiff", "project"), ["skiff"]);
    for report in ["init-fix-authors", "top-authors --topic initialization"] {
        assert_eq!(rows(&store, &format!("query {report} --project harbor"), "changes"), ["2"]);
    }
}

#[test]
fn a_reference_is_found_as_the_changelog_writes_it() {
    let store = Sandbox::holding("## 1.0.0\n- Fix the glass (PR-9)\n");
    assert_eq!(rows(&store, "query fixed-in --ref PR-9", "ref first_version"), ["#9|1.0.0"]);
}

#[test]
fn case_is_ignored_in_any_script_beside_an_unindexed_word() {
    let store = Sandbox::holding("## 1.0.0\n- Fix Ошибка 日本語 output\n");
    assert_eq!(rows(&store, "search ошибка 日本語", "version"), ["1.0.0"]);
}
