use proptest::prelude::*;

use crate::fuzzing::seeded;
use crate::model::{Entry, Ref};
use crate::parse::{Options, parse};

fn entries(items: &[&str]) -> Vec<Entry> {
    let list: String = items.iter().map(|item| format!("- {item}\n")).collect();
    let mut parsed = parse(&format!("## 1.0.0\n{list}"), &Options::default()).unwrap();
    parsed.documents.remove(0).releases.remove(0).entries
}

fn entry(item: &str) -> Entry {
    entries(&[item]).remove(0)
}

fn labels(entry: &Entry) -> Vec<String> {
    entry.refs.iter().map(Ref::label).collect()
}

#[test]
fn what_only_looks_like_a_person_stays_in_the_text() {
    for item in [
        "Support @scope/pkg@1.2.3 and @@iterator",
        "Mail team@example.org",
        "Handle @JvmStatic",
        "Made by @tf.function",
        "Faster thanks to SIMD",
        "Fix a crash found by Coverity",
        "Fix a crash (patch by Google)",
        "Fix a crash caused by @Retry",
        "Parse (@media) rules",
        "Keep the defaults of props spreading",
        "Pass props to Button",
        "Correct the credit line",
        "Fix the boot (Raspberry Pi)",
        "Fix a crash (NameError)",
        "Document @Retry",
        "Mend the page of --help",
        "Move it to .github",
    ] {
        let entry = entry(&format!("{item} (#5)"));
        assert_eq!((entry.text.as_str(), entry.authors.len(), entry.reporters.len()), (item, 0, 0));
    }
    for item in [
        "Support [Docker](https://github.com/docker)",
        "Honour the [@lamp-skip](https://github.com/lamp-skip) marker (#5)",
        "LAMP-7 @field-level markers are lost",
    ] {
        assert_eq!(entry(item).authors, [""; 0], "{item}");
    }
}

