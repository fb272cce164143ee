//! Prose that warns, and known issues: each is an entry, and none is a fix.

use crate::questions::{rows, run};
use crate::support::Sandbox;

const NOTES: &str = "\
## 1.2.0

Thanks to everyone who helped with this release!

### Fixed

- Remove the backdoor (CVE-2031-0001)
- Check the length of labels (GHSA-2222-3333-4444, RUSTSEC-2031-0002)

## 1.1.0

Do not use this release: it contains a backdoor (CVE-2031-0001).

### Added

- Add a bell. The `--horn` flag is now deprecated. (#7)

### Known Issues

- The bell rings twice on Windows (#8)

## 1.0.0

- Add the horn (#1)
";

#[test]
fn prose_that_warns_is_an_entry_and_a_greeting_is_not() {
    let store = Sandbox::holding(NOTES);
    let listed = rows(&store, "query upgrade --from 1.0.0 --to 1.1.0", "kind text");
    assert_eq!(listed.len(), 3);
    assert!(listed[0].contains("Do not use this release"), "{listed:?}");
    assert!(listed.contains(&"known-issue|The bell rings twice on Windows".to_owned()), "{listed:?}");
    assert_eq!(store.rows("SELECT count(*) FROM notes WHERE text LIKE 'Thanks%'"), ["0"]);
}

#[test]
fn a_warning_or_a_known_issue_fixes_nothing() {
    let store = Sandbox::holding(NOTES);
    assert_eq!(rows(&store, "query fixed-in --ref CVE-2031-0001", "first_version"), ["1.2.0"]);
    assert_eq!(rows(&store, "query has --version 1.1.0 --ref CVE-2031-0001", "answer first_in"), ["no|1.2.0"]);
    assert_eq!(rows(&store, "query cves --from 1.0.0 --to 1.1.0", "cve"), [""; 0]);
    run(&store, "query fixed-in --ref 8").ok().says("8");
    assert_eq!(rows(&store, "query fixed-in --ref 8", "first_version"), [""; 0]);
}

#[test]
fn advisories_are_references() {
    let store = Sandbox::holding(NOTES);
    for id in ["GHSA-2222-3333-4444", "RUSTSEC-2031-0002"] {
        assert_eq!(rows(&store, &format!("query fixed-in --ref {id}"), "first_version"), ["1.2.0"]);
    }
}

#[test]
fn a_kind_filter_matches_the_flag_of_the_same_name() {
    let store = Sandbox::holding(NOTES);
    assert_eq!(rows(&store, "query upgrade --from 1.0.0 --to 1.2.0 --kind deprecation", "kind refs"), ["feature|#7"]);
    assert_eq!(rows(&store, "query deprecations --from 1.0.0 --to 1.2.0", "refs"), ["#7"]);
}

#[test]
fn a_paragraph_that_foretells_a_break_needs_action() {
    for warning in ["This release might break existing code.", "Take care! The change below could break your scripts."]
    {
        let notes = format!("## 1.0.1\n\n{warning}\n\n### Fixed\n\n- Trim the wick\n\n## 1.0.0\n\n- Add the horn\n");
        assert_eq!(rows(&Sandbox::holding(&notes), "query action-required --from 1.0.0 --to 1.0.1", "text"), [warning]);
    }
}
