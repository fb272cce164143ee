//! The flags that say how to read a source, and what is refused without them.

use crate::support::Sandbox;

#[test]
fn a_fragment_needs_its_release_and_loses_its_noise() {
    let fragment = "was cut here.\n\n\t\treturn nil\n\t}\n}\n\n* Fix a stall (#12, @dev-a) [SIG Node]\n    * Also on restart\n\n  // +optional\n\n - Add a flag (#13, @dev-b)\n";
    let sandbox = Sandbox::new();
    sandbox.run_with_input(fragment, &["ingest", "-", "--project", "demo"]).fails(1).says("--release");
    sandbox.run_with_input(fragment, &["ingest", "-", "--project", "demo", "--release", "v2.0.0"]).ok();
    assert_eq!(
        sandbox.rows("SELECT version, line, authors FROM notes ORDER BY line"),
        ["2.0.0|7|dev-a", "2.0.0|12|dev-b"]
    );
}

#[test]
fn release_takes_the_entries_above_the_first_heading() {
    let sandbox = Sandbox::new();
    sandbox.ingest("- Add a page (#2)\n\n## 1.0.0\n- Start\n", &["--release", "Unreleased"]).ok();
    assert_eq!(sandbox.rows("SELECT version, text FROM notes ORDER BY line"), ["Unreleased|Add a page", "1.0.0|Start"]);
}

#[test]
fn a_version_pattern_says_which_headings_are_releases() {
    let sandbox = Sandbox::new();
    sandbox
        .ingest(
            "## Sprint 12 (2031-03-05)\n- Add a page\n### 1.5 times faster\n- Cache it\n## Sprint 9\n- Start\n",
            &["--version-pattern", r"^Sprint (\d+)"],
        )
        .ok();
    assert_eq!(
        sandbox.rows("SELECT version, released_on, count(*) FROM notes GROUP BY sort_key"),
        ["9||1", "12|2031-03-05|2"]
    );
    sandbox.ingest("## 1.0.0\n- Start\n", &["--version-pattern", "("]).fails(2).says("--version-pattern");
}

#[test]
fn an_input_format_overrides_the_extension() {
    let sandbox = Sandbox::new();
    sandbox.ingest("1.0.0\n=====\n\n- Start :pr:`7`\n", &["--input-format", "rst"]).ok();
    assert_eq!(sandbox.rows("SELECT text, refs FROM notes"), ["Start|#7"]);
    sandbox
        .ingest("[{\"name\": 1,\n}", &["--input-format", "github"])
        .fails(1)
        .says("CHANGELOG.md:2: not a list of GitHub releases");
}

#[test]
fn a_commit_log_has_no_releases() {
    let commit = |day: u32, message: &str| format!("2031-01-0{day}  Dev A  <a@v2.example.org>\n\n\t{message}\n\n");
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/ChangeLog",
        [commit(3, "Update for Unicode 14.0"), commit(2, "version 1.2"), commit(1, "Start")].concat(),
    );
    sandbox.run(&["ingest", "demo/ChangeLog"]).fails(1).says("no release found");
}

#[test]
fn names_that_differ_beyond_ascii_are_two_projects_of_one_file() {
    let sandbox = Sandbox::new();
    sandbox.write("CHANGELOG.md", "## 1.0.0\n- Start\n");
    for name in ["Äpfel", "äpfel"] {
        sandbox.run(&["ingest", "CHANGELOG.md", "--project", name]).ok();
    }
    assert_eq!(crate::questions::rows(&sandbox, "status", "project state"), ["Äpfel|ok", "äpfel|ok"]);
}
