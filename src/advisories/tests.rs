use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::fuzzing::seeded;

/// `events` are written as `introduced 0, fixed 1.1`.
fn affected(events: &str) -> Value {
    let events = events.split(", ").filter_map(|event| event.split_once(' '));
    let events: Vec<Value> = events.map(|(kind, version)| json!({kind: version})).collect();
    json!({"package": {"ecosystem": "npm", "name": "lamp"}, "ranges": [{"type": "SEMVER", "events": events}]})
}

fn record(id: &str, aliases: &[&str], events: &str) -> Value {
    json!({"id": id, "aliases": aliases, "affected": [affected(events)]})
}

fn read(records: &[Value], scheme: Scheme) -> (Vec<Flaw>, Vec<String>) {
    let records: Vec<Record> = serde_json::from_value(json!(records)).unwrap();
    flaws(&records, |_, name| Some(name.to_owned()), scheme)
}

fn affects(flaws: &[Flaw], version: &str, scheme: Scheme) -> bool {
    let key = key(version, scheme).unwrap();
    flaws.iter().flat_map(|flaw| &flaw.ranges).any(|range| range.low_key <= key && key < range.high_key)
}

#[test]
fn a_range_holds_its_first_and_its_last_affected_version_and_not_its_fix() {
    for (scheme, events, inside, outside) in [
        (Scheme::SemVer, "fixed 1.1.0, introduced 0", "0.0.0-20200101-abc 1.1.0-rc.1", "1.1.0 1.10.0"),
        (Scheme::SemVer, "introduced 1.0.0, last_affected 1.2.0", "1.0.0 1.2.0+build", "1.0.0-0 1.2.1-0"),
        (Scheme::SemVer, "introduced 2.0.0+incompatible", "2.0.0 99.0.0", "1.9.0"),
        (Scheme::SemVer, "introduced 1.0.0, limit 2.0.0, introduced 3.0.0", "1.5.0", "2.0.0 3.0.0"),
        (Scheme::SemVer, "introduced 2.0.0, fixed 3.0.0, introduced 1.0.0, fixed 2.0.0", "1.0.0 2.0.0", "3.0.0"),
        (Scheme::SemVer, "introduced 0, fixed 1.0.0, introduced 2.0.0, fixed 2.0.0", "0.9.0", "2.0.0 2.1.0"),
        (Scheme::Pep440, "introduced 1.0a1, last_affected 1.0", "1.0b2 1.0.0", "1.0.dev1 1.0.post1"),
    ] {
        let (flaws, _) = read(&[record("A-1", &[], events)], scheme);
        assert!(inside.split(' ').all(|version| affects(&flaws, version, scheme)), "{events}");
        assert!(!outside.split(' ').any(|version| affects(&flaws, version, scheme)), "{events}");
    }
}

#[test]
fn records_that_share_an_id_are_one_flaw_under_its_cve_and_with_its_last_fix() {
    let records = [
        record("A-1", &["B-1"], "introduced 0, fixed 1.1.0"),
        record("C-1", &["CVE-2030-1"], "introduced 0, last_affected 1.1.0"),
        record("B-1", &["CVE-2030-1"], "introduced 1.0.0, fixed 1.2.0"),
        record("A-2", &[], "introduced 0"),
    ];
    let (flaws, _) = read(&records, Scheme::SemVer);
    let outline = flaws.iter().map(|flaw| (&*flaw.id, flaw.aliases.len(), flaw.ranges[0].fixed_in.as_deref()));
    assert_eq!(Vec::from_iter(outline), [("CVE-2030-1", 4, Some("1.2.0")), ("A-2", 1, None)]);
}

#[test]
fn a_withdrawn_record_counts_for_nothing_and_a_notice_yields_to_a_vulnerability() {
    let [mut withdrawn, mut notice] = ["A-1", "A-2"].map(|id| record(id, &["B-1"], "introduced 0"));
    withdrawn["withdrawn"] = json!("2030-01-01T00:00:00Z");
    notice["affected"][0]["database_specific"] = json!({"informational": "unsound"});
    let notice_of = |records: &[Value]| read(records, Scheme::SemVer).0.pop().map(|flaw| flaw.notice);
    assert_eq!(notice_of(&[withdrawn.clone()]), None);
    assert_eq!(notice_of(&[withdrawn, notice.clone()]), Some(Some("unsound".to_owned())));
    assert_eq!(notice_of(&[notice, record("B-1", &[], "introduced 0")]), Some(None));
}

#[test]
fn the_details_and_a_vector_stand_in_for_a_summary_and_a_rating() {
    let mut bare = record("A-1", &[], "introduced 0");
    bare["details"] = json!("### Impact\n\nThe wick\nburns through. It then smokes.");
    bare["severity"] = json!([{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]);
    let flaw = read(&[bare], Scheme::SemVer).0.remove(0);
    assert_eq!((flaw.summary.as_deref(), flaw.severity), (Some("The wick burns through."), Some("critical")));
}

#[test]
fn a_fault_in_the_description_hides_no_flaw_and_a_package_may_have_its_own_vector() {
    let mut odd = record("A-1", &[], "introduced 0");
    odd["references"] = json!([{"type": "WEB"}]);
    odd["affected"][0]["severity"] = json!([{"score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]);
    assert_eq!(read(&[odd], Scheme::SemVer).0[0].severity, Some("critical"));
}

#[test]
fn a_range_that_cannot_be_placed_is_a_warning_and_listed_versions_still_count() {
    let mut odd = record("A-1", &[], "introduced 0, fixed trunk");
    odd["affected"][0]["versions"] = json!(["1.0.0"]);
    let (flaws, warnings) = read(&[odd], Scheme::SemVer);
    assert!(affects(&flaws, "1.0.0", Scheme::SemVer) && !affects(&flaws, "1.0.1", Scheme::SemVer));
    assert!(warnings[0].contains("`trunk`"), "{warnings:?}");
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Against the schema's own algorithm, which walks the sorted events for each version.
    #[test]
    fn ranges_hold_the_versions_that_any_record_affects(
        timelines in prop::collection::vec(
            prop::collection::btree_map(1..12_u32, prop::sample::select(&["introduced", "fixed", "last_affected"][..]), 0..6)
                .prop_flat_map(|events| Just(Vec::from_iter(events)).prop_shuffle()),
            1..4,
        ),
    ) {
        let written = |events: &Vec<(u32, &str)>| {
            events.iter().map(|(minor, kind)| format!("{kind} 1.{minor}.0")).collect::<Vec<_>>().join(", ")
        };
        let records = Vec::from_iter(timelines.iter().map(|events| record("A-1", &[], &written(events))));
        let (flaws, _) = read(&records, Scheme::SemVer);
        for (minor, patch) in (0..13).flat_map(|minor| [(minor, 0), (minor, 1)]) {
            let is_affected = timelines.iter().any(|events| {
                let has_happened = |&&(at, kind): &&(u32, &str)| (at, u32::from(kind == "last_affected")) <= (minor, patch);
                events.iter().filter(has_happened).max().is_some_and(|(_, kind)| *kind == "introduced")
            });
            prop_assert_eq!(affects(&flaws, &format!("1.{minor}.{patch}"), Scheme::SemVer), is_affected);
        }
        let mut neighbours = flaws.iter().flat_map(|flaw| flaw.ranges.windows(2));
        prop_assert!(neighbours.all(|pair| pair[0].high_key < pair[1].low_key));
    }
}
