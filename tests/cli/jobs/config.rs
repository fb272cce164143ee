//! `relhist.toml`.

use std::fs;

use super::{NEW, OLD, both, column, versions};
use crate::support::Sandbox;

#[test]
fn a_wrong_key_or_value_is_an_error_with_its_line() {
    for (line, place, words) in [
        ("projcet = \"demo\"", "relhist.toml:4", "projcet"),
        ("priority = \"high\"", "relhist.toml:4", "high"),
        ("encoding = \"morse\"", "relhist.toml:2", "morse"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("relhist.toml", format!("# Sources\n[[source]]\nfrom = \"demo\"\n{line}\n"));
        sandbox.run(&["ingest"]).fails(1).says(place).says(words);
        assert!(!sandbox.store().exists());
    }
}

#[test]
fn the_store_is_the_flag_then_the_variable_then_the_config() {
    let sandbox = Sandbox::new();
    sandbox.write("conf/demo/CHANGELOG.md", OLD);
    sandbox.write("conf/relhist.toml", "db = \"own.db\"\n[[source]]\nfrom = \"demo\"\n");
    let (ingest, variable) = (["ingest", "--config", "conf/relhist.toml"], [("RELHIST_DB", "variable.db")]);
    let existing = || ["flag.db", "variable.db", "conf/own.db"].map(|name| sandbox.path(name).exists());
    sandbox.run_with_env(&variable, &[&ingest[..], &["--db", "flag.db"]].concat()).ok();
    assert_eq!(existing(), [true, false, false]);
    sandbox.run_with_env(&variable, &ingest).ok();
    assert_eq!(existing(), [true, true, false]);
    sandbox.run(&ingest).ok();
    assert_eq!(existing(), [true, true, true]);
}

#[test]
fn its_folder_can_be_renamed_even_where_that_named_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write("before/CHANGELOG.md", OLD);
    sandbox.write("before/relhist.toml", "[[source]]\nfrom = \".\"\n");
    sandbox.run(&["ingest", "--config", "before/relhist.toml"]).ok();
    fs::rename(sandbox.path("before"), sandbox.path("after")).unwrap();
    sandbox.write("after/CHANGELOG.md", both());
    sandbox.run(&["ingest", "--config", "after/relhist.toml"]).ok();
    assert_eq!(sandbox.rows("SELECT locator FROM sources"), ["CHANGELOG.md"]);
    assert_eq!(versions(&sandbox), ["before|1.0.0|2", "before|1.0.1|1"]);
}

#[test]
fn a_listed_file_is_the_same_source_when_named_at_the_prompt() {
    let sandbox = Sandbox::holding(format!("## Unreleased\n- Fix the list\n{OLD}"));
    sandbox.write("relhist.toml", "[[source]]\nfrom = \"demo\"\n");
    sandbox.write("demo/CHANGELOG.md", both().replace("page", "index"));
    sandbox.run(&["ingest"]).ok();
    assert_eq!(sandbox.rows("SELECT id, locator FROM sources"), ["1|demo/CHANGELOG.md"]);
    assert_eq!(versions(&sandbox), ["demo|1.0.0|2", "demo|1.0.1|1"]);
    sandbox.ingest(both(), &[]).ok();
    assert_eq!(sandbox.rows("SELECT id FROM sources"), ["1"]);
}

#[test]
fn a_failing_source_stops_no_other_and_shows_until_it_is_mended() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/CHANGELOG.md", OLD);
    sandbox.write(
        "relhist.toml",
        "[[source]]\nproject = \"late\"\nfrom = \"missing.md\"\n[[source]]\nproject = \"here\"\nfrom = [\"notes\"]\n",
    );
    sandbox.run(&["ingest"]).fails(1).says("missing.md: no such file");
    assert_eq!(versions(&sandbox), ["here|1.0.0|2"]);
    sandbox.run(&["ingest", "--project", "here"]).ok();
    sandbox.run(&["status", "--max-age", "1d"]).fails(1).says("missing.md");
    sandbox.write("missing.md", NEW);
    sandbox.run(&["ingest"]).ok();
    assert_eq!(column(&sandbox, &["status", "--max-age", "1d"], "state"), ["ok", "ok"]);
}

#[test]
fn pruning_its_own_folder_spares_files_outside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("conf/CHANGELOG.md", NEW);
    let outside = sandbox.write("outside/CHANGELOG.md", OLD);
    sandbox.write("conf/relhist.toml", "[[source]]\nfrom = [\".\", \"../outside\"]\n");
    sandbox.run(&["ingest", "--config", "conf/relhist.toml"]).ok();
    fs::remove_file(outside).unwrap();
    sandbox.run(&["ingest", "--config", "conf/relhist.toml", "--prune"]).fails(1);
    assert_eq!(versions(&sandbox), ["conf|1.0.1|1", "outside|1.0.0|2"]);
}

#[test]
fn two_files_that_share_a_store_may_not_give_one_path_to_different_sources() {
    let sandbox = Sandbox::new();
    let ingest = |folder: &str, from: &str| {
        sandbox.write(&format!("{folder}/relhist.toml"), format!("[[source]]\nfrom = {from:?}\n"));
        sandbox.run(&["ingest", "--config", &format!("{folder}/relhist.toml")])
    };
    sandbox.write("lamp/CHANGELOG.md", OLD);
    let horn = sandbox.write("horn/CHANGELOG.md", NEW);
    ingest("lamp", ".").ok();
    ingest("horn", ".").fails(1).says("lamp/relhist.toml has another `CHANGELOG.md`");
    ingest("horn", horn.to_str().unwrap()).ok();
    ingest("lamp", ".").ok();
    assert_eq!(versions(&sandbox), ["horn|1.0.1|1", "lamp|1.0.0|2"]);
}
