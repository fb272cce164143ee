//! Results on their way to a pipe or a file.

use std::fs;
use std::io::Read;

use super::{harbor, run};
use crate::support::Sandbox;

const CELLS: &str = "SELECT '=1+1' AS a, -3 AS b, 'x|\"y\"' AS c, NULL AS d, '1.10' AS a";

#[test]
fn each_format_writes_the_same_cells() {
    let store = harbor();
    for (flags, expected) in [
        ("csv", "a,b,c,d,a\r\n'=1+1,-3,\"x|\"\"y\"\"\",,1.10\r\n"),
        ("csv --verbatim --no-header --delimiter ; --bom", "\u{feff}=1+1;-3;\"x|\"\"y\"\"\";;1.10\r\n"),
        ("tsv", "a\tb\tc\td\ta\n'=1+1\t-3\t\"x|\"\"y\"\"\"\t\t1.10\n"),
        ("jsonl", "{\"a\":\"=1+1\",\"b\":-3,\"c\":\"x|\\\"y\\\"\",\"d\":null,\"a_2\":\"1.10\"}\n"),
        ("table", "a      b  c      d  a\n────  ──  ─────  ─  ────\n=1+1  -3  x|\"y\"     1.10\n"),
    ] {
        let call: Vec<&str> = ["query", CELLS, "--format"].into_iter().chain(flags.split(' ')).collect();
        assert_eq!(store.run(&call).ok().stdout, expected, "{flags}");
    }
    assert_eq!(run(&store, "query 'SELECT 1 AS a WHERE 0' --format csv").ok().stdout, "a\r\n");
}

#[test]
fn awkward_values_are_written_without_loss_or_harm() {
    let store = harbor();
    for (select, format, expected) in [
        ("'＠x' AS [-a], '-3' AS b, -0.5 AS c, -1e999 AS d", "csv", "'-a,b,c,d\r\n'＠x,'-3,-0.5,'-Inf\r\n"),
        ("char(27) AS a, 2.0 AS b, 1e300 AS c, x'00fe' AS d", "tsv", "a\tb\tc\td\n\x1b\t2.0\t1e300\tx'00fe'\n"),
        (
            "2.0 AS z, 1e999 AS a UNION ALL SELECT 1, 'é'",
            "json",
            "[\n  {\"z\":2.0,\"a\":\"Inf\"},\n  {\"z\":1,\"a\":\"é\"}\n]\n",
        ),
        ("char(27, 127, 155, 8238, 10) AS a", "jsonl", "{\"a\":\"\\u001b\\u007f\\u009b\\u202e\\n\"}\n"),
        ("1 AS a, 2 AS a, 3 AS a_2", "jsonl", "{\"a\":1,\"a_3\":2,\"a_2\":3}\n"),
        (
            "1 AS n, 'a|b' || char(13, 10, 27) AS is_x",
            "markdown",
            "| n | is_x |\n| --: | --- |\n| 1 | a\\|b<br>\\\\x1b |\n",
        ),
        (
            "'<b> &amp; **c** _d_' AS a, 'https://example.org/_a_' AS b",
            "markdown",
            "| a | b |\n| --- | --- |\n| \\<b\\> \\&amp; \\*\\*c\\*\\* \\_d\\_ | <https://example.org/_a_> |\n",
        ),
    ] {
        assert_eq!(store.run(&["query", &format!("SELECT {select}"), "--format", format]).ok().stdout, expected);
    }
    run(&store, "query releases --format json --bom").ok().says("--bom has no effect here");
    run(&store, "query releases --format csv --delimiter §").fails(2).says("one ASCII character");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let store = harbor();
    let real = store.write("real", "before");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real", store.path("link.tsv")).unwrap();
    run(&store, "query 'SELECT 1' --no-header -o link.tsv").ok();
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(fs::read_to_string(real).unwrap() == "1\n" && store.path("link.tsv").is_symlink());
}

