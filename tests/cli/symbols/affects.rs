//! `relhist query affects`

use std::fs;

use crate::questions::{rows, run};
use crate::support::Sandbox;

const AFFECTS: &str = "query affects --from 1.0.0 --to 1.1.0 --uses app";
const NO_ROWS: [&str; 0] = [];

fn upgrade_with(notes: &str) -> Sandbox {
    Sandbox::holding(format!("## 1.1.0\n{notes}\n## 1.0.0\n- Add the `--oil` flag (#1)\n"))
}

fn burner_size_is_removed() -> Sandbox {
    upgrade_with("### Removed\n- Remove the `--burner-size` flag (#2)")
}

#[test]
fn only_changes_that_the_code_names_are_listed_warnings_first() {
    let store = upgrade_with(
        "### Fixed\n- Fix a leak in `Lamp.flash_twice()` (#2)\n- Fix `Lamp.close()` when `name` is `true` (#3)\n\
         ### Removed\n- Remove the `--horn-pitch` flag (#4)\n- Remove the beacon/v1beta1 API (#5)",
    );
    store.write("app/lamp.yaml", "api: beacon/v1beta1\nname: true\nargs: [--oil, --horn-pitch-limit=2]\n");
    store.write("app/main.py", "import lamp\nlamp.open().flash_twice()\nfile.close()\n");
    let expected = ["#5|beacon/v1beta1|app/lamp.yaml:1", "#2|Lamp.flash_twice|app/main.py:2"];
    assert_eq!(rows(&store, AFFECTS, "refs symbol used_at"), expected);
    assert_eq!(rows(&store, &format!("{AFFECTS} --kind fix"), "refs"), ["#2"]);
}

#[test]
fn a_dotted_setting_is_found_as_nested_keys() {
    let store = upgrade_with("### Removed\n- Remove `lamp.source` (#2)\n- Remove `horn.source` (#3)");
    store.write("app/values.yaml", "horn:\r\n  pitch: 3\r\nlamp:\r\n  source: oil\r\n");
    assert_eq!(rows(&store, AFFECTS, "symbol used_at"), ["lamp.source|app/values.yaml:4"]);
}

#[test]
fn the_columns_are_those_of_upgrade_and_two_more() {
    let store = burner_size_is_removed();
    store.write("app/run.sh", "lamp --burner-size 3\n");
    let header =
        |line: &str| run(&store, &format!("{line} --format csv")).ok().stdout.lines().next().unwrap().to_owned();
    assert_eq!(header(AFFECTS), format!("{},symbol,used_at", header("query upgrade --from 1.0.0 --to 1.1.0")));
}

#[test]
fn it_never_claims_safety_and_stores_nothing() {
    let store = burner_size_is_removed();
    let before = fs::read(store.store()).unwrap();
    for code in ["lamp\n", "lamp --burner-size 3\n"] {
        store.write("app/run.sh", code);
        run(&store, AFFECTS).ok().says("proves no safety");
    }
    assert!(fs::read(store.store()).unwrap() == before);
}

#[test]
fn the_place_is_the_first_use_in_the_order_of_paths() {
    let store = burner_size_is_removed();
    store.write("app/a.sh", "# lamp --burner-size 3\n");
    assert_eq!(rows(&store, AFFECTS, "used_at"), ["app/a.sh:1"]);
    for name in ["z.sh", "m/b.sh", "m/c.sh", "n.sh"] {
        store.write(&format!("app/{name}"), "\nlamp --burner-size 3\nlamp --burner-size 4\n");
    }
    assert_eq!(rows(&store, AFFECTS, "used_at"), ["app/m/b.sh:2"]);
}

