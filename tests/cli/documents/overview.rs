use super::{assert_in_order, cells, json, lighthouse, query};
use crate::support::Sandbox;

#[test]
fn its_sections_agree_with_the_reports_of_the_same_names() {
    let store = lighthouse();
    for filter in ["", "--sig node", "--since 2025-05-01 --until 2025-08-31"] {
        let overview = json(&store, &format!("overview {filter}"));
        for report in ["top-authors", "init-fix-authors"] {
            let ranking = cells(&json(&store, &format!("{report} {filter}")), "rank author changes");
            assert!(!ranking.is_empty());
            assert_eq!(cells(&overview[report], "rank author changes"), ranking, "{report} {filter}");
        }
        let by_series = json(&store, &format!("activity --by series {filter}"));
        let mut kinds = cells(&overview["kinds"], "series changes fixes");
        kinds.retain(|row| !row.ends_with("|0|0"));
        assert_eq!(kinds, cells(&by_series, "period changes fixes"), "{filter}");
    }
}

#[test]
fn a_sig_has_its_own_releases_and_title_and_a_quiet_series_keeps_its_place() {
    let store = Sandbox::holding(
        "## 1.2.0\n- Add a bell [SIG Node]\n## 1.1.0\n- Add a horn [SIG Network]\n## 1.0.0\n- Add a lamp [SIG Node]\n",
    );
    let overview = json(&store, "overview --sig node");
    assert_eq!(cells(&overview["summary"], "releases changes"), ["2|2"]);
    assert_eq!(cells(&overview["kinds"], "series changes"), ["1.0|1", "1.1|0", "1.2|1"]);
    assert!(query(&store, "overview --sig node").ok().stdout.starts_with("Overview of demo, SIG Node\n"));
}

#[test]
fn a_quiet_period_shows_as_zero() {
    for (last_day, expected) in [
        ("2024-02-01", vec!["2023-11|1", "2023-12|0", "2024-01|0", "2024-02|2"]),
        ("2033-01-01", vec!["2023|1", "2024|0"]),
        ("2026-01-01", vec!["2023-Q4|1", "2024-Q1|0"]),
    ] {
        let store = Sandbox::holding(format!(
            "## 1.1.0 - {last_day}\n- Add a horn\n- Fix the lamp\n## 1.0.0 - 2023-11-30\n- Add the lamp\n"
        ));
        let periods = cells(&json(&store, "overview")["activity"], "period changes");
        assert_eq!(periods[..expected.len()], expected);
        assert!(periods.last().unwrap().ends_with("|2"), "{periods:?}");
    }
}

#[test]
fn a_section_that_the_data_cannot_fill_says_why() {
    let store = Sandbox::holding("## 1.1.0\n- Fix the horn\n## 1.0.0\n- Add the lamp\n");
    for format in ["table", "markdown", "html"] {
        let shown = query(&store, &format!("overview --format {format}")).ok().says("cadence: ").stdout;
        let parts =
            ["Activity over time", "no release has a date", "Cadence", "no series has a date", "SIGs", "names a SIG"];
        assert_in_order(&shown, parts);
        assert!(!shown.contains("None."), "{shown}");
    }
}

#[test]
fn the_page_has_a_chart_for_each_section_of_numbers() {
    let page = query(&lighthouse(), "overview --sig node --format html").ok().stdout;
    assert_eq!(page.matches("<svg role=\"img\"").count(), 7);
    assert_in_order(&page, ["--sig</span> node", "<a href=\"#kinds\">", "<title>1.0: 1 features</title>"]);
}
