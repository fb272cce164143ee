use proptest::prelude::*;

use super::*;
use crate::fuzzing::seeded;
use crate::model::{Kind, Origin};

fn classified(section: &str, text: &str) -> Entry {
    let section = (!section.is_empty()).then(|| section.to_owned());
    let mut entry = Entry { text: text.replace('`', ""), raw: text.to_owned(), section, ..Entry::default() };
    classify(&mut entry);
    entry
}

fn flags(entry: &Entry) -> String {
    let all = [
        (entry.is_breaking, "breaking"),
        (entry.is_removal, "removal"),
        (entry.is_deprecation, "deprecation"),
        (entry.is_security, "security"),
    ];
    all.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| *name).collect::<Vec<_>>().join(" ")
}

/// A text may start with its section and `|`.
#[track_caller]
fn assert_flags(expected: &str, texts: &[&str]) {
    let found = |text: &&str| {
        let (section, text) = text.split_once('|').unwrap_or(("", text));
        flags(&classified(section, text))
    };
    let wrong: Vec<_> = texts.iter().map(|text| (text, found(text))).filter(|(_, found)| found != expected).collect();
    assert!(wrong.is_empty(), "not `{expected}`: {wrong:#?}");
}

#[test]
fn a_removal_is_found_under_any_section() {
    assert_flags(
        "removal",
        &[
            "Remove the `--wick` flag",
            "Feature|The v1alpha2 beacon API has been removed.",
            "Bug Fixes|Drop support for Python 3.7",
            "Other|Windows 7 is no longer supported",
            "Removed the deprecated `Lamp.dim()` method",
            "Removed|The `soot` option",
            "refactor: remove the `trim` command",
            "Python 3.5 is not supported anymore.",
            "The `--wick` option is gone",
            "Stopped support for Python 3.7",
            "Remove previously deprecated code.",
            "Drop the deprecated exception with a typo",
            "Remove the possibility to dim a lamp",
            "Lamp 5.6.0 drops support for Python 3.8",
            "Remove deprecated WICK, use oil_level instead",
            "Remove colour from SoftWick",
            "The `soot` plugin, deprecated since 1.2, is removed",
            "We don't support whale oil any more",
            "Declare support for Python 3.11 and drop support for Python 3.6",
            "Some methods have been renamed or removed",
            "The `WickTooShort` exception has also been removed",
            "Expose more knobs and remove `with_size_limit`",
            "Add a new tank. The old `tank_size` setting is removed.",
        ],
    );
}

#[test]
fn a_removal_needs_neither_a_helper_nor_the_first_place() {
    assert_flags(
        "removal",
        &[
            "`Wick` and `Soot` types removed. Use a string.",
            "`Lamp.dim()` removed in favor of `Lamp.fade()`",
            "Support for tanks older than 3.1 removed.",
            "[CHANGE] Lantern has dropped support for whale oil",
            "Drops the old logging interface and uses the system's instead",
            "[API] Remove AddWick on Windows, use Add.",
            "Delete the `SoftWick` class",
            "Removed the soot option and its handling",
            "Dropped features|The `soot` option",
        ],
    );
    assert_flags("deprecation", &["Fix/Deprecate Lamp::OIL", "`glow()` deprecated", "Planned removals|Whale oil"]);
}

#[test]
fn a_heading_may_name_its_removal_after_a_label_or_a_subject() {
    assert_flags("breaking removal", &["BC BREAK: removed Lamp methods.|`dim()`,"]);
    assert_flags("removal", &["Lamp::Wick.old_xxx readers have been removed|`old_size` is now `size`"]);
    assert_flags("removal", &["Support for old fuels was removed|Whale oil"]);
    assert_flags("removal", &["Pump: deprecated types and traits are removed.|`Soot`"]);
    assert_flags("deprecation", &["Pump: deprecated options|`soot`", "Deprecations: removal in 3.0|`soot`"]);
    assert_flags("deprecation", &["Planned: removal of old fuels|Whale oil"]);
    assert_flags("", &["Fixes for removed tanks|Close the valve", "Reasons for the deprecation|It was slow"]);
}

#[test]
fn a_higher_minimum_of_the_platform_ends_support_for_the_old_one() {
    assert_flags(
        "removal",
        &[
            "This version of lantern needs Go 1.23",
            "Lantern now targets .NET 6",
            "Require Python 3.10 or later",
            "Bump the MSRV to 1.70",
            "The minimum supported Ruby version is now 3.1",
            "Swift 5.9 is now required",
        ],
    );
    assert_flags(
        "",
        &[
            "Lower the minimum Python version to 3.8",
            "The MSRV goes down to 1.60",
            "The minimum Go version is back at 1.20",
            "Downgrade the MSRV to 1.60",
            "Add a dimmer (requires Java 17)",
            "Require libsoot 2.0",
            "Raise the minimum wick length to 12",
            "Bump the minimum Python for the docs to 3.11",
            "The next release will require Go 1.24",
        ],
    );
}

