//! What is not understood is refused by name, or gets a warning.

use crate::support::Sandbox;

const YAML: &str = "ancestor: null\nreleases:\n  1.0.0:\n    changes:\n      - Keep the lamp lit.\n";

#[test]
fn other_formats_are_never_taken_for_text() {
    for (name, text, message) in [
        ("changelog.yaml", YAML, "YAML is not read"),
        ("CHANGES", YAML, "YAML is not read"),
        (
            "CHANGES",
            "<?xml version=\"1.0\"?>\n<project><version>1.0</version></project>",
            "XML (`<project>`) is not read",
        ),
        ("changes.xml", "<document>\n<release version=\"1.0\">\n</document>", "changes.xml:3: this XML cannot be read"),
        ("changes.xml", &"<a>".repeat(100_000), "nest deeper than the limit"),
        ("NEWS", "<!DOCTYPE html>\n<title>Error</title>\nServer 2.4.1\n", "HTML page"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(name, text);
        sandbox.run(&["ingest", name, "--project", "demo"]).fails(1).says(message);
    }
}

#[test]
fn a_file_in_a_folder_of_notes_that_gives_no_entry_gets_a_warning() {
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("1.0.0.md", "# Lamp 1.0.0\n\n- Add a lamp\n"),
        ("1.0.1.md", "# Lamp 1.0.1\n\nNo changes.\n"),
        ("1.3.0.md", "# Lamp 1.3.0 (unreleased)\n"),
        ("index.md", "# Releases\n\nEach has a page.\n"),
    ] {
        sandbox.write(&format!("demo/docs/releases/{name}"), text);
    }
    sandbox.run(&["ingest", "demo", "--strict"]).ok();
    sandbox.write("demo/docs/releases/1.1.0.md", "# Lamp 1.1.0\n\n```\nAdd a dial\n```\n");
    sandbox.write("demo/docs/releases/1.2.0.md", "![What is new](new.png)\n");
    let run = sandbox.run(&["ingest", "demo"]);
    run.ok().says("1.1.0.md:1: this file of release notes gave no entry").says("1.2.0.md: no release found");
    assert_eq!(sandbox.rows("SELECT name FROM projects"), ["demo"]);
}

#[test]
fn a_table_of_versions_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("t.md", "| Version | Notes |\n|--|--|\n| 1.0.0 | Fix a |\n| 0.9.0 | Add b |\n");
    sandbox.run(&["ingest", "t.md"]).fails(1).says("no release found");
}

#[test]
fn a_changelogs_introduction_is_no_release() {
    let sandbox = Sandbox::new();
    sandbox.write("CHANGELOG.md", "# Changelog\nAll changes are listed here.\n## 1.1.0\n- Dim\n## 1.0.0\n- Start\n");
    sandbox.run(&["ingest", "CHANGELOG.md", "--release", "9.0"]).ok().says("--release was not used");
    assert_eq!(sandbox.rows("SELECT version FROM versions ORDER BY sort_key"), ["1.0.0", "1.1.0"]);
}