#[test]
fn the_label_and_the_owner_of_a_reference_are_no_people() {
    let endings = ["Pull #5", "Pulls #6, #7", "Pull Request #8", "Pull acme/wick#9", "Dev Alpha, Pull #11"];
    let items: Vec<String> = endings.repeat(3).iter().map(|ending| format!("Mend the lamp. ({ending})")).collect();
    let found = entries(&items.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(found.iter().flat_map(|entry| &entry.authors).collect::<Vec<_>>(), ["Dev Alpha"; 3]);
    assert_eq!((found[1].text.as_str(), labels(&found[1])), ("Mend the lamp.", vec!["#6".into(), "#7".into()]));
}

#[test]
fn a_credit_leaves_the_text_whole_or_not_at_all() {
    for (item, text, is_own) in [
        ("Add `peek()` (#5)", "Add peek()", true),
        ("Call peek() #5", "Call peek()", true),
        ("#5: Add a page", "Add a page", true),
        ("gh-issue-5: Add a page", "Add a page", true),
        ("Add a page. PR #5 by @dev-a.", "Add a page.", true),
        ("Add a page. Based on original PR #5 by @dev-a.", "Add a page.", true),
        ("Add a page - by @dev-a in #5", "Add a page", true),
        ("A page.\n  - Added by @dev-a in Pull Request #5.", "A page.", true),
        ("Add a page (see #5)", "Add a page", false),
        ("Add a page, see PR-5.", "Add a page", true),
        ("Add a page by Dev Alpha in #5", "Add a page", true),
        ("Add a page in PR #5 and link it", "Add a page in PR #5 and link it", true),
        ("Undo a slip introduced in PR #5", "Undo a slip introduced in PR #5", false),
        ("Undo the regression from #5", "Undo the regression from #5", false),
        ("Test the case raised in issue #5", "Test the case raised in issue #5", false),
        ("Fixes #5", "Fixes #5", true),
    ] {
        let entry = entry(item);
        assert_eq!((entry.text.as_str(), entry.refs[0].key.as_str(), entry.refs[0].is_own), (text, "5", is_own));
    }
}

#[test]
fn reporters_are_kept_apart_from_authors() {
    for (credit, authors, reporters) in [
        ("Thanks @dev-a for the report and @dev-b for the PR.", "dev-b", "dev-a"),
        ("Thanks to Dev Alpha for the fix, and to Dev Beta for finding it.", "Dev Alpha", "Dev Beta"),
        ("Thanks to Dev Alpha of Acme for reporting this.", "", "Dev Alpha"),
        ("Thanks @dev-a for the report and the patch.", "dev-a", ""),
        ("Reported by @dev-a and @dev-b.", "", "dev-a, dev-b"),
        ("Reported by `@dev-a`, with a patch from Dev Beta.", "Dev Beta", "dev-a"),
        ("Reported and fixed by Dev Alpha.", "Dev Alpha", ""),
        ("(reported by dev-a@github) (fixed by Dev Beta)", "Dev Beta", "dev-a"),
        ("Report & patch credit: Dev Alpha.", "Dev Alpha", ""),
        ("Suggested by @dev-a. (#5, @dev-a)", "dev-a", ""),
        ("Props to Dev Alpha.", "Dev Alpha", ""),
        ("Warn when it is not found by @dev-a in #5", "dev-a", ""),
        ("Fix its discovery by @dev-a", "dev-a", ""),
    ] {
        let entry = entry(&format!("Fix the pump. {credit}"));
        assert_eq!([entry.authors.join(", "), entry.reporters.join(", ")], [authors, reporters], "{credit}");
    }
}

#[test]
fn lone_words_in_brackets_are_people_only_by_habit() {
    let authors = |items: &[&str]| entries(items).iter().map(|entry| entry.authors.join(", ")).collect::<Vec<_>>();
    assert_eq!(authors(&["Add a lamp [#1, deva]", "Add a horn [devb, #2]", "Fix it [#3]"]), ["deva", "devb", ""]);
    let signed = ["Add a lamp (deva)", "Add a horn (devb)", "Fix it (deva)"];
    assert_eq!(authors(&signed), [""; 3], "nothing shows that these are people");
    assert_eq!(authors(&[&signed[..], &["Oil it (Dev Gamma)"]].concat()), ["deva", "devb", "deva", "Dev Gamma"]);
    assert_eq!(authors(&[&signed[..], &["Oil it, thanks to devb"]].concat()), ["deva", "devb", "deva", "devb"]);
    let all_signed = ["Add a lamp (Dev Alpha)", "Add a horn (Dev Beta)", "Oil it (Dev Alpha)", "Fix it (dev Gamma)"];
    assert_eq!(authors(&all_signed)[3], "dev Gamma");
    let no_people =
        ["Mend it (r6298)", "Build it (x86_64)", "Tick (NOT Itanium)", "Add fuels (LampOil, Wax and Tallow)"];
    assert_eq!(authors(&no_people), [""; 4]);
    assert_eq!(authors(&["Add a lamp (gh-1)", "Add a horn (gh-2)", "Fix it (gh-3)"]), [""; 3]);
    assert_eq!(authors(&["Add a lamp @DevA (#1)", "Add a horn @DevB (#2)"]), ["DevA", "DevB"]);
    assert_eq!(authors(&["Add a lamp (deva)", "Add a horn", "Fix it"]), [""; 3]);
    assert_eq!(
        authors(&["Trim it (wick)", "Tune it (horn)", "Wet it (wick)", "The wick, the horn, the wick"]),
        [""; 4]
    );
}

#[test]
fn a_name_is_found_beside_any_form_of_reference() {
    let signed = ["Add a lamp (1a2b3c4d Dev Alpha)", "Add a horn [Dev Beta]", "Oil it [Dev Alpha]"];
    let linked = ["Add a lamp ([Dev Alpha](https://github.com/dev-a))"; 3];
    for (habit, item, author, label) in [
        (signed, "Mend it (40550812 Dev Gamma)", "Dev Gamma", "4055081"),
        (signed, "Mend it (fdfabbed Dev Gamma)", "Dev Gamma", "fdfabbe"),
        (signed, "Mend it (Dev Gamma [1a2b3c])", "Dev Gamma", "1a2b3c"),
        (signed, "Mend it (Dev Gamma [1a2b3c4])", "Dev Gamma", "1a2b3c4"),
        (signed, "Mend it [Dev Gamma] (Issue #5)", "Dev Gamma", "#5"),
        (linked, "Mend it (Dev Gamma) #5", "Dev Gamma", "#5"),
        (linked, "Mend it\n  - Fixed by Gamma in Pull Request #5.", "Gamma", "#5"),
        (linked, "Mend it by [@dev-c](https://github.com/o/r/pull/5).", "dev-c", "o/r#5"),
    ] {
        let entry = entries(&[&habit[..], &[item]].concat()).remove(3);
        let found = (entry.text.as_str(), entry.authors.join(", "), labels(&entry).join(", "), entry.refs[0].is_own);
        assert_eq!(found, ("Mend it", author.to_owned(), label.to_owned(), true), "{item}");
    }
}

#[test]
fn each_person_and_sig_has_a_reason() {
    let entry = entry("Fix it. Thanks to Dev Alpha for the report. (#5, @dev-a) [SIG Node]");
    let reasons: Vec<_> = entry.reasons.0.iter().map(|it| [it.fact.name(), it.rule, &it.evidence].join(": ")).collect();
    assert_eq!(
        reasons,
        [
            "authors: named in closing brackets: (#5, @dev-a) [SIG Node]",
            "authors: only a reporter: thanked for a report: Dev Alpha for the report",
            "sigs: listed after the note: [SIG Node]"
        ]
    );
}

#[test]
fn a_credit_is_taken_whole() {
    for (item, refs, authors) in [
        ("issue 61/pull 62 Trim the wick", "#61 #62", ""),
        ("PR 61, 62, 63: Trim the wick", "#61 #62 #63", ""),
        ("#61 - @dev-a - Trim the wick", "#61", "dev-a"),
        ("Trim the wick (pr61)", "#61", ""),
        ("Trim the wick Fixes #61", "#61", ""),
        ("Trim the wick Pull Request #61 by devalpha", "#61", "devalpha"),
        ("Trim the wick `https://github.com/acme/lamp/pull/61`", "acme/lamp#61", ""),
        ("Issue 61. Trim the wick", "#61", ""),
        ("Trim the wick (#61 by devalpha)", "#61", "devalpha"),
        ("Trim the wick (Dev Alpha at Acme, Inc., #61)", "#61", "Dev Alpha"),
    ] {
        let entry = entry(item);
        let found = (entry.text.as_str(), labels(&entry).join(" "), entry.authors.join(" "));
        assert_eq!(found, ("Trim the wick", refs.to_owned(), authors.to_owned()), "{item}");
    }
    for item in [
        "Fix #61 by retrying",
        "Mend it (fixes #61 by force)",
        "Guard it (crash at startup, #61)",
        "Since #61, 100,000 rows fit",
    ] {
        let entry = entry(item);
        assert_eq!((labels(&entry), entry.authors.len()), (vec!["#61".to_owned()], 0), "{item}");
    }
    assert_eq!(labels(&entry("Add a hook to LampPool PR #61")), ["#61"]);
}

#[test]
fn a_note_may_open_with_two_numbers_or_thank_for_the_issue() {
    assert_eq!(entry("#12 and #13 Fix a leak").text, "Fix a leak");
    assert_eq!(entry("Fix a leak. Thanks @dev-a for closing issue #12.").authors, ["dev-a"]);
    assert_eq!(entry("#12 and #13 were reverted").text, "#12 and #13 were reverted");
    assert_eq!(entry("Fix a leak. Thanks to @dev-a for the issue and @dev-b for PR #12.").authors, ["dev-b"]);
}

#[test]
fn trackers_are_told_apart() {
    for (item, label) in [
        ("Fix it (GH 120)", "#120"),
        ("Fix it (RhBug:1900123)", "RhBug#1900123"),
        ("Fix it [RT #120]", "RT#120"),
        ("Fix it. sister#120", "sister#120"),
        ("Fix it ([#120](https://api.github.com/repos/o/r/pulls/120))", "#120"),
        ("Fix the link colour #120", "#120"),
        ("Fix it. (Wick Pull #120)", "Wick#120"),
        ("Fix it (upstream #120)", "upstream#120"),
        ("Fix it, as Debian bug #120 asks", "Debian#120"),
        ("Fix it on Debian #120", "#120"),
        ("Fix it (Original PR #120)", "#120"),
    ] {
        assert_eq!(labels(&entry(item)), [label], "{item}");
    }
    let through_the_api = entry("Fix it ([#120](https://api.github.com/repos/o/r/pulls/120))");
    assert_eq!(through_the_api.refs[0].url.as_deref(), Some("https://github.com/o/r/pull/120"));
}

#[test]
fn colours_and_standards_are_no_references() {
    for item in [
        "Use UTF-8, SHA-256, PKCS#11 and #000000",
        "Read PKCS #7 and PKCS #12",
        "The border is now #333333",
        "Change the background from #123456 to #654321",
        "Set color: #123",
        "Use the grey #999",
    ] {
        let entry = entry(item);
        assert_eq!((entry.text.as_str(), entry.refs.len()), (item, 0));
    }
}

#[test]
fn the_own_repository_is_the_one_that_entries_keep_linking() {
    let own = ["Fix [a stall](https://github.com/o/r/pull/7)", "Add a lid (https://github.com/o/r/pull/8)"];
    let other = "Follow [the new format](https://github.com/o/other/pull/9)";
    assert_eq!(
        entries(&[own[0], own[1], other]).iter().flat_map(labels).collect::<Vec<_>>(),
        ["#7", "#8", "o/other#9"]
    );
    assert_eq!(labels(&entry(other)), ["o/other#9"]);

    let moved =
        ["new", "new", "new", "old", "old"].map(|owner| format!("Fix ([#1](https://github.com/{owner}/r/pull/1))"));
    assert!(entries(&moved.each_ref().map(String::as_str)).iter().all(|entry| labels(entry) == ["#1"]));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_form_of_credit_gives_back_its_parts(
        words in prop::collection::vec(prop::sample::select(&["lamp", "Horn", "props", "v1.2", "wick()", "café", "--oil"][..]), 1..6),
        number in 1..99_999u32,
        login in "dev-[a-z0-9]{1,8}",
        form in prop::sample::select(&["TEXT (#NUMBER, @LOGIN)", "TEXT by @LOGIN in #NUMBER", "#NUMBER: TEXT (@LOGIN)", "#NUMBER Thanks @LOGIN! - TEXT", "TEXT @LOGIN #NUMBER"][..]),
    ) {
        let text = format!("Mend our {}", words.join(" "));
        let entry = entry(&form.replace("NUMBER", &number.to_string()).replace("LOGIN", &login).replace("TEXT", &text));
        prop_assert_eq!(labels(&entry), [format!("#{number}")]);
        prop_assert_eq!((entry.text, entry.authors), (text, vec![login]));
    }
}
