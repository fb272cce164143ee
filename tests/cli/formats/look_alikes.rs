//! Ordinary text that resembles a status, a date, a credit or clutter.

use crate::questions::rows;
use crate::support::Sandbox;

#[test]
fn a_status_word_counts_only_where_it_stands_apart() {
    let sandbox = Sandbox::holding(
        "## 1.4.0 - Reject revoked keys\n- A\n## 1.3.0 - Free trial mode\n- B\n## 1.2.0 (yanked due to a crash)\n- C\n\
         ## 1.1.0 - WITHDRAWN\n- D\n## 1.0.0 (trial release)\n- E\n",
    );
    assert_eq!(
        sandbox.rows("SELECT version, is_yanked, is_prerelease FROM versions ORDER BY sort_key"),
        ["1.0.0|0|1", "1.1.0|1|0", "1.2.0|1|0", "1.3.0|0|0", "1.4.0|0|0"]
    );
}

#[test]
fn a_date_that_is_spoken_of_is_not_the_release_date() {
    let sandbox = Sandbox::holding("## 1.0.0\n\nThis release is supported until 2031-06-30.\n\n- Start\n");
    assert_eq!(
        sandbox.rows("SELECT released_on, summary FROM versions"),
        ["|This release is supported until 2031-06-30."]
    );
}

#[test]
fn an_emphasized_label_is_no_signature() {
    let sandbox =
        Sandbox::holding("## 1.0.0\n\n*Parser*\n\n- Read tabs\n\n  *Dev Alpha*\n\n- *Writer*\n  - Write tabs\n");
    assert_eq!(
        sandbox.rows("SELECT component, text, authors FROM notes ORDER BY line"),
        ["Parser|Read tabs|Dev Alpha", "Writer|Write tabs|"]
    );
}

#[test]
fn a_linked_note_is_no_table_of_contents() {
    let sandbox = Sandbox::holding(
        "## 1.0.0\n- [Fix a crash](../../pull/12)\n- [Older releases](old.md)\n- [Add a page](#page)\n\
         - No changelog is written on failure\n- No changes\n",
    );
    assert_eq!(
        sandbox.rows("SELECT text FROM notes ORDER BY line"),
        ["Fix a crash", "No changelog is written on failure"]
    );
}

#[test]
fn a_link_within_a_sentence_does_not_name_the_own_repository() {
    let sandbox = Sandbox::holding(
        "## 1.0.0\n- Work around [#77](https://github.com/other/lib/issues/77) when reading\n- Add a page (#5)\n",
    );
    assert_eq!(sandbox.rows("SELECT refs, url FROM notes ORDER BY line"), ["other/lib#77|", "#5|"]);
}

#[test]
fn fixed_incompatibilities_are_not_breaking() {
    let sandbox = Sandbox::holding("## 1.0.0\n### Fixed incompatibilities\n- Tabs\n### Incompatibilities\n- Spaces\n");
    assert_eq!(sandbox.rows("SELECT text FROM notes WHERE is_breaking"), ["Spaces"]);
}

#[test]
fn notes_that_differ_in_an_operator_are_no_repeats() {
    let sandbox = Sandbox::holding("## 1.0.0\n- Read C++\n- Read C#\n- Read C\n- Add `<=`\n- Add `>=`\n- Add >=.\n");
    assert_eq!(rows(&sandbox, "query release --version 1.0.0", "text").len(), 5);
}

#[test]
fn a_repeated_note_is_breaking_if_either_copy_is() {
    let sandbox = Sandbox::holding(
        "## 2.0.0\n### Breaking changes\n- The old flag is gone\n### Removed\n- The old flag is gone\n## 1.0.0\n- Start\n",
    );
    assert_eq!(
        rows(&sandbox, "query action-required --from 1.0.0 --to 2.0.0", "kind text"),
        ["removal|The old flag is gone"]
    );
}

#[test]
fn a_two_letter_suffix_is_a_translation_only_if_it_is_a_language() {
    let sandbox = Sandbox::new();
    for (name, version) in [("CHANGELOG", 1), ("CHANGELOG-UI", 2), ("CHANGELOG.zh-Hans", 3), ("CHANGELOG_jp", 4)] {
        sandbox.write(&format!("demo/{name}.md"), format!("## {version}.0.0\n- Start\n"));
    }
    sandbox.run(&["ingest", "demo"]).ok();
    assert_eq!(sandbox.rows("SELECT version FROM versions ORDER BY sort_key"), ["1.0.0", "2.0.0"]);
}