#[test]
fn without_a_temporary_folder_a_slow_reader_loses_no_row_and_a_workbook_says_why() {
    let store = harbor();
    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 4000) SELECT i, hex(zeroblob(500)) FROM n";
    let mut child = store.command(&["query", sql, "--format", "jsonl"]).env("TMPDIR", "missing").spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(std::io::read_to_string(child.stdout.take().unwrap()).unwrap().lines().count(), 4000);
    assert!(child.wait().unwrap().success());
    #[cfg(unix)]
    store.run_with_env(&[("TMPDIR", "missing")], &["query", sql, "-o", "a.xlsx"]).fails(1).says("set TMPDIR");
}

#[test]
fn the_extension_picks_the_format() {
    let store = harbor();
    for (file, start) in
        [("a.csv", "\u{feff}a,b"), ("a.tsv", "a\tb"), ("a.json", "["), ("a.md", "| a"), ("a.xlsx", "PK")]
    {
        assert_eq!(store.run(&["query", CELLS, "-o", file]).ok().stdout, "");
        assert!(fs::read(store.path(file)).unwrap().starts_with(start.as_bytes()), "{file}");
    }
    store.run(&["query", CELLS, "-o", "a.pdf"]).fails(2).says("--format");
}

#[test]
fn a_table_fits_its_width_and_passes_on_no_escape() {
    let store = harbor();
    for width in [40, 80, 160] {
        let call = ["query", "upgrade", "--from", "1.0.0", "--to", "1.2.1", "--kind", "fix"];
        let table = store.run_with_env(&[("COLUMNS", &width.to_string())], &call).ok().stdout;
        assert!(table.contains("#40") && table.lines().all(|line| line.chars().count() <= width), "{table}");
    }
    assert_eq!(store.run(&["query", "SELECT char(27) || '[2J'", "--no-header"]).ok().stdout, "\\x1b[2J\n");
}

#[test]
fn a_column_that_is_mostly_empty_gives_its_room_to_the_others() {
    let sql = "SELECT iif(refs = '#1', 'a component with a rather long name', NULL) AS component, text FROM notes";
    let table = harbor().run_with_env(&[("COLUMNS", "70")], &["query", sql]).ok().stdout;
    assert!(table.contains("\nAdd the berth planner.\ncomponent: a component with"), "{table}");
}

#[test]
fn a_failed_query_leaves_the_file_as_it_was() {
    let store = harbor();
    let file = store.write("out/kept.csv", "before");
    store.run(&["query", "SELECT json(column1) FROM (VALUES ('1'), ('{'))", "-o", "out/kept.csv"]).fails(1);
    assert_eq!(fs::read_to_string(file).unwrap(), "before");
    assert_eq!(fs::read_dir(store.path("out")).unwrap().count(), 1);
}

#[test]
fn the_store_is_never_the_output() {
    let store = harbor();
    for command in ["query releases", "query", "search buoy", "schema"] {
        run(&store, &format!("{command} --format csv -o harbor/../relhist.db")).fails(2).says("damage the store");
    }
    assert_eq!(store.rows("SELECT name FROM projects"), ["harbor"]);
}

#[cfg(unix)]
#[test]
fn the_store_is_known_under_every_name() {
    let store = harbor();
    fs::hard_link(store.store(), store.path("hard")).unwrap();
    for (target, link) in [("relhist.db", "soft"), ("relhist.db-journal", "dangling"), (".", "here")] {
        std::os::unix::fs::symlink(target, store.path(link)).unwrap();
    }
    for db in ["relhist.db", "soft"] {
        for name in ["relhist.db", "hard", "soft", "relhist.db-journal", "dangling", "here/relhist.db-journal"] {
            run(&store, &format!("schema --db {db} --format csv -o {name}")).fails(2).says("damage the store");
        }
        run(&store, &format!("schema --db {db} -o relhist.db.csv")).ok();
    }
}

