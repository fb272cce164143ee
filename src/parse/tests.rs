use proptest::prelude::*;

use super::*;
use crate::fuzzing::{self, seeded};

#[test]
fn dates_are_read_in_words_and_numbers() {
    for written in [
        "2031-03-05", "2031/3/5", "2031.03.05", "20310305", "March 5th, 2031", "5 Mar. 2031", "5th of March, 2031",
        "05-MAR-2031", "Wed Mar  5 12:00:00 IST 2031", "2031-03-05T23:59:00-08:00", "5. März 2031", "5 Mar 31",
        "05-Mar-31", "March 5th, '31", "5 de marzo de 2031", "5 марта 2031", "2031 年 3 月 5 日",
    ] {
        let title = parse_title(&format!("1.2.0 ({written})")).unwrap();
        assert_eq!(
            (title.version.text.as_str(), title.date.unwrap().date),
            ("1.2.0", WrittenDate::Exact("2031-03-05".parse().unwrap())),
            "{written}"
        );
    }
    for written in ["2031-02-30", "June 2031", "2031-06", "31/31/2031"] {
        assert_eq!(find_date(written).unwrap().date, WrittenDate::Unreadable, "{written}");
    }
}

#[test]
fn day_and_month_are_settled_by_other_dates_or_not_at_all() {
    let settle = |others: &[&str]| {
        let order = DayMonthOrder::of(others.iter().map(|other| find_date(other).unwrap().date));
        order.settle(find_date("02/01/2031").unwrap().date).ok().map(|date| date.to_string())
    };
    assert_eq!(settle(&["25/03/2031"]).unwrap(), "2031-01-02");
    assert_eq!(settle(&["03/25/2031"]).unwrap(), "2031-02-01");
    assert_eq!([settle(&[]), settle(&["2031-03-25"]), settle(&["25/03/2031", "03/25/2031"])], [None, None, None]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let refusal = |body: String| parse(&format!("## 1.0.0\n{body}"), &Options::default()).unwrap_err().to_string();
    assert_eq!(refusal("x".repeat((8 << 20) + 1)), "line 2: this line is longer than the limit of 8 MiB");
    assert!(refusal("x\n".repeat(1_000_000)).starts_with("longer than the limit of 1000000 lines"));
    assert!(refusal("*a ".repeat(2_000_001)).contains("limit of 2000000 markup signs"));
    assert_eq!(refusal("- ".repeat(101) + "x"), "line 2: list nesting is deeper than the limit of 100 levels");
}

#[test]
fn a_list_in_html_gives_its_items() {
    let text =
        "## 1.1\n<ul>\n<li>Mend the lamp</li>\n    <li>Oil the horn</li>\n</ul>\n## 1.0\n<p>Light it</p>\n## 0.9\n";
    let releases = parse(text, &Options::default()).unwrap().documents.remove(0).releases;
    let texts =
        |release: &Release| release.entries.iter().map(|entry| entry.text.clone()).collect::<Vec<_>>().join("; ");
    assert_eq!(releases.iter().map(texts).collect::<Vec<_>>(), ["Mend the lamp; Oil the horn", "Light it", ""]);

    let example = parse("## 1.0\n- Allow this:\n  ```\n  <ul>\n  <li>Oil</li>\n  ```\n", &Options::default()).unwrap();
    assert_eq!(texts(&example.documents[0].releases[0]), "Allow this:\n<ul>\n<li>Oil</li>");
}

#[test]
fn only_closed_bugs_are_a_debian_entrys_own() {
    let text = "demo (1.0-1) unstable; urgency=low\n\n  * Mend the help: 12 options. LP: #3. Closes: #1,\n    bug#2\n";
    let entry = parse(text, &Options::default()).unwrap().documents.remove(0).releases.remove(0).entries.remove(0);
    let own: Vec<String> = entry.refs.iter().filter(|found| found.is_own).map(|found| found.label()).collect();
    assert_eq!(own, ["#1", "#2", "launchpad#3"]);
}

/// Each release as `version: entry; entry`.
fn notes_in(file_name: &str, text: &str) -> Vec<String> {
    let releases = parse(text, &Options { file_name, ..Options::default() }).unwrap().documents.remove(0).releases;
    let texts = |release: &Release| Vec::from_iter(release.entries.iter().map(|it| it.text.as_str())).join("; ");
    releases.iter().map(|release| format!("{}: {}", release.version.text, texts(release))).collect()
}

#[test]
fn a_role_in_markdown_starts_a_word_and_touches_its_code() {
    for (written, text) in [
        ("{a}[`éééé`](http://x.org/a)", "{a}éééé"),
        ("{a}![`éééé`](http://x.org/a)", "{a}"),
        ("{a} **`éééé`**", "{a} éééé"),
        ("/users/{id}`x`", "/users/{id}x"),
        ("{}`x`", "{}x"),
        ("{func}`~dim`/{func}`glow`", "dim/glow"),
        ("[{class}`Lamp`](http://x.org/a)", "Lamp"),
    ] {
        assert_eq!(notes_in("NEWS.md", &format!("## 1.0\n- Fix {written} here\n")), [format!("1.0: Fix {text} here")]);
    }
}

#[test]
fn prose_that_stands_under_release_after_release_is_no_entry() {
    let notes = |versions: &[&str], prose: &str| {
        let text = String::from_iter(versions.iter().map(|version| format!("## {version}\n- Oil it\n\n{prose}\n\n")));
        notes_in("NEWS.md", &text).remove(0)
    };
    let (three, needs) = (["1.3", "1.2", "1.1"], "Lamp 1.0 requires Wick 5 or above.");
    assert_eq!(notes(&three, needs), "1.3: Oil it");
    assert_eq!(notes(&["1.3", "1.2"], needs), format!("1.3: Oil it; {needs}"));
    assert_eq!(notes(&["1.3", "1.3-rc2", "1.3-rc1"], needs), format!("1.3: Oil it; {needs}"));
    assert_eq!(notes(&["1.0", "1.1", "1.2"], needs), format!("1.0: Oil it; {needs}"));
    for backport in ["Fixed a leak in the pump.", "The pump is open to CVE-2031-1000 no longer."] {
        assert_eq!(notes(&three, backport), format!("1.3: Oil it; {backport}"));
    }
}

#[test]
fn a_sentence_stays_with_the_one_that_it_goes_on_from() {
    let wrapped = "The class Wick has been deprecated.\nUse the methods of the class with the same name in the package of\n\
                   Lamps instead.";
    assert_eq!(
        notes_in("NEWS.txt", &format!("1.0\n===\n\n{wrapped}\n")),
        [format!("1.0: {}", wrapped.replace('\n', " "))]
    );

    let opening = "This release reworks the lens.\nIt does so in a way that is backwards compatible.";
    assert_eq!(
        notes_in("NEWS.rst", &format!("1.0\n===\n\n{opening}\n\n* Oil the big horn\n")),
        [format!("1.0: {opening}; Oil the big horn")]
    );
}

#[test]
fn a_list_of_thanks_is_no_list_of_changes() {
    let text = "## 1.0.1\nThis release makes the lamp fit old towers\n### Thanks\n- @dev-a for the new screws\n";
    assert_eq!(notes_in("NEWS.md", text), ["1.0.1: This release makes the lamp fit old towers"]);
}

/// Pieces of every markup, so that random text gets far into the readers.
const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\n  ",
    "\r",
    " ",
    " ",
    "\t",
    "- ",
    "* ",
    "## ",
    "== ",
    "\n===\n",
    "1.2.0",
    "v2",
    "2031-03-05",
    "5/3/31",
    "May",
    "(",
    ")",
    "[",
    "]",
    "`",
    "``",
    "```",
    "**",
    "_",
    "#12",
    "@dev-a",
    ", ",
    ": ",
    "::",
    ".",
    "by ",
    "Thanks ",
    "Dev Alpha",
    "é",
    "修复",
    "[SIG Node]",
    "](https://github.com/o/r/pull/1)",
    "<",
    ">",
    "<!--",
    "|",
    "|a|b|\n|-|-|\n",
    "![",
    "> ",
    ":pr:`3`",
    "{a}",
    "{pr}`3`",
    "`éééé`",
    "[`éééé`](http://x.org/a)",
    "{a}![`éééé`](http://x.org/a)",
    "CVE-2031-1000",
    "KT-1",
    "Fixed",
    "demo (1.0-1) unstable; urgency=low",
    "\n -- A <a@b>  Mon, 3 Feb 2031",
    "Closes: #1",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_is_read_with_every_line_inside_it(reader in any::<u8>(), pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40)) {
        fuzzing::readers(&[&[reader], pieces.concat().as_bytes()].concat());
        fuzzing::date(&pieces.concat());
    }
}

