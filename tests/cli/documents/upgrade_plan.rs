use super::{assert_in_order, cells, json, lighthouse, query};
use crate::support::Sandbox;

const SECTIONS: [&str; 8] =
    ["breaking", "security", "removed", "deprecated", "known-issues", "features", "fixes", "other"];
const EVERY_KIND: &str = "## 2.0.0
### Breaking changes
- Remove the old horn. (#1)
### Security
- Stop logging the token. (#2)
### Removed
- The wick is gone. (#3)
### Deprecated
- `--oil-level` is deprecated. (#4)
### Known issues
- The beam flickers. (#5)
### Added
- A dimmer. (#6)
### Fixed
- A slow start. (#7)
- `Lamp.flash_twice` flashed once. (#8)
### Documentation
- A new guide. (#9)
## 1.0.0
- The lamp.
";
const PLAN: &str = "upgrade-plan --from 1.0.0 --to 2.0.0";

#[test]
fn each_change_stands_in_the_first_section_that_fits_it() {
    let plan = json(&Sandbox::holding(EVERY_KIND), PLAN);
    assert_eq!(
        SECTIONS.map(|name| cells(&plan[name], "refs").join(" ")),
        ["#1", "#2", "#3", "#4", "#5", "#6", "#7 #8", "#9"]
    );
    assert_eq!(cells(&plan["summary"], "releases changes breaking known_issues fixes lost"), ["1|9|1|1|2|0"]);
}

#[test]
fn the_sections_hold_the_rows_of_upgrade_and_upgrade_gaps() {
    let store = lighthouse();
    for range in
        ["--from 1.0.0 --to 1.2.0", "--from 1.0.2 --to 1.1.0", "--from 1.0.1 --to latest --sig node --kind fix"]
    {
        let plan = json(&store, &format!("upgrade-plan {range}"));
        let upgrade = json(&store, &format!("upgrade {range}"));
        let columns = upgrade[0].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
        let (mut planned, mut listed) =
            (SECTIONS.map(|name| cells(&plan[name], &columns)).concat(), cells(&upgrade, &columns));
        planned.sort();
        listed.sort();
        assert_eq!(planned, listed, "{range}");
        let gaps = json(&store, &format!("upgrade-gaps {range}"));
        assert_eq!(cells(&plan["lost"], "returns_in text"), cells(&gaps, "returns_in text"), "{range}");
    }
    assert_eq!(cells(&json(&store, "upgrade-plan --from 1.0.2 --to 1.1.0")["lost"], "returns_in"), ["1.1.1"]);
}

#[test]
fn what_touches_the_code_is_marked_and_comes_first() {
    let store = Sandbox::holding(EVERY_KIND);
    store.write("app/main.py", "lamp = Lamp()\nLamp.flash_twice(lamp)\n");
    let plan = json(&store, &format!("{PLAN} --uses app"));
    assert_eq!(cells(&plan["fixes"], "refs"), ["#8", "#7"]);
    assert!(cells(&plan["fixes"], "used_at")[0].ends_with("main.py:2"), "{plan}");
    assert_eq!(cells(&plan["summary"], "in_your_code"), ["1"]);
    let page = query(&store, &format!("{PLAN} --uses app --format html")).ok().says("may still affect you").stdout;
    assert_eq!(page.matches("<tr class=\"marked\"").count(), 1);
}

#[test]
fn every_format_says_where_the_notes_end() {
    let store = Sandbox::holding(EVERY_KIND);
    for format in ["table", "json", "markdown", "html"] {
        let outcome = query(&store, &format!("upgrade-plan --from 1.0.0 --to 3.0.0 --format {format}")).ok();
        assert!(outcome.says("end at 2.0.0").stdout.contains("they end at 2.0.0"), "{format}");
    }
}

#[test]
fn no_breaking_change_is_no_all_clear_where_none_is_ever_marked() {
    let store = Sandbox::holding("## 2.0.0\n- Fix the horn.\n## 1.0.0\n- Add the lamp.\n");
    let markdown = query(&store, &format!("{PLAN} --format markdown")).ok().stdout;
    assert_in_order(&markdown, ["## Breaking changes", "no all-clear", "## Security\n\nNone."]);
}

#[test]
fn markdown_has_headings_and_linked_bullets() {
    let markdown = query(&lighthouse(), "upgrade-plan --from 1.0.1 --to 1.2.0 --format markdown").ok().stdout;
    let bullet =
        "- Add IPv6 to the fog horn. ([#144](https://git.example.org/coast/lighthouse/pull/144)) — 1.2.0 · network\n";
    assert_in_order(
        &markdown,
        ["# Upgrade ", "from 1.0.1 to 1.2.0\n", "\n## Breaking changes\n", "\n## Features\n", bullet],
    );
}
