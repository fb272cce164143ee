//! `relhist query timeline`

use crate::questions::{rows, run};
use crate::support::Sandbox;

const NOTES: &str = "\
## 1.10.0
- Remove the deprecated `--short` flag; use `--brief` (#7)
## 1.3.0
- The --short flag is deprecated and will be removed (#5)
- Add `--brief` and `--short-names` (#6)
## 1.2.0
- Fix a crash with `--short` (#3)
- Add colours to `--short` (#4)
## 1.1.0
- Add a `--short` flag (#1)
- Add a short name for lamps (#2)
## 1.1.0-rc.1
- Add a `--short` flag (#1)
";

#[test]
fn each_change_that_has_the_name_is_one_event_in_version_order() {
    let expected = ["1.1.0|added|#1", "1.2.0|fixed|#3", "1.2.0|changed|#4", "1.3.0|deprecated|#5", "1.10.0|removed|#7"];
    assert_eq!(rows(&Sandbox::holding(NOTES), "query timeline --of=--short", "version event refs"), expected);
}

#[test]
fn a_replacement_is_not_removed_with_what_it_replaces() {
    assert_eq!(rows(&Sandbox::holding(NOTES), "query timeline --of=--brief", "event"), ["added", "changed"]);
}

#[test]
fn a_bare_name_takes_its_event_from_the_section() {
    let store = Sandbox::holding(
        "## 3.0.0\n### Removed\n- `Lamp.glow`\n## 2.0.0\n### Deprecated\n- `Lamp.glow()`\n## 1.0.0\n### Added\n- `glow`\n",
    );
    assert_eq!(rows(&store, "query timeline --of 'glow()'", "event"), ["added", "deprecated", "removed"]);
}

#[test]
fn an_unknown_name_is_explained() {
    run(&Sandbox::holding(NOTES), "query timeline --of=--shor").ok().says("no note has `--shor`");
}

#[test]
fn a_removal_that_recalls_its_deprecation_is_a_removal() {
    let store =
        Sandbox::holding("## 2.0.0\n### Deprecations\n- The SoftWick plugin, deprecated since 1.2, is removed.\n");
    assert_eq!(rows(&store, "query timeline --of SoftWick", "event"), ["removed"]);
}

#[test]
fn explain_gives_each_symbols_event_with_its_rule_and_words() {
    let events = |store: &Sandbox| {
        let reasons = rows(store, "explain --ref 7", "fact value rule evidence");
        Vec::from_iter(reasons.iter().filter_map(|row| Some(row.strip_prefix("event|")?.to_owned())))
    };
    assert_eq!(
        events(&Sandbox::holding(NOTES)),
        [
            "--brief: mentioned|it stands after the first sentence|use --brief",
            "--short: removed|the note removes it|Remove the deprecated --short flag",
        ]
    );
    assert_eq!(
        events(&Sandbox::holding("## 1.0.0\n### Removed\n- The `--short` flag (#7)\n")),
        ["--short|the note is about it, so the entry's flags and kind decide|The --short flag"]
    );
}
