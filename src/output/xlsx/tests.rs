use std::io::Read;

use super::sheet::{MOST_CELL_CHARACTERS, MOST_LINKS, MOST_ROWS};
use super::*;
use crate::output::tests::{names, section};
use Value::*;

fn open(document: &Document, columns: &str) -> Box<Xlsx<Vec<u8>>> {
    let mut xlsx = Box::new(Xlsx::new(Vec::new(), document, true));
    xlsx.section(&Section::default(), &names(columns)).unwrap();
    xlsx
}

fn current(xlsx: &mut Xlsx<Vec<u8>>) -> &mut Sheet {
    &mut xlsx.current.as_mut().unwrap().0
}

/// In a zip file, a member's data follows its name.
fn member(zip: &[u8], name: &str) -> String {
    let start = memchr::memmem::find(zip, name.as_bytes()).unwrap() + name.len();
    let mut xml = String::new();
    flate2::read::DeflateDecoder::new(&zip[start..]).read_to_string(&mut xml).unwrap();
    xml
}

/// The first sheet's XML, and the notices.
fn saved(xlsx: Box<Xlsx<Vec<u8>>>) -> (String, Vec<String>) {
    let mut notices = Vec::new();
    (member(&xlsx.finish(&mut notices).unwrap(), "xl/worksheets/sheet1.xml"), notices)
}

#[track_caller]
fn assert_has<'a>(xml: &str, parts: impl IntoIterator<Item = &'a str>) {
    parts.into_iter().for_each(|part| assert!(xml.contains(part), "{part} in {xml}"));
}

#[test]
fn cells_keep_their_types() {
    let mut xlsx = open(&Document::default(), "a b c d e f");
    let link = Text("https://example.org/1");
    xlsx.row(&[Text("1.10"), Text("=1+1"), Integer(-3), Integer(i64::MIN), Null, link]).unwrap();
    let (xml, _) = saved(xlsx);
    assert_has(&xml, ["<t>1.10</t>", "<t>=1+1</t>", "<v>-3</v>", "<t>-9223372036854775808</t>"]);
    assert_has(&xml, ["<hyperlink ref=\"F2\"", "<autoFilter ref=\"A1:F2\"", "state=\"frozen\""]);
    assert!(!xml.contains("<f>") && !xml.contains("r=\"E2\""));
}

#[test]
fn only_whole_and_real_dates_become_dates() {
    let mut xlsx = open(&Document::default(), "a b c d e f");
    let texts = ["2025-03-05", "2025-03-05T12:00:00Z", "2025-02-30", "2025-03", "1850-01-01", "2025-03-05 was wet"];
    xlsx.row(&texts.map(Text)).unwrap();
    let (xml, _) = saved(xlsx);
    assert_has(&xml, ["<v>45721</v>", "<v>45721.5</v>"]);
    texts[2..].iter().for_each(|text| assert_has(&xml, [format!("<t>{text}</t>").as_str()]));
}

#[test]
fn a_row_is_as_tall_as_its_prose_but_not_as_a_long_list() {
    let mut xlsx = open(&Document::default(), "text");
    for text in [format!("first\n{}", "word ".repeat(20)), ["#100"; 900].join("; "), "word ".repeat(900)] {
        xlsx.row(&[Text(&text)]).unwrap();
    }
    assert_has(&saved(xlsx).0, ["<row r=\"2\" ht=\"45\"", "<row r=\"3\" ht=\"45\"", "<row r=\"4\" ht=\"180\""]);
}

#[test]
fn links_past_a_limit_stay_text() {
    let mut xlsx = open(&Document::default(), "url");
    current(&mut xlsx).links = MOST_LINKS - 1;
    let long = format!("https://example.org/{}", "a".repeat(2080));
    for link in [&long, "https://example.org/1", "https://example.org/2"] {
        xlsx.row(&[Text(link)]).unwrap();
    }
    let (xml, notices) = saved(xlsx);
    assert_eq!(xml.matches("<hyperlink ").count(), 1);
    assert_has(&xml, [&long, "<t>https://example.org/2</t>"]);
    assert!(notices[0].starts_with("links written as plain text: 2 "));
}

#[test]
fn typed_sql_is_not_cut_to_fit() {
    let mut xlsx = open(&Document::default(), "text");
    xlsx.row(&[Text(&"é".repeat(MOST_CELL_CHARACTERS))]).unwrap();
    let error = xlsx.row(&[Text(&"é".repeat(MOST_CELL_CHARACTERS + 1))]).unwrap_err();
    assert!(error.to_string().starts_with("'text' in row 2 is longer"), "{error}");
    current(&mut xlsx).next_row = MOST_ROWS - 1;
    xlsx.row(&[Integer(1)]).unwrap();
    assert!(xlsx.row(&[Integer(2)]).unwrap_err().to_string().contains("1048576 rows"));
}

#[test]
fn a_saved_report_is_cut_with_a_mark_and_a_notice() {
    let mut xlsx = open(&Document { is_saved: true, ..Document::default() }, "a b");
    xlsx.row(&[Text(&"é".repeat(MOST_CELL_CHARACTERS)), Text(&"🔥".repeat(20_000))]).unwrap();
    let (xml, notices) = saved(xlsx);
    assert_eq!((xml.matches('é').count(), xml.matches('🔥').count()), (MOST_CELL_CHARACTERS, 16_379));
    assert_has(&xml, ["🔥 … [cut]</t>"]);
    assert!(notices[0].contains("that Excel allows: 1;"), "{notices:?}");
}

#[test]
fn each_section_has_a_sheet_with_its_chart_and_notes() {
    let mut xlsx = Box::new(Xlsx::new(Vec::new(), &Document { has_sections: true, ..Document::default() }, true));
    xlsx.section(&section("kinds", ["chart bar kind n"]), &names("kind n")).unwrap();
    xlsx.row(&[Text("fix"), Integer(7)]).unwrap();
    xlsx.note("few are credited");
    for name in ["KINDS", "a/b", "a-name-that-is-longer-than-excel-allows"] {
        xlsx.section(&section(name, ["chart line a a"]), &names("a")).unwrap();
    }
    let zip = xlsx.finish(&mut Vec::new()).unwrap();
    let sheets = ["\"kinds\"", "\"Sheet2\"", "\"Sheet3\"", "\"a-name-that-is-longer-than-exce\""];
    assert_has(&member(&zip, "xl/workbook.xml"), sheets);
    assert_has(&member(&zip, "xl/charts/chart1.xml"), ["<c:barDir val=\"bar\"/>", "kinds!$B$2", "<c:v>7</c:v>"]);
    assert_has(&member(&zip, "xl/drawings/drawing1.xml"), ["few are credited"]);
    assert!(memchr::memmem::find(&zip, b"chart2.xml").is_none(), "an empty section has no chart");
}
