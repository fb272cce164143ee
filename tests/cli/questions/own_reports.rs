//! Reports in `--queries` and `RELHIST_QUERIES`.

use super::{harbor, rows, run};

const BY_AUTHOR: &str = "\
-- Entries by some people.
--
-- @param who author... required -- Whose
-- @param most count = 2 -- How many
-- @param breaking flag -- Only breaking ones
SELECT refs FROM notes
WHERE authors IN (SELECT value FROM json_each(:who)) AND is_breaking >= :breaking
ORDER BY sort_key LIMIT :most
";

#[test]
fn the_header_gives_the_listing_the_help_and_the_flags() {
    let store = harbor();
    store.write("mine/by-author.sql", BY_AUTHOR);
    let listing = rows(&store, "query --queries mine", "report requires description");
    assert!(listing.contains(&"by-author|--who|Entries by some people.".to_owned()), "{listing:?}");
    assert!(run(&store, "query by-author --queries mine --help").ok().stdout.contains("How many [default: 2]"));
    assert_eq!(rows(&store, "query by-author --queries mine --who @dev-c", "refs"), ["#22", "#13"]);
    assert_eq!(rows(&store, "query --queries=mine by-author --breaking --who dev-c --who dev-a", "refs"), ["#13"]);
    assert_eq!(rows(&store, "query mine/by-author.sql --who dev-c --most 1", "refs"), ["#22"]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let store = harbor();
    store.write("mine/by-author.sql", format!("\u{feff}{}", BY_AUTHOR.replace('\n', "\r\n")));
    assert_eq!(rows(&store, "query by-author --queries mine --who dev-c", "refs"), ["#22", "#13"]);
}

#[test]
fn the_flag_outranks_the_variable_which_outranks_a_saved_report() {
    let store = harbor();
    store.write("flag/releases.sql", "SELECT 'flag'");
    store.write("variable/releases.sql", "SELECT 'variable'");
    let answer = |flags: &[&str]| {
        let call = [&["query", "releases", "--format", "tsv", "--no-header"], flags].concat();
        store.run_with_env(&[("RELHIST_QUERIES", "variable")], &call).ok().stdout
    };
    assert_eq!([answer(&[]), answer(&["--queries", "flag"])], ["variable\n", "flag\n"]);
    run(&store, "query --queries nowhere").fails(1).says("nowhere: cannot list");
}

#[test]
fn includes_bring_their_parameters() {
    let store = harbor();
    let sql = "WITH\n-- @include scope,\n-- @include range\nSELECT refs FROM new_changes JOIN changes c USING (change_id)\n\
               WHERE\n-- @include filters c c.first_released_on\n";
    store.write("new.sql", sql);
    assert_eq!(rows(&store, "query new.sql --from 1.1.0 --to 1.1.2 --sig network", "refs"), ["#20; #21; #23"]);
}

#[test]
fn a_broken_report_is_named_with_its_line_and_disables_no_other() {
    let store = harbor();
    for (text, fault) in [
        (
            &b"-- Help\n-- @param n integr\nSELECT :n"[..],
            "broken.sql:2: unknown type `integr`; did you mean `integer`?",
        ),
        (b"-- @param n integer = many\nSELECT :n", "broken.sql:1: the default of `n`"),
        (b"-- @parm n text\nSELECT :n", "broken.sql:1: unknown directive `@parm`"),
        (b"WITH\n-- @include scop\nSELECT 1", "broken.sql:2: unknown include `scop`"),
        (b"SELECT 1 WHERE\n-- @include dates", "broken.sql:2: `@include dates` needs more words"),
        (b"-- Help\nWITH\n-- @include scope\nSELECT txet FROM notes", "broken.sql:4: no such column: txet"),
        (b"SELECT :day\n-- @if dya\nWHERE 0\n-- @end", "broken.sql:2: `@if` names `dya`, which is no parameter"),
        (b"SELECT :day\n-- @if day\nWHERE 0", "broken.sql:3: an `@if` has no `@end`"),
        (
            b"-- @param n text\nSELECT 1 FROM notes WHERE (:n IS NULL\nOR 1)\nAND txet",
            "broken.sql:4: no such column: txet",
        ),
        (b"SELECT '\xff'", "broken.sql: is not UTF-8"),
    ] {
        store.write("mine/broken.sql", text);
        run(&store, "query broken --queries mine").fails(1).says(fault);
        assert!(run(&store, "query --queries mine").ok().says(fault).stdout.contains("upgrade"));
        assert_eq!(rows(&store, "query top-authors --queries mine --limit 1", "author"), ["dev-a"]);
    }
}

#[test]
fn a_parameter_that_can_have_no_flag_is_reached_with_p() {
    let store = harbor();
    store.write("mine/echo.sql", "-- @param format text required\nSELECT :format AS said, :_x AS x, :strict AS y");
    assert_eq!(
        rows(&store, "query echo --queries mine -p format=pdf -p _x=1 -p strict=no --strict", "said x y"),
        ["pdf|1|no"]
    );
    run(&store, "query echo --queries mine").fails(2).says("needs -p format=");
}

#[test]
fn flags_may_stand_on_either_side_of_the_report() {
    let store = harbor();
    for call in [
        "query --version 1.2.1 --strict release",
        "--db relhist.db query --kind fix -p version=1.2.1 release --sig node",
        "query --no-pager --version=1.2.1 release",
    ] {
        assert_eq!(rows(&store, call, "refs"), ["#40"], "{call}");
    }
    assert_eq!(rows(&store, "query --n -3 '-- a = 1\nSELECT :n AS n, :m AS m' --m 2", "n m"), ["-3|2"]);
    run(&store, "query release --version 1.2.1 -x").fails(2).says("unexpected argument '-x'");
    run(&store, "query --version 1.2.1").fails(2).says("unexpected argument '--version'");
    run(&store, "status --version 1.2.1").fails(2).says("unexpected argument '--version'");
}

#[test]
fn the_config_names_a_folder_of_reports() {
    let store = harbor();
    store.write("team/relhist.toml", "db = '../relhist.db'\nqueries = 'ours'\n");
    store.write("team/ours/count.sql", "SELECT count(*) AS n FROM projects");
    assert_eq!(rows(&store, "query count --config team/relhist.toml", "n"), ["1"]);
    store.write("relhist.toml", "queries = ");
    run(&store, "query releases").fails(1).says("relhist.toml");
    run(&store, "query releases --db relhist.db").ok().says("any reports that this file names are left out");
}

#[test]
fn the_list_is_grouped_by_what_a_user_wants_to_do() {
    let store = harbor();
    store.write("mine/by-author.sql", BY_AUTHOR);
    store.write("mine/audit.sql", "-- @group Audits\nSELECT 1");
    let list = run(&store, "query --queries mine").ok().stdout;
    let order = [
        "Plan an upgrade", "upgrade --from --to", "See who did what", "top-authors", "Audits", "Your own",
        "by-author --who",
    ];
    assert!(order.map(|words| list.find(words).expect(words)).is_sorted(), "{list}");
    let groups = rows(&store, "query", "group");
    assert!(groups.iter().all(|group| ["upgrading", "fixes", "people", "history", "news"].contains(&&**group)));
}

#[test]
fn only_a_directive_gives_a_name_a_meaning() {
    let store = harbor();
    let header = "-- @param from version\n-- @param to version\n-- @param component text\n";
    let call = "query own.sql --from 1.2.0 --to 1.0.0 --component keel";
    store.write("own.sql", format!("{header}SELECT 1"));
    assert_eq!(run(&store, call).ok().stderr, "");
    store.write("own.sql", format!("{header}-- @range from to\nSELECT 1"));
    run(&store, call).fails(2).says("swap them");
    store.write("own.sql", format!("{header}-- @component component\nSELECT 1"));
    run(&store, call).ok().says("no component `keel`");
}

#[test]
fn a_title_leaves_out_the_brackets_whose_parameter_has_no_value() {
    let store = harbor();
    store.write(
        "own.sql",
        "-- @title [Draft] 1] :project[, SIG :sig] [at 10:30\n-- @param project project\n-- @param sig sig\n-- @section a\nSELECT 1",
    );
    for (flags, title) in
        [("", "[Draft] 1] harbor [at 10:30\n"), ("--sig node", "[Draft] 1] harbor, SIG Node [at 10:30\n")]
    {
        assert!(run(&store, &format!("query own.sql {flags}")).ok().stdout.starts_with(title), "{title}");
    }
}

#[test]
fn upgrade_notes_can_be_joined_to_changes() {
    let store = harbor();
    store.write(
        "who.sql",
        "WITH\n-- @include upgrade-notes\nSELECT authors FROM upgrade_notes JOIN changes USING (change_id)",
    );
    assert_eq!(rows(&store, "query who.sql --from 1.0.0 --to 1.0.1", "authors"), ["dev-a"]);
}

#[test]
fn an_include_may_stand_in_a_subquery() {
    let store = harbor();
    let ranking =
        "WITH\n-- @include counted-fixes 'initialization',\n-- @include ranking\n-- @include few-credits fix fixes";
    store.write("first.sql", format!("SELECT author FROM (\n{ranking}\n) WHERE rank = 1"));
    assert_eq!(rows(&store, "query first.sql", "author"), ["dev-a"]);
}

#[test]
fn a_comma_on_a_line_of_its_own_stays_out_of_a_comment() {
    assert_eq!(rows(&harbor(), "query 'SELECT 1 AS a -- (first)\n,\n2 AS b'", "a b"), ["1|2"]);
}

#[test]
fn an_if_may_stand_inside_another() {
    let store = harbor();
    let sql = "SELECT 'x'\n-- @if a\n-- @if b\n|| 'b'\n-- @end\n|| 'a'\n-- @end\nAS taken";
    store.write("own.sql", format!("-- @param a flag\n-- @param b flag\n{sql}"));
    for (flags, taken) in [("", "x"), ("--b", "x"), ("--a", "xa"), ("--a --b", "xba")] {
        assert_eq!(rows(&store, &format!("query own.sql {flags}"), "taken"), [taken], "{flags}");
    }
}
