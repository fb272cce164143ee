//! Where advisories come from, and what `deps` makes of them. All records are invented.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, SystemTime};

use flate2::write::DeflateEncoder;
use serde_json::{Value, json};

use super::{DEPS, advise, application, record};
use crate::questions::{rows, run};
use crate::support::Sandbox;
use crate::support::server::{Reply, Server};

const LISTS: &str = "package verdict security advisories_fixed advisories_open advisories_new";

fn records() -> Vec<Value> {
    let [mut withdrawn, mut notice] = ["A-5", "A-6"].map(|id| record(id, &[], "pump", "0", None));
    withdrawn["withdrawn"] = json!("2030-01-01T00:00:00Z");
    notice["affected"][0]["database_specific"] = json!({"informational": "unmaintained"});
    vec![
        record("A-1", &["CVE-2030-1111"], "valve", "0", Some("1.0.1")),
        record("B-1", &["A-1"], "valve", "1.0.0", Some("1.0.1")),
        record("A-2", &[], "valve", "0", Some("3.0.0")),
        record("A-3", &[], "hose", "0", None),
        record("A-4", &[], "gauge", "0", Some("1.1.0")),
        withdrawn,
        notice,
    ]
}

const EXPECTED: [&str; 5] = [
    "hose|vulnerable|||A-3|A-3",
    "pump|breaking|0|||",
    "gauge|security|1|A-4||",
    "valve|security|1|CVE-2030-1111|A-2|",
    "wick|quiet||||",
];

fn zip(records: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for record in records {
        let name = format!("{}.json", record["id"].as_str().unwrap());
        let file = archive.new_file(name.as_str()).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(record.to_string().as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn age_the_cache(app: &Sandbox, days: u64) {
    let copy = fs::read_dir(app.path(".cache/relhist/advisories")).unwrap().next().unwrap().unwrap().path();
    let etag = File::options().write(true).open(copy.join("etag")).unwrap();
    etag.set_modified(SystemTime::now() - Duration::from_hours(24 * days)).unwrap();
}

#[test]
fn a_folder_a_zip_and_a_copy_of_a_bucket_give_the_same_verdicts() {
    let app = application();
    advise(&app, &records());
    app.write("bucket/npm/all.zip", zip(&records()));
    for flag in ["", "--advisories bucket", "--advisories bucket/npm/all.zip"] {
        assert_eq!(rows(&app, format!("{DEPS} {flag}").trim(), LISTS), EXPECTED, "{flag}");
    }
    let notes = rows(&app, DEPS, "note");
    assert!(notes[0].contains("A-3") && notes[1].contains("unmaintained (A-6)"), "{notes:?}");
    run(&app, &format!("{DEPS} --fail-on vulnerable")).fails(1).says("vulnerable: hose");
    run(&app, &format!("{DEPS} --fail-on vulnerable --direct")).ok();
}

#[test]
fn a_fix_that_a_note_names_by_another_id_counts_once() {
    let app = application();
    advise(&app, &[record("GHSA-2222-3333-4444", &["CVE-2030-1111"], "valve", "0", Some("1.0.1"))]);
    app.write("node_modules/valve/CHANGELOG.md", "## 1.0.1\n- Fix GHSA-2222-3333-4444\n## 1.0.0\n- Add the valve\n");
    assert!(rows(&app, DEPS, LISTS).contains(&"valve|security|1|CVE-2030-1111||".to_owned()));
}

#[test]
fn a_move_to_a_bare_commit_fixes_nothing() {
    let app = application();
    advise(&app, &records());
    let at_commit = json!({"resolved": format!("git+https://git.invalid/acme/gauge.git#{}", "12".repeat(20))});
    app.write(
        "package-lock.json",
        json!({"lockfileVersion": 3, "packages": {"node_modules/gauge": at_commit}}).to_string(),
    );
    assert!(rows(&app, &format!("{DEPS} --offline"), LISTS).contains(&"gauge|unknown|||A-4|".to_owned()));
}

#[test]
fn a_document_has_each_advisory_with_its_severity_link_and_fix() {
    let app = application();
    advise(&app, &records());
    let markdown = run(&app, &format!("{DEPS} --format markdown")).ok().stdout;
    let line = markdown.lines().find(|line| line.contains("example.org/A-2")).expect(&markdown);
    assert!(["open", "high", "A flaw in valve", "3.0.0"].iter().all(|words| line.contains(words)), "{line}");
}

#[test]
fn a_gate_on_advisories_fails_where_there_are_none_to_ask() {
    let app = application();
    for gate in ["vulnerable", "security"] {
        run(&app, &format!("{DEPS} --fail-on {gate}")).fails(1).says("no advisories to ask").says("ecosystem npm");
    }
    run(&app, &format!("{DEPS} --advisories nowhere")).fails(1).says("nowhere");
    run(&app, &format!("{DEPS} --advisories package-lock.json")).fails(1).says("not a zip");
}

#[test]
fn a_bad_record_is_a_warning_and_one_saved_on_windows_is_read() {
    let app = application();
    advise(&app, &records());
    app.write("osv/cut.json", "{\"id\": \"A-9\", \"affec");
    app.write("osv/A-3.json", format!("\u{feff}{:#}", records()[3]).replace('\n', "\r\n"));
    run(&app, DEPS).ok().says("cut.json: no OSV record");
    assert_eq!(rows(&app, DEPS, LISTS), EXPECTED);
}

#[test]
fn a_bucket_is_asked_once_a_day_by_etag_and_its_last_copy_outlives_a_failure() {
    let server = Server::start(|request| match request.index {
        0 => Reply::ok(zip(&records())).header("ETag", "\"one\""),
        1 => Reply::status(304),
        _ => Reply::ok("<html>Please sign in</html>"),
    });
    let (app, call) = (application(), format!("{DEPS} --advisories {}", server.url("/osv/")));
    run(&app, &format!("{call} --offline")).ok().says("none are cached");
    for _ in 0..2 {
        assert_eq!(rows(&app, &call, LISTS), EXPECTED);
    }
    age_the_cache(&app, 2);
    run(&app, &format!("{call} --offline")).ok().says("2 days old");
    for _ in 0..2 {
        assert_eq!(rows(&app, &call, LISTS), EXPECTED);
    }
    assert_eq!(server.header_values("if-none-match"), ["", "\"one\""]);

    age_the_cache(&app, 3);
    run(&app, &call).ok().says("the download failed").says("3 days old");
    assert_eq!(rows(&app, &call, LISTS), EXPECTED);
    assert!(server.requests().iter().all(|request| request.target == "/osv/npm/all.zip"));
}