#[test]
fn a_source_is_never_the_output() {
    const NOTES: &str = "## 1.0.0\n- Add the lamp\n";
    let store = harbor();
    store.write("relhist.toml", "[[source]]\nfrom = 'listed'\n");
    for (file, flags) in [
        ("harbor/CHANGELOG.md", ""),
        ("harbor/CHANGELOG-2.md", ""),
        ("listed/docs/CHANGELOG.md", ""),
        ("excerpt.txt", "--source excerpt.txt"),
        ("lamp/CHANGELOG.md", "--source lamp"),
        ("app/Cargo.lock", ""),
    ] {
        let path = store.write(file, NOTES);
        run(&store, &format!("query releases {flags} --format csv -o {file}")).fails(2).says("would damage a");
        assert_eq!(fs::read_to_string(path).unwrap(), NOTES);
    }
    run(&store, "query releases --format csv -o relhist.toml").fails(2);
    for export in ["news.md", "harbor/authors.md", "news.md", "harbor/authors.md"] {
        run(&store, &format!("query top-authors -o {export}")).ok();
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let store = harbor();
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    for format in ["table", "csv", "json", "markdown"] {
        let mut child = store.command(&["query", endless, "--format", format]).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{format}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let store = harbor();
    for format in ["table", "csv", "json", "markdown", "xlsx", "html"] {
        run(&store, &format!("query releases --format {format} -o /dev/full"))
            .fails(1)
            .says("cannot write to /dev/full");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_export_leaves_no_temporary_file() {
    let store = harbor();
    let folder = store.write("out/kept.csv", "before").parent().unwrap().canonicalize().unwrap();
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
    let mut child = store.command(&["query", endless, "-o", "out/new.csv", "--timeout", "60"]).spawn().unwrap();
    let open_files = format!("/proc/{}/fd", child.id());
    let is_in_folder =
        |entry: fs::DirEntry| fs::read_link(entry.path()).is_ok_and(|file| file.parent() == Some(&folder));
    while !fs::read_dir(&open_files).unwrap().flatten().any(is_in_folder) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it opened its file");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn at_80_columns_no_name_is_cut_and_no_row_becomes_a_record() {
    let store = harbor();
    for call in ["query releases", "status", "query action-required --from 1.0.0 --to latest"] {
        let table = store.run_with_env(&[("COLUMNS", "80")], &call.split(' ').collect::<Vec<_>>()).ok().stdout;
        let names = run(&store, &format!("{call} --format tsv")).ok().stdout;
        assert!(names.lines().next().unwrap().split('\t').all(|name| table.contains(name)), "{table}");
        assert!(table.contains("──") && table.lines().all(|line| line.chars().count() <= 80), "{table}");
    }
}

#[test]
fn the_table_of_a_markdown_document_notifies_nobody_and_links_its_references() {
    let store = Sandbox::new();
    store.write("CHANGELOG.md", "## 1.0.0\n- Fix the lamp ([#7](https://example.org/pull/7))\n");
    let sql = "-- @section a\nSELECT -1 AS n, refs, '@dev-a | #8' AS other FROM notes";
    let markdown = store.run(&["query", sql, "--source", "CHANGELOG.md", "--format", "markdown"]).ok().stdout;
    assert!(markdown.ends_with("| -1 | [#7](https://example.org/pull/7) | `@dev-a` \\| `#8` |\n"), "{markdown}");
}

#[test]
fn a_markdown_table_of_any_length_can_be_cut() {
    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 200002) SELECT i FROM n";
    let markdown = harbor().run(&["query", sql, "--format", "markdown", "--max-bytes", "62"]).ok().stdout;
    assert_eq!(markdown, "| i |\n| --: |\n| 1 |\n\n*Left out for length: 200001 entries.*\n");
}

#[test]
fn a_hidden_column_is_no_figure() {
    let sql = "-- @show figures\n-- @role hidden inner_id\n-- @section a\nSELECT 1 AS lamps, 424242 AS inner_id";
    for format in ["markdown", "html"] {
        let shown = harbor().run(&["query", sql, "--format", format]).ok().stdout;
        assert!(shown.contains("lamps") && !shown.contains("424242"), "{shown}");
    }
}