#[test]
fn files_that_are_not_the_users_code_are_left_out_unless_named() {
    let store = burner_size_is_removed();
    store.write("app/.gitignore", "/out\n");
    for name in ["out/run.sh", "vendor/run.sh", ".venv/run.sh", "a/node_modules/run.sh", "CHANGELOG", "a.md", "a.lock"]
    {
        store.write(&format!("app/{name}"), "lamp --burner-size 3\n");
    }
    store.write("app/lamp.bin", "lamp --burner-size \0");
    assert_eq!(rows(&store, AFFECTS, "used_at"), NO_ROWS);
    assert_eq!(rows(&store, &format!("{AFFECTS}/a.md"), "used_at"), ["app/a.md:1"]);
    assert_eq!(rows(&store, &format!("{AFFECTS}/vendor"), "used_at"), ["app/vendor/run.sh:1"]);
    store.write("app/.ci/.env", "FLAGS=--burner-size\n");
    assert_eq!(rows(&store, AFFECTS, "used_at"), ["app/.ci/.env:1"]);
}

#[test]
fn code_is_read_however_it_was_saved() {
    let store = burner_size_is_removed();
    let code = "\u{feff}# --burner-size\r\nlamp --burner-size\r\n";
    let utf16: Vec<u8> = code.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [code.as_bytes(), &utf16, b"caf\xe9\nlamp --burner-size"] {
        store.write("app/run.ps1", bytes);
        assert_eq!(rows(&store, AFFECTS, "used_at"), ["app/run.ps1:2"]);
    }
}

#[test]
fn a_path_with_no_code_is_no_all_clear() {
    let store = burner_size_is_removed();
    run(&store, AFFECTS).fails(2).says("app: no such file or folder");
    store.write("app/README.md", "A lamp\n");
    run(&store, AFFECTS).ok().says("there is no code at that path");
    run(&store, &format!("{AFFECTS} --strict")).fails(1);
}

#[test]
fn a_match_in_passing_is_listed_only_with_all() {
    let store = upgrade_with(
        "### Added\n- Add `--wick-height` beside `oil_level` (#2)\n### Documentation\n- Explain `oil_level` (#3)\n\
         ### Fixed\n- Fix `--soot` in `glow` (#4)\n- Fix `old_burner` (#5)\n- Fix `oil_level` with `--soot` (#6)",
    );
    store.write("app/main.py", "glow(oil_level=3)\n# glow(old_burner=True)\n");
    assert_eq!(rows(&store, AFFECTS, "refs"), ["#6"]);
    assert_eq!(rows(&store, &format!("{AFFECTS} --all"), "refs"), ["#2", "#4", "#5", "#6", "#3"]);
}

#[test]
fn a_program_that_many_notes_name_does_not_bring_them_all_in() {
    let fixes: String = (10..30).map(|number| format!("- Fix crash {number} of `lamp-keeper` (#{number})\n")).collect();
    let store = upgrade_with(&format!("### Fixed\n{fixes}### Removed\n- Remove `lamp-keeper` (#2)"));
    store.write("app/run.sh", "lamp-keeper start\n");
    assert_eq!(rows(&store, AFFECTS, "refs"), ["#2"]);
}

#[test]
fn an_api_version_is_found_however_the_note_writes_it() {
    let store = upgrade_with(
        "- Beacon/v2beta2 is no longer served (#2)\n- Remove the v2beta2 API of `SoftWick` (#3)\n\
         - Remove the v2beta2 API of `HardWick` (#4)\n- Remove horn/v2beta2 (#5)",
    );
    store.write("app/lamp.yaml", "apiVersion: beacon/v2beta2\nkind: SoftWick\n");
    assert_eq!(rows(&store, AFFECTS, "refs"), ["#2", "#3"]);
}

#[test]
fn what_was_deprecated_before_the_range_is_named() {
    let store =
        Sandbox::holding("## 1.1.0\n- Add a horn\n## 1.0.0\n- beacon/v2beta2 is deprecated in favour of beacon/v2\n");
    store.write("app/lamp.yaml", "apiVersion: beacon/v2beta2\n---\napiVersion: beacon/v2\n");
    run(&store, AFFECTS).ok().says("without a note: beacon/v2beta2 at app/lamp.yaml:1\n");
}

#[test]
fn the_projects_own_name_is_no_match() {
    let store = upgrade_with("- `demo` no longer supports Python 2 (#2)\n- Remove `demo.soft_wick` (#3)");
    store.write("app/main.py", "import demo\ndemo.soft_wick()\ndemo()\n");
    assert_eq!(rows(&store, AFFECTS, "refs"), ["#3"]);
}
