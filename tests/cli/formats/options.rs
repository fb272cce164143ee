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
fn source_code_between_excerpts_joins_no_note_and_hides_none() {
    let excerpts = "### Feature\n\n- Add a dial (#11, @dev-a)\n\tinitialize()\n}\n```\n<!-- cut\n\
                    - Fix a stall\n  on restart (#12, @dev-b)\n// initialize it\nwas cut here. (#13, @dev-c)\n";
    let sandbox = Sandbox::new();
    sandbox.run_with_input(excerpts, &["ingest", "-", "--project", "demo", "--release", "2.0.0"]).ok();
    assert_eq!(
        sandbox.rows("SELECT section, text, authors FROM notes ORDER BY line"),
        ["Feature|Add a dial|dev-a", "|Fix a stall on restart|dev-b", "|was cut here.|dev-c"]
    );
}

#[test]
fn a_query_reads_excerpts_as_one_unnamed_release() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.txt", "- Fix the pump initialization (#1, @dev-a)\n\n\t}\n\n- Fix its initialization (#2, @dev-a)\n");
    sandbox.write("b.txt", "## Changelog since v1.5.2\n\n* Fix the dial initialization (#3, @dev-b)\n");
    let rows = |query: &str, columns| crate::questions::rows(&sandbox, &format!("query {query}"), columns);
    assert_eq!(rows("init-fix-authors --source a.txt --source b.txt", "author changes"), ["dev-a|2", "dev-b|1"]);
    assert_eq!(rows("releases --source a.txt --source b.txt", "version"), ["unnamed"]);
    sandbox.run(&["query", "releases", "--source", "a.txt"]).ok().says("one unnamed release");
    sandbox.run(&["ingest", "a.txt"]).fails(1).says("--release");
    sandbox.write("letter.txt", "Dear all,\n\nthe lamp is lit.\n");
    sandbox.run(&["query", "releases", "--source", "letter.txt"]).fails(1).says("no release found");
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