#[test]
fn a_first_sentence_may_say_that_its_own_release_is_yanked() {
    let sandbox = Sandbox::holding(
        "## 1.0.1\n\nThis replaces 1.0.0, which was yanked.\n\n- B\n## 1.0.0\n\nYanked. Please take the next one instead.\n\n- A\n",
    );
    assert_eq!(sandbox.rows("SELECT version FROM versions WHERE is_yanked"), ["1.0.0"]);
}

#[test]
fn a_colon_in_code_ends_no_component() {
    let sandbox = Sandbox::holding("## 1.0.0\n- Send `Vary: Cookie` again\n- `cache`: Send less\n");
    assert_eq!(sandbox.rows("SELECT component FROM notes ORDER BY line"), ["", "cache"]);
}

#[test]
fn a_long_note_above_sub_bullets_is_no_label() {
    let note = format!("The lens is {}new, so these behave in another way:", "very ".repeat(20));
    for (last, entries) in [("(#3, @dev-a)", "1"), ("(#3)", "3")] {
        let sandbox = Sandbox::holding(format!("## 1.0.0\n- {note}\n  - Focus (#2)\n  - Zoom {last}\n"));
        assert_eq!(sandbox.rows("SELECT count(*) FROM notes"), [entries]);
        assert!(sandbox.rows("SELECT text FROM notes ORDER BY line")[0].starts_with(&note));
    }
}

#[test]
fn a_sentence_about_unreleased_versions_is_no_release() {
    let text =
        "# Notes\n\n- `Unreleased` is any of `main`, `TBD` or `{{$NEXT}}`, even when it is empty.\n- Dates may lack.\n";
    Sandbox::new().ingest(text, &[]).fails(1).says("no release found");
}

#[test]
fn a_message_that_names_a_version_is_no_changelog() {
    for text in
        ["Service unavailable 2.4.1", "# Service unavailable 2.4.1", "Gateway 2.4.1\n\nPlease try again later.\n"]
    {
        Sandbox::new().ingest(text, &[]).fails(1).says("no release found");
    }
}

#[test]
fn one_labelled_list_does_not_cut_a_file_of_prose_into_lines() {
    let release = |minor: u8, text: &str| format!("1.{minor}.0\n-----\n\n{text}\n\n");
    let mut text = release(9, "lamp: dim slowly\nhorn: sound twice");
    for minor in (1..9).rev() {
        text += &release(minor, "This patch fixes the wick, which burned down too quickly in a\nstrong wind.");
    }
    text += &release(0, "Warn if a lamp that is made with\n:func:`light` has no oil.");
    let sandbox = Sandbox::new();
    sandbox.write("CHANGES.rst", text);
    sandbox.run(&["ingest", "CHANGES.rst"]).ok();
    assert_eq!(
        sandbox.rows("SELECT text FROM notes WHERE version = '1.0.0'"),
        ["Warn if a lamp that is made with light has no oil."]
    );
}

#[test]
fn a_signed_note_is_never_part_of_another() {
    let sandbox = Sandbox::holding(
        "## 1.0.0\n* Fix a race (#1, @dev-a)\n    * in the pump\n - Update the base (#2, @dev-b)\n - Add a dial (#3, @dev-c)\n\
         * Add a horn (#4, @dev-d)\n  * a loud one\n  * Add a bell (#5, @dev-e)\n* Paint the lid\n - Oil the hinge (#6, @dev-f)\n",
    );
    assert_eq!(
        sandbox.rows("SELECT refs, authors FROM notes ORDER BY line"),
        ["#1|dev-a", "#2|dev-b", "#3|dev-c", "#4|dev-d", "#5|dev-e", "|", "#6|dev-f"]
    );
}

#[test]
fn source_code_names_no_release() {
    let steps = "# Releasing\n\n- Tag it:\n```\nRELEASE=1.2.0\n```\n- Move on:\n```\n1.3.0-dev\n```\n- Tell the team\n";
    for text in [steps, "package v1\n\n- Add a page\n"] {
        Sandbox::new().ingest(text, &[]).fails(1).says("no release found");
    }
}

#[test]
fn major_changes_are_breaking_only_as_changesets_writes_them() {
    let breaking = |text: &str| Sandbox::holding(text).rows("SELECT is_breaking FROM notes");
    assert_eq!(breaking("## 2.0.0\n### Major Changes\n- 1a2b3c4: rework the wick\n"), ["1"]);
    assert_eq!(breaking("## 2.0.0\n### Major Changes\n- Rework the wick\n"), ["0"]);
}
