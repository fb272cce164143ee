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
fn about_takes_any_words_or_a_topic_of_the_users() {
    let store = Sandbox::new();
    store.write("relhist.toml", "[[topic]]\nname = 'TLS'\nwords = ['certificate', 'x509']\nunless = ['restart']\n");
    let notes = "## 1.0.1\n- Fix a stall when rotating certificates (#1)\n- Fix certificate rotation on restart (#2)\n\
        - Fix the rotation of traces (#3)\n- Add certificate rotation (#4)\n- Fix an x509 bundle (#5)\n- Fix the tls flag (#6)\n";
    store.ingest(notes, &[]).ok();
    for (about, expected) in [
        ("'certificate rotation'", vec!["#1", "#2"]),
        ("tls", vec!["#1", "#5"]),
        ("'\"tls\"'", vec!["#6"]),
        ("trace", vec!["#3"]),
        ("bundl*", vec!["#5"]),
        ("lantern", vec![]),
    ] {
        assert_eq!(rows(&store, &format!("query fixes --about {about}"), "refs"), expected, "{about}");
    }
    run(&store, "query fixes --about trace").ok().says("did you mean the topic `race`?");
    run(&store, "query fixes --about initialisaton").fails(2).says("did you mean the topic `initialization`?");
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
        .says("not every fix is credited: no author is known for 2 of 2; a git: source can add authors");
    run(&store, "query fix-authors --about crash")
        .ok()
        .says("not every fix is credited: no author is known for 1 of 1");
    run(&store, "query top-authors --strict")
        .fails(1)
        .says("not every change is credited: no author is known for 4 of 5");
    run(&store, "query fix-authors --about leak --strict").ok();
}

#[test]
fn work_of_several_authors_counts_once_and_for_each_of_them() {
    let store = Sandbox::holding(
        "## 1.0.0 - 2025-01-06\n- Fix a leak (#1, @dependabot[bot], @dev-a, @dev-b) [SIG Node]\n- Fix a crash (#2, @dependabot[bot]) [SIG Node]\n",
    );
    assert_eq!(rows(&store, "query top-authors", "author changes"), ["dev-a|1", "dev-b|1"]);
    for report in ["activity", "sig-activity", "organisations", "year-in-review --year 2025 --section summary"] {
        assert_eq!(rows(&store, &format!("query {report}"), "changes authors")[0], "1|2", "{report}");
    }
    assert_eq!(rows(&store, "query fixes --about leak --author dev-b", "authors"), ["dev-a; dev-b"]);
}

#[test]
fn a_series_that_lacks_what_the_others_tell_is_a_gap() {
    let notes = |numbers: std::ops::Range<u32>, credit: &str| -> String {
        numbers.map(|n| format!("- Fix part {n} (#{n}{credit}\n")).collect()
    };
    let store =
        Sandbox::holding(format!("## 1.1.0\n{}## 1.0.0\n{}", notes(50..60, ")"), notes(1..30, ", @dev-a) [SIG Node]")));
    for (call, gap) in [
        ("activity --by series --sig node", "series 1.1 have no SIG, so --sig cannot match them"),
        ("releases --sig node", "series 1.1 have no SIG"),
        ("sig-activity", "series 1.1 have no SIG, so they are left out"),
        ("top-authors", "series 1.1 credit nobody"),
    ] {
        run(&store, &format!("query {call} --strict")).fails(1).says(gap);
        run(&store, &format!("query {call} --strict --series 1.0")).ok();
    }
}

#[test]
fn a_period_that_lacks_what_the_rest_of_its_series_tells_is_a_gap() {
    let notes = |numbers: std::ops::Range<u32>, sig: &str| -> String {
        numbers.map(|n| format!("- Fix part {n} (#{n}, @dev-a){sig}\n")).collect()
    };
    let store = Sandbox::holding(format!(
        "## 1.0.2 - 2025-08-04\n{}## 1.0.1 - 2025-02-03\n{}## 1.0.0 - 2022-01-03\n{}",
        notes(60..63, ""),
        notes(50..52, " [SIG Node]"),
        notes(1..30, " [SIG Node]")
    ));
    for (call, gap) in [
        ("activity --by month --sig node", "changes of 2025-08 have no SIG"),
        ("activity --by quarter --sig node", "changes of 2025-Q3 have no SIG"),
        ("activity --by year --sig node", "changes of 2025 have no SIG"),
        ("sig-activity", "changes of 2025 have no SIG"),
        ("year-in-review --year 2025 --sig node", "60% of the changes have no SIG"),
    ] {
        run(&store, &format!("query {call} --strict")).fails(1).says(gap);
    }
    for call in ["activity --by series", "activity --until 2025-03-01", "year-in-review --year 2022"] {
        run(&store, &format!("query {call} --sig node --strict")).ok();
    }
}
