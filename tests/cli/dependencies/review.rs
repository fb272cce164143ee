//! `deps` on packages that ship their changelogs.

use std::fs;

use serde_json::Value;

use super::{DEPS, PUMP, VALVE, advise, application, install, record, write_locks};
use crate::questions::{rows, run};
use crate::support::Sandbox;

#[test]
fn the_rows_are_sorted_by_verdict_and_no_store_is_written() {
    let app = application();
    assert_eq!(
        rows(&app, DEPS, "package from to is_direct bump changes breaking removals security origin coverage"),
        [
            "pump|1.0.0|2.0.0|1|major|3|1|1|0|changelog|full",
            "gauge|1.0.0|1.2.0|0|minor||||||none",
            "hose||0.1.0|0|added||||||none",
            "valve|1.0.0|1.0.1|0|patch|1|0|0|0|changelog|full",
            "wick|1.0.0||0|removed||||||none",
        ]
    );
    assert_eq!(rows(&app, DEPS, "verdict"), ["breaking", "unknown", "quiet", "quiet", "quiet"]);
    assert!(rows(&app, DEPS, "package note")[1].contains("npm ci"));
    run(&app, DEPS).ok().says("the notes do not fully cover 1 of 3 bumps");
    assert!(!app.store().exists());
}

#[test]
fn the_changes_can_be_listed_and_narrowed() {
    let app = application();
    assert_eq!(rows(&app, &format!("{DEPS} --notes"), "package refs"), ["pump|#4", "pump|#5", "pump|#3", "valve|#2"]);
    assert_eq!(rows(&app, &format!("{DEPS} --direct"), "package"), ["pump"]);
    app.write("src/main.js", "\nrun({dry_run: true})\n");
    assert_eq!(rows(&app, &format!("{DEPS} --uses src"), "refs symbol used_at"), ["#5|dry_run|src/main.js:2"]);
}

#[test]
fn a_gate_fails_after_the_review_is_written() {
    let app = application();
    advise(&app, &[record("A-1", &[], "another", "0", None)]);
    run(&app, &format!("{DEPS} --fail-on security")).ok();
    run(&app, &format!("{DEPS} --fail-on unknown")).fails(1).says("gauge");
    run(&app, &format!("{DEPS} --fail-on unknown --direct")).ok();
    run(&app, &format!("{DEPS} --fail-on security --fail-on breaking -o review.md")).fails(1).says("pump");
    let review = fs::read_to_string(app.path("review.md")).unwrap();
    assert!(review.find("takes a rate").unwrap() < review.find("Fix a drip").unwrap(), "{review}");
}

#[test]
fn a_version_number_says_that_a_bump_may_break_by_its_ecosystems_rules() {
    for (lock, from, to, verdict) in [
        ("package-lock.json", "0.8.1", "0.9.0", "breaking|"),
        ("package-lock.json", "23.1.0", "24.0.0", "breaking|"),
        ("requirements.txt", "1.4", "2.0", "breaking|"),
        ("requirements.txt", "0.8.1", "0.9.0", "quiet|0"),
        ("requirements.txt", "23.1", "24.0", "quiet|0"),
    ] {
        let app = Sandbox::new();
        write_locks(&app, &[("lamp", from)], &[("lamp", to)]);
        app.write("old/requirements.txt", format!("lamp=={from}\n"));
        app.write("requirements.txt", format!("lamp=={to}\n"));
        app.write("NEWS.md", format!("## {to} (2024-02-01)\n- Tidy the wick\n## {from} (2023-05-01)\n- Add it\n"));
        app.write("relhist.toml", "[[package]]\nname = \"lamp\"\nfrom = \"NEWS.md\"\n");
        assert_eq!(rows(&app, &format!("deps old/{lock} {lock}"), "verdict breaking"), [verdict], "{lock} {to}");
    }
}

#[test]
fn the_markdown_of_a_large_bump_fits_a_comment() {
    let app = application();
    let fixes: String = (10..5000).map(|number| format!("- Fix the drip of joint {number} (#{number})\n")).collect();
    install(&app, "valve", "1.0.1", Value::Null, Some(&VALVE.replace("- Fix a drip (#2)\n", &fixes)));
    run(&app, &format!("{DEPS} -o review.md")).ok();
    let review = fs::read_to_string(app.path("review.md")).unwrap();
    assert!(review.len() <= 65_536 && review.contains("takes a rate") && review.contains("gauge"));
}

#[test]
fn notes_that_stop_short_are_partial_and_a_downgrade_counts_what_it_undoes() {
    let app = Sandbox::new();
    write_locks(&app, &[("pump", "1.0.0"), ("valve", "1.0.1")], &[("pump", "2.1.0"), ("valve", "1.0.0")]);
    install(&app, "pump", "2.1.0", Value::Null, Some(PUMP));
    install(&app, "valve", "1.0.0", Value::Null, Some(VALVE));
    assert_eq!(rows(&app, DEPS, "package bump changes coverage"), ["pump|major|3|partial", "valve|downgrade|1|full"]);
    assert!(rows(&app, DEPS, "note")[0].contains("no notes for 2.1.0"));
}

#[test]
fn a_package_table_says_where_the_notes_are() {
    let app = application();
    app.write("notes/NEWS.md", "## 1.2.0\n- Add a dial\n\n## 1.1.0\n- Add a needle\n\n## 1.0.0\n- Add the gauge\n");
    app.write("relhist.toml", "[[package]]\nname = \"gauge\"\nfrom = \"notes/NEWS.md\"\n");
    assert!(rows(&app, DEPS, "package changes coverage").contains(&"gauge|2|full".to_owned()));
}

#[test]
fn a_lock_file_saved_on_windows_gives_the_same_rows() {
    let app = application();
    let clean = run(&app, DEPS).ok().stdout;
    let text = fs::read_to_string(app.path("package-lock.json")).unwrap();
    app.write("package-lock.json", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(run(&app, DEPS).ok().stdout, clean);
}

#[test]
fn a_bad_lock_file_is_named_with_the_cause() {
    let app = application();
    for (content, cause) in [("{\n\"packages\": [", "package-lock.json"), ("{\"lockfileVersion\": 99}", "99")] {
        app.write("package-lock.json", content);
        run(&app, DEPS).fails(1).says("package-lock.json").says(cause);
    }
    app.write("mix.lock", "GEM\n");
    run(&app, "deps mix.lock mix.lock").fails(1).says("mix.lock").says("Cargo.lock");
}

#[test]
fn a_shipped_changelog_has_any_name_that_ingest_knows() {
    let app = application();
    fs::rename(app.path("node_modules/valve/CHANGELOG.md"), app.path("node_modules/valve/WHATSNEW.mdx")).unwrap();
    assert!(rows(&app, DEPS, "package coverage").contains(&"valve|full".to_owned()));
}
