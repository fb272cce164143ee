//! The advisories that a store keeps, and the reports that use them.

use serde_json::Value;

use super::{PUMP, advise, install, lock, record};
use crate::questions::{rows, run};
use crate::support::{Sandbox, in_repository};

const NOTES: &str = "## 2.0.0\n- Rework the horn\n## 1.1.1\n- Check the key (GHSA-2222-3333-4444)\n\
                     ## 1.1.0\n- Add a tone\n## 1.0.0\n- Add the horn\n";

/// The notes name only one flaw, and not by its CVE.
fn horn() -> Sandbox {
    let store = Sandbox::new();
    let records = [
        record("GHSA-2222-3333-4444", &["CVE-2030-1111"], "horn", "0", Some("1.1.1")),
        record("RUSTSEC-2030-0002", &[], "horn", "1.1.0", Some("1.1.2")),
        record("A-3", &["CVE-2030-3333"], "horn", "2.0.0", None),
    ];
    advise(&store, &records);
    store.ingest(NOTES, &["--package", "npm:horn"]).ok();
    store
}

#[test]
fn the_reports_know_a_flaw_by_any_id_and_without_a_cve() {
    let store = horn();
    let open = rows(&store, "query vulnerabilities --version 1.1.0", "advisory fixed_in");
    assert_eq!(open, ["CVE-2030-1111|1.1.1", "RUSTSEC-2030-0002|1.1.2"]);
    assert_eq!(rows(&store, "query cves --from 1.1.0 --to 2.0.0", "cve fixed_in"), open);
    assert_eq!(rows(&store, "query cves --from 1.1.1 --to 2.0.0 --kind feature", "cve"), [""; 0]);
    let has = "query has --version 1.1.1 --ref CVE-2030-1111 --ref RUSTSEC-2030-0002 --ref CVE-2030-3333 --strict";
    assert_eq!(rows(&store, has, "answer first_in"), ["yes|1.1.1", "no|1.1.2", "no|"]);
    run(&store, has).ok().says("CVE-2030-3333 does not affect 1.1.1");
    let missing = rows(&store, "query missing-fixes --version 1.1.0", "version refs");
    assert_eq!(missing, ["1.1.1|GHSA-2222-3333-4444", "1.1.2|RUSTSEC-2030-0002"]);
    let plan = rows(&store, "query upgrade-plan --from 1.0.0 --to 2.0.0 --section advisories", "advisory status");
    assert_eq!(plan, ["CVE-2030-3333|new", "CVE-2030-1111|fixed"]);
}

#[test]
fn a_run_that_can_ask_nothing_keeps_the_advisories_and_remove_drops_the_link() {
    let store = horn();
    std::fs::remove_file(store.path("relhist.toml")).unwrap();
    store.ingest(NOTES, &["--package", "npm:horn"]).ok().says("no record of the ecosystem npm");
    assert_eq!(store.ingest(NOTES, &["--package", "npm:horn", "--quiet"]).ok().stderr, "");
    assert_eq!(rows(&store, "query vulnerabilities --version 2.0.0", "advisory"), ["CVE-2030-3333"]);
    run(&store, "remove demo").ok();
    run(&store, "check").ok();
}

#[test]
fn an_advisory_settles_a_fix_that_only_an_older_series_lists() {
    let (store, sample) = (Sandbox::new(), in_repository("sample/lighthouse"));
    store.run(&["ingest", sample.to_str().unwrap(), "--package", "python:lighthouse"]).ok();
    assert_eq!(rows(&store, "query cves --from 1.0.1 --to 1.2.0", "cve certainty"), ["CVE-2025-99999|listed"]);
}

#[test]
fn no_advisories_are_no_all_clear() {
    let store = Sandbox::holding(NOTES);
    run(&store, "query vulnerabilities --version 1.0.0 --strict").fails(1).says("--package");
    store.ingest(NOTES, &["--package", "npm:horn"]).ok();
    run(&store, "query vulnerabilities --version 1.0.0 --strict").fails(1).says("could not be read");
    store.ingest(NOTES, &["--package", "horn"]).fails(2).says("ECOSYSTEM:NAME");
}

#[test]
fn an_advisory_that_newly_affects_a_locked_package_is_news_once() {
    let app = Sandbox::new();
    app.write("package-lock.json", lock(&[("pump", "1.0.0"), ("valve", "1.0.0")]));
    install(&app, "pump", "1.0.0", Value::Null, Some(PUMP));
    let news_after = |records: &[Value]| {
        advise(&app, records);
        run(&app, "ingest package-lock.json").ok();
        rows(&app, "query digest --section advisories", "package version advisory")
    };
    assert_eq!(news_after(&[record("A-1", &[], "pump", "0", Some("1.1.0"))]), ["pump|1.0.0|A-1"]);
    assert_eq!(news_after(&[record("A-2", &[], "valve", "0", None)]), ["valve|1.0.0|A-2"]);
    assert!(run(&app, "query digest").ok().stdout.contains("A-2: A flaw in valve"));
    assert!(run(&app, "query digest --format atom").ok().stdout.contains("A flaw in valve"));
    assert_eq!(news_after(&[record("A-2", &["CVE-2030-2222"], "valve", "0", None)]), [""; 0]);
    assert_eq!(rows(&app, "query vulnerabilities", "package advisory"), ["pump|A-1", "valve|CVE-2030-2222"]);
    assert_eq!(rows(&app, "query outdated", "package security advisories_fixed advisories_open"), ["pump|1|A-1|"]);
}

#[test]
fn a_major_upgrade_with_nothing_marked_is_a_gap() {
    let store = horn();
    run(&store, "query action-required --from 1.1.0 --to 2.0.0 --strict").fails(1).says("major upgrade");
    run(&store, "query action-required --from 1.0.0 --to 1.1.0 --strict").ok();
    let summary = "query upgrade-plan --from 1.1.0 --to 2.0.0 --section summary";
    assert_eq!(rows(&store, summary, "breaking removed"), ["not stated|0"]);
}

#[test]
fn a_cve_that_is_open_in_one_project_is_still_fixed_in_another() {
    let store = horn();
    store.write("bell.md", "## 1.0.1\n- Fix CVE-2030-3333 in the clapper\n## 1.0.0\n- Add the bell\n");
    run(&store, "ingest bell.md --project bell").ok();
    assert_eq!(rows(&store, "query cves --mentions clapper", "project cve"), ["bell|CVE-2030-3333"]);
}

#[test]
fn a_flaw_is_fixed_though_another_package_of_the_project_has_it_only_later() {
    let store = Sandbox::new();
    let of = |id, package, introduced, fixed| record(id, &["CVE-2030-4444"], package, introduced, Some(fixed));
    advise(&store, &[of("A-1", "horn", "3.0.0", "3.0.1"), of("A-2", "horn-core", "0", "1.1.0")]);
    store.ingest(NOTES, &["--package", "npm:horn", "--package", "npm:horn-core"]).ok();
    assert_eq!(rows(&store, "query has --version 2.0.0 --ref CVE-2030-4444", "answer first_in"), ["yes|1.1.0"]);
}
