//! List items that ended in no entry are never passed over in silence.

use crate::support::Sandbox;

fn warnings(name: &str, changelog: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write(name, changelog);
    sandbox.run(&["ingest", name, "--project", "demo"]).ok();
    sandbox.rows("SELECT line FROM warnings WHERE message LIKE 'the list item%'")
}

const OLDER: &str = "\n## 1.0.0\n- Add the lamp\n";

#[test]
fn items_that_the_markup_hides_are_named_by_line() {
    assert_eq!(warnings("CHANGES.md", &format!("## 1.1.0\n```\n* Fix the old wick\n```\n{OLDER}")), ["3"]);
    assert_eq!(warnings("CHANGES.md", &format!("{OLDER}## 0.9.0\n<!-- to do\n- Fix the old wick\n")), ["6"]);
    assert_eq!(warnings("CHANGES.md", &format!("## 1.1.0\n- [Release notes](notes/1.1.md)\n{OLDER}")), ["2"]);
    let directive = "1.1.0\n-----\n\n.. lamp-notes::\n\n   - Fix the old wick\n\n1.0.0\n-----\n\n- Add the lamp\n";
    assert_eq!(warnings("CHANGES.rst", directive), ["6"]);
}

#[test]
fn examples_and_templates_get_no_warning() {
    for notes in [
        "<!--\n- Describe your change here\n-->",
        "Set it so:\n```yaml\n- name: the first lamp\n```",
        "Change your call:\n```\n- lamp on at once\n+ lamp on in time\n```",
        "- Add a list\n\n```\n* one of its lines\n```",
        "- No changes",
        "- Released on 5 March 2031",
    ] {
        assert_eq!(warnings("CHANGES.md", &format!("## 1.1.0\n{notes}\n{OLDER}")), [""; 0], "{notes}");
    }
}