#[test]
fn a_title_is_read_whole_wherever_it_stands() {
    let text = "### 3.0.0 Release Candidate 1 (March 2031)\n- a\n### 2.5.0 (prerelease)\n- b\n\
                ### 2.1.0\nRelease date: 2030-09-13, UNPUBLISHED\n- c\n2.0.1 / 2030-01-18\n- d\n\
                ### Changes from 1.x series to 2.0\n- e\n";
    let parsed = parse(text, &Options { file_name: "CHANGES.md", ..Options::default() }).unwrap();
    let facts = |it: &Release| (it.version.text.clone(), it.version.is_prerelease(), it.is_yanked, it.entries.len());
    let expected = [
        ("3.0.0-Release-Candidate-1", true, false),
        ("2.5.0", true, false),
        ("2.1.0", false, true),
        ("2.0.1", false, false),
        ("2.0", false, false),
    ];
    let expected = expected.map(|(text, is_prerelease, is_yanked)| (text.to_owned(), is_prerelease, is_yanked, 1));
    assert_eq!(Vec::from_iter(parsed.documents[0].releases.iter().map(facts)), expected);
}

#[test]
fn short_titles_are_entries_and_conditions_and_thanks_are_none() {
    let text = "## 2.0.0\n### Changed\n#### Require Oil 3\n#### Drop CLI\nIt was little used.\n\
                ## 1.1.0\nA leak could occur when:\n1. The tank is full.\n2. The valve is open.\n\
                ## 1.0.0\n- Add a lamp\n- Thanks to our contributors: @dev-a, @dev-b\n- Under development.\n";
    let releases = parse(text, &Options::default()).unwrap().documents.remove(0).releases;
    let openings = |it: &Release| it.entries.iter().map(|it| it.text.lines().next().unwrap().to_owned()).collect();
    let expected: [&[&str]; 3] = [&["Require Oil 3", "Drop CLI"], &["A leak could occur when:"], &["Add a lamp"]];
    assert_eq!(releases.iter().map(openings).collect::<Vec<Vec<_>>>(), expected);
    assert_eq!(releases[2].contributors, ["dev-a", "dev-b"]);
}

