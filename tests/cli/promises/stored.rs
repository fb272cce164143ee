//! The store, `relhist.toml` and own report of each released format.

use std::fs;

use rusqlite::Connection;

use crate::questions::rows;
use crate::support::{Sandbox, in_repository};

/// The `git_` tables of format 2 were worked out anew by each ingest, and `contributions` has what they told.
const PUBLIC_COLUMNS: &str = "
    SELECT t.name, group_concat(c.name) FROM pragma_table_list t, pragma_table_info(t.name) c
    WHERE t.schema = 'main' AND t.type <> 'shadow' AND t.name NOT GLOB '_*' AND t.name NOT GLOB 'sqlite_*'
      AND t.name NOT GLOB 'git_*'
        AND c.name NOT GLOB '_*' AND c.name NOT IN ('sort_key', 'last_run_id', 'span_id', 'merged_id')
    GROUP BY t.name";
/// A dump quotes the names of the full-text index's tables in its own way.
const SCHEMA: &str = "
    SELECT type, name, replace(replace(sql, 'IF NOT EXISTS ', ''), '\"', '''') FROM sqlite_schema
    UNION ALL SELECT 'format', application_id, user_version FROM pragma_application_id, pragma_user_version
    ORDER BY 1, 2";
const CONTENT: &str = "SELECT entry_id, project, version, first_seen_at FROM notes ORDER BY entry_id";

fn fresh() -> Sandbox {
    Sandbox::holding("## 1.0.0\n- Start\n")
}

/// A folder as each format left it.
fn old_folders() -> impl Iterator<Item = Sandbox> {
    let folders = (1..).map(|format| in_repository(&format!("tests/fixtures/promises/format-{format}")));
    folders.take_while(|folder| folder.exists()).map(|folder| {
        let sandbox = Sandbox::new();
        for file in fs::read_dir(folder).unwrap() {
            let file = file.unwrap();
            sandbox.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        let dump = fs::read_to_string(sandbox.path("store.sql")).unwrap();
        Connection::open(sandbox.store()).unwrap().execute_batch(&dump).unwrap();
        sandbox
    })
}

/// Upgrades with none of the store's sources at hand.
fn upgrade(old: &Sandbox) {
    for file in fs::read_dir(old.path("")).unwrap().map(|file| file.unwrap().path()) {
        if file.extension().is_none_or(|extension| extension == "md") {
            fs::remove_file(file).unwrap();
        }
    }
    old.run(&["ingest", "--reparse"]).ok();
    old.run(&["check"]).ok();
}

#[test]
fn an_upgrade_keeps_every_row_id_and_run() {
    for old in old_folders() {
        let tables = old.rows(PUBLIC_COLUMNS);
        let content = || {
            let tables = tables.iter().map(|table| table.split_once('|').unwrap());
            Vec::from_iter(tables.map(|(name, all)| old.rows(&format!("SELECT {all} FROM {name} ORDER BY {all}"))))
        };
        let before = content();
        assert!(before.iter().all(|rows| !rows.is_empty()), "the dump must fill every table");
        upgrade(&old);
        for ((table, before), mut after) in tables.iter().zip(before).zip(content()) {
            after.truncate(after.len() - usize::from(table.starts_with("runs|")));
            // Releases before 0.3 left this list out of an advisory's text.
            let as_before = |row: &String| row.replacen("\nFixed Versions:\n- buoy v1.0.1", "", 1);
            let [after, before] = [after, before].map(|rows| Vec::from_iter(rows.iter().map(as_before)));
            assert_eq!(after, before, "{table}");
        }
    }
}

#[test]
fn an_upgrade_fills_in_the_new_columns_and_is_no_news() {
    let old = old_folders().next().unwrap();
    upgrade(&old);
    assert_eq!(old.rows("SELECT DISTINCT origin, author_source FROM notes WHERE authors NOT NULL"), ["changelog|text"]);
    assert_eq!(old.rows("SELECT DISTINCT is_security FROM notes WHERE refs LIKE '%CVE%'"), ["1"]);
    assert_eq!(rows(&old, "query whats-new", "text"), [""; 0]);
}

#[test]
fn an_upgrade_gives_a_release_its_deleted_tag_and_its_date_back() {
    let old = Sandbox::new();
    let dump = fs::read_to_string(in_repository("tests/fixtures/promises/deleted-tag.sql")).unwrap();
    Connection::open(old.store()).unwrap().execute_batch(&dump).unwrap();
    upgrade(&old);
    assert_eq!(
        old.rows("SELECT n.version, tag, n.released_on, entry_id FROM notes n JOIN versions v ON v.id = version_id ORDER BY 1"),
        ["1.0.0|v1.0.0|2025-01-01|1", "1.0.1|v1.0.1|2025-01-02|2", "1.1.0|v1.1.0|2025-01-03|3", "1.1.1|v1.1.1|2025-01-04|6"]
    );
    assert_eq!(rows(&old, "query whats-new", "text"), [""; 0]);
}

#[test]
fn an_upgraded_schema_equals_a_fresh_one() {
    for old in old_folders() {
        upgrade(&old);
        assert_eq!(old.rows(SCHEMA), fresh().rows(SCHEMA));
    }
}

#[test]
fn reading_leaves_an_old_store_as_it_is() {
    for old in old_folders() {
        let before = fs::read(old.store()).unwrap();
        for command in
            [&["check"][..], &["status"], &["search", "bell"], &["query", "releases"], &["ingest", "--dry-run"]]
        {
            old.run(command).ok();
        }
        assert!(fs::read(old.store()).unwrap() == before);
    }
}

#[test]
fn an_old_store_answers_questions() {
    for old in old_folders() {
        assert_eq!(rows(&old, "query init-fix-authors", "author changes"), ["dev-a|1"]);
        assert_eq!(rows(&old, "search uninitialized", "project version"), ["buoy|1.0.1"]);
        assert_eq!(rows(&old, "query cves --project buoy --from 1.0.0 --to 1.1.0", "cve"), ["CVE-2031-10001"]);
        assert_eq!(rows(&old, "query own-report.sql --project buoy --from 1.0.1 --to 1.1.0", "text"), ["Add a bell"]);
    }
}

#[test]
fn an_old_store_reparses_its_kept_bytes_and_takes_new_releases() {
    for old in old_folders() {
        let before = old.rows(CONTENT);
        old.run(&["ingest"]).ok();
        old.run(&["ingest", "--reparse"]).ok();
        assert_eq!(old.rows(CONTENT), before);
        old.write(
            "buoy.md",
            format!("# v1.2.0\n\n- Add a horn\n\n{}", fs::read_to_string(old.path("buoy.md")).unwrap()),
        );
        old.run(&["ingest"]).ok();
        assert_eq!(rows(&old, "query whats-new", "project version text"), ["buoy|1.2.0|Add a horn"]);
    }
}

#[test]
fn an_upgrade_takes_secrets_out_of_the_rows_and_out_of_the_file() {
    const SECRET: &str = "q7Zk2MfV9xLw4TbN8cRy1HdJ";
    let old = old_folders().nth(1).unwrap();
    let db = Connection::open(old.store()).unwrap();
    let address = format!("https://me:{SECRET}@h.example/wick.tgz");
    db.execute_batch(&format!(
        "UPDATE sources SET locator = 'https://h.example/NEWS?zz={SECRET}', last_error = '{address}: gone' WHERE id = 4;
         INSERT INTO sources (project_id, locator, last_checked_at) VALUES (4, 'https://h.example/NEWS?zz={SECRET}0', '2001');
         INSERT INTO warnings VALUES (4, NULL, 'wick is not followed: {address}');
         UPDATE packages SET version = '{address}', note = '{address}';
         CREATE TABLE deleted AS SELECT replace(hex(zeroblob(50000)), '00', '{SECRET}');
         DROP TABLE deleted"
    ))
    .unwrap();
    let kept = db.query_row("SELECT options, bytes FROM _snapshots WHERE id = 4", [], |row| row.try_into());
    let (options, bytes): (String, Vec<u8>) = kept.unwrap();
    let options = options.replace('}', &format!(r#","repository":"https://h.example/?zz={SECRET}"}}"#));
    let digest = blake3::hash(&lz4_flex::decompress_size_prepended(&bytes).unwrap());
    let fingerprint = blake3::hash(&[digest.as_bytes(), options.as_bytes()].concat()).to_string();
    db.execute("UPDATE _snapshots SET options = ?, fingerprint = ? WHERE id = 4", (options, fingerprint)).unwrap();
    let before = old.rows(CONTENT);

    upgrade(&old);
    assert!(!String::from_utf8_lossy(&fs::read(old.store()).unwrap()).contains(SECRET));
    assert_eq!(old.rows(CONTENT), before);
    assert_eq!(
        old.rows("SELECT locator FROM sources WHERE project_id = 4 ORDER BY id"),
        ["https://h.example/NEWS?zz=REDACTED", "https://h.example/NEWS?zz=REDACTED#2"]
    );
    assert_eq!(old.rows("SELECT count(*) FROM _snapshots WHERE options LIKE '%zz=REDACTED%'"), ["1"]);
}
