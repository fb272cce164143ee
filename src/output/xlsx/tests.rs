use std::io::Read;

use super::sheet::{MOST_CELL_CHARACTERS, MOST_LINKS, MOST_ROWS};
use super::*;
use crate::output::tests::{names, section, set, text};
use crate::value::Value::{self, *};

/// In a zip file, a member's data follows its name.
fn member(zip: &[u8], name: &str) -> String {
    let start = memchr::memmem::find(zip, name.as_bytes()).unwrap() + name.len();
    let mut xml = String::new();
    flate2::read::DeflateDecoder::new(&zip[start..]).read_to_string(&mut xml).unwrap();
    xml
}

/// The first sheet's XML, and the notices.
fn saved(columns: &str, rows: &[&[Value]], is_saved: bool) -> Result<(String, Vec<String>)> {
    let (document, mut notices) =
        (Document { sets: vec![set(&names(columns), rows)], is_saved, ..Document::default() }, Vec::new());
    Ok((member(&build(document, true, &mut notices)?, "xl/worksheets/sheet1.xml"), notices))
}

#[track_caller]
fn assert_has<'a>(xml: &str, parts: impl IntoIterator<Item = &'a str>) {
    parts.into_iter().for_each(|part| assert!(xml.contains(part), "{part} in {xml}"));
}

#[test]
fn cells_keep_their_types() {
    let row = [text("1.10"), text("=1+1"), Integer(-3), Integer(i64::MIN), Null, text("https://example.org/1")];
    let (xml, _) = saved("a b c d e f", &[&row], false).unwrap();
    assert_has(&xml, ["<t>1.10</t>", "<t>=1+1</t>", "<v>-3</v>", "<t>-9223372036854775808</t>"]);
    assert_has(&xml, ["<hyperlink ref=\"F2\"", "<autoFilter ref=\"A1:F2\"", "state=\"frozen\""]);
    assert!(!xml.contains("<f>") && !xml.contains("r=\"E2\""));
}

#[test]
fn only_whole_and_real_dates_become_dates() {
    let texts = ["2025-03-05", "2025-03-05T12:00:00Z", "2025-02-30", "2025-03", "1850-01-01", "2025-03-05 was wet"];
    let (xml, _) = saved("a b c d e f", &[&texts.map(text)], false).unwrap();
    assert_has(&xml, ["<v>45721</v>", "<v>45721.5</v>"]);
    texts[2..].iter().for_each(|text| assert_has(&xml, [format!("<t>{text}</t>").as_str()]));
}

#[test]
fn a_row_is_as_tall_as_its_prose_but_not_as_a_long_list() {
    let rows =
        [format!("first\n{}", "word ".repeat(20)), ["#100"; 900].join("; "), "word ".repeat(900)].map(|it| [Text(it)]);
    let (xml, _) = saved("text", &[&rows[0], &rows[1], &rows[2]], false).unwrap();
    assert_has(&xml, ["<row r=\"2\" ht=\"45\"", "<row r=\"3\" ht=\"45\"", "<row r=\"4\" ht=\"180\""]);
}

#[test]
fn a_link_keeps_its_escapes() {
    let link = "https://example.org/tag/%40acme%2Fwick";
    let document = Document { sets: vec![set(&names("url"), &[[text(link)]])], ..Document::default() };
    let links = member(&build(document, true, &mut Vec::new()).unwrap(), "xl/worksheets/_rels/sheet1.xml.rels");
    let target = links.split("Target=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(url::Url::parse(target).unwrap().as_str(), link);
}

#[test]
fn links_past_a_limit_stay_text_and_rows_past_it_fail() {
    let (mut sheet, mut notices) = (Sheet::new(Worksheet::new(), &names("url"), true).unwrap(), Vec::new());
    (sheet.links, sheet.next_row) = (MOST_LINKS - 1, MOST_ROWS - 3);
    for end in [&"a".repeat(2080), "1", "2"] {
        sheet.row(&[Text(format!("https://example.org/{end}"))]).unwrap();
    }
    assert!(sheet.row(&[Null]).unwrap_err().message.contains("1048576 rows"));
    sheet.finish(&mut notices).unwrap();
    assert!(notices[0].starts_with("links written as plain text: 2 "));
}

#[test]
fn only_a_saved_report_is_cut_to_fit() {
    let row = ["é".repeat(MOST_CELL_CHARACTERS), "🔥".repeat(20_000)].map(Text);
    assert!(saved("a b", &[&row], false).unwrap_err().message.starts_with("'b' in row 1 is longer"));
    let (xml, notices) = saved("a b", &[&row], true).unwrap();
    assert_eq!((xml.matches('é').count(), xml.matches('🔥').count()), (MOST_CELL_CHARACTERS, 16_379));
    assert_has(&xml, ["🔥 … [cut]</t>"]);
    assert!(notices[0].contains("that Excel allows: 1;"), "{notices:?}");
}

#[test]
fn each_section_has_a_sheet_with_its_chart_and_notes() {
    let sheet_names = ["kinds", "KINDS", "History", "a-name-that-is-longer-than-excel-allows"];
    let mut sets = sheet_names.map(|name| {
        let mut set = set(&names("kind n"), &Vec::from_iter((name == "kinds").then(|| [text("fix"), Integer(7)])));
        set.section = section(name, ["chart bar kind n"]);
        set
    });
    sets[0].notes.push("few are credited".to_owned());
    let zip = build(Document { has_sections: true, sets: sets.into(), ..Document::default() }, true, &mut Vec::new())
        .unwrap();
    let sheets = ["\"kinds\"", "\"KINDS 1\"", "\"History 1\"", "\"a-name-that-is-longer-than-exce\""];
    assert_has(&member(&zip, "xl/workbook.xml"), sheets);
    assert_has(&member(&zip, "xl/charts/chart1.xml"), ["<c:barDir val=\"bar\"/>", "kinds!$B$2", "<c:v>7</c:v>"]);
    assert_has(&member(&zip, "xl/drawings/drawing1.xml"), ["few are credited"]);
    assert!(memchr::memmem::find(&zip, b"chart2.xml").is_none(), "an empty section has no chart");
}