#[test]
fn a_release_ends_at_a_torn_title_and_at_a_list_of_old_versions() {
    let text = "## 1.2.0\n\nTo see all commits, [click here](https://example.org/log).\n\n## 1.1.0\n\n- Add a horn\n\n  \
                1.0.0\n\n---\n\n- Add a lamp\n\n## Old versions\n\n- Version 0.9: long ago\n";
    let releases = parse(text, &Options::default()).unwrap().documents.remove(0).releases;
    let texts = releases.iter().map(|it| Vec::from_iter(it.entries.iter().map(|entry| entry.text.as_str())).concat());
    assert_eq!(Vec::from_iter(texts), ["", "Add a horn", "Add a lamp"]);
}

#[test]
fn a_list_may_have_a_bullet_for_each_release() {
    let text = "- 1.2.0: Add a horn that sounds at night, when the fog is thick.\n- 1.1.0:\n  Trim the wick.\n\
                - 1.0: First release, with a lamp\n  and a tank.\n";
    let releases = parse(text, &Options::default()).unwrap().documents.remove(0).releases;
    let found = releases.iter().map(|it| format!("{} {}", it.version.text, it.entries[0].text));
    let expected = [
        "1.2.0 Add a horn that sounds at night, when the fog is thick.",
        "1.1.0 Trim the wick.",
        "1.0 First release, with a lamp and a tank.",
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn an_abbreviation_is_a_label_and_no_sentence() {
    let parsed = parse("## 1.0.0\n* Misc.\n  * Oil the hinge\n  * Paint the door\n", &Options::default()).unwrap();
    assert_eq!(parsed.documents[0].releases[0].entries.len(), 2);
}

#[test]
fn bulleted_releases_need_no_dates_where_no_heading_has_a_version() {
    let list =
        "* [1.1.0](https://example.org/1.1.0)\n  * Add a horn\n* [1.0.0](https://example.org/1.0.0)\n  * Add a lamp\n";
    let versions = |text: &str| {
        let parsed = parse(text, &Options { file_name: "ChangeLog.md", ..Options::default() }).unwrap();
        Vec::from_iter(parsed.documents[0].releases.iter().map(|it| it.version.text.clone()))
    };
    assert_eq!(versions(list), ["1.1.0", "1.0.0"]);
    assert_eq!(versions(&format!("## 3.0.0\n{list}## 2.0.0\n- Add a bell\n")), ["3.0.0", "2.0.0"]);
}

#[test]
fn a_bold_line_above_a_list_is_its_label() {
    let text = "## 1.0.0\n[Full Changelog](https://example.org/compare/a...b)\n**Closed issues**\n\
                - It is dark [#4](https://github.com/acme/lamp/issues/4)\n\n**Added**\n- A lamp\n";
    assert_eq!(parse(text, &Options::default()).unwrap().documents[0].releases[0].entries.len(), 1);
}
