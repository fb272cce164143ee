use super::*;
use crate::parse::Format;
use crate::parse::outline::{self, Titles};
use crate::parse::version_text::version_in_name;

/// The versions that a Markdown text gives, then its warnings.
fn found(file_name: &str, text: &str) -> Vec<String> {
    let blocks = outline::read(text, Format::Markdown, Titles::Usual).unwrap().blocks;
    let headings = Headings::by_convention(&blocks, version_in_name(file_name).map(|named| named.version).as_ref());
    let versions = headings.titles().map(|title| title.version.text.clone());
    versions.chain(headings.doubts.iter().map(|(_, message)| message.clone())).collect()
}

#[test]
fn titles_give_their_version() {
    for (text, version) in [
        ("core@0.2.0", "0.2.0"),
        ("R6 2.5.1", "2.5.1"),
        ("Demo 7.2 RC 3", "7.2-RC-3"),
        ("Changes between 1.0 and 1.1", "1.1"),
        ("5.6.13-5.6.15", "5.6.15"),
        ("2.4.2. / 2031-07-06", "2.4.2"),
        ("CHANGES WITH 252:", "252"),
        ("Release 2031a", "2031a"),
        ("43.beta.1", "43.beta.1"),
        ("1!2.0", "1!2.0"),
        ("Demo notes/1.2.3.txt", "1.2.3"),
        ("2031.03.06, Version 1.5.1", "1.5.1"),
        ("What's new in 3.6.0 release candidate 1?", "3.6.0-release-candidate-1"),
        ("Latest Changes", "Unreleased"),
    ] {
        assert_eq!(title::parse(text).unwrap().version.text, version);
    }
    for text in [
        "Changelog since v1.2.0", "Upgrading to 2.0", "1. Introduction", "3 new commands", "Changelog 1.0.X",
        "configure.in | 4",
    ] {
        assert!(title::parse(text).is_none(), "{text}");
    }
}

#[test]
fn a_files_name_gives_its_version_without_words_or_extensions() {
    let version = |name| version_in_name(name).map(|named| named.version.text).unwrap_or_default();
    for (name, expected) in [
        ("2.3.1-changelog.rst", "2.3.1"),
        ("v2.0.0-beta.2.en.md", "2.0.0-beta.2"),
        ("ReleaseNotes4.12.md", "4.12"),
        ("lamp2-1.0rc1-notes.txt.gz", "1.0rc1"),
        ("7_1_release_notes.md", "7.1"),
        ("1.2.0-2031-03-05.md", "1.2.0"),
        ("CHANGELOG-1.2.x.md", ""),
        ("CHANGELOG-before-1.0.md", ""),
        ("news_2031_03.md", ""),
    ] {
        assert_eq!(version(name), expected, "{name}");
    }
}

#[test]
fn other_products_versions_are_sections() {
    assert_eq!(found("", "## 1.0.0 (2031-03-05)\n### Python 3.8\n- A\n### Python 3.9\n- B\n"), ["1.0.0"]);
    assert_eq!(found("1.0.0.md", "# Lamp 1.0.0\n## Go 3.7\n## Go 3.8\n## Go 3.9\n"), ["1.0.0"]);
    assert_eq!(found("1.0.0.md", "## Go 3.7\n- A\n## Go 3.8\n- B\n"), [""; 0]);
}

#[test]
fn a_date_is_the_version_only_where_nothing_else_is() {
    assert_eq!(found("", "# What's new in Lamp 1.2\n## March 5, 2031\n- A\n"), ["1.2"]);
    assert_eq!(found("1.2.md", "## March 5, 2031\n- A\n"), [""; 0]);
    assert_eq!(found("", "# Changes\n## March 5, 2031\n- A\n"), ["2031-03-05"]);
}

#[test]
fn a_refused_heading_is_reported_with_its_rules_reason() {
    let found = found("", "## 2.0\n- A\n## Horn 7.0\n- B\n## 1.0\n- C\n");
    assert_eq!(found[..2], ["2.0", "1.0"]);
    assert!(found[2].starts_with("`Horn 7.0` looks like a release") && found[2].contains("have another name"));
}

#[test]
fn pending_is_a_mark_and_no_part_of_a_sentence() {
    let is_pending = |text| title::parse(text).unwrap().status.is_pending;
    for text in ["1.0 (TBD)", "1.0 - not yet released", "Lamp 1.0 notes - UNDER DEVELOPMENT"] {
        assert!(is_pending(text), "{text}");
    }
    for text in ["1.0 - Faster in development mode", "1.0: Flush pending writes", "1.0 Unknown Release Date"] {
        assert!(!is_pending(text), "{text}");
    }
}

#[test]
fn a_sentence_with_a_version_and_a_date_starts_no_release() {
    let release = |own: &str, python: &str| {
        format!(
            "## {own} - 2031-03-04\n\nThis release drops support for Python {python}, which reached end of life on 2030-12-23.\n\n"
        )
    };
    let text = release("6.1.0", "3.6") + &release("6.0.0", "3.5") + "## 5.0.0 - 2030-01-02\n";
    assert_eq!(found("CHANGELOG.md", &text), ["6.1.0", "6.0.0", "5.0.0"]);
}

#[test]
fn a_series_title_with_a_legend_is_no_release() {
    let opening = "# Lamp 7.2 release notes\n- LOW: no hurry\n- HIGH: upgrade now\n# Lamp 7.2.1 2031-03-04\n- Fix\n";
    assert_eq!(found("NOTES.md", &format!("{opening}# Lamp 7.2.0 2031-01-02\n- Start\n")), ["7.2.1", "7.2.0"]);
    assert_eq!(found("NOTES.md", opening), ["7.2", "7.2.1"]);
}

#[test]
fn a_sentence_in_a_releases_opening_words_starts_no_other() {
    let text = "Lamp 1.2 Release Notes\n\nVersion 1.1.1: Wick 8 or later is required.\n\n- A\n\nVersion 1.1\n\n- B\n\n\
                Version 1.0\n\n- C\n";
    assert_eq!(found("NOTES.md", text), ["1.2", "1.1", "1.0"]);
}

#[test]
fn a_mistyped_version_is_reported_and_is_no_release() {
    let found = found("", "## 6.3.0 - 2031-03-05\n- A\n## 6;2.1 - 2031-03-04\n- B\n## 6.2.0 - 2031-03-03\n- C\n");
    assert_eq!(found[..2], ["6.3.0", "6.2.0"]);
    assert!(found[2].starts_with("`6;2.1") && found[2].contains("mistyped"));
}