#[test]
fn what_a_program_deletes_and_what_only_developers_used_is_no_removal() {
    assert_flags(
        "",
        &[
            "[Fix] pump: deleting watched directory",
            "Fixed double logging of INSERT and DELETE commands",
            "Remove `Soot::Deep` as a test dependency",
            "Remove the lamp module from the GitHub Actions config",
            "Remove the AppVeyor configuration",
            "Delete Lantern.config",
            "AppVeyor: drop the init hook, add a script",
            "Remove blank lines between a class and its docstring",
            "Fix the default. The attribute remains deprecated.",
            "Remove an unecessary switch case",
            "The `oil` field is now emptied instead of being deleted",
            "`trim()` now returns the number of options removed",
            "Why is the timer deprecated?|It races with the logger",
        ],
    );
}

#[test]
fn a_label_in_capitals_needs_no_colon() {
    assert_flags("breaking removal", &["BACKWARDS INCOMPATIBLE Removed the `dim()` method", "BREAKING Drop Node 12"]);
}

#[test]
fn a_deprecation_is_found_under_any_section() {
    assert_flags(
        "deprecation",
        &[
            "Deprecate `Lamp.dim()` in favor of `Lamp.fade()`",
            "Feature|Add `--source`. The `--wick` flag is now deprecated.",
            "Other|The `soot` option will be removed in 3.0",
            "Mark `glow()` as deprecated",
            "We are planning to drop support for Python 3.8 in the next release",
            "Add `shine()` in place of `glow()`, which will be deprecated",
            "Deprecated the Wick namespace and merged its modules into Lamp, this will make them easier to find",
            "Deprecations|The `soot` option",
        ],
    );
}

#[test]
fn other_ecosystems_have_other_words_for_a_warning() {
    assert_flags("deprecation", &["Obsoleted the Lamp.Wick setter.", "Lamp.Dim() has been marked [Obsolete]."]);
    assert_flags(
        "breaking",
        &[
            "BC Warning: lamps need a key",
            "Hard Break: the wick API is new",
            "Compatibility Breaking Changes: see below",
        ],
    );
    assert_flags(
        "removal",
        &[
            "Node.js 18 is the minimum supported version",
            "Build now depends on Rust 1.89",
            "6.0 is a major release that drops support for Python 2",
        ],
    );
    assert_flags(
        "",
        &["Require oil for Python < 3.11", "perf: remove argument reassignment", "Remove codeclimate integration"],
    );
    assert_flags("breaking", &["This change may cause backward compatibility issues."]);
    assert_flags(
        "",
        &["Switch to util-deprecate", "Removed the compatibility table", "Fix a backward compatibility issue"],
    );
    assert_flags("", &["Tests: the old call is deprecated on BSD", "Line break: keep it in tables"]);
}

#[test]
fn a_warning_may_be_the_subject_or_an_afterthought() {
    assert_flags(
        "breaking",
        &[
            "This breaking change requires a new wick",
            "This was a breaking change in the public API",
            "Seal `Lamp`, so technically a breaking change",
        ],
    );
    assert_flags(
        "removal",
        &["Now incompatible with Wick < 4.4", "Lamp now supports only maintained releases of Wick"],
    );
    assert_flags("", &["This was a breaking change in Wick 3.5", "Add support for deprecating parameters"]);
}

#[test]
fn false_friends_of_both_raise_nothing() {
    assert_flags(
        "",
        &[
            "Fix a crash when the deprecated `--wick` flag is set",
            "Un-deprecate `Lamp.dim()`",
            "Fix the error for a wick that is not supported anymore",
            "We do not plan to drop support for oil",
            "Dropped PyPy 3.9 from the test matrix",
            "Remove Python 2 era boilerplate",
            "Remove redundant flags",
            "Reload the list when files are added or removed",
            "`Lamp.dim()` is no longer deprecated",
            "Remove the dependency on libsoot",
            "Remove a race in the lamp cache",
            "Remove an unused import",
            "Remove the `box_pointers` lint",
            "Removed|Remove an unused lint",
            "Remove .travis.yml",
            "A drop-in replacement for the `soot` option",
            "refactor: remove the `trim_wick` function",
            "Read the level ourselves since libsoot is deprecating its gauge",
            "Add a command to remove old tanks",
            "Tanks are now removed when their lamp is deleted",
            "Fix deprecation warnings on Python 3.12",
        ],
    );
}

