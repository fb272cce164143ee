//! Whom the rankings count, and for what. The notes are invented.

use super::{rows, run};
use crate::support::Sandbox;

/// A topic, notes that are fixes about it, and notes that only look so.
#[rustfmt::skip]
const TOPICS: [(&str, &[&str], &[&str]); 5] = [
    ("initialization", &[
        "Fix a read of uninitialised memory (CVE-2030-1111)", "Fix a hang on double-initialization", "Fix the “initialization” order",
        "Fix a use-of-uninitialized-value in the dial", "pump: initialize the timeout field", "valve: ensure the mutex is initialized",
        "Fix UninitializedPropertyAccessException in the panel", "修复面板初始化时的问题", "パネルの初期化を修正",
    ], &[
        "Add a flag to skip initialization", "Fix the initial size", "Fix the output of `lamp init`", "Fix a slip at startup",
        "Fix the link to `initialize_cache`", "Fix the --include-uninitialized flag", "Fix the example.org/uninitialized label",
        "Log when the lamp is initialized",
    ]),
    ("leak", &["Fix a memory leak", "Leaked sockets are closed", "修复内存泄漏"], &["Add leak detection", "Fix the leaky bucket", "Fix the bleak theme"]),
    ("race", &["Fix a data race", "Fix a dead-lock", "Fix concurrent map writes", "Deadlock when the pump stops"], &[
        "Fix the grace period", "Fix the stack trace", "Fix the --race flag", "Fix the number of concurrent jobs",
    ]),
    ("crash", &["Fix a segfault", "Fix a panic", "The lamp no longer crashes", "Fix a null pointer dereference"], &[
        "Add a crash reporter", "Fix the CrashLoopBackOff label",
    ]),
    ("performance", &["Fix a slowdown", "perf: cache the wick", "Fix quadratic parsing", "Fix high memory usage"], &[
        "Fix a timeout on slow disks", "Fix the memory unit", "Add a performance page",
    ]),
];

#[test]
fn a_topic_has_its_fixes_and_no_look_alikes() {
    for (topic, fixes, others) in TOPICS {
        let notes = fixes.iter().chain(others).zip(1..).map(|(text, n)| format!("- {text} (#{n}, @dev-a)\n"));
        let store = Sandbox::holding(format!("## 1.0.1\n{}", notes.collect::<String>()));
        let mut found = rows(&store, &format!("query fixes --about {topic}"), "refs");
        found.iter_mut().for_each(|refs| refs.truncate(refs.find(';').unwrap_or(refs.len())));
        assert_eq!(found, (1..=fixes.len()).map(|n| format!("#{n}")).collect::<Vec<_>>(), "{topic}");
        assert_eq!(rows(&store, &format!("query fix-authors --about {topic}"), "changes"), [fixes.len().to_string()]);
    }
}

#[test]
fn the_topics_that_about_takes_are_those_of_the_table() {
    let store = Sandbox::holding("## 1.0.0\n- Start\n");
    let names = rows(&store, "query 'WITH\n-- @include topics\nSELECT name FROM topics'", "name");
    assert_eq!(names, TOPICS.map(|(name, ..)| name));
    assert!(run(&store, "query fixes --help").ok().stdout.contains(&format!("<{}>", names.join("|"))));
}

#[test]
fn a_reporter_is_not_counted() {
    let store = Sandbox::holding(
        "## 1.0.0\n- Fix the pump initialization (#7). Thanks @dev-a for the report and @dev-b for the PR. [SIG Node]\n",
    );
    for report in ["top-authors", "init-fix-authors", "fix-authors --about initialization", "new-authors"] {
        assert_eq!(rows(&store, &format!("query {report}"), "author"), ["dev-b"], "{report}");
    }
    assert_eq!(rows(&store, "query sig-activity", "authors"), ["1"]);
    assert!(rows(&store, "query author --name dev-a", "refs").is_empty());
}

#[test]
fn every_name_of_a_person_works_as_a_parameter() {
    let store = Sandbox::new();
    store.write("relhist.toml", "[[person]]\nname = 'dev-a'\nalso = ['old-a']\n");
    store.ingest("## 1.0.0\n- Fix a leak (#1, @dev-a)\n- Fix another leak (#2, @old-a)\n", &[]).ok();
    for call in ["author --name @OLD-A", "author --name dev-a", "fixes --about leak --author old-a"] {
        assert_eq!(rows(&store, &format!("query {call}"), "refs"), ["#1", "#2"], "{call}");
    }
}

#[test]
fn a_ranking_says_when_it_rests_on_little() {
    let store = Sandbox::holding(
        "## 1.0.0\n- Fix a crash (#1)\n- Fix a leak (#2)\n- Fix a slow leak (#3, @dev-a)\n- Fix the initialization (#4)\n\
         - Fix the wick's initialization (#5)\n",
    );
    run(&store, "query init-fix-authors")
        .ok()
        .says("2 fixes match, and none is credited; a git: source can add authors");
    run(&store, "query fix-authors --about crash").ok().says("1 fix matches, and none is credited");
    run(&store, "query top-authors --strict").fails(1).says("5 changes match, and only 1 is credited");
    assert_eq!(run(&store, "query fix-authors --about leak").ok().stderr, "");
}
