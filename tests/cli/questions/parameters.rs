//! How values are typed, how filters combine, and what is said when they are wrong.

use super::{NO_ROWS, harbor, harbor_and_skiff, rows, run};
use crate::support::Sandbox;

#[test]
fn values_are_taken_as_people_write_them() {
    let store = harbor();
    for (written, plain) in [
        ("release --version v1.1", "release --version 1.1.0"),
        ("fixed-in --ref '#20'", "fixed-in --ref 20"),
        ("fixed-in --ref cve-2024-1111", "fixed-in --ref CVE-2024-1111"),
        ("author --name @DEV-A", "author --name dev-a"),
        ("backports --series v1.0.x", "backports --series 1.0"),
        ("top-authors --sig 'SIG Node' --kind FIX --project Harbor", "top-authors --sig node --kind fix"),
        ("top-authors -p limit=1", "top-authors --limit=1"),
    ] {
        let [written, plain] = [written, plain].map(|call| run(&store, &format!("query {call}")).ok());
        assert_eq!((written.stdout, written.stderr), (plain.stdout, plain.stderr), "{}", written.call);
    }
}

#[test]
fn a_repeated_filter_is_or_and_different_ones_are_and() {
    let release = |flags| rows(&harbor(), &format!("query release --version 1.2.0 {flags}"), "refs");
    assert_eq!(release("--sig node --sig network"), ["#30", "#20", "#31"]);
    assert_eq!(release("--sig node --sig network --kind fix"), ["#20", "#31"]);
}

#[test]
fn dates_are_inclusive_and_say_what_they_leave_out() {
    let store = harbor_and_skiff();
    let call = "query releases --since 2024-04-02 --until 2024-05-01";
    assert_eq!(rows(&store, call, "version"), ["1.2.0", "1.1.1", "1.0.2"]);
    run(&store, call).ok().says("leaves out 2 undated versions");
    assert_eq!(run(&store, &format!("{call} --project harbor")).ok().stderr, "");
    assert_eq!(rows(&store, "query releases --since 30d", "version"), NO_ROWS);
    assert_eq!(rows(&store, "query releases --since 100years --series 1.2", "version"), ["1.2.1", "1.2.0"]);
}

#[test]
fn a_component_filter_ignores_case() {
    let call = "query release --project skiff --version 2.0.0 --component HULL";
    assert_eq!(rows(&harbor_and_skiff(), call, "refs"), ["#3"]);
}

#[test]
fn mentions_finds_whole_words() {
    let store = Sandbox::holding(
        "## 1.0.0\n- Fix a Race (#1)\n- Add a grace period (#2)\n- Add `--short` (#3)\n- Add `--short-names` (#4)\n\
         - Rename a[0] and max_size (#5)\n- Tidy max_size_hint and racers (#6)\n- Über 初始化 (#7)\n",
    );
    for (flags, found) in [
        ("--mentions race", "#1"),
        ("--mentions 'race*'", "#1 #6"),
        ("--mentions RACE --mentions 'grace period'", "#1 #2"),
        ("--mentions=--short", "#3"),
        ("--mentions --short-names", "#4"),
        ("--mentions short", "#3 #4"),
        ("--mentions max_size", "#5"),
        ("--mentions 'a[0]'", "#5"),
        ("--mentions 'r?ce'", ""),
        ("--mentions über --mentions 始", "#7"),
    ] {
        assert_eq!(rows(&store, &format!("query release --version 1.0.0 {flags}"), "refs").join(" "), found, "{flags}");
    }
    run(&store, "query release --version 1.0.0 --mentions ' '").fails(2).says("give a word");
}

#[test]
fn a_kind_also_finds_what_a_change_warns_of() {
    let store = Sandbox::new();
    let flag = |number, flag| format!("[[correction]]\nproject = 'demo'\nref = '#{number}'\n{flag} = true\n");
    store.write("relhist.toml", flag(3, "is-deprecation") + &flag(4, "is-security"));
    store
        .ingest("## 1.1.0\n### Fixed\n- The help (#2)\n- The flash (#3)\n- The lock (#4)\n## 1.0.0\n- Start\n", &[])
        .ok();
    let listed = |call| rows(&store, &format!("query {call} --from 1.0.0 --to 1.1.0"), "refs");
    assert_eq!(listed("upgrade"), ["#4", "#3", "#2"]);
    assert_eq!([listed("upgrade --kind security"), listed("deprecations")], [["#4"], ["#3"]]);
    assert_eq!(rows(&store, "query releases --series 1.1", "fixes security deprecations other"), ["3|1|1|0"]);
}

