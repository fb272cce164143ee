//! People and corrections in `relhist.toml`.

use std::fs;

use super::{column, content};
use crate::support::Sandbox;

const NOTES: &str = "## 1.1.0\n- Fix the pump (#3, @dev-a)\n- Fix the valve (#4, @old-a)\n- Rework the dial (#5, @dev-b)\n\
    - Remove the `--soot` flag (#6, @helper)\n## 1.0.0\n- Rework the dial\n";
const SOURCE: &str = "[[source]]\nfrom = \"demo\"\n";

fn configured(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("demo/CHANGELOG.md", NOTES);
    sandbox.write("relhist.toml", format!("{SOURCE}{settings}"));
    sandbox
}

#[test]
fn settings_apply_with_no_change_of_source_are_no_news_and_can_be_taken_out() {
    let sandbox = configured("");
    sandbox.run(&["ingest"]).ok();
    let before = content(&sandbox);
    let settings = "[[person]]\nname = \"dev-a\"\nalso = [\"@OLD-A\"]\n[[person]]\nname = \"helper\"\nbot = true\n\
        [[correction]]\nproject = \"demo\"\nref = \"#5\"\nkind = \"fix\"\nis-breaking = true\nsigs = [\"SIG Node\"]\n\
        [[correction]]\nproject = \"demo\"\nversion = \"v1.0\"\ncontains = \"THE DIAL\"\nauthors = [\"old-a\"]\ncomponent = \"panel\"\n";
    sandbox.write("relhist.toml", format!("{SOURCE}{settings}"));
    for flags in [&["--strict"][..], &["--reparse"]] {
        sandbox.run(&[&["ingest"], flags].concat()).ok();
        assert_eq!(
            sandbox.rows("SELECT authors, author_source, component FROM notes ORDER BY line"),
            ["dev-a|text|", "dev-a|correction|", "dev-b|text|", "helper|text|", "dev-a|correction|panel"]
        );
        let corrected = "SELECT n.kind, n.is_breaking, sigs FROM notes n JOIN entries ON id = entry_id WHERE kind_source = 'correction'";
        assert_eq!(sandbox.rows(corrected), ["fix|1|node"]);
        assert_eq!(sandbox.rows("SELECT name, is_bot FROM authors ORDER BY 1"), ["dev-a|0", "dev-b|0", "helper|1"]);
        assert_eq!(
            sandbox.rows(
                "SELECT alias FROM author_aliases JOIN authors ON id = author_id WHERE name = 'dev-a' ORDER BY 1"
            ),
            ["dev-a", "OLD-A"]
        );
        assert_eq!(column(&sandbox, &["query", "whats-new"], "text"), [""; 0]);
    }
    sandbox.write("relhist.toml", SOURCE);
    sandbox.run(&["ingest"]).ok();
    assert_eq!(content(&sandbox), before);
    assert_eq!(
        sandbox.rows("SELECT count(*), sum(is_bot) FROM author_aliases JOIN authors ON id = author_id"),
        ["4|0"]
    );
}

#[test]
fn a_run_without_the_config_keeps_its_corrections() {
    let sandbox = configured("[[correction]]\nproject = \"demo\"\nref = \"6\"\nkind = \"docs\"\nis-removal = false\n");
    sandbox.run(&["ingest"]).ok();
    fs::remove_file(sandbox.path("relhist.toml")).unwrap();
    sandbox.run(&["ingest", "--reparse"]).ok();
    assert_eq!(sandbox.rows("SELECT kind, is_removal FROM changes WHERE refs = '#6'"), ["docs|0"]);
}

#[test]
fn what_matches_nothing_is_a_warning_with_its_line_and_new_only_once() {
    for (settings, words) in [
        ("[[person]]\nname = \"dev-x\"\nalso = [\"dev-y\"]\n", "nobody is credited as `dev-x` or `dev-y`"),
        ("[[correction]]\nproject = \"demo\"\nref = \"#99\"\nkind = \"fix\"\n", "`#99`"),
        ("[[correction]]\nproject = \"dmeo\"\nref = \"#5\"\nkind = \"fix\"\n", "no project `dmeo`"),
        (
            "[[correction]]\nproject = \"demo\"\nversion = \"1.0.0\"\ncontains = \"pump\"\nkind = \"fix\"\n",
            "contains `pump`",
        ),
    ] {
        let sandbox = configured(settings);
        sandbox.run(&["ingest", "--quiet"]).ok().says("relhist.toml:3: ").says(words);
        assert_eq!(sandbox.run(&["ingest", "--quiet"]).ok().stderr, "");
        sandbox.run(&["ingest", "--strict"]).fails(1).says(words);
    }
}

#[test]
fn a_setting_that_makes_no_sense_is_an_error_with_its_line() {
    for (settings, words) in [
        (
            "[[correction]]\nproject = \"demo\"\nref = \"#5\"\nkind = \"fixx\"\n",
            "3: no kind `fixx`; did you mean `fix`?",
        ),
        ("[[correction]]\nproject = \"demo\"\nversion = \"1.0.0\"\nkind = \"fix\"\n", "3: say which entries"),
        ("[[correction]]\nproject = \"demo\"\nref = \"#5\"\n", "3: this correction changes nothing"),
        (
            "[[person]]\nname = \"a\"\nalso = [\"c\"]\n[[person]]\nname = \"b\"\nalso = [\"C\"]\n",
            "6: `C` is also a name of `a`",
        ),
    ] {
        configured(settings).run(&["ingest"]).fails(1).says(&format!("relhist.toml:{words}"));
    }
}

#[test]
fn a_file_with_no_source_still_corrects_the_store() {
    let sandbox = Sandbox::holding(NOTES);
    sandbox.write("relhist.toml", "[[correction]]\nproject = \"demo\"\nref = \"#5\"\nkind = \"docs\"\n");
    sandbox.run(&["ingest"]).ok().says("no [[source]]");
    assert_eq!(sandbox.rows("SELECT refs FROM notes WHERE kind = 'docs'"), ["#5"]);
    sandbox.run(&["ingest", "--db", "new.db"]).fails(1).says("no [[source]]");
}
