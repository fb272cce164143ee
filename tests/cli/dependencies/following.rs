//! A lock file as a source.

use serde_json::Value;

use super::{PUMP, application, install, lock};
use crate::questions::{rows, run};

#[test]
fn direct_dependencies_are_stored_and_outdated_lists_the_later_releases() {
    let app = application();
    app.write("package-lock.json", lock(&[("pump", "1.0.0"), ("valve", "1.0.1")]));
    install(&app, "pump", "1.0.0", Value::Null, Some(PUMP));
    run(&app, "ingest package-lock.json").ok();
    assert_eq!(app.rows("SELECT name FROM projects"), ["pump"]);
    let outdated = || rows(&app, "query outdated", "package version latest changes breaking security");
    assert_eq!(outdated(), ["pump|1.0.0|2.0.0|3|1|0"]);

    app.write("package-lock.json", lock(&[("pump", "2.0.0")]));
    install(&app, "pump", "2.0.0", Value::Null, Some(PUMP));
    run(&app, "ingest package-lock.json").ok();
    // With no repository, its own changelog cannot show that there is nothing later.
    assert_eq!(outdated(), ["pump|2.0.0||||"]);
}

#[test]
fn a_package_with_no_notes_is_a_warning_and_has_no_latest() {
    let app = application();
    app.write("package-lock.json", lock(&[("gauge", "1.2.0")]));
    run(&app, "ingest package-lock.json").ok().says("gauge has no notes");
    assert_eq!(rows(&app, "query outdated", "package version latest changes"), ["gauge|1.2.0||"]);
}

#[test]
fn a_folder_search_takes_no_lock_file() {
    let app = application();
    app.write("CHANGELOG.md", "## 0.1.0\n- Add the application\n");
    run(&app, "ingest . --project app").ok();
    assert_eq!(app.rows("SELECT name FROM projects"), ["app"]);
    assert_eq!(app.rows("SELECT count(*) FROM packages"), ["0"]);
}

#[test]
fn a_path_in_a_package_table_is_stored_relative_to_its_file() {
    let repo = crate::git::repo::with_a_release_branch();
    repo.sandbox.write("package-lock.json", lock(&[("pump", "1.0.0")]));
    repo.sandbox.write(
        "relhist.toml",
        "[[source]]\nfrom = 'package-lock.json'\n[[package]]\nname = 'pump'\nfrom = 'git:demo'\n",
    );
    repo.run("ingest").ok();
    assert_eq!(repo.rows("SELECT DISTINCT locator FROM sources"), ["git:demo"]);
}