#[test]
fn a_project_is_found_without_its_scope_if_no_other_could_be_meant() {
    let store = Sandbox::new();
    for (number, project) in ["@acme/lamp", "@acme/horn", "@other/horn", "@acme/bell", "bell"].iter().enumerate() {
        store.write(&format!("{number}.md"), "## 1.0.0\n- Start\n");
        store.run(&["ingest", &format!("{number}.md"), "--project", project]).ok();
    }
    assert_eq!(rows(&store, "query releases --project LAMP --project bell", "project"), ["@acme/lamp", "bell"]);
    run(&store, "query releases --project horn").fails(2).says("may be @acme/horn or @other/horn");
}

#[test]
fn an_unlisted_version_takes_its_place_with_a_warning() {
    let (store, call) = (harbor(), "query upgrade --from 1.1.9 --to 1.2.0 --sig node");
    assert_eq!(rows(&store, call, "refs"), ["#31"]);
    run(&store, call).ok().says("no source lists harbor 1.1.9; by order it stands after 1.1.2 and before 1.2.0");
}

#[test]
fn wrong_usage_exits_with_2_and_says_what_to_do() {
    let store = harbor_and_skiff();
    for (call, advice) in [
        ("upgarde", "did you mean `upgrade`?"),
        ("upgrade --from 1.0.0", "needs --to VERSION"),
        ("upgrade --form 1.0.0", "'--from'"),
        ("upgrade --from 1.0.0 --to 2.0.0", "choose with --project: harbor, skiff"),
        ("upgrade --from 1.2.0 --to 1.0.0 --project harbor", "--from 1.2.0 is later than --to 1.0.0"),
        ("upgrade --from soon --to 1.0.0", "`soon` is not a version"),
        ("release --version 1.0.0 --version 1.1.0", "takes one value"),
        ("releases --project harbour", "did you mean `harbor`?"),
        ("releases --sig nodes", "did you mean `node`?"),
        ("releases --kind fixes", "did you mean `fix`?"),
        ("releases --since 2024-02-30", "is not a date"),
        ("releases --since 6m", "is not a date"),
        ("releases --since 2024-02-02 --until 2024-02-01", "swap them"),
        ("releases -p seris=1.0", "did you mean `series`?"),
        ("fixes --about leek", "no fix says `leek`; did you mean the topic `leak`?"),
        ("top-authors --count all", "`all` is not `merged` or `notes`"),
        ("releases --section all", "releases has no sections"),
        ("releases extra", "give one report or statement"),
        ("top-authors --limit many", "is not a whole number"),
        ("top-authors --limit -1", "is not a whole number"),
        ("'SELECT :who'", "-p who=VALUE"),
        ("'SELECT ?'", "give each parameter a name"),
        ("'SELECT :who' -p who", "NAME=VALUE"),
    ] {
        assert_eq!(run(&store, &format!("query {call}")).fails(2).says(advice).stdout, "");
    }
}

#[test]
fn an_empty_result_says_why() {
    let store = harbor_and_skiff();
    for (call, reason) in [
        ("fixed-in --ref 999", "no rows"),
        ("top-authors --project skiff", "no entry names its authors"),
        ("sig-activity --project skiff", "no entry names a SIG"),
        ("dependency-history --project skiff --module rope", "no release has a generated module list"),
        ("backports --component hul", "did you mean `hull`?"),
        ("backports --series 7.7", "no series 7.7"),
        ("author --name dev-aa", "did you mean `dev-a`?"),
    ] {
        assert_eq!(run(&store, &format!("query {call} --format json")).ok().says(reason).stdout.trim(), "[]");
    }
}

#[test]
fn latest_is_the_highest_final_release_that_is_not_yanked() {
    let store = Sandbox::holding("## 3.0.0-rc.1\n- D\n## 2.1.0 [YANKED]\n- C\n## 2.0.0\n- B\n## 1.0.0\n- A\n");
    assert_eq!(rows(&store, "query upgrade --from 1.0.0 --to latest", "version"), ["2.0.0"]);
    run(&store, "query action-required --from 1.0.0 --to latest").ok().says("marks nothing as breaking");
}
