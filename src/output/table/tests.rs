use proptest::prelude::*;

use super::*;
use crate::output::cell::width;
use crate::output::tests::{names, section, set, text};
use crate::value::Value::{self, *};

const TEXT: &str = "Fixed a crash in 1.28.0-alpha.1 when the volume was mounted twice, see CVE-2023-3955";
const URL: &str = "https://example.org/acme/widget/pull/59020";

fn at(width: usize) -> Look {
    Look { width: Some(width), header: true, ..Look::default() }
}

fn table(look: Look, columns: &str, rows: &[&[Value]]) -> Vec<String> {
    written(set(&names(columns), rows), look, SAMPLE_ROWS).lines().map(String::from).collect()
}

/// With `sample` rows measured and the others streamed.
fn written(set: ResultSet, look: Look, sample: usize) -> String {
    let mut out = Vec::new();
    write_table(&mut out, set, look, sample).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn numbers_align_right_and_null_is_blank() {
    let lines =
        table(at(80), "name n note", &[&[text("日本語"), Integer(5), Null], &[text("a"), Integer(120), text("x\ny")]]);
    assert_eq!(lines, ["name      n  note", "──────  ───  ────", "日本語    5", "a       120  x", "             y"]);
    assert_eq!(table(at(80), "a b", &[]), ["a  b", "─  ─"]);
}

#[test]
fn the_link_moves_under_the_text_and_then_both_under_the_row() {
    let row = [text("1.28.0-alpha.1"), text(TEXT), text(URL)];
    let expected = [
        "1.28.0-alpha.1  Fixed a crash in 1.28.0-alpha.1 when the volume was",
        "                mounted twice, see CVE-2023-3955",
        "                https://example.org/acme/widget/pull/59020",
    ];
    assert_eq!(table(at(70), "version text url", &[&row])[3..], expected);
    let expected = [
        "version",
        "    text, url",
        "──────────────",
        "1.28.0-alpha.1",
        "    Fixed a crash in 1.28.0-alpha.1 when the",
        "    volume was mounted twice, see CVE-2023-3955",
        "    https://example.org/acme/widget/pull/59020",
    ];
    assert_eq!(table(at(50), "version text url", &[&row]), expected);
}

#[test]
fn records_are_the_last_resort() {
    let rows: [&[Value]; 2] = [&[text("1.28.0-alpha.1"), text("2024-03-05")], &[text("1.28.0"), Null]];
    let expected = ["version: 1.28.0-alpha.1", "date:    2024-03-05", "", "version: 1.28.0", "date:"];
    assert_eq!(table(at(24), "version date", &rows), expected);
}

#[test]
fn a_tight_table_says_dull_columns_once_and_raises_long_names() {
    let rows: [&[Value]; 2] = [
        &[text("widget"), text("1.9"), Null, Integer(4), Integer(0), Integer(3), Integer(0)],
        &[text("widget"), text("1.10"), Null, Integer(12), Integer(1), Integer(0), Integer(0)],
    ];
    let columns = "project version date fixes deprecations breaking is_yanked";
    let expected = [
        "project: widget",
        "is_yanked: 0",
        "empty: date",
        "",
        "          breaking ┐",
        "   deprecations ┐  │",
        "version  fixes  │  │",
        "───────  ─────  ─  ─",
        "1.9          4  0  3",
        "1.10        12  1  0",
    ];
    assert_eq!(table(at(22), columns, &rows), expected);
    assert_eq!(table(at(80), columns, &rows)[0], columns.replace(' ', "  "), "with room, all columns stay");
}

#[test]
fn one_row_under_many_long_names_is_a_record() {
    let row = [text("a widget"), Integer(1), Integer(2), Integer(3), Integer(4), Integer(5)];
    let columns = "project first second third fourth fifth";
    assert_eq!(table(at(24), columns, &[&row])[..2], ["project: a widget", "first:   1"]);
    let other = [text("a tool"), Integer(0), Integer(0), Integer(0), Integer(0), Integer(0)];
    assert_eq!(table(at(24), columns, &[&row, &other]).last().unwrap(), "a tool    0  0  0  0  0");
}

#[test]
fn a_lifted_column_comes_back_with_a_new_header_when_it_changes() {
    let rows = ["widget 1.0", "widget 1.1", "tool 2.0"].map(names);
    let shown = drawn(at(15), &names("project version"), &rows, 2);
    let before = "project: widget\n\nversion\n───────\n1.0\n1.1\n";
    assert_eq!(shown, format!("{before}\n   version ┐\nproject    │\n───────  ───\ntool     2.0\n"));
}

#[test]
fn a_ranking_has_bars_and_clipped_lists() {
    let refs = ["#100"; 16].join("; ");
    let rows: [&[Value]; 2] = [&[Integer(1), Integer(16), text(&refs)], &[Integer(2), Integer(3), text("#1; #2; #3")]];
    let ranking = ResultSet { section: section("a", ["show ranking"]), ..set(&names("rank n refs"), &rows) };
    let shown = written(ranking, Look { bars: true, ..at(42) }, SAMPLE_ROWS);
    let lines: Vec<&str> = shown.lines().collect();
    assert_eq!(lines[2..], ["   1  16  ████████  #100; #100; #100 … +13", "   2   3  █▌        #1; #2; #3"]);
    assert_eq!(table(at(42), "rank n refs", &rows).concat().matches("#100").count(), 16);
}

#[test]
fn in_a_pipe_a_giant_cell_neither_wraps_nor_pads_the_others() {
    let giant = [TEXT; 20].join(" ");
    let lines =
        table(Look { width: None, ..at(0) }, "text n", &[&[text(&giant), Integer(1)], &[text("short"), Integer(2)]]);
    assert_eq!(lines[2..], [format!("{giant}  1"), "short  2".into()]);
}

#[test]
fn matches_are_coloured_and_take_no_room() {
    let lines = table(Look { colour: true, ..at(80) }, "a b", &[&[text("\u{E000}x\u{E001}y"), text("\x1b")]]);
    assert_eq!(lines[0], "\x1b[1ma\x1b[0m   \x1b[1mb\x1b[0m");
    assert_eq!(lines[2], "\x1b[1m\x1b[31mx\x1b[0my  \\x1b");
}

#[test]
fn rows_after_the_sample_stream_and_widen_their_column() {
    let rows = ["9 a", "100 b", "9 c"].map(names);
    assert!(drawn(at(80), &names("n t"), &rows, 1).ends_with("9  a\n100  b\n9    c\n"));
}

fn any_text() -> impl Strategy<Value = String> {
    let words =
        ["", "a", "mounted", "#59020;", "1.28.0-alpha.1", "CVE-2023-3955", "日", "Zoe\u{308}", "\n", "\x1b", "\t", URL];
    let words =
        |most| prop::collection::vec(prop::sample::select(words.to_vec()), 0..most).prop_map(|words| words.join(" "));
    prop_oneof![3 => words(2), 1 => words(30)]
}

fn grid_of(cell: impl Strategy<Value = String> + 'static) -> impl Strategy<Value = Vec<Vec<String>>> {
    let cell = cell.boxed();
    (1..8usize).prop_flat_map(move |columns| prop::collection::vec(prop::collection::vec(cell.clone(), columns), 1..5))
}

fn drawn(look: Look, columns: &[String], rows: &[Vec<String>], sample: usize) -> String {
    let rows: Vec<Vec<Value>> = rows.iter().map(|row| row.iter().cloned().map(Text).collect()).collect();
    written(set(columns, &rows), look, sample)
}

proptest! {
    #![proptest_config(crate::fuzzing::seeded(256))]

    #[test]
    fn any_table_fits_and_keeps_its_words(rows in grid_of(any_text()), screen in 14..170usize, sample in 1..8usize) {
        let columns: Vec<String> = (0..rows[0].len()).map(|index| format!("column_{index}")).collect();
        let shown = drawn(at(screen), &columns, &rows, sample);
        for line in shown.lines() {
            prop_assert!(width(line) <= screen || line == URL, "too wide:\n{shown}");
            prop_assert!(!line.ends_with(' ') && !line.contains(char::is_control), "{line:?}");
        }
        prop_assert!(columns.iter().all(|name| shown.contains(name)), "a name is cut:\n{shown}");
        // Without a header, no constant column is folded into one line.
        let bare = drawn(Look { header: false, ..at(screen) }, &columns, &rows, sample);
        let given = printable(&rows.concat().join(" ")).into_owned();
        let count = |text: &str, word: &str| text.split_whitespace().filter(|&other| other == word).count();
        for word in given.split_whitespace().collect::<std::collections::BTreeSet<_>>() {
            prop_assert!(count(&shown, word) > 0 && count(&bare, word) == count(&given, word), "{word} in\n{bare}");
        }
    }

    #[test]
    fn no_text_or_width_lets_a_control_through(
        rows in grid_of(prop::collection::vec(any::<char>(), 0..40).prop_map(String::from_iter)),
        screen in prop::option::of(1..60usize),
        sample in 1..8usize,
        colour: bool,
    ) {
        let shown = drawn(Look { width: screen, header: true, colour, bars: true }, &rows[0], &rows, sample);
        static OWN_STYLES: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| regex::Regex::new(r"\x1b\[[0-9;]*m").unwrap());
        let text = if colour { OWN_STYLES.replace_all(&shown, "") } else { shown.as_str().into() };
        prop_assert!(!text.contains(crate::output::text::is_control));
    }
}
