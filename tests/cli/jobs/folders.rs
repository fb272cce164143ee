//! Which files a folder gives, and which project each belongs to.

use super::{OLD, content, versions};
use crate::support::Sandbox;

const DEBIAN: &str = "lamp (1.0-1) unstable; urgency=low\n\n  * Light it.\n\n -- Dev A <a@example.org>  Wed, 10 Jan 2024 10:00:00 +0000\n";

fn projects(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("SELECT p.name FROM sources s JOIN projects p ON p.id = s.project_id ORDER BY 1")
}

#[test]
fn each_package_is_a_project_and_other_files_are_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("repo/.gitignore", "dist/\n");
    let taken = ["docs/source/changes.md", "packages/core/CHANGELOG.md", "packages/cli/CHANGELOG/1.0.md"];
    let left_out = [
        "README.md",
        "release-process.md",
        "dist/CHANGELOG.md",
        "node_modules/x/CHANGELOG.md",
        "packages/core/CHANGELOG.zh-CN.md",
    ];
    for name in taken.iter().chain(&left_out) {
        sandbox.write(&format!("repo/{name}"), OLD);
    }
    sandbox.run(&["ingest", "repo"]).ok();
    assert_eq!(projects(&sandbox), ["cli", "core", "repo"]);
}

#[test]
fn ignore_files_above_count_only_within_the_checkout() {
    let sandbox = Sandbox::new();
    for (name, text) in [(".gitignore", "*.md\n"), ("repo/.git/HEAD", ""), ("repo/.gitignore", "dist/\n")] {
        sandbox.write(name, text);
    }
    for folder in ["repo/packages/core", "repo/packages/dist"] {
        sandbox.write(&format!("{folder}/CHANGELOG.md"), OLD);
    }
    sandbox.run(&["ingest", "repo/packages"]).ok();
    assert_eq!(projects(&sandbox), ["core"]);
}

#[test]
fn a_debian_changelog_stands_for_its_folder_and_those_below() {
    for name in ["changelog.Debian", "changelog"] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("doc/liblamp/{name}"), DEBIAN);
        for other in ["liblamp/NEWS", "liblamp/RelNotes/1.0.txt", "liblamp-extras/NEWS"] {
            sandbox.write(&format!("doc/{other}"), OLD);
        }
        sandbox.run(&["ingest", "doc"]).ok();
        assert_eq!(projects(&sandbox), ["lamp", "liblamp-extras"]);
    }
}

#[test]
fn a_file_with_no_release_is_a_warning_if_found_and_an_error_if_named() {
    let sandbox = Sandbox::holding(OLD);
    sandbox.write("demo/NEWS.md", "Nothing yet.\n");
    sandbox.run(&["ingest", "demo", "--quiet"]).ok().says("NEWS.md: no release found");
    assert_eq!(sandbox.run(&["ingest", "demo", "--quiet"]).ok().stderr, "");
    assert_eq!(sandbox.rows("SELECT count(*) FROM warnings"), ["1"]);
    sandbox.run(&["ingest", "demo/NEWS.md"]).fails(1).says("--release");
}

#[test]
fn a_namesake_with_other_entries_or_another_scheme_is_refused() {
    let sandbox = Sandbox::holding(OLD);
    let before = content(&sandbox);
    sandbox.write("other/demo/CHANGELOG.md", "## 1.0.0\n- Unrelated\n");
    sandbox.write("debian/changelog", DEBIAN.replace("lamp", "demo"));
    for source in ["other", "debian"] {
        sandbox.run(&["ingest", source]).fails(1).says("--project");
        assert_eq!(content(&sandbox), before);
    }
    sandbox.run(&["ingest", "other", "--project", "second"]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "second|1.0.0|1"]);
}

#[test]
fn a_file_that_must_be_opened_to_be_chosen_may_be_in_utf_16() {
    let sandbox = Sandbox::new();
    let bytes: Vec<u8> = format!("\u{feff}{OLD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("demo/OLD_CHANGES.md", bytes);
    sandbox.run(&["ingest", "demo"]).ok();
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2"]);
}