#[test]
fn a_break_is_known_however_it_is_declared() {
    assert_flags(
        "breaking",
        &[
            "(Breaking) `glow()` takes a colour",
            "(SEMVER-MAJOR) lamp: check the colour",
            "[BC BREAK] `glow()` takes a colour",
            "Break: `glow()` takes a colour",
            "ACTION_REQUIRED: set a colour for each lamp",
            "`glow()` takes a colour, which is backwards incompatible",
            "`glow()` takes a colour. This is a breaking change.",
            "Add a dimmer. Requires the breaking change of adding a field to `Lamp`.",
            "feat!: take a colour",
            "The change to wicks could break existing code.",
            "The new tank isn’t backwards compatible",
            "POTENTIALLY INCOMPATIBLE: wicks are now metric",
            "Wicks are metric. This might break your scripts.",
            "Update your files to v2 before upgrading to 1.3.",
            "Breaking Changes|`glow()` takes a colour",
            "Feature / BC break: `glow()` takes a colour",
            "API break: `glow()` takes a colour",
            "potential incompatibility wicks are metric",
            "Wicks are metric, which might constitute a breaking change for some",
            "Don't trim the wick [breaking change]",
            "Introduced a breaking change to the wick's size",
        ],
    );
}

#[test]
fn a_break_is_neither_inferred_nor_found_in_its_denial_or_repair() {
    assert_flags(
        "",
        &[
            "Rename `glow()` to `shine()`",
            "`glow()` takes a colour. This is not a breaking change.",
            "Non-breaking Changes|`glow()` takes a colour",
            "The default is now amber; no action required",
            "Add a dimmer, which requires no breaking changes",
            "Fix an accidental breaking change in 2.1",
            "Fix line breaking in labels",
            "We must decide whether this is a breaking change",
            "BREAKING CHANGE: none",
            "Fix a bug where long labels might break the page",
            "Check the headers before upgrading the connection",
            "Break long labels at a space",
            "Line break: keep it in labels",
            "Use the new pump, and this doesn't seem to be a breaking change",
            "The format is a draft, but unlikely to change in any way that breaks compatibility",
            "Fix the type of `glow()`. The change of its type introduced a BC break.",
            "You may want to wait a month before upgrading",
        ],
    );
}

#[test]
fn the_title_of_a_bug_report_tells_what_the_fault_breaks() {
    for (text, expected) in [
        ("The wick cache may break builds", ""),
        ("Binary incompatible change in 1.2 makes plugins fail", ""),
        ("The new pump is backward incompatible with old tanks", ""),
        ("New pump is binary-incompatible with old tanks", ""),
        ("Incompatible change: wicks are metric", "breaking"),
        ("BREAKING Wicks are metric", "breaking"),
        ("Wicks are now metric, which may break scripts", "breaking"),
        ("Change wicks to metric, which may break scripts", "breaking"),
        ("Wicks are too short. The fix may break scripts.", "breaking"),
    ] {
        let mut entry = Entry { text: text.to_owned(), ticket: Some("LAMP-1".to_owned()), ..Entry::default() };
        classify(&mut entry);
        assert_eq!(flags(&entry), expected, "{text}");
    }
    assert_flags("", &["Bug Fixes|A long label may break the page", "Bug Fixes|Plugins may break"]);
    assert_flags("breaking", &["Bug Fixes|Labels are cut, and this may break tests"]);
}

#[test]
fn a_vulnerability_is_found_and_a_feature_about_security_is_none() {
    assert_flags("security", &["Bug Fixes|Fix a vulnerability in the keeper's login", "Security|Hide the token"]);
    assert_flags("security", &["Fix a DoS attack on the parser", "Stop a crafted file from running arbitrary code"]);
    assert_flags("security", &["Fix an RCE in the loader", "Fix an open redirect after the login"]);
    assert_flags("security", &["Mask the token to prevent replay attacks", "Security hardening|Cap the length"]);
    assert_flags("security", &["Make the loader safer by disabling its hooks", "Reject a malicious path"]);
    assert_flags("security", &["Unpack archives without path traversal", "Do not allow XSS in labels"]);
    assert_flags("security", &["Large headers were copied twice, potentially enabling DoS attacks"]);
    assert_flags(
        "",
        &[
            "Feature|Add a security context to each lamp",
            "Improve vulnerability parsing",
            "Add a list of CPU vulnerabilities",
            "The old pump will only receive security updates",
            "Read DOS line endings",
            "Escape labels, though this is not an XSS",
            "Make the bounds check safer",
            "Update the changelog for the XSS fix",
            "docs/security: mend a link",
        ],
    );
}

#[test]
fn prose_that_tells_of_a_remedy_is_no_mere_warning() {
    for (text, expected) in [
        ("The `token` middleware has been removed because of a vulnerability.", false),
        ("This release adds guards against a vulnerability in the runtime.", false),
        ("Security: earlier releases were vulnerable to a race.", false),
        ("The pump has a vulnerability, which a later release will fix.", true),
    ] {
        let mut entry = Entry { text: text.replace('`', ""), raw: text.to_owned(), is_prose: true, ..Entry::default() };
        classify(&mut entry);
        assert_eq!((entry.is_security, entry.is_warning), (true, expected), "{text}");
    }
}

/// A text may start with its section and `|`. That of a commit's title is `git`.
#[track_caller]
fn assert_kinds(cases: &[(Kind, &str)]) {
    let found = |text: &str| match text.split_once('|').unwrap_or(("", text)) {
        ("git", title) => {
            let mut entry = Entry { text: title.to_owned(), origin: Origin::Commits, ..Entry::default() };
            classify(&mut entry);
            entry.kind
        }
        (section, text) => classified(section, text).kind,
    };
    let wrong: Vec<_> = cases.iter().map(|&(kind, text)| (text, kind, found(text))).filter(|it| it.1 != it.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_tag_says_more_than_a_broad_heading_and_less_than_a_narrow_one() {
    assert_kinds(&[
        (Kind::Docs, "Fixed issues|DOC: Fix a link"),
        (Kind::Dependency, "Fixed issues|DEP: Bump libsoot from 1.0 to 1.1"),
        (Kind::Deprecation, "DEP: Deprecate the horn"),
        (Kind::Feature, "Fixed issues|Enhancement: Names should be initialized"),
        (Kind::Api, "Fixed issues|API: Add `glow()`"),
        (Kind::Fix, "Fixed issues|build: fix linking on BSD"),
        (Kind::Fix, "api: fix a crash"),
        (Kind::Fix, "Changed|Fix a crash"),
        (Kind::Docs, "Documentation|fix: a link"),
        (Kind::Test, "fix(tests): wait for the pump"),
        (Kind::Fix, "Bugs fixed in 2.0|Long labels"),
        (Kind::Feature, "New lamps|Paraffin"),
        (Kind::Other, "New Inference|Paraffin"),
    ]);
}

#[test]
fn work_on_docs_tests_and_tooling_is_no_fix_and_no_feature() {
    assert_kinds(&[
        (Kind::Docs, "Fix a typo"),
        (Kind::Docs, "git|Fix the link in README.md"),
        (Kind::Docs, "git|CHANGELOG: add the crash"),
        (Kind::Test, "Add tests for the pump"),
        (Kind::Test, "git|Fix a race in the tests"),
        (Kind::Cleanup, "git|Fix Windows CI"),
        (Kind::Fix, "Fix a crash and add tests"),
        (Kind::Fix, "git|Update the tests and fix the crash"),
        (Kind::Fix, "git|Fix the pump [ci skip]"),
        (Kind::Fix, "Fix test discovery"),
        (Kind::Fix, "Fix trailing comments"),
        (Kind::Feature, "Add support for doctests"),
        (Kind::Removal, "git|Remove the deprecated comment methods"),
    ]);
}

#[test]
fn other_words_suggest_a_kind() {
    assert_kinds(&[
        (Kind::Dependency, "git|chore: Bump actions/cache from 5 to 6"),
        (Kind::Dependency, "git|Update actions/cache digest to c2fa09f"),
        (Kind::Cleanup, "git|chore: update the editor's settings"),
        (Kind::Docs, "Fixed issues|(DOC) Say when the wick is lit"),
        (Kind::Feature, "A new method, `glow`, lights the lamp"),
        (Kind::Dependency, "[Dev Deps] add a missing peer"),
        (Kind::Docs, "[readme] fix the badge's address"),
        (Kind::Feature, "git|Fixes #12 -- support tall wicks"),
        (Kind::Removal, "Dropped support for Oil 3, as its bug cannot be fixed"),
        (Kind::Cleanup, "Contributor-facing changes|Fixed the nightly job"),
        (Kind::Fix, "Ensure that the valve closes"),
        (Kind::Change, "git|Update the bug report template"),
        (Kind::Fix, "The gauge showed the wrong level"),
        (Kind::Fix, "Simplify the lock to avoid a deadlock"),
        (Kind::Cleanup, "Simplify the lock"),
        (Kind::Cleanup, "git|Remove an unused loop"),
        (Kind::Change, "Remove the limit on labels"),
        (Kind::Removal, "Removed the second horn"),
        (Kind::Change, "git|Remove the second horn"),
        (Kind::Performance, "Labels are drawn faster"),
        (Kind::Feature, "A dimmer has been added"),
        (Kind::Other, "clean_up takes a path"),
    ]);
}

#[test]
fn a_space_before_a_tags_colon_is_no_part_of_it() {
    assert_eq!(classified("", "[doc] src/wick.rs : say how to trim it").component.as_deref(), Some("src/wick.rs"));
}

#[test]
fn markup_is_no_component() {
    let texts = [":boom: Take a colour", "[!NOTE] Wicks are metric", ":tada: pump: add a gauge"];
    assert_eq!(texts.map(|text| classified("", text).component), [None, None, Some("pump".to_owned())]);
}

#[test]
fn support_that_ends_is_no_feature() {
    let texts = ["Support for oil was removed", "Support for oil is deprecated", "Support for gas"];
    assert_eq!(texts.map(|text| classified("", text).kind), [Kind::Removal, Kind::Deprecation, Kind::Feature]);
}

#[test]
fn a_flag_leaves_the_kind_as_it_is() {
    let entry = classified("Feature", "Add `--source`. The `--wick` flag is now deprecated.");
    assert_eq!((entry.kind, entry.is_deprecation), (Kind::Feature, true));
}

#[test]
fn a_commits_title_warns_only_of_what_looks_public() {
    for (text, expected) in [
        ("Remove SoftWick", "removal"),
        ("Rework the lamp\nfeat: require Ruby 3.2+", "removal"),
        ("Add a horn\nRequires Ruby 3.2", ""),
        ("Drop trim_wick from the public API", "removal"),
        ("Remove trim_wick", ""),
        ("Remove `#![allow(deprecated)]`", ""),
        ("The top-level Makefile has been removed", ""),
        ("Remove the old test classes", ""),
        ("Remove _trim_wick()", ""),
        ("Remove LampTests", ""),
        ("Remove --wick from build.yml", ""),
        ("Use a newer image, 20.04 is deprecated", ""),
        ("Remove SoftWick, which is not used", ""),
        ("Remove SoftWick, no longer needed", ""),
        ("Removed Lamp.Default so that the tank's own lamp is used", "removal"),
        ("Fixed the gauge. Removed the untyped ReadLevel methods because they shouldn't be needed.", "removal"),
        ("Breaking pumps into parts", ""),
        ("Mark SoftWick deprecated", "deprecation"),
        ("[major] Take a colour", "breaking"),
    ] {
        let mut entry = Entry { text: text.to_owned(), origin: Origin::Commits, ..Entry::default() };
        classify(&mut entry);
        assert_eq!(flags(&entry), expected, "{text}");
    }
}

#[test]
fn each_fact_has_a_reason_that_quotes_its_words() {
    let reasons = classified("Breaking changes", "Remove the `--wick` flag").reasons.0;
    let quoted: Vec<_> = reasons.iter().map(|reason| (reason.fact, reason.evidence.as_str())).collect();
    assert_eq!(
        quoted,
        [(Fact::Kind, "Remove"), (Fact::Breaking, "Breaking changes"), (Fact::Removal, "Remove the --wick flag")]
    );
}

const WORDS: &[&str] = &[
    "Remove", "removed", "is", "not", "no longer", "deprecated", "the", "`--wick`", "flag", "breaking change", "Fix",
    "will be", "support for", "when", "and", "vulnerability", ".", ",", ":", "(", "é", "\n", "💥", "!:", "un-", "-",
    "`",
];

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_second_call_changes_nothing_and_a_closing_sentence_adds_its_flag(
        words in prop::collection::vec(prop::sample::select(WORDS), 1..14),
    ) {
        let text = words.join(" ");
        let mut entry = classified("", &text);
        let first = (flags(&entry), entry.kind, entry.is_warning);
        classify(&mut entry);
        prop_assert_eq!((flags(&entry), entry.kind, entry.is_warning), first);
        let text = format!("{text}.\nThe `soot` option is now deprecated.");
        prop_assert!(classified("", &text).is_deprecation);
    }
}
